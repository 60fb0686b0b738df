// From what Univer holds now to a workbook.

import {
  CellValueType,
  FormulaType,
  type ICellData,
  type IColumnData,
  type IRange,
  type IRowData,
  type Injector,
  type Nullable,
  type Workbook,
  type Worksheet,
  WorksheetHiddenState,
} from "@univerjs/core";
import { DataValidationModel } from "@univerjs/data-validation";
import { FormulaDataModel, IDefinedNamesService } from "@univerjs/engine-formula";
import { SCOPE_WORKBOOK_VALUE_DEFINED_NAME } from "@univerjs/sheets";
import { ConditionalFormattingRuleModel } from "@univerjs/sheets-conditional-formatting";

import { positionText, range, rangeText } from "./address";
import type { Book, Content, Layout, Lines, Name, Sheet, Value } from "./book";
import { FormatList } from "./formats";
import { UNIT, WIDENING } from "./load";
import { toConditionalFormat, toValidation } from "./rules";

const ERRORS = ["#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"];

export function valueOf(cell: Nullable<ICellData>): Value {
  const text = cell?.p?.body?.dataStream.replace(/\r\n$/, "").replaceAll("\r", "\n");
  const value = text ?? cell?.v ?? null;
  if (value === null || (value === "" && cell?.t !== CellValueType.FORCE_STRING)) return null;
  if (text === undefined && cell?.t === CellValueType.BOOLEAN) return Boolean(value) && !/^(0|false)$/i.test(String(value));
  if (text === undefined && cell?.t === CellValueType.NUMBER && Number.isFinite(Number(value))) return Number(value);
  if (typeof value === "string" && ERRORS.includes(value)) return { error: value };
  return cell?.t === CellValueType.STRING || cell?.t === CellValueType.FORCE_STRING ? String(value) : value;
}

export class Reader {
  readonly #formats: FormatList;

  constructor(
    private readonly injector: Injector,
    private readonly workbook: Workbook,
    private readonly loaded: Book,
  ) {
    this.#formats = new FormatList(loaded.formats);
  }

  book(): Book {
    const sheets = this.workbook.getSheets().map((worksheet) => this.#sheet(worksheet));
    return { ...this.loaded, sheets, names: this.#names(), formats: [...this.#formats.all] };
  }

  #names(): Name[] {
    const names = Object.values(this.injector.get(IDefinedNamesService).getDefinedNameMap(UNIT) ?? {});
    return names
      .map(({ name, formulaOrRefString, localSheetId, hidden }) => ({
        name,
        formula: formulaOrRefString.replace(/^=/, ""),
        scope: localSheetId && localSheetId !== SCOPE_WORKBOOK_VALUE_DEFINED_NAME ? localSheetId : null,
        is_hidden: hidden ?? false,
      }))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  #format(holder: Nullable<Pick<ICellData, "s">>, below?: number): number {
    return this.#formats.place(holder?.s, this.workbook.getStyles().get(holder?.s), below);
  }

  #sheet(worksheet: Worksheet): Sheet {
    const { id, name, hidden, rowData, columnData } = worksheet.getSnapshot();
    const model = this.injector.get(FormulaDataModel);
    const spills = model.getArrayFormulaRange()[UNIT]?.[id];
    const cells: Record<string, Content> = {};
    worksheet.getCellMatrix().forValue((row, column, cell) => {
      if (!cell) return;
      const formula = cell.f || cell.si ? model.getFormulaStringByCell(row, column, id, UNIT) : null;
      const content: Content = formula
        ? { formula: formula.slice(1), array: arrayOf(cell, spills?.[row]?.[column]) }
        : { value: valueOf(cell) ?? undefined };
      content.format = this.#format(cell, this.#format(rowData[row]) || this.#format(columnData[column])) || undefined;
      if (formula || content.value !== undefined || (cell.s && content.format)) cells[positionText({ row, column })] = content;
    });
    return { id, name, is_hidden: hidden === WorksheetHiddenState.HIDDEN, layout: this.#layout(worksheet), cells };
  }

  #layout(worksheet: Worksheet): Layout {
    const { id, defaultColumnWidth, defaultRowHeight, columnData, rowData, freeze, showGridlines } = worksheet.getSnapshot();
    const conditional = this.injector.get(ConditionalFormattingRuleModel).getSubunitRules(UNIT, id) ?? [];
    const hasArea = ({ ranges }: { ranges: unknown[] }) => ranges.length > 0;
    return {
      width: Math.round(defaultColumnWidth / WIDENING),
      height: Math.round(defaultRowHeight),
      columns: this.#lines<IColumnData>(columnData, ({ w }) => (w === defaultColumnWidth ? 0 : (w ?? 0) / WIDENING)),
      rows: this.#lines<IRowData>(rowData, ({ h, ia }) => (ia === 0 ? (h ?? 0) : 0)),
      frozen_columns: freeze.xSplit,
      frozen_rows: freeze.ySplit,
      has_gridlines: showGridlines === 1,
      merged: worksheet.getMergeData().map(rangeText),
      validations: this.injector.get(DataValidationModel).getRules(UNIT, id).filter(hasArea).map(toValidation),
      conditional_formats: conditional.filter(hasArea).flatMap(toConditionalFormat),
    };
  }

  /** `sizeOf` gives 0 for the usual size. */
  #lines<T extends IRowData | IColumnData>(data: Record<number, T | undefined>, sizeOf: (line: T) => number): Lines[] {
    const list: Lines[] = [];
    for (const [key, line] of Object.entries(data)) {
      if (!line) continue;
      const [place, before] = [Number(key), list.at(-1)];
      const [size, is_hidden, format] = [Math.round(sizeOf(line)) || null, line.hd === 1, this.#format(line)];
      const isLikeBefore = before?.size === size && before.is_hidden === is_hidden && before.format === format;
      if (isLikeBefore && before.last + 1 === place) before.last = place;
      else if (size || is_hidden || format) list.push({ first: place, last: place, size, is_hidden, format });
    }
    return list;
  }
}

function arrayOf(cell: ICellData, spilled: Nullable<IRange>): Content["array"] {
  const is_fixed = cell.ft === FormulaType.ARRAY && cell.fd === 0;
  const entered = cell.ft === FormulaType.ARRAY && cell.ref ? range(cell.ref) : undefined;
  const area = is_fixed ? entered : (spilled ?? entered);
  if (!area) return undefined;
  return { rows: area.endRow - area.startRow + 1, columns: area.endColumn - area.startColumn + 1, is_fixed };
}
