// Formats, as the server and as Univer have them.

import {
  BorderStyleTypes,
  ColorKit,
  HorizontalAlign,
  type IBorderData,
  type IColorStyle,
  type IStyleData,
  type Nullable,
  VerticalAlign,
  WrapStrategy,
} from "@univerjs/core";

import type { Format } from "./book";

const FALLBACK_FONTS = "Carlito, Arial, sans-serif";
/** The colour that Univer gives to typed text that has none. */
const UNIVER_INK = "#1b1c1f";
const EDGES = ["l", "r", "t", "b"] as const;
const HORIZONTAL = { general: undefined, left: HorizontalAlign.LEFT, centre: HorizontalAlign.CENTER, right: HorizontalAlign.RIGHT };
const VERTICAL = { top: VerticalAlign.TOP, centre: VerticalAlign.MIDDLE, bottom: VerticalAlign.BOTTOM };

/** What is as usual is left out, so that a conditional format adds only what it sets. */
export function toStyle(format: Format): IStyleData {
  const borders: IBorderData = {};
  format.borders.forEach((border, edge) => {
    const line = border?.is_thick ? BorderStyleTypes.MEDIUM : BorderStyleTypes.THIN;
    if (border) borders[EDGES[edge]] = { s: line, cl: { rgb: border.colour } };
  });
  const style = {
    cl: format.colour && { rgb: format.colour },
    bg: format.fill && { rgb: format.fill },
    bl: format.bold && 1,
    it: format.italic && 1,
    ul: format.underlined && { s: 1 },
    st: format.struck && { s: 1 },
    ff: format.font && `${format.font}, ${FALLBACK_FONTS}`,
    fs: format.size,
    ht: HORIZONTAL[format.alignment],
    vt: format.vertical_alignment !== "bottom" && VERTICAL[format.vertical_alignment],
    tb: format.wraps && WrapStrategy.WRAP,
    bd: format.borders.some(Boolean) && borders,
    n: format.number_format && { pattern: format.number_format },
  };
  return Object.fromEntries(Object.entries(style).filter(([, value]) => value));
}

export function toFormat(style: IStyleData): Format {
  const keyOf = <K extends string>(table: Record<K, unknown>, value: unknown) =>
    (Object.keys(table) as K[]).find((key) => table[key] === value);
  const pattern = style.n?.pattern ?? "";
  return {
    colour: colourOf(style.cl),
    fill: colourOf(style.bg),
    bold: style.bl === 1,
    italic: style.it === 1,
    underlined: style.ul?.s === 1,
    struck: style.st?.s === 1,
    font: style.ff?.split(",")[0] ?? null,
    size: style.fs ? Math.round(style.fs) : null,
    alignment: keyOf(HORIZONTAL, style.ht) ?? "general",
    vertical_alignment: keyOf(VERTICAL, style.vt) ?? "bottom",
    wraps: style.tb === WrapStrategy.WRAP,
    borders: EDGES.map((edge) => style.bd?.[edge]).map((border) =>
      border?.s ? { is_thick: border.s >= BorderStyleTypes.DOUBLE, colour: colourOf(border.cl) ?? "#000000" } : null,
    ),
    number_format: pattern.toLowerCase() === "general" ? "" : pattern,
  };
}

function colourOf(colour: Nullable<IColorStyle>): string | null {
  const kit = new ColorKit(colour?.rgb ?? undefined);
  return kit.isValid && kit.getAlpha() > 0 ? kit.setAlpha(1).toHexString() : null;
}

/** The workbook's list of formats, which only grows. Univer knows those that it was given by their places. */
export class FormatList {
  readonly all: Format[];
  readonly #places = new Map<string, number>();

  constructor(formats: Format[]) {
    this.all = [...formats];
    formats.forEach((format, place) => this.#places.set(JSON.stringify(toFormat(toStyle(format))), place));
  }

  static id(place: number | undefined): string | undefined {
    return place ? `format ${place}` : undefined;
  }

  /** The place of one of Univer's styles, which lies over the format of its row or column. */
  place(id: Nullable<string | IStyleData>, style: Nullable<IStyleData>, below = 0): number {
    const given = typeof id === "string" && /^format (\d+)$/.exec(id);
    if (given) return Number(given[1]);
    if (!style) return below;
    const { cl, ...others } = style;
    const format = toFormat({ ...toStyle(this.all[below]), ...others, ...(colourOf(cl) !== UNIVER_INK && cl && { cl }) });
    const key = JSON.stringify(format);
    const place = this.#places.get(key) ?? this.all.push(format) - 1;
    this.#places.set(key, place);
    return place;
  }
}
