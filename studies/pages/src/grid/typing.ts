// Takes what is typed or pasted through `notation`, and shows numbers with the study's decimal mark.

import { CellValueType, type Injector, InterceptorEffectEnum, isTextFormat, numfmt } from "@univerjs/core";
import type { FUniver } from "@univerjs/core/facade";
import { IFunctionService } from "@univerjs/engine-formula";
import { AFTER_CELL_EDIT, BEFORE_CELL_EDIT, INTERCEPTOR_POINT, SheetInterceptorService } from "@univerjs/sheets";
import { IEditorBridgeService } from "@univerjs/sheets-ui";
import { IShortcutService, KeyCode } from "@univerjs/ui";

import { type Notation, Objection, entered, withDecimalComma } from "./notation";
import { FIRST, LAST } from "./univer";

/** The digits that a cell without a number format shows. */
const GENERAL_DIGITS = 10;

export function guardTyping(api: FUniver, injector: Injector, hasDecimalComma: boolean, warn: (text: string) => void): void {
  const notation: Notation = {
    hasDecimalComma,
    arity(name) {
      const { minParams, maxParams } = injector.get(IFunctionService).getExecutor(name.toUpperCase()) ?? {};
      return minParams === undefined || maxParams === undefined ? undefined : [minParams, maxParams < 0 ? Infinity : maxParams];
    },
  };
  /** Tells the person if `work` meets an objection. */
  const isRefused = (work: () => unknown) => {
    try {
      work();
      return false;
    } catch (error) {
      if (!(error instanceof Objection)) throw error;
      warn(error.message);
      return true;
    }
  };
  const interceptors = injector.get(SheetInterceptorService);
  let accepted: string | undefined;

  api.addEvent(api.Event.BeforeSheetEditEnd, (event) => {
    const bridge = injector.get(IEditorBridgeService);
    const edited = event.workbook.getSheetBySheetId(bridge.getEditLocation()?.sheetId ?? "")?.getSheet();
    const takesText = isTextFormat(edited?.getComposedCellStyle(event.row, event.column).n?.pattern);
    const text = event.value.getData().body?.dataStream.replace(/\r\n$/, "") ?? "";
    accepted = undefined;
    if (!event.isConfirm || !bridge.getEditorDirty() || takesText) return;
    event.cancel = isRefused(() => {
      const standard = entered(text, notation);
      if (standard !== text) accepted = standard;
    });
  });
  interceptors.writeCellInterceptor.intercept(AFTER_CELL_EDIT, {
    priority: FIRST,
    handler(cell, _, next) {
      const text = accepted;
      accepted = undefined;
      if (text === undefined) return next(cell);
      return next({ ...cell, p: null, si: null, ...(text.startsWith("=") ? { f: text, v: null } : { f: null, v: text }) });
    },
  });

  // What comes from another program is taken as if it were typed.
  api.addEvent(api.Event.BeforeClipboardPaste, (event) => {
    const corner = event.worksheet.getActiveRange();
    if (!event.text || !corner || event.html?.includes("data-copy-id") || event.workbook.isCellEditing()) return;
    const rows = event.text.replace(/\r?\n$/, "").split(/\r?\n/).map((line) => line.split("\t"));
    const width = Math.max(...rows.map((row) => row.length));
    event.cancel = true;
    isRefused(() => {
      const values = rows.map((row) => Array.from({ length: width }, (_, place) => entered(row[place] ?? "", notation)));
      const { worksheet } = event;
      worksheet.setRowCount(Math.max(worksheet.getMaxRows(), corner.getRow() + rows.length));
      worksheet.setColumnCount(Math.max(worksheet.getMaxColumns(), corner.getColumn() + width));
      worksheet.getRange(corner.getRow(), corner.getColumn(), rows.length, width).setValues(values).activate();
    });
  });

  if (hasDecimalComma) showDecimalCommas(interceptors);
  guardSuggestions(injector.get(IShortcutService));
}

/**
 * The list of suggested functions lags behind the keys, so `=C5` and a quick Enter would give `=COUPDAYBS(`.
 * As in Excel, only Tab takes a suggestion, and only while a name is being typed.
 */
function guardSuggestions(shortcuts: IShortcutService): void {
  let isInName = false;
  const follow = ({ key }: KeyboardEvent) => {
    if (key.length === 1) isInName = /[\p{L}._]/u.test(key);
  };
  addEventListener("keydown", follow, { capture: true });
  const register = shortcuts.registerShortcut.bind(shortcuts);
  shortcuts.registerShortcut = (shortcut) => {
    const { id, binding } = shortcut;
    if (!id.includes(".search_function.") || (binding !== KeyCode.ENTER && binding !== KeyCode.TAB)) return register(shortcut);
    return register({ ...shortcut, preconditions: () => binding === KeyCode.TAB && isInName });
  };
}

function showDecimalCommas(interceptors: SheetInterceptorService): void {
  const isDate = (pattern?: string) => pattern !== undefined && numfmt.isDateFormat(pattern);
  interceptors.intercept(INTERCEPTOR_POINT.CELL_CONTENT, {
    priority: LAST,
    displayOnly: true,
    effect: InterceptorEffectEnum.Value | InterceptorEffectEnum.Style,
    handler(cell, { workbook }, next) {
      if (cell?.t !== CellValueType.NUMBER || isDate(workbook.getStyles().get(cell.s)?.n?.pattern)) return next(cell);
      const shown = typeof cell.v === "number" && !Number.isInteger(cell.v) ? Number(cell.v.toPrecision(GENERAL_DIGITS)) : cell.v;
      return next({ ...cell, v: withDecimalComma(String(shown ?? "")) });
    },
  });
  interceptors.writeCellInterceptor.intercept(BEFORE_CELL_EDIT, {
    priority: LAST,
    handler(cell, { workbook, origin }, next) {
      const isNumber = origin?.t === CellValueType.NUMBER && !origin.f && !origin.si;
      if (!cell || !isNumber || isDate(workbook.getStyles().get(origin.s)?.n?.pattern)) return next(cell);
      return next({ ...cell, v: withDecimalComma(String(cell.isPercentFormat ? cell.v : origin.v)) });
    },
  });
}
