// For raters: an attempt step by step. Nothing can be changed, and nothing is sent.

import { position } from "../grid/address";
import type { Book, Change, Table } from "../grid/book";
import { apply } from "../grid/changes";
import { Spreadsheet } from "../grid/spreadsheet";
import { type Page, element } from "./page";

interface Step {
  seconds: number;
  changes: Change[];
  tables: Table[];
}

interface Recording {
  book: Book;
  tables: Table[];
  options: { decimal_comma: boolean };
  steps: Step[];
}

/** The changed cells that are listed. */
const LISTED = 12;

export async function replay(page: Page, url: string): Promise<void> {
  const reply = await fetch(url);
  if (!reply.ok) throw new Error(await reply.text());
  const recording = (await reply.json()) as Recording;
  const steps: Step[] = [{ seconds: 0, changes: [], tables: recording.tables }, ...recording.steps];
  const sheet = new Spreadsheet(page.sheet, { isReadOnly: true, hasDecimalComma: recording.options.decimal_comma, warn: (text) => page.warn(text) });
  const slider = element("input", { type: "range", id: "moment", max: String(steps.length - 1), value: "0", ariaLabel: "Step of the attempt" });
  const stepper = (id: string, label: string, distance: number) => {
    const onclick = () => {
      slider.stepUp(distance);
      slider.dispatchEvent(new Event("input"));
    };
    return element("button", { type: "button", id, onclick }, label);
  };
  const details = page.panel("replay");
  page.status.before(stepper("back", "Back", -1), stepper("forward", "Next", 1), slider);

  // Opening a workbook takes a moment, so the steps that the slider passes meanwhile are skipped.
  let [shown, drawing] = [-1, Promise.resolve()];
  const draw = async () => {
    if (shown === slider.valueAsNumber) return;
    shown = slider.valueAsNumber;
    details.replaceChildren(...(await show(sheet, recording, steps.slice(0, shown + 1))));
    const { seconds } = steps[shown];
    page.status.textContent = `Step ${shown} of ${steps.length - 1}, at ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  };
  slider.oninput = () => (drawing = drawing.then(draw));
  await (drawing = draw());
}

/** Shows the state after these steps, and describes the last. */
async function show(sheet: Spreadsheet, recording: Recording, steps: Step[]): Promise<HTMLElement[]> {
  const book = structuredClone(recording.book);
  for (const step of steps) step.changes.forEach((change) => apply(book, change));
  const { changes, tables } = steps[steps.length - 1];
  await sheet.open(book, tables);

  const nameOf = (id: string) => book.sheets.find((sheet) => sheet.id === id)?.name ?? "";
  const cells = changes.flatMap((change) => ("cell" in change ? [change.cell] : []));
  const edited = cells.map(({ sheet, at }) => ({ sheet: nameOf(sheet), ...position(at) }));
  sheet.mark("edit", edited.map((cell) => ({ cell, tone: "trial", shape: "frame" })));
  if (edited.length > 0 && !changes.some((change) => "move" in change)) sheet.goTo(edited[0]);

  const lines = changes.flatMap((change) => describe(change, nameOf));
  if (lines.length > LISTED) lines.splice(LISTED, Infinity, `and ${lines.length - LISTED} more`);
  const list = element("ul", { className: "cells" }, ...lines.map((line) => element("li", {}, line)));
  return [element("h2", {}, steps.length > 1 ? "Edited" : "The handout"), list];
}

function describe(change: Change, nameOf: (id: string) => string): string[] {
  if ("cell" in change) {
    const { formula, value = "(empty)" } = change.cell.content ?? {};
    const shown = formula === undefined ? (typeof value === "object" ? value?.error : value) : `=${formula}`;
    return [`${nameOf(change.cell.sheet)}!${change.cell.at}: ${shown}`];
  }
  if ("move" in change) {
    const { cells, is_undo } = change.move;
    const verb = { insert: "Inserted", remove: "Deleted", drag: "Moved", cut: "Moved" }[cells.kind];
    const what = cells.kind === "cut" ? cells.area : `${cells.count} ${cells.count === 1 ? cells.axis.slice(0, -1) : cells.axis}`;
    return [`${verb} ${what} on ${nameOf(cells.sheet)}${is_undo ? ", by undoing" : ""}`];
  }
  if ("sheets" in change) return [`Sheets: ${change.sheets.map(({ name }) => name).join(", ")}`];
  return [];
}
