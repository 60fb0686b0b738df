// The results of formulas.

import { type ICommandService, ObjectMatrix, type Workbook } from "@univerjs/core";
import {
  type BaseReferenceObject,
  type BaseValueObject,
  ErrorType,
  ErrorValueObject,
  type IFunctionService,
  NullValueObject,
  NumberValueObject,
} from "@univerjs/engine-formula";
import { type ISetRangeValuesMutationParams, SetRangeValuesCommand, SetRangeValuesMutation } from "@univerjs/sheets";

/**
 * A result takes its number format from the cells that it reads. Excel does that once, when the formula is typed.
 * Univer does it at every calculation, which would change the look of the handout.
 */
export function keepFormats(commands: ICommandService, workbook: () => Workbook): void {
  let hasTyped = false;
  commands.beforeCommandExecuted(({ id, params }, options) => {
    if (id === SetRangeValuesCommand.id) hasTyped = true;
    if (id !== SetRangeValuesMutation.id || !options?.fromFormula) return;
    const { subUnitId, cellValue } = params as ISetRangeValuesMutationParams;
    const worksheet = workbook().getSheetBySheetId(subUnitId);
    new ObjectMatrix(cellValue).forValue((row, column, result) => {
      const isFirstResult = (worksheet?.getCellRaw(row, column)?.v ?? null) === null;
      if (result && !(hasTyped && isFirstResult)) delete result.s;
    });
  });
}

/** Mends where Univer's functions differ from Excel's in workbooks that people really write. */
export function mendFunctions(functions: IFunctionService): void {
  const mend = (names: string[], change: (values: BaseValueObject[]) => BaseValueObject[]) => {
    for (const executor of names.flatMap((name) => functions.getExecutor(name) ?? [])) {
      const calculate = executor.calculate.bind(executor);
      executor.calculate = (...values: BaseValueObject[]) => calculate(...change(values));
    }
  };
  // A last argument that is left empty asks for an exact match.
  mend(["VLOOKUP", "HLOOKUP"], (values) => (values[3]?.isNull() ? values.with(3, NumberValueObject.create(0)) : values));
  // An empty text has no rank, and does not count as 0.
  mend(["RANK", "RANK.EQ", "RANK.AVG"], (values) => {
    const [number, list] = values.map((value) => (value.isReferenceObject() ? (value as unknown as BaseReferenceObject).toArrayValueObject() : value));
    const withoutText = (value: BaseValueObject) => (value.isString() ? ErrorValueObject.create(ErrorType.VALUE) : value);
    const numbers = list.isArray() ? list.mapValue((value) => (value.isString() ? NullValueObject.create() : value)) : list;
    return [number.isArray() ? number.mapValue(withoutText) : number, numbers, ...values.slice(2)];
  });
}
