// The expected texts are what Excel stores for the same keys, with English or with German settings.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { transformSync } from "esbuild";

const { code } = transformSync(readFileSync(new URL("src/grid/notation.ts", import.meta.url), "utf8"), { loader: "ts" });
const { entered } = await import(`data:text/javascript,${encodeURIComponent(code)}`);

const ARITIES = { SUM: [1, 255], ROUND: [2, 2], VLOOKUP: [3, 4], IF: [2, 3], TODAY: [0, 0] };
const [point, comma] = [false, true].map((hasDecimalComma) => ({ hasDecimalComma, arity: (name) => ARITIES[name.toUpperCase()] }));

test("what is right stays as it is", () => {
  for (const text of [
    "12", "-0.5", "19%", "1.2.2020", "Tea, hot", "'0,09", "=", "- a note", '="a,b;""c"""&A1',
    "=-2^-2%", "=1E-3+.5", "=IF(A1<>0,,TODAY())", "=SUM(A:A,1:2,$B$1:B3)", "='It''s, 1'!A1*Größe", "=SUM({1,2;3,4})",
    "=SUM(Goods[[#This Row],[Net, EUR]])", "=@A1:A9+B1#", "=IF(A1, #N/A, Sheet1!#REF!)", "=LAMBDA(x,x+1)(5)", "=VLOOKUP(A1,B:C,2,0)",
  ]) {
    for (const notation of [point, comma]) assert.equal(entered(text, notation), text);
  }
});

test("an entry is brought into the notation of files", () => {
  for (const [typed, notation, stored] of [
    ["0,09", comma, "0.09"], ["1.234,5", comma, "1234.5"], ["1,234", comma, "1.234"], ["-3,50 €", comma, "-€3.50"],
    ["12,5 %", comma, "12.5%"], ["1,234", point, "1,234"], ["=a1*1,19", comma, "=A1*1.19"], ["=sum(a1;b2", point, "=SUM(A1,B2)"],
    ["=ROUND(A1*1,19;2)", comma, "=ROUND(A1*1.19,2)"], ["=SUM(A1,(2,5))", comma, "=SUM(A1,(2.5))"], ["+a1+1", point, "=+A1+1"],
  ]) {
    assert.equal(entered(typed, notation), stored);
  }
});

test("what is wrong or has two readings is refused", () => {
  for (const [typed, notation, cause] of [
    ["0,09", point, /0\.09/], ["=A1*1,19", point, /1\.19/], ["1.234", comma, /two ways/], ["=SUM(A1*1,19)", comma, /two ways/],
    ["=1+*2", point, /\+\*2/], ["=A1 B1", point, /A1B1/], ["=2A1", point, /2A1/], ["=2(3)", point, /2\(3/], ["=1)", point, /1\)/],
    ["=A1+", point, /not finished/], ['="a', point, /cannot be read/], ["=ROUND(A1)", point, /too few/], ["=TODAY(1)", point, /too many/],
  ]) {
    assert.throws(() => entered(typed, notation), cause, typed);
  }
});
