// The spreadsheet on the page. Nothing outside this folder knows Univer.

import {
  CanceledError,
  CommandType,
  type ICellData,
  type ICommandInfo,
  ICommandService,
  IUndoRedoService,
  type Injector,
  LifecycleService,
  LifecycleStages,
  RedoCommand,
  UndoCommand,
} from "@univerjs/core";
import type { FUniver } from "@univerjs/core/facade";
import { FormulaDataModel, IFunctionService, ISuperTableService } from "@univerjs/engine-formula";
import { SetRangeValuesCommand, SetRangeValuesMutation, SetWorksheetRowIsAutoHeightCommand } from "@univerjs/sheets";
import type { FWorkbook } from "@univerjs/sheets/facade";
import { IEditorBridgeService } from "@univerjs/sheets-ui";

import { type Address, type Position, type Range, contains, positionText, range } from "./address";
import type { Book, Change, Content, MoveChange, Table, Value } from "./book";
import { catchUp, isSame } from "./changes";
import { UNIT, rowsToFit, toConstant, toSnapshot } from "./load";
import { type Mark, Marks } from "./marks";
import { moveOf } from "./moves";
import { Reader, valueOf } from "./read";
import { keepFormats, mendFunctions } from "./results";
import { followTabRuns } from "./tabbing";
import { guardTyping } from "./typing";
import { startUniver } from "./univer";

export interface Settings {
  isReadOnly: boolean;
  hasDecimalComma: boolean;
  /** The id of a sheet that only the page writes to. */
  unlisted?: string;
  warn(text: string): void;
}

/** The commands that change nothing in the workbook. */
const LOOKS = /move-selection|expand-selection|select-all|select-range|scroll|zoom|set-worksheet-activate/;

/** Sends `change` after anything in the workbook may have changed, and `trial` when a trial has begun or ended. */
export class Spreadsheet extends EventTarget {
  readonly #api: FUniver;
  readonly #injector: Injector;
  #marks?: Marks;
  /** What is done meanwhile would count as part of the handout, so nothing can be. */
  #isOpening = true;
  #workbook!: FWorkbook;
  #reader!: Reader;
  /** The workbook after the changes that have been taken. */
  #taken!: Book;
  #moves: MoveChange[] = [];
  #tables: Table[] = [];
  /** The cells that show a trial's values, with what they really hold. */
  #tried: (Position & { sheet: string; cell: ICellData })[] = [];

  constructor(
    private readonly container: HTMLElement,
    private readonly settings: Settings,
  ) {
    super();
    const { univer, univerAPI } = startUniver(container, settings.isReadOnly);
    [this.#api, this.#injector] = [univerAPI, univer.__getInjector()];
  }

  /** Shows a workbook, in place of any that was shown before. */
  async open(book: Book, tables: Table[]): Promise<void> {
    const before = this.#marks && this.#workbook.getActiveSheet().getSheetId();
    this.#isOpening = true;
    if (before) this.#api.disposeUnit(UNIT);
    this.#workbook = this.#api.createWorkbook(toSnapshot(book, this.settings.unlisted));
    if (!this.#marks) this.#listen();
    this.#tables = [];
    this.setTables(tables);
    await this.#injector.get(LifecycleService).onStage(LifecycleStages.Rendered);
    await new Promise((resume) => setTimeout(resume));
    const visible = this.#workbook.getSheets().filter((sheet) => !sheet.isSheetHidden());
    for (const sheet of visible.reverse()) {
      // On a sheet that has had no selection, Univer takes a click that is part of a formula for a protected range.
      sheet.activate().getRange(0, 0).activate();
      const ranges = rowsToFit(book, sheet.getSheetId()).map((row) => sheet.getRange(row, 0, 1, sheet.getMaxColumns()).getRange());
      if (ranges.length > 0) await this.#api.executeCommand(SetWorksheetRowIsAutoHeightCommand.id, { unitId: UNIT, subUnitId: sheet.getSheetId(), ranges });
    }
    visible.find((sheet) => sheet.getSheetId() === before)?.activate();
    this.#injector.get(IUndoRedoService).clearUndoRedo(UNIT);
    // How far an array spills is no edit of the person's.
    await this.#api.getFormula().onCalculationResultApplied();
    this.#reader = new Reader(this.#injector, this.#workbook.getWorkbook(), book);
    this.#taken = { ...this.#reader.book(), formats: book.formats };
    this.#isOpening = false;
  }

  #listen(): void {
    this.#marks = new Marks(this.#injector, this.container);
    guardTyping(this.#api, this.#injector, this.settings.hasDecimalComma, this.settings.warn);
    const commands = this.#injector.get(ICommandService);
    followTabRuns(this.#api, commands);
    mendFunctions(this.#injector.get(IFunctionService));
    keepFormats(commands, () => this.#workbook.getWorkbook());
    let [isUndoing, activeBefore] = [false, this.#workbook.getActiveSheet()];
    commands.beforeCommandExecuted((command) => {
      if (command.type !== CommandType.COMMAND || !/^(sheet|univer)\./.test(command.id) || LOOKS.test(command.id)) return;
      isUndoing ||= command.id === UndoCommand.id;
      if (command.id.startsWith("univer.")) activeBefore = this.#workbook.getActiveSheet();
      if (!this.#leavesTrialAlone(command)) this.endTrial();
      const isHarmless = command.id.endsWith(".copy") || command.id === SetWorksheetRowIsAutoHeightCommand.id;
      if ((this.settings.isReadOnly || this.#isOpening) && !isHarmless) throw new CanceledError();
    });
    commands.onCommandExecuted((command) => {
      if (command.id === UndoCommand.id) isUndoing = false;
      if (command.id === UndoCommand.id || command.id === RedoCommand.id) {
        // Univer goes to the sheet of what it has undone.
        if (this.#workbook.getActiveSheet().getSheetId() === this.settings.unlisted) activeBefore.activate();
      }
      if (command.type !== CommandType.MUTATION || command.id.startsWith("doc.")) return;
      const cells = moveOf(command);
      if (cells) this.#moves.push({ move: { cells, is_undo: isUndoing } });
      this.dispatchEvent(new Event("change"));
    });
    this.#api.addEvent(this.#api.Event.BeforeSheetEditStart, (event) => {
      const { worksheet, row, column } = event;
      const isTried = this.#isTried(worksheet.getSheetId(), range(positionText({ row, column })));
      event.cancel = isTried || this.settings.isReadOnly || this.#isOpening;
      if (this.settings.isReadOnly) this.settings.warn("This workbook cannot be changed.");
      else if (isTried) this.settings.warn("This cell shows a value that you are trying. Take the values back to change it.");
    });
  }

  /** What has changed since the last call. The values of a trial are never among it. */
  takeChanges(): Change[] {
    const now = this.#reader.book();
    for (const { sheet, row, column } of this.#tried) {
      const [cells, before] = [now, this.#taken].map(({ sheets }) => sheets.find(({ id }) => id === sheet)?.cells ?? {});
      const at = positionText({ row, column });
      if (at in before) cells[at] = before[at];
      else delete cells[at];
    }
    return catchUp(this.#taken, this.#moves.splice(0), now);
  }

  /** Tables follow their cells on the server. */
  setTables(tables: Table[]): void {
    if (isSame(tables, this.#tables)) return;
    const service = this.#injector.get(ISuperTableService);
    for (const { name } of this.#tables) service.remove(UNIT, name);
    for (const { sheet, name, area, has_header, has_totals, columns } of tables) {
      const titleMap = new Map(columns.map((column, place) => [column, place]));
      service.registerTable(UNIT, name, { sheetId: sheet, range: range(area), titleMap, showHeader: has_header, showFooter: has_totals });
    }
    if (this.#tables.length > 0) this.#api.getFormula().executeCalculation();
    this.#tables = tables;
  }

  /** Shows other values in some cells. Any edit but typing into another cell takes them back first. */
  startTrial(inputs: { cell: Address; value: Value }[]): void {
    this.endTrial();
    for (const { cell: { sheet: name, row, column }, value } of inputs) {
      const worksheet = this.#workbook.getSheetByName(name)?.getSheet();
      if (!worksheet) continue;
      const blank = { v: null, t: null, f: null, si: null, p: null };
      const tried = { sheet: worksheet.getSheetId(), row, column, cell: { ...blank, ...worksheet.getCellRaw(row, column) } };
      this.#tried.push(tried);
      this.#put({ ...tried, cell: { ...blank, ...toConstant(value) } });
    }
    this.dispatchEvent(new Event("trial"));
  }

  endTrial(): void {
    if (this.#tried.length === 0) return;
    this.#tried.splice(0).forEach((tried) => this.#put(tried));
    this.dispatchEvent(new Event("trial"));
  }

  get isOnTrial(): boolean {
    return this.#tried.length > 0;
  }

  /** It leaves no step to undo. */
  #put({ sheet, row, column, cell }: Position & { sheet: string; cell: ICellData }): void {
    this.#api.syncExecuteCommand(SetRangeValuesMutation.id, { unitId: UNIT, subUnitId: sheet, cellValue: { [row]: { [column]: cell } } });
  }

  #isTried(sheet: string, cells: Range): boolean {
    return this.#tried.some((tried) => tried.sheet === sheet && contains(cells, tried));
  }

  #leavesTrialAlone({ id, params }: ICommandInfo): boolean {
    const { subUnitId, range } = (params ?? {}) as { subUnitId?: string; range?: Range };
    return id === SetRangeValuesCommand.id && subUnitId !== undefined && range !== undefined && !this.#isTried(subUnitId, range);
  }

  mark(layer: string, marks: Mark[]): void {
    this.#marks?.set(layer, marks);
    this.#workbook.getActiveSheet().refreshCanvas();
  }

  /** Selects a cell and scrolls to it, unless its sheet is hidden or a cell is being typed into. */
  goTo({ sheet, row, column }: Address): void {
    const worksheet = this.#workbook.getSheetByName(sheet);
    if (!worksheet || worksheet.isSheetHidden() || this.isEditing) return;
    if (row >= worksheet.getMaxRows() || column >= worksheet.getMaxColumns()) return;
    worksheet.activate().getRange(row, column).activate();
    void this.#api.executeCommand("sheet.command.scroll-to-cell", { range: range(positionText({ row, column })) });
  }

  onClick(listener: (cell: Address) => void): void {
    this.#api.addEvent(this.#api.Event.CellClicked, ({ worksheet, row, column }) => {
      if (!this.isEditing) listener({ sheet: worksheet.getSheetName(), row, column });
    });
  }

  /** The selected cells, or nothing if there are more than `most`. A merged cell counts once. */
  selection(most: number): Address[] | undefined {
    const worksheet = this.#workbook.getActiveSheet();
    const cells: Address[] = [];
    for (const selected of worksheet.getSelection()?.getActiveRangeList() ?? []) {
      const { startRow, endRow, startColumn, endColumn } = selected.getRange();
      for (let row = startRow; row <= endRow; row++) {
        for (let column = startColumn; column <= endColumn; column++) {
          const merged = worksheet.getSheet().getMergedCell(row, column);
          if (merged && (merged.startRow !== row || merged.startColumn !== column)) continue;
          if (cells.push({ sheet: worksheet.getSheetName(), row, column }) > most) return undefined;
        }
      }
    }
    return cells;
  }

  /** A cell's present value and its formula. `sheet` is an id. */
  content(sheet: string, { row, column }: Position): Content {
    const formula = this.#injector.get(FormulaDataModel).getFormulaStringByCell(row, column, sheet, UNIT);
    const value = valueOf(this.#workbook.getSheetBySheetId(sheet)?.getSheet().getCellRaw(row, column));
    return { value, formula: formula?.slice(1) };
  }

  /** The texts that name a cell: the nearest to its left, and the nearest above it. */
  label({ sheet, row, column }: Address): string {
    const id = this.#workbook.getSheetByName(sheet)?.getSheetId() ?? "";
    const left = Array.from({ length: column }, (_, step) => ({ row, column: column - 1 - step }));
    const above = Array.from({ length: row }, (_, step) => ({ row: row - 1 - step, column }));
    const text = (line: Position[]) => line.map((at) => this.content(id, at).value).find((value) => typeof value === "string");
    return [text(left), text(above)].filter(Boolean).join(", ");
  }

  /** Writes to cells of one sheet, as one step that can be undone. */
  write(sheet: string, entries: (Position & Content)[]): void {
    const value: Record<number, Record<number, ICellData>> = {};
    for (const { row, column, formula, value: constant = null } of entries) {
      (value[row] ??= {})[column] = formula === undefined ? { f: null, ...toConstant(constant) } : { f: `=${formula}`, v: null };
    }
    const [rows, columns] = [entries.map(({ row }) => row), entries.map(({ column }) => column)];
    const range = { startRow: Math.min(...rows), endRow: Math.max(...rows), startColumn: Math.min(...columns), endColumn: Math.max(...columns) };
    this.#api.syncExecuteCommand(SetRangeValuesCommand.id, { unitId: UNIT, subUnitId: sheet, range, value });
  }

  /** The first cell on a circular reference, which Univer shows as 0. */
  circularCell(): Address | undefined {
    const [cell] = this.#taken.iterates ? [] : this.#injector.get(FormulaDataModel).getCircularReferences(UNIT);
    const sheet = cell && this.#workbook.getSheetBySheetId(cell.sheetId)?.getSheetName();
    return sheet ? { sheet, row: cell.row, column: cell.column } : undefined;
  }

  get isEditing(): boolean {
    return this.#injector.get(IEditorBridgeService).isVisible().visible;
  }

  /** Enters what is being typed. It stays open if it is refused. */
  async closeEditor(): Promise<void> {
    if (this.isEditing) await this.#workbook.endEditingAsync(true);
  }
}
