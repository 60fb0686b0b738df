// In a fault-finding task: the cells that the person takes to be faulty.

import { type Address, address, addressText } from "../grid/address";
import type { Spreadsheet } from "../grid/spreadsheet";
import type { Calls } from "./calls";
import { type Page, element } from "./page";

/** The most cells that one click flags. */
const MOST = 30;

export class Flags {
  readonly #list = element("ul", { className: "cells" });
  readonly #heading = element("h2");
  #stored: Promise<void> = Promise.resolve();

  constructor(
    private readonly page: Page,
    private readonly sheet: Spreadsheet,
    private readonly calls: Calls,
    flags: string[],
  ) {
    const add = element("button", { type: "button", id: "flag", className: "main" }, "Flag the selected cell");
    add.onclick = () => {
      const cells = sheet.selection(MOST);
      if (cells) cells.forEach((cell) => this.#set(cell, true));
      else page.warn(`Select at most ${MOST} cells at a time.`);
    };
    const help = element("p", {}, "Select a cell that you take to be faulty, and flag it.");
    page.panel("flags").append(this.#heading, help, element("p", { className: "actions" }, add), this.#list);
    this.#draw(flags);
  }

  /** Ends when every flag is stored. */
  finish(): Promise<void> {
    return this.#stored;
  }

  #set(cell: Address, isSet: boolean): void {
    const send = async () => {
      this.page.status.textContent = "Saving…";
      this.#draw(await this.calls.make<string[]>("flag", { cell: addressText(cell), is_set: isSet }));
      this.page.status.textContent = "All changes saved";
    };
    this.#stored = this.#stored.then(send).catch((error: Error) => this.page.warn(error.message));
  }

  #draw(flags: string[]): void {
    const row = (flag: string) => {
      const cell = address(flag);
      const go = element("button", { type: "button", onclick: () => this.sheet.goTo(cell) }, flag, element("small", {}, this.sheet.label(cell)));
      const remove = element("button", { type: "button", className: "remove", onclick: () => this.#set(cell, false) }, "×");
      remove.title = remove.ariaLabel = `Take the flag off ${flag}`;
      return element("li", {}, go, remove);
    };
    this.#heading.textContent = `Flagged cells (${flags.length})`;
    this.#list.replaceChildren(...flags.map(row));
    this.sheet.mark("flags", flags.map((flag) => ({ cell: address(flag), tone: "error", shape: "frame" })));
  }
}
