// Starts Univer with what a task needs, and without its own warnings, which would be a treatment.

import { UniverSheetsConditionalFormattingPreset } from "@univerjs/preset-sheets-conditional-formatting";
import conditionalWords from "@univerjs/preset-sheets-conditional-formatting/locales/en-US";
import { UniverSheetsCorePreset } from "@univerjs/preset-sheets-core";
import coreWords from "@univerjs/preset-sheets-core/locales/en-US";
import { UniverSheetsDataValidationPreset } from "@univerjs/preset-sheets-data-validation";
import validationWords from "@univerjs/preset-sheets-data-validation/locales/en-US";
import { LocaleType, createUniver, mergeLocales } from "@univerjs/presets";
import { CalculationMode } from "@univerjs/sheets-formula";
import { CellAlertManagerService } from "@univerjs/sheets-ui";

import "@univerjs/preset-sheets-conditional-formatting/lib/index.css";
import "@univerjs/preset-sheets-core/lib/index.css";
import "@univerjs/preset-sheets-data-validation/lib/index.css";

/** Priorities that put an interceptor before or after all of Univer's own. Its chains end at -1. */
export const FIRST = 10_000;
export const LAST = -0.5;

/** What a workbook does not keep, or a task does not need. */
const HIDDEN_MENUS = [
  "sheet.command.add-range-protection-from-toolbar",
  "sheet.command.add-range-protection-from-sheet-bar",
  "sheet.command.delete-worksheet-protection-from-sheet-bar",
  "sheet.command.change-sheet-protection-from-sheet-bar",
  "sheet.command.view-sheet-permission-from-sheet-bar",
  "sheet.contextMenu.permission",
  "sheet.command.set-range-font-family",
  "sheet.command.set-range-font-increase",
  "sheet.command.set-range-font-decrease",
  "sheet.command.set-shrink-to-fit",
  "sheet.command.set-text-rotation",
  "sheet.command.set-tab-color",
  "sheet.menu.data-validation",
  "sheet.menu.quick-dropdown",
  "sheet.menu.quick-date",
  "sheet.operation.open.conditional.formatting.panel",
  "sheets-formula-ui.operation.calculation-options",
];

export function startUniver(container: HTMLElement, isReadOnly: boolean): ReturnType<typeof createUniver> {
  // Its balloons explain errors and numbers that are text. Univer has no setting for them.
  CellAlertManagerService.prototype.showAlert = () => {};
  return createUniver({
    locale: LocaleType.EN_US,
    locales: { [LocaleType.EN_US]: mergeLocales(coreWords, validationWords, conditionalWords) },
    presets: [
      UniverSheetsCorePreset({
        container,
        ribbonType: "simple",
        toolbar: !isReadOnly,
        contextMenu: !isReadOnly,
        menu: Object.fromEntries(HIDDEN_MENUS.map((id) => [id, { hidden: true }])),
        footer: { menus: false, zoomSlider: false, addSheetButtonConfig: { show: !isReadOnly } },
        formula: { initialFormulaComputing: CalculationMode.FORCED },
      }),
      UniverSheetsDataValidationPreset({ showEditOnDropdown: false, showSearchOnDropdown: false }),
      UniverSheetsConditionalFormattingPreset(),
    ],
  });
}
