// What tells two states of a workbook apart, and how a state takes a change.

import { position, positionText } from "./address";
import type { Book, Change, Content, Move, MoveChange, Sheet, Tab } from "./book";

export function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** The changes that lead from `book` to `next`, in which these moves were made. They are made on `book` too. */
export function catchUp(book: Book, moves: MoveChange[], next: Book): Change[] {
  const changes: Change[] = [];
  const make = (change: Change) => {
    changes.push(change);
    apply(book, change);
  };
  const tabs = ({ sheets }: Book): Tab[] => sheets.map(({ id, name, is_hidden }) => ({ id, name, is_hidden }));
  moves.forEach(make);
  if (next.formats.length > book.formats.length) make({ formats: next.formats.slice(book.formats.length) });
  if (!isSame(tabs(book), tabs(next))) make({ sheets: tabs(next) });
  if (!isSame(book.names, next.names)) make({ names: next.names });
  next.sheets.forEach(({ id: sheet, layout, cells }, place) => {
    const before = book.sheets[place];
    if (layout && !isSame(before.layout, layout)) make({ layout: { sheet, layout } });
    for (const at of Object.keys({ ...before.cells, ...cells })) {
      if (!isSame(before.cells[at], cells[at])) make({ cell: { sheet, at, content: cells[at] ?? null } });
    }
  });
  return changes;
}

/** Does what the server does with a change. */
export function apply(book: Book, change: Change): void {
  const sheet = (id: string): Sheet | undefined => book.sheets.find((sheet) => sheet.id === id);
  if ("cell" in change) {
    const cells = sheet(change.cell.sheet)?.cells ?? {};
    if (change.cell.content) cells[change.cell.at] = change.cell.content;
    else delete cells[change.cell.at];
  } else if ("move" in change) {
    const moved = sheet(change.move.cells.sheet);
    if (moved) moved.cells = shifted(moved.cells, change.move.cells);
  } else if ("layout" in change) {
    const changed = sheet(change.layout.sheet);
    if (changed) changed.layout = change.layout.layout;
  } else if ("sheets" in change) {
    book.sheets = change.sheets.map((tab) => ({ cells: {}, ...sheet(tab.id), ...tab }));
  } else if ("names" in change) {
    book.names = change.names;
  } else {
    book.formats = book.formats.concat(change.formats);
  }
}

function shifted(cells: Record<string, Content>, move: Move): Record<string, Content> {
  if (move.kind !== "insert" && move.kind !== "remove") return cells;
  const [axis, result] = [move.axis === "rows" ? "row" : "column", {} as Record<string, Content>] as const;
  for (const [text, content] of Object.entries(cells)) {
    const at = position(text);
    if (at[axis] >= move.at) {
      at[axis] += move.kind === "insert" ? move.count : -move.count;
      if (at[axis] < move.at) continue;
    }
    result[positionText(at)] = content;
  }
  return result;
}
