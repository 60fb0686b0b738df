// A1 notation. Rows and columns are counted from zero.

export interface Position {
  row: number;
  column: number;
}

/** `sheet` is the name on its tab. */
export interface Address extends Position {
  sheet: string;
}

export interface Range {
  startRow: number;
  endRow: number;
  startColumn: number;
  endColumn: number;
}

const LETTERS = 26;
const BEFORE_A = "A".charCodeAt(0) - 1;

export function positionText({ row, column }: Position): string {
  let letters = "";
  for (let rest = column + 1; rest > 0; rest = Math.floor((rest - 1) / LETTERS)) {
    letters = String.fromCharCode(BEFORE_A + 1 + ((rest - 1) % LETTERS)) + letters;
  }
  return letters + (row + 1);
}

export function position(text: string): Position {
  const [, letters = "A", digits = "1"] = /([A-Z]+)\$?(\d+)/.exec(text) ?? [];
  const column = [...letters].reduce((sum, letter) => sum * LETTERS + letter.charCodeAt(0) - BEFORE_A, 0);
  return { row: Number(digits) - 1, column: column - 1 };
}

export function range(text: string): Range {
  const [first, last = first] = text.split(":").map(position);
  return { startRow: first.row, endRow: last.row, startColumn: first.column, endColumn: last.column };
}

export function rangeText({ startRow, endRow, startColumn, endColumn }: Range): string {
  return `${positionText({ row: startRow, column: startColumn })}:${positionText({ row: endRow, column: endColumn })}`;
}

export function contains({ startRow, endRow, startColumn, endColumn }: Range, { row, column }: Position): boolean {
  return row >= startRow && row <= endRow && column >= startColumn && column <= endColumn;
}

export function address(text: string): Address {
  const mark = text.lastIndexOf("!");
  const sheet = text.slice(0, mark);
  return { sheet: /^'.*'$/.test(sheet) ? sheet.slice(1, -1).replaceAll("''", "'") : sheet, ...position(text.slice(mark)) };
}

/** As a formula has it. */
export function addressText(cell: Address): string {
  return `'${cell.sheet.replaceAll("'", "''")}'!${positionText(cell)}`;
}
