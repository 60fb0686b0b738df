// The form in which people mark cells and write test scenarios.
//
// It is a view of the handout's worksheet for scenarios, which has a row for each marked cell and a column for each
// scenario. So marks follow their cells, are saved and undone like any edit, and are graded as in a file from Excel.

import { type Address, address, addressText, positionText } from "./grid/address";
import type { Spreadsheet } from "./grid/spreadsheet";
import { type Page, element } from "./task/page";

/** Where the headings, the roles and the marked cells are, counted from zero. */
export interface Worksheet {
  sheet: string;
  headings: number;
  roles: number;
  cells: number;
}

interface Row {
  row: number;
  role: Role;
  /** None if the cell was deleted. */
  cell?: Address;
}

const ROLES = { Input: "Inputs", Intermediate: "Intermediate results", Output: "Outputs" };
type Role = keyof typeof ROLES;

const [MOST_MARKS, SCENARIOS] = [100, 5];

export class Writing {
  readonly #tabs = element("nav", { ariaLabel: "Scenarios" });
  readonly #rows = element("div");
  #scenario = 0;
  #drawn = "";

  constructor(
    private readonly page: Page,
    private readonly sheet: Spreadsheet,
    private readonly worksheet: Worksheet,
    private readonly hasDecimalComma: boolean,
  ) {
    const buttons = (Object.keys(ROLES) as Role[]).map((role) => {
      const onclick = () => void this.#mark(role);
      return element("button", { type: "button", id: `mark-${role.toLowerCase()}`, className: role.toLowerCase(), onclick }, role);
    });
    const help = element("p", {}, "Mark the selected cells as:");
    page.panel("writing").append(element("h2", {}, "My test scenarios"), help, element("p", { className: "actions" }, ...buttons), this.#tabs, this.#rows);
    sheet.addEventListener("change", () => setTimeout(() => this.#draw()));
    this.#draw();
  }

  #places(): number[] {
    return Array.from({ length: MOST_MARKS }, (_, place) => this.worksheet.headings + 1 + place);
  }

  #read(): Row[] {
    return this.#places().flatMap((row) => {
      const { formula } = this.sheet.content(this.worksheet.sheet, { row, column: this.worksheet.cells });
      const role = this.sheet.content(this.worksheet.sheet, { row, column: this.worksheet.roles }).value as Role;
      return formula === undefined ? [] : [{ row, role, cell: formula.includes("#REF!") ? undefined : address(formula) }];
    });
  }

  async #mark(role: Role): Promise<void> {
    await this.sheet.closeEditor();
    const [marked, cells] = [this.#read(), this.sheet.selection(MOST_MARKS)];
    const free = this.#places().filter((place) => marked.every(({ row }) => row !== place));
    if (!cells || cells.length > free.length) return this.page.warn(`You can mark at most ${MOST_MARKS} cells.`);
    const entries = cells.flatMap((cell, place) => {
      const row = marked.find((old) => old.cell && addressText(old.cell) === addressText(cell))?.row ?? free[place];
      return [
        { row, column: this.worksheet.roles, value: role },
        { row, column: this.worksheet.cells, formula: addressText(cell) },
      ];
    });
    if (entries.length > 0) this.sheet.write(this.worksheet.sheet, entries);
  }

  #unmark(row: number): void {
    const columns = Array.from({ length: 1 + SCENARIOS }, (_, place) => this.worksheet.cells + place);
    this.sheet.write(this.worksheet.sheet, columns.map((column) => ({ row, column })));
  }

  #column(): number {
    return this.worksheet.cells + 1 + this.#scenario;
  }

  #text(row: number): string {
    const { value } = this.sheet.content(this.worksheet.sheet, { row, column: this.#column() });
    return typeof value === "number" && this.hasDecimalComma ? String(value).replace(".", ",") : String(value ?? "");
  }

  /** The server reads what is no plain number, such as `10 to 12` or `19%`. */
  #enter(row: number, column: number, typed: string): void {
    const text = typed.trim();
    const isPlain = (this.hasDecimalComma ? /^-?\d+(,\d+)?$/ : /^-?\d+(\.\d+)?$/).test(text);
    this.sheet.write(this.worksheet.sheet, [{ row, column, value: isPlain ? Number(text.replace(",", ".")) : text || null }]);
  }

  #draw(): void {
    const rows = this.#read();
    const state = JSON.stringify([this.#scenario, rows, rows.map(({ cell }) => cell && this.sheet.label(cell))]);
    if (state !== this.#drawn) {
      this.#drawn = state;
      this.#tabs.replaceChildren(...(rows.length > 0 ? this.#scenarioTabs() : []));
      this.#rows.replaceChildren(...(Object.keys(ROLES) as Role[]).flatMap((role) => this.#group(role, rows)));
      const frames = rows.flatMap(({ cell, role }) => (cell ? [{ cell, tone: role.toLowerCase(), shape: "frame" as const }] : []));
      this.sheet.mark("writing", frames);
    }
    for (const field of this.#rows.querySelectorAll("input")) {
      if (field !== document.activeElement) field.value = this.#text(Number(field.dataset.row));
    }
  }

  #scenarioTabs(): (Node | string)[] {
    const tab = (_: unknown, place: number) => {
      const onclick = () => {
        this.#scenario = place;
        this.#draw();
      };
      const [name, ariaCurrent] = [String(place + 1), place === this.#scenario ? "true" : null];
      return element("button", { type: "button", id: `scenario-${name}`, ariaCurrent, ariaLabel: `Scenario ${name}`, onclick }, name);
    };
    return ["Scenario", ...Array.from({ length: SCENARIOS }, tab)];
  }

  #group(role: Role, all: Row[]): HTMLElement[] {
    const rows = all.filter((row) => row.role === role);
    if (rows.length === 0) return [];
    const heading = element("h3", { className: role.toLowerCase() }, ROLES[role], element("small", {}, role === "Input" ? "Value" : "You expect"));
    return [heading, element("ul", { className: "cells" }, ...rows.map((row) => this.#line(row)))];
  }

  #line({ row, role, cell }: Row): HTMLElement {
    const [label, place] = cell ? [this.sheet.label(cell), `${cell.sheet}!${positionText(cell)}`] : ["", "A deleted cell"];
    const go = element("button", { type: "button", onclick: () => cell && this.sheet.goTo(cell) }, label, element("small", {}, place));
    const field = element("input", { ariaLabel: `${label} ${place}`, autocomplete: "off" });
    const column = this.#column();
    field.dataset.row = String(row);
    field.title = role === "Input" ? "A number or a text" : "A number, a text, or a range such as 10 to 12";
    field.onchange = () => this.#enter(row, column, field.value);
    field.onkeydown = ({ key }) => {
      const fields = [...this.#rows.querySelectorAll("input")];
      if (key === "Enter") fields[fields.indexOf(field) + 1]?.focus();
    };
    const remove = element("button", { type: "button", className: "remove", tabIndex: -1, onclick: () => this.#unmark(row) }, "×");
    remove.title = remove.ariaLabel = `Take the mark off ${place}`;
    go.tabIndex = -1;
    return element("li", {}, go, field, remove);
  }
}
