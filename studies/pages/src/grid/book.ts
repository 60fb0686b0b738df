// A workbook as the server holds it, and the changes by which it is edited. See `grid` in sheetlab-workbook.

export type Value = number | string | boolean | { error: string } | null;

export interface Content {
  value?: Value;
  /** Without the leading `=`. */
  formula?: string;
  array?: { rows: number; columns: number; is_fixed: boolean };
  format?: number;
}

export interface Border {
  is_thick: boolean;
  colour: string;
}

export interface Format {
  colour: string | null;
  fill: string | null;
  bold: boolean;
  italic: boolean;
  underlined: boolean;
  struck: boolean;
  font: string | null;
  size: number | null;
  alignment: "general" | "left" | "centre" | "right";
  vertical_alignment: "top" | "centre" | "bottom";
  wraps: boolean;
  /** Left, right, top and bottom. */
  borders: (Border | null)[];
  number_format: string;
}

export interface Lines {
  first: number;
  last: number;
  size: number | null;
  is_hidden: boolean;
  format: number;
}

export interface Validation {
  areas: string[];
  kind: string;
  operator: string | null;
  formulas: string[];
  allows_blank: boolean;
  refuses: boolean;
  error: string | null;
  prompt: string | null;
}

export interface Stop {
  kind: string;
  value: string | null;
}

export interface ConditionalFormat {
  areas: string[];
  rule: { kind: "formula"; formula: string; format: Format } | { kind: "scale" | "bar"; stops: Stop[]; colours: string[] };
}

export interface Layout {
  width: number;
  height: number;
  columns: Lines[];
  rows: Lines[];
  frozen_columns: number;
  frozen_rows: number;
  has_gridlines: boolean;
  merged: string[];
  validations: Validation[];
  conditional_formats: ConditionalFormat[];
}

export interface Tab {
  id: string;
  name: string;
  is_hidden: boolean;
}

export interface Sheet extends Tab {
  /** A new sheet has none until its first change. */
  layout?: Layout;
  /** By their positions, such as `B4`. */
  cells: Record<string, Content>;
}

export interface Name {
  name: string;
  formula: string;
  scope: string | null;
  is_hidden: boolean;
}

export interface Book {
  sheets: Sheet[];
  names: Name[];
  formats: Format[];
  dates_from_1904: boolean;
  iterates: boolean;
}

export interface Table {
  sheet: string;
  name: string;
  area: string;
  has_header: boolean;
  has_totals: boolean;
  columns: string[];
}

export type Axis = "rows" | "columns";

export type Move =
  | { kind: "insert" | "remove"; sheet: string; axis: Axis; at: number; count: number }
  | { kind: "drag"; sheet: string; axis: Axis; at: number; count: number; to: number }
  | { kind: "cut"; sheet: string; area: string; to_sheet: string; to: string };

export interface MoveChange {
  move: { cells: Move; is_undo: boolean };
}

export type Change =
  | { cell: { sheet: string; at: string; content: Content | null } }
  | MoveChange
  | { layout: { sheet: string; layout: Layout } }
  | { sheets: Tab[] }
  | { names: Name[] }
  | { formats: Format[] };
