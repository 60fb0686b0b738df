// From a workbook to what Univer opens.

import {
  CellValueType,
  DateSystem,
  FormulaType,
  type ICellData,
  type IWorkbookData,
  type IWorksheetData,
  WorksheetHiddenState,
} from "@univerjs/core";
import { SCOPE_WORKBOOK_VALUE_DEFINED_NAME } from "@univerjs/sheets";

import { position, range, rangeText } from "./address";
import type { Book, Content, Layout, Lines, Sheet, Value } from "./book";
import { FormatList, toStyle } from "./formats";
import { toConditionalRule, toValidationRule } from "./rules";

export const UNIT = "book";

/** Columns are drawn this much wider, so that numbers still fit where a computer lacks the workbook's font. */
export const WIDENING = 1.15;

/** The empty rows and columns beyond the last cell, and the most that a sheet can have. */
const SPARE = { rows: 200, columns: 26 };
const MOST = { rows: 1_048_576, columns: 16_384 };

/** Excel's defaults. */
const ITERATION = { maxIterations: 100, maxChange: 0.001 };

/** `unlisted` is a sheet that is neither shown nor offered for unhiding. */
export function toSnapshot(book: Book, unlisted?: string): Partial<IWorkbookData> {
  const bySheet = <T>(of: (sheet: Sheet) => T) => Object.fromEntries(book.sheets.map((sheet) => [sheet.id, of(sheet)]));
  const names = book.names.map(({ name, formula, scope, is_hidden }, place) => ({
    id: `name ${place}`,
    name,
    formulaOrRefString: `=${formula}`,
    localSheetId: scope ?? SCOPE_WORKBOOK_VALUE_DEFINED_NAME,
    hidden: is_hidden,
  }));
  const resources = {
    SHEET_DEFINED_NAME_PLUGIN: Object.fromEntries(names.map((name) => [name.id, name])),
    SHEET_DATA_VALIDATION_PLUGIN: bySheet(
      ({ id, layout }) => layout?.validations.map((rule, place) => toValidationRule(rule, `${id} ${place}`)) ?? [],
    ),
    SHEET_CONDITIONAL_FORMATTING_PLUGIN: bySheet(
      ({ id, layout }) => layout?.conditional_formats.map((rule, place) => toConditionalRule(rule, `${id} ${place}`)) ?? [],
    ),
  };
  const { ff, fs } = toStyle(book.formats[0]);
  return {
    id: UNIT,
    dateSystem: book.dates_from_1904 ? DateSystem.Date1904 : DateSystem.Date1900,
    calculationSettings: { ...ITERATION, iterativeCalculation: book.iterates },
    styles: Object.fromEntries(book.formats.map((format, place) => [FormatList.id(place), toStyle(format)]).slice(1)),
    sheetOrder: book.sheets.map(({ id }) => id),
    sheets: bySheet((sheet) => ({
      ...toWorksheet(sheet),
      defaultStyle: { ff, fs },
      ...(sheet.id === unlisted && { hidden: WorksheetHiddenState.VERY_HIDDEN }),
    })),
    resources: Object.entries(resources).map(([name, data]) => ({ name, data: JSON.stringify(data) })),
  };
}

/** The rows that have no height of their own and may need more than the usual, for wrapped or large text. */
export function rowsToFit({ sheets, formats }: Book, id: string): number[] {
  const { cells = {}, layout } = sheets.find((sheet) => sheet.id === id) ?? {};
  const isTall = formats.map(({ wraps, size }) => wraps || (size ?? 0) > (formats[0].size ?? 0));
  const filled = Object.entries(cells).filter(([, { value, formula, format = 0 }]) => isTall[format] && (value ?? formula) !== undefined);
  const rows = [...new Set(filled.map(([at]) => position(at).row))];
  return rows.filter((row) => !layout?.rows.some(({ first, last, size }) => size && first <= row && row <= last));
}

function toWorksheet({ id, name, is_hidden, layout, cells }: Sheet): Partial<IWorksheetData> {
  const cellData: Record<number, Record<number, ICellData>> = {};
  const used = { rows: 0, columns: 0 };
  for (const [text, content] of Object.entries(cells)) {
    const { row, column } = position(text);
    (cellData[row] ??= {})[column] = toCell(content, row, column);
    used.rows = Math.max(used.rows, row + (content.array?.rows ?? 1));
    used.columns = Math.max(used.columns, column + (content.array?.columns ?? 1));
  }
  const [rowCount, columnCount] = (["rows", "columns"] as const).map((axis) => Math.min(used[axis] + SPARE[axis], MOST[axis]));
  const hidden = is_hidden ? WorksheetHiddenState.HIDDEN : WorksheetHiddenState.VISIBLE;
  return { id, name, hidden, rowCount, columnCount, cellData, ...(layout && toLayout(layout, rowCount, columnCount)) };
}

function toLayout(layout: Layout, rowCount: number, columnCount: number): Partial<IWorksheetData> {
  const each = <T>(list: Lines[], count: number, sized: (size: number) => T) => {
    const data: Record<number, object> = {};
    for (const { first, last, size, is_hidden, format } of list) {
      for (let line = first; line <= Math.min(last, count - 1); line++) {
        data[line] = { hd: Number(is_hidden), s: FormatList.id(format), ...(size && sized(size)) };
      }
    }
    return data;
  };
  const [xSplit, ySplit] = [layout.frozen_columns, layout.frozen_rows];
  return {
    defaultColumnWidth: Math.round(layout.width * WIDENING),
    defaultRowHeight: layout.height,
    columnData: each(layout.columns, columnCount, (size) => ({ w: Math.round(size * WIDENING) })),
    rowData: each(layout.rows, rowCount, (h) => ({ h, ia: 0 })),
    freeze: { xSplit, ySplit, startColumn: xSplit || -1, startRow: ySplit || -1 },
    showGridlines: Number(layout.has_gridlines),
    mergeData: layout.merged.map(range),
  };
}

function toCell({ value = null, formula, array, format }: Content, row: number, column: number): ICellData {
  const cell: ICellData = { s: FormatList.id(format), ...(formula === undefined ? toConstant(value) : { f: `=${formula}` }) };
  if (!array) return cell;
  const ref = rangeText({ startRow: row, endRow: row + array.rows - 1, startColumn: column, endColumn: column + array.columns - 1 });
  return { ...cell, ref, ft: FormulaType.ARRAY, fd: Number(!array.is_fixed) };
}

export function toConstant(value: Value): ICellData {
  if (value === null) return { v: null };
  if (typeof value === "number") return { v: value, t: CellValueType.NUMBER };
  if (typeof value === "boolean") return { v: Number(value), t: CellValueType.BOOLEAN };
  if (typeof value === "object") return { v: value.error, t: CellValueType.STRING };
  // Univer would turn such a text into a number or a truth value as soon as it is moved.
  const isAmbiguous = !Number.isNaN(Number(value)) || /^(true|false)$/i.test(value);
  return { v: value, t: isAmbiguous ? CellValueType.FORCE_STRING : CellValueType.STRING };
}
