import { describe, expect, it } from "vitest";
import { exampleOf } from "../../../src/reference/sparql/allowed.js";
import { emptyDataset } from "../../../src/reference/sparql/dataset.js";
import { byValue } from "../../../src/reference/sparql/literals.js";
import { parseQuery } from "../../../src/reference/sparql/parser/parse.js";
import { plain } from "../../../src/reference/sparql/plain.js";
import { answerQuery } from "../../../src/reference/sparql/query.js";
import { PROLOGUE } from "./datasets.js";

function resultOf(expression: string) {
  const query = parseQuery(`BASE <http://x.example/a/b/c> ${PROLOGUE} SELECT (${expression} AS ?v) {}`);
  const term = exampleOf(answerQuery(query, emptyDataset(), plain))[0][0];
  return term && byValue(term);
}

describe("an expression", () => {
  it.each([
    ["10 -2 -3", "5"],
    ["2 -3 * 4", "-10"],
    ["0.1 + 0.2", "0.3"],
    ["ROUND(-2.5)", "-2"],
    ["FLOOR(-0.5)", "-1"],
    ["CEIL(0.001)", "1"],
    ["1 / 0", null],
    ["1e0 / 0", '"INF"^^xsd:double'],
    ['"NaN"^^xsd:double = "NaN"^^xsd:double', "false"],
    ['xsd:integer(" 12 ")', "12"],
    ["xsd:integer(-1.9e0)", "-1"],
    ["<../p>", "<http://x.example/a/p>"],
    [":a\\(b", "<urn:a(b>"],
    ['"\uff5e" < "\u{1f600}"', "true"],
    ['STRLEN("\u{1f600}")', "1"],
    ['SUBSTR("\u{1f600}bc", 0, 3)', '"\u{1f600}b"'],
    ['REGEX("a\\nb", "a.b")', "false"],
    ['REGEX("b", "^[a-z-[aeiou]]$") && !REGEX("e", "[a-z-[aeiou]]")', "true"],
    ['REGEX("a-(", "^[\\\\w][-][()]$")', "true"],
    ['REGEX("x-y", "x-[xy]")', "true"],
    ['REGEX("é", "^\\\\w$")', "true"],
    ['REPLACE("abc", "(b)", "[$1$2\\\\$]")', '"a[b$]c"'],
    ['"2020-01-01T24:00:00Z"^^xsd:dateTime = "2020-01-02T01:00:00+01:00"^^xsd:dateTime', "true"],
    ['HOURS("2020-01-01T23:00:00-05:00"^^xsd:dateTime)', "23"],
    ['YEAR("2020-02-30T00:00:00"^^xsd:dateTime)', null],
    ['"P1DT36H"^^xsd:dayTimeDuration', '"P2DT12H"^^xsd:duration'],
    ['"0aff"^^xsd:hexBinary', '"0AFF"^^xsd:hexBinary'],
  ])("%s is %s", (expression, value) => {
    expect(resultOf(expression)).toBe(value && resultOf(value));
  });
});
