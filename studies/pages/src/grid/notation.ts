// What a person has typed, in the notation of Univer and of files: a decimal point, and commas between arguments.
//
// Univer takes `0,09` as text and `=1+*2` as a formula. Here, what cannot be read in one way only is refused.

/** Why an entry is not taken. */
export class Objection extends Error {}

export interface Notation {
  hasDecimalComma: boolean;
  /** The fewest and most arguments of a function, if it is known. */
  arity(name: string): [number, number] | undefined;
}

const PIECE = new RegExp(
  [
    /"(?:[^"]|"")*"/,
    /\d+\.?\d*e[+-]\d+/,
    // A number, a name, an error or a reference, with its sheet and a table's columns.
    /(?:'(?:[^']|'')*'|\[(?:[^[\]]|\[[^\]]*\])*\]|#[a-z0-9/]*[!?]?|[\p{L}\p{N}_.$!\\])+/u,
    /<>|<=|>=|\s+|./,
  ]
    .map(({ source }) => source)
    .join("|"),
  "giu",
);
const BINARY = /^([*/^&=<>:]|<>|<=|>=)$/;
const OPERAND = /^(".*"|'.*|[[#\p{L}\p{N}_.$\\].*)$/su;
const CELL = /^\$?[a-z]{1,3}\$?\d+$/i;

/** An amount with a sign or unit, in three parts. */
const AMOUNT = /^(\s*[-+]?\p{Sc}?\s*[-+]?)(\d[\d.,]*|[.,]\d+)(\s*[%\p{Sc}]?\s*)$/u;

export function entered(text: string, notation: Notation): string {
  // As in Excel, a formula may start with a sign.
  const isSigned = /^[+-]\(*(\$?[a-z]{1,3}\$?\d+\b|[a-z.]+\()/i.test(text);
  if (isSigned || /^=./s.test(text)) return `=${formula(text.replace(/^=/, ""), notation)}`;
  const [, before, digits, after] = AMOUNT.exec(text) ?? [];
  if (digits === undefined) return text;
  const number = notation.hasDecimalComma ? fromDecimalComma(digits) : fromDecimalPoint(digits);
  // Univer knows a currency only in front.
  const [, currency = "", rest] = /^\s*(\p{Sc})?\s*(.*?)\s*$/u.exec(after) ?? [];
  return `${before.trim()}${currency}${number}${rest}`;
}

function fromDecimalComma(digits: string): string {
  if (/^[1-9]\d{0,2}\.\d{3}$/.test(digits)) {
    throw new Objection(`${digits} can be read in two ways. Type ${digits.replace(".", "")} or ${digits.replace(".", ",")}.`);
  }
  const isGrouped = /^[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/.test(digits);
  return isGrouped || /^\d*,\d*$/.test(digits) ? digits.replaceAll(".", "").replace(",", ".") : digits;
}

function fromDecimalPoint(digits: string): string {
  if (/^\d*,\d+$/.test(digits) && !/^[1-9]\d{0,2},\d{3}$/.test(digits)) {
    throw new Objection(`Type decimals with a point: ${digits.replace(",", ".")}. For a text, start with an apostrophe.`);
  }
  return digits;
}

/** A number as it is shown and edited with a decimal comma. */
export function withDecimalComma(shown: string): string {
  return shown.replace(/[.,](?=\d)/g, (mark) => (mark === "." ? "," : "."));
}

function formula(text: string, notation: Notation): string {
  const pieces = withCommasBetweenArguments(text.match(PIECE) ?? [], notation).join("").match(PIECE) ?? [];
  const isWritten = (piece: string, place: number) => CELL.test(piece) || (pieces[place + 1] === "(" && notation.arity(piece));
  const written = pieces.map((piece, place) => (isWritten(piece, place) ? piece.toUpperCase() : piece));
  return written.join("") + ")".repeat(openBrackets(written.filter((piece) => piece.trim()), notation));
}

/** With a decimal comma, people put semicolons between arguments. Formulas are shown with commas, so both occur. */
function withCommasBetweenArguments(pieces: string[], { hasDecimalComma }: Notation): string[] {
  const [open, semicolons, commas, decimals, unclear] = [[], [], [], [], []] as [string[], ...number[][]];
  pieces.forEach((piece, place) => {
    const [before = "", after = ""] = [pieces[place - 1], pieces[place + 1]];
    if (piece === "(" || piece === "{") open.push(piece === "(" && OPERAND.test(before) ? "call" : piece);
    else if (piece === ")" || piece === "}") open.pop();
    else if (open.at(-1) === "{") return;
    else if (piece === ";") semicolons.push(place);
    else if (piece === "," && !(/^\d+$/.test(before) && /^\d+$/.test(after))) commas.push(place);
    else if (piece === ",") (open.at(-1) === "call" ? unclear : decimals).push(place);
  });
  const example = (place: number, mark: string) => `${pieces[place - 1]}${mark}${pieces[place + 1]}`;
  if (semicolons.length > 0) {
    decimals.push(...unclear);
  } else if (hasDecimalComma && unclear.length > 0 && (commas.length === 0 || decimals.length > 0)) {
    const [typed, number, separate] = [",", ".", ";"].map((mark) => example(unclear[0], mark));
    throw new Objection(`${typed} can be read in two ways here. Type ${number} for one number, or ${separate} for two.`);
  }
  if (!hasDecimalComma && decimals.length > 0) throw new Objection(`Type decimals with a point: ${example(decimals[0], ".")}.`);
  return pieces.map((piece, place) => (semicolons.includes(place) ? "," : decimals.includes(place) ? "." : piece));
}

/** Checks the order of a formula's pieces, and counts the brackets that are still to be closed. */
function openBrackets(pieces: string[], notation: Notation): number {
  const open: { name?: string; commas: number; isBraces: boolean }[] = [];
  const close = (isEmpty: boolean) => {
    const { name, commas = 0 } = open.pop() ?? {};
    const [fewest, most] = (name && notation.arity(name)) || [0, Infinity];
    const count = isEmpty ? 0 : commas + 1;
    if (count < fewest || count > most) throw new Objection(`${name} has too ${count < fewest ? "few" : "many"} arguments.`);
  };
  let needsOperand = true;
  pieces.forEach((piece, place) => {
    const [before = "", inner] = [pieces[place - 1], open.at(-1)];
    // An argument may be left out.
    const isComplete = !needsOperand || (inner?.name !== undefined && (before === "," || before === "("));
    let fits;
    if (piece === "(" || piece === "{") {
      const isCall = piece === "(" && !needsOperand && /^[\p{L}_)]/u.test(before);
      open.push({ name: isCall ? before : undefined, commas: 0, isBraces: piece === "{" });
      [fits, needsOperand] = [needsOperand || isCall, true];
    } else if (piece === ")" || piece === "}") {
      [fits, needsOperand] = [isComplete && inner?.isBraces === (piece === "}"), false];
      if (fits) close(before === "(");
    } else if (piece === "," || piece === ";") {
      [fits, needsOperand] = [isComplete && (inner?.name !== undefined || inner?.isBraces), true];
      if (inner) inner.commas++;
    } else if (OPERAND.test(piece)) {
      const isMangled = /^[\d.][^!]*$/.test(piece) && Number.isNaN(Number(piece));
      [fits, needsOperand] = [needsOperand && !isMangled && !piece.endsWith("'"), false];
    } else if (piece === "%") {
      fits = !needsOperand;
    } else {
      [fits, needsOperand] = ["+-".includes(piece) || (needsOperand ? piece === "@" : BINARY.test(piece)), true];
    }
    if (!fits) throw new Objection(`This formula cannot be read at ${pieces.slice(Math.max(place - 1, 0), place + 2).join("")}`);
  });
  const count = open.length;
  if (needsOperand || open.some(({ isBraces }) => isBraces)) throw new Objection("This formula is not finished.");
  while (open.length > 0) close(false);
  return count;
}
