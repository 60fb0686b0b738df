// Sends each edit to the server, in order. An edit counts as saved only once the server has confirmed it.

import type { Change, Table } from "../grid/book";
import type { Spreadsheet } from "../grid/spreadsheet";
import { type Calls, Refusal } from "./calls";
import type { Page } from "./page";

interface Edit {
  base: number;
  id: string;
  changes: Change[];
}

/** Univer makes one edit in several steps, and takes it back if a validation refuses it. In milliseconds. */
const SETTLING = 30;
const CONFLICT = 409;

/** What outlasts a reload of the tab. A browser may refuse to keep it, which loses only what is not yet saved. */
class Kept<T> {
  constructor(private readonly key: string) {}

  set(value?: T): void {
    try {
      sessionStorage.removeItem(this.key);
      if (value !== undefined) sessionStorage.setItem(this.key, JSON.stringify(value));
    } catch {
      // See above.
    }
  }

  get(): T | undefined {
    try {
      return JSON.parse(sessionStorage.getItem(this.key) ?? "") as T;
    } catch {
      return undefined;
    }
  }
}

const unsent = (calls: Calls) => new Kept<Edit[]>(`unsent ${calls.address}`);
const lastWords = (calls: Calls) => new Kept<string>(`notice ${calls.address}`);

function loss({ status, message }: Refusal): string {
  return status === CONFLICT
    ? "You have changed the workbook in another tab. This is that newer state, so make your last change again."
    : `Your last change could not be kept: ${message}`;
}

/** Sends what the tab still held when it was reloaded, and tells what was lost. Call it before opening the workbook. */
export async function sendLeftovers(calls: Calls): Promise<string | undefined> {
  let notice = lastWords(calls).get();
  try {
    for (const edit of unsent(calls).get() ?? []) await calls.make("edit", edit);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notice = loss(error);
  }
  unsent(calls).set();
  lastWords(calls).set();
  return notice;
}

/** Sends `saved` whenever the server has all edits. */
export class Saving extends EventTarget {
  readonly #waiting: Edit[] = [];
  #sending?: Promise<void>;
  #timer?: number;
  #isLeaving = false;

  constructor(
    private readonly page: Page,
    private readonly sheet: Spreadsheet,
    private readonly calls: Calls,
    public revision: number,
  ) {
    super();
    sheet.addEventListener("change", () => {
      this.#timer ??= window.setTimeout(() => this.#collect(), SETTLING);
    });
    addEventListener("beforeunload", (event) => {
      if (this.#isLeaving) return;
      this.#collect();
      if (!this.isSaved) event.preventDefault();
    });
    addEventListener("focus", () => void this.#followOtherTabs());
    document.addEventListener("visibilitychange", () => void this.#followOtherTabs());
    calls.onGone = () => this.#reload();
    this.#show();
  }

  get isSaved(): boolean {
    return this.#waiting.length === 0;
  }

  /** Ends when all that the sheet holds now is stored. */
  async finish(): Promise<void> {
    this.#collect();
    await this.#sending;
  }

  #collect(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    let changes: Change[];
    try {
      changes = this.sheet.takeChanges();
    } catch (error) {
      // Going on would show work that is not being saved.
      this.#reload("Your last change could not be kept, because of a fault of this page. Please make it again.");
      throw error;
    }
    if (changes.length === 0) return;
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    this.#waiting.push({ base: this.revision + this.#waiting.length, id, changes });
    this.page.notice("warning");
    this.#show();
    this.#sending ??= this.#send();
  }

  async #send(): Promise<void> {
    while (this.#waiting.length > 0) {
      try {
        const { revision, tables } = await this.calls.make<{ revision: number; tables: Table[] }>("edit", this.#waiting[0]);
        this.revision = revision;
        this.#waiting.shift();
        this.#show();
        this.sheet.setTables(tables);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.#reload(loss(error));
        // Nobody may go on as if the edit were stored.
        await new Promise(() => {});
      }
    }
    this.#sending = undefined;
    this.dispatchEvent(new Event("saved"));
  }

  #show(): void {
    unsent(this.calls).set(this.isSaved ? undefined : this.#waiting);
    this.page.status.textContent = this.isSaved ? "All changes saved" : "Saving…";
    this.page.status.dataset.revision = String(this.revision);
  }

  /** Loads the newer state before the person has typed into an old one. */
  async #followOtherTabs(): Promise<void> {
    if (document.hidden || !this.isSaved) return;
    const revision = await this.calls.make<number>("revision");
    if (this.isSaved && revision > this.revision) this.#reload();
  }

  #reload(notice?: string): void {
    if (this.#isLeaving) return;
    this.#isLeaving = true;
    unsent(this.calls).set();
    lastWords(this.calls).set(notice);
    location.reload();
  }
}
