// Markers on cells. They are drawn over the sheet and are no part of the workbook.

import { type ICellCustomRender, type Injector, InterceptorEffectEnum } from "@univerjs/core";
import { INTERCEPTOR_POINT, SheetInterceptorService } from "@univerjs/sheets";

import { type Address, addressText } from "./address";
import { LAST } from "./univer";

export interface Mark {
  cell: Address;
  /** The CSS variable that has its colour, such as `error`. */
  tone: string;
  /** A corner is for findings, and a frame for what the person has marked. */
  shape: "corner" | "frame";
  isChosen?: boolean;
}

const CORNER_PIXELS = 10;

export class Marks {
  readonly #layers = new Map<string, Mark[]>();
  #byCell = new Map<string, ICellCustomRender[]>();

  constructor(
    injector: Injector,
    private readonly container: HTMLElement,
  ) {
    injector.get(SheetInterceptorService).intercept(INTERCEPTOR_POINT.CELL_CONTENT, {
      priority: LAST,
      effect: InterceptorEffectEnum.Style,
      handler: (cell, { worksheet, row, col }, next) => {
        const own = this.#byCell.size > 0 && this.#byCell.get(addressText({ sheet: worksheet.getName(), row, column: col }));
        // Univer's own triangles, for errors and numbers that are text, are never shown.
        if (!own) return next(cell?.markers ? { ...cell, markers: undefined } : cell);
        return next({ ...cell, markers: undefined, customRender: [...(cell?.customRender ?? []), ...own] });
      },
    });
  }

  /** Replaces the marks of one part of the page. */
  set(layer: string, marks: Mark[]): void {
    this.#layers.set(layer, marks);
    this.#byCell = new Map();
    const style = getComputedStyle(this.container);
    for (const mark of [...this.#layers.values()].flat()) {
      const key = addressText(mark.cell);
      this.#byCell.set(key, [...(this.#byCell.get(key) ?? []), painter(mark, style.getPropertyValue(`--${mark.tone}`))]);
    }
  }
}

function painter({ shape, isChosen }: Mark, colour: string): ICellCustomRender {
  return {
    drawWith(canvas, { primaryWithCoord: cell }) {
      const { startX, startY, endX, endY } = cell.isMergedMainCell ? cell.mergeInfo : cell;
      const line = shape === "frame" || isChosen ? 2 : 1;
      canvas.save();
      [canvas.fillStyle, canvas.strokeStyle, canvas.lineWidth] = [colour, colour, line];
      canvas.strokeRect(startX + line / 2, startY + line / 2, endX - startX - line, endY - startY - line);
      if (shape === "corner") {
        canvas.beginPath();
        canvas.moveTo(startX, startY);
        canvas.lineTo(startX + CORNER_PIXELS, startY);
        canvas.lineTo(startX, startY + CORNER_PIXELS);
        canvas.fill();
      }
      canvas.restore();
    },
  };
}
