// Validation and conditional formats, as the server and as Univer have them.

import {
  DataValidationErrorStyle,
  type DataValidationOperator,
  DataValidationRenderMode,
  type ISheetDataValidationRule,
} from "@univerjs/core";
import { deserializeListOptions, serializeListOptions } from "@univerjs/sheets";
import {
  CFRuleType,
  CFSubRuleType,
  type CFValueType,
  type IConditionFormattingRule,
  type IValueConfig,
} from "@univerjs/sheets-conditional-formatting";

import { range, rangeText } from "./address";
import type { ConditionalFormat, Stop, Validation } from "./book";
import { toFormat, toStyle } from "./formats";

const isNumber = (text: string) => text.trim() !== "" && Number.isFinite(Number(text));

export function toValidationRule(validation: Validation, uid: string): ISheetDataValidationRule {
  const [formula1, formula2] = validation.formulas.map((formula) => {
    const list = validation.kind === "list" && /^"(.*)"$/s.exec(formula);
    if (list) return serializeListOptions(list[1].replaceAll('""', '"').split(",").map((entry) => entry.trim()));
    return isNumber(formula) ? formula : `=${formula}`;
  });
  const hasBounds = !["list", "custom", "none"].includes(validation.kind);
  return {
    uid,
    ranges: validation.areas.map(range),
    type: validation.kind === "none" ? "any" : validation.kind,
    operator: hasBounds ? ((validation.operator ?? "between") as DataValidationOperator) : undefined,
    formula1,
    formula2,
    allowBlank: validation.allows_blank,
    errorStyle: validation.refuses ? DataValidationErrorStyle.STOP : DataValidationErrorStyle.WARNING,
    showErrorMessage: validation.refuses,
    error: validation.error ?? undefined,
    prompt: validation.prompt ?? undefined,
    showInputMessage: validation.prompt !== null,
    renderMode: DataValidationRenderMode.ARROW,
  };
}

export function toValidation(rule: ISheetDataValidationRule): Validation {
  const formula = (text: string) => {
    if (text.startsWith("=")) return text.slice(1);
    return rule.type === "list" ? `"${deserializeListOptions(text).join(",").replaceAll('"', '""')}"` : text;
  };
  return {
    areas: rule.ranges.map(rangeText),
    kind: rule.type === "any" ? "none" : rule.type,
    operator: rule.operator ?? null,
    formulas: [rule.formula1, rule.formula2].flatMap((text) => (text ? formula(text) : [])),
    allows_blank: rule.allowBlank ?? false,
    refuses: rule.errorStyle === DataValidationErrorStyle.STOP,
    error: rule.error ?? null,
    prompt: rule.prompt ?? null,
  };
}

function toPoint({ kind, value }: Stop): IValueConfig {
  if (value === null || isNumber(value)) return { type: kind as CFValueType, value: Number(value) };
  return { type: "formula" as CFValueType, value: `=${value}` };
}

function toStop({ type, value }: IValueConfig): Stop {
  return { kind: type, value: value === undefined ? null : String(value).replace(/^=/, "") };
}

export function toConditionalRule({ areas, rule }: ConditionalFormat, cfId: string): IConditionFormattingRule {
  const common = { cfId, ranges: areas.map(range), stopIfTrue: false };
  if (rule.kind === "formula") {
    const [value, style] = [`=${rule.formula}`, toStyle(rule.format)];
    return { ...common, rule: { type: CFRuleType.highlightCell, subType: CFSubRuleType.formula, value, style } };
  }
  const points = rule.stops.map(toPoint);
  if (rule.kind === "scale") {
    const config = points.map((value, index) => ({ index, value, color: rule.colours[index] }));
    return { ...common, rule: { type: CFRuleType.colorScale, config } };
  }
  const config = { min: points[0], max: points[1], isGradient: true, positiveColor: rule.colours[0], nativeColor: "#ff0000" };
  return { ...common, rule: { type: CFRuleType.dataBar, isShowValue: true, config } };
}

/** The page has no way to make a rule, so there are only the kinds that it was given. */
export function toConditionalFormat({ ranges, rule }: IConditionFormattingRule): ConditionalFormat[] {
  const areas = ranges.map(rangeText);
  if (rule.type === CFRuleType.colorScale) {
    const stops = rule.config.map(({ value }) => toStop(value));
    return [{ areas, rule: { kind: "scale", stops, colours: rule.config.map(({ color }) => color) } }];
  }
  if (rule.type === CFRuleType.dataBar) {
    const { min, max, positiveColor } = rule.config;
    return [{ areas, rule: { kind: "bar", stops: [min, max].map(toStop), colours: [positiveColor] } }];
  }
  if (rule.type !== CFRuleType.highlightCell || rule.subType !== CFSubRuleType.formula) return [];
  return [{ areas, rule: { kind: "formula", formula: rule.value.slice(1), format: toFormat(rule.style) } }];
}
