// The task page: instructions, the workbook, and whatever the task and the condition add.

import { positionText } from "./grid/address";
import type { Book, Table } from "./grid/book";
import { Spreadsheet } from "./grid/spreadsheet";
import { Calls } from "./task/calls";
import { Findings } from "./task/findings";
import { Flags } from "./task/flags";
import { Page } from "./task/page";
import { reportPresence } from "./task/presence";
import { replay } from "./task/replay";
import { Saving, sendLeftovers } from "./task/saving";
import type { Worksheet } from "./writing";

import "../../templates/findings.css";
import "./task/task.css";

interface Opening {
  revision: number;
  book: Book;
  tables: Table[];
  flags: string[];
  options: { activity: "edit" | "write" | "flag"; decimal_comma: boolean };
  worksheet: Worksheet | null;
  is_inspected: boolean;
}

async function work(page: Page, address: string): Promise<void> {
  const calls = new Calls(address, (reason) => {
    if (reason) page.notice("trouble", `${reason} Keep this page open: your work is sent as soon as possible.`);
    else page.notice("trouble");
  });
  const lost = await sendLeftovers(calls);
  const { revision, book, tables, flags, options, worksheet, is_inspected } = await calls.make<Opening>("open");
  const sheet = new Spreadsheet(page.sheet, {
    isReadOnly: options.activity === "flag",
    hasDecimalComma: options.decimal_comma,
    unlisted: worksheet?.sheet,
    warn: (text) => page.warn(text),
  });
  await sheet.open(book, tables);
  if (worksheet) {
    // A file of its own, so that other conditions are sent nothing of it.
    const { Writing } = (await import(new URL("writing.js", import.meta.url).href)) as typeof import("./writing");
    new Writing(page, sheet, worksheet, options.decimal_comma);
  }
  const saving = new Saving(page, sheet, calls, revision);
  const flagging = options.activity === "flag" ? new Flags(page, sheet, calls, flags) : undefined;
  if (is_inspected) new Findings(page, sheet, calls, saving);
  reportPresence(calls);
  if (lost) page.warn(lost);
  warnOfCircles(page, sheet);
  holdHandIn(async () => {
    await sheet.closeEditor();
    // An entry that was refused is still open, with the reason.
    if (sheet.isEditing) return false;
    sheet.endTrial();
    await Promise.all([saving.finish(), flagging?.finish()]);
    return true;
  });
}

/** Excel warns of them too, so this is no part of a condition. */
function warnOfCircles(page: Page, sheet: Spreadsheet): void {
  const look = () => {
    const cell = sheet.circularCell();
    if (cell) page.notice("circle", `${cell.sheet}!${positionText(cell)} depends on its own result (a circular reference).`);
    else page.notice("circle");
  };
  sheet.addEventListener("change", () => setTimeout(look));
  look();
}

/** Lets the form go only once all work is stored. */
function holdHandIn(finish: () => Promise<boolean>): void {
  let isFinished = false;
  const hold = async (event: SubmitEvent) => {
    const form = event.target;
    if (isFinished || !(form instanceof HTMLFormElement) || !form.matches("[data-hand-in]")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!(await finish())) return;
    // A form ignores a request that comes while its last event is still under way.
    await new Promise((resume) => setTimeout(resume));
    isFinished = true;
    form.requestSubmit(event.submitter);
    isFinished = false;
  };
  addEventListener("submit", (event) => void hold(event), { capture: true });
}

const root = document.getElementById("task");
if (root) {
  const [page, { calls = "", recording }] = [new Page(root), root.dataset];
  (recording ? replay(page, recording) : work(page, calls)).catch((error: Error) => {
    page.status.textContent = "";
    page.notice("trouble", `The workbook cannot be shown: ${error.message} Reload the page to try again.`);
  });
}
