// The mutations by which Univer moves cells. The server ties the cells of a task to them.

import type { ICommandInfo, IRange } from "@univerjs/core";
import type { IMoveRangeMutationParams, IMoveRowsMutationParams } from "@univerjs/sheets";

import { positionText, rangeText } from "./address";
import type { Axis, Move } from "./book";

const OF_LINES: Record<string, ["insert" | "remove" | "drag", Axis]> = {
  "sheet.mutation.insert-row": ["insert", "rows"],
  "sheet.mutation.insert-col": ["insert", "columns"],
  "sheet.mutation.remove-rows": ["remove", "rows"],
  "sheet.mutation.remove-col": ["remove", "columns"],
  "sheet.mutation.move-rows": ["drag", "rows"],
  "sheet.mutation.move-columns": ["drag", "columns"],
};

export function moveOf({ id, params }: ICommandInfo): Move | undefined {
  if (id === "sheet.mutation.move-range") {
    const { from, fromRange, to, toRange } = params as IMoveRangeMutationParams;
    const corner = positionText({ row: toRange.startRow, column: toRange.startColumn });
    return { kind: "cut", sheet: from.subUnitId, area: rangeText(fromRange), to_sheet: to.subUnitId, to: corner };
  }
  if (!(id in OF_LINES)) return undefined;
  const [kind, axis] = OF_LINES[id];
  const { subUnitId: sheet, range, sourceRange, targetRange } = params as IMoveRowsMutationParams & { range: IRange };
  const lines = ({ startRow, endRow, startColumn, endColumn }: IRange) =>
    axis === "rows" ? { at: startRow, count: endRow - startRow + 1 } : { at: startColumn, count: endColumn - startColumn + 1 };
  if (kind === "drag") return { kind, sheet, axis, ...lines(sourceRange), to: lines(targetRange).at };
  return { kind, sheet, axis, ...lines(range) };
}
