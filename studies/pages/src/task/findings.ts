// The list of findings, which the server draws, and their markers in the sheet.

import { address, addressText } from "../grid/address";
import type { Value } from "../grid/book";
import type { Spreadsheet } from "../grid/spreadsheet";
import type { Calls } from "./calls";
import { type Page, element } from "./page";
import type { Saving } from "./saving";

interface Request {
  /** The key of a marker that was clicked. */
  show?: number;
  action?: Record<string, number>;
}

interface View {
  revision: number;
  inspection: number;
  html: string;
  markers: Record<string, { key: number; tone: string; is_chosen: boolean }>;
  target: string | null;
  chosen: number | null;
  from: number;
  is_diagnosing: boolean;
  problem: string | null;
}

interface Trial {
  name: string;
  revision: number;
  inputs: { cell: string; value: Value }[];
}

/** The keys of the diagnosis's markers count up from here. */
const FIRST_SUSPECT = 2 ** 30;
/** A diagnosis is slow, and waits until the edits pause for this many milliseconds. */
const PAUSE = 600;

export class Findings {
  readonly #list: HTMLElement;
  #view?: View;
  #place: { chosen: number | null; from: number } = { chosen: null, from: 0 };
  #queue = Promise.resolve();
  #isRefreshDue = false;
  #seen = 0;
  #diagnosis?: number;
  #isDiagnosing = false;
  /** The keys and clicks so far. */
  #gestures = 0;

  constructor(
    private readonly page: Page,
    private readonly sheet: Spreadsheet,
    private readonly calls: Calls,
    private readonly saving: Saving,
  ) {
    this.#list = page.panel("list");
    this.#list.ariaLabel = "Findings";
    this.#list.addEventListener("click", ({ target }) => this.#press((target as Element).closest("button")?.dataset ?? {}));
    sheet.onClick((cell) => {
      const marker = Object.entries(this.#view?.markers ?? {}).find(([at]) => addressText(address(at)) === addressText(cell))?.[1];
      if (!marker || marker.is_chosen) return;
      const action: Request["action"] = marker.key < FIRST_SUSPECT ? { open: marker.key } : { suspect: marker.key - FIRST_SUSPECT };
      this.#enqueue(() => this.#load({ show: marker.key, action }));
    });
    sheet.addEventListener("trial", () => {
      if (sheet.isOnTrial) return;
      page.notice("trial");
      sheet.mark("trial", []);
    });
    for (const kind of ["keydown", "pointerdown"]) addEventListener(kind, () => this.#gestures++, { capture: true });
    saving.addEventListener("saved", () => this.#refresh());
    document.addEventListener("visibilitychange", () => this.#reportSeen());
    this.#refresh();
  }

  /** One step at a time, so that an older drawing never replaces a newer one. */
  #enqueue(step: () => Promise<void>): void {
    this.#queue = this.#queue.then(step).catch((error: Error) => this.page.warn(error.message));
  }

  #refresh(): void {
    if (this.#isRefreshDue) return;
    this.#isRefreshDue = true;
    this.#enqueue(() => {
      this.#isRefreshDue = false;
      return this.#load({});
    });
  }

  #press({ go, action, finding, try: tried }: DOMStringMap): void {
    if (tried) return this.#enqueue(() => this.#try(Number(tried)));
    if (!go && !action) return;
    const [[key, number], gestures] = [go?.split("=") ?? [], this.#gestures];
    this.#enqueue(async () => {
      if (key === "chosen") this.#place.chosen = null;
      if (key === "from") this.#place.from = Number(number);
      await this.#load({ show: key === "show" ? Number(number) : undefined, action: action ? { [action]: Number(finding) } : undefined });
      // A slow answer must not take the selection from someone who has gone on.
      if (this.#view?.target && gestures === this.#gestures) this.sheet.goTo(address(this.#view.target));
    });
  }

  async #load(request: Request): Promise<void> {
    const view = await this.calls.make<View>("findings", { ...this.#place, ...request });
    if (view.html !== this.#view?.html || view.problem !== this.#view.problem) this.#draw(view);
    if (request.show !== undefined) this.#list.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
    [this.#view, this.#place] = [view, { chosen: view.chosen, from: view.from }];
    this.#list.dataset.revision = String(view.revision);
    const markers = Object.entries(view.markers);
    this.sheet.mark("findings", markers.map(([at, { tone, is_chosen }]) => ({ cell: address(at), tone, shape: "corner", isChosen: is_chosen })));
    this.#reportSeen();
    clearTimeout(this.#diagnosis);
    if (view.is_diagnosing) this.#diagnosis = window.setTimeout(() => void this.#diagnose(), request.action ? 0 : PAUSE);
  }

  /** The findings never wait for it. */
  async #diagnose(): Promise<void> {
    if (this.#isDiagnosing) return;
    this.#isDiagnosing = true;
    await this.calls.make("diagnose").finally(() => (this.#isDiagnosing = false));
    this.#refresh();
  }

  #draw({ html, problem, revision }: View): void {
    const cards = () => Array.from(this.#list.querySelectorAll("article > [id^=finding-]"));
    const known = new Set(cards().map(({ id }) => id));
    const focused = this.#list.contains(document.activeElement) && document.activeElement?.id;
    // The server's template escapes all text.
    if (problem === null) this.#list.innerHTML = html;
    else this.#list.replaceChildren(element("h2", {}, "Findings"), element("p", { role: "alert" }, `Your last change is saved, but could not be inspected: ${problem}.`));
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    // What an edit has brought must be seen, wherever the list was scrolled to. The most pressing card comes first.
    const added = cards().find(({ id }) => !known.has(id));
    if (revision !== this.#view?.revision) added?.parentElement?.scrollIntoView({ block: "nearest" });
  }

  #reportSeen(): void {
    const inspection = this.#view?.inspection ?? 0;
    if (document.hidden || inspection <= this.#seen) return;
    this.#seen = inspection;
    void this.calls.make("seen", { inspection });
  }

  async #try(finding: number): Promise<void> {
    await this.sheet.closeEditor();
    await this.saving.finish();
    await this.#load({});
    const trial = await this.calls.make<Trial | null>("try", { finding });
    // The cells may have moved meanwhile.
    await this.saving.finish();
    if (trial?.revision !== this.saving.revision || this.sheet.isEditing) return;
    const inputs = trial.inputs.map(({ cell, value }) => ({ cell: address(cell), value }));
    this.sheet.startTrial(inputs);
    if (!this.sheet.isOnTrial) return;
    const back = element("button", { type: "button", id: "take-back", onclick: () => this.sheet.endTrial() }, "Take them back");
    this.page.notice("trial", element("span", {}, `The blue frames hold the inputs of "${trial.name}". They are not saved.`), back);
    this.sheet.mark("trial", inputs.map(({ cell }) => ({ cell, tone: "trial", shape: "frame" })));
  }
}
