// After a run of Tabs, Enter goes back below the run's first cell, as in Excel.
//
// Univer does that too, but remembers the run after the person has gone elsewhere, so that they then type over other cells.

import { Direction, type ICommandService } from "@univerjs/core";
import type { FUniver } from "@univerjs/core/facade";
import { MoveSelectionEnterAndTabCommand } from "@univerjs/sheets-ui";
import { KeyCode } from "@univerjs/ui";

export function followTabRuns(api: FUniver, commands: ICommandService): void {
  const selection = () => api.getActiveWorkbook()?.getActiveRange();
  const place = () => selection()?.getA1Notation(true);
  let run: { start: ReturnType<typeof selection>; end: string | undefined } | undefined;

  commands.beforeCommandExecuted(({ id, params }) => {
    if (id !== MoveSelectionEnterAndTabCommand.id) return;
    const move = params as { keycode: KeyCode; direction: Direction };
    if (run?.end !== place()) run = undefined;
    if (move.keycode === KeyCode.TAB) {
      const start = selection();
      if (start?.getWidth() === 1 && start.getHeight() === 1) run ??= { start, end: undefined };
      return;
    }
    if (move.direction === Direction.DOWN) run?.start?.activate();
    run = undefined;
    // For this key, Univer leaves its own memory of runs aside.
    move.keycode = KeyCode.TAB;
  });
  commands.onCommandExecuted(({ id }) => {
    if (id === MoveSelectionEnterAndTabCommand.id && run) run.end = place();
  });
}
