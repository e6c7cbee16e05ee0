import { expect, it } from "vitest";
import type { Solution } from "../../src/operations/digest.js";
import { readXmlResults, xmlReader } from "../../src/operations/results-xml.js";

const results = (rows: string): string =>
  `<sparql><head><variable name="x"/></head><results>${rows}</results></sparql>`;
const bound = (term: string): string => `<binding name="x">${term}</binding>`;

it("reads the same rows whole and a character at a time", () => {
  const literal = '\n <literal xml:lang="en"> a&amp;<![CDATA[<b>]]><!-- c --></literal>\n';
  const text = results(`<result>${bound(literal)}</result><result/>`);
  expect(readXmlResults(text)).toEqual({ form: "select", variables: ["x"], rows: [['" a&<b>"@en'], [null]] });
  const solutions: Solution[] = [];
  const reader = xmlReader((solution) => solutions.push(solution));
  for (const character of text) reader.write(character);
  expect([reader.end(), solutions]).toEqual([["x"], [[["x", '" a&<b>"@en']], []]]);
});

it.each([true, false])("reads %s, with a prefix", (value) => {
  const text = `<r:sparql xmlns:r="urn:r"><r:head/><r:boolean> ${value} </r:boolean></r:sparql>`;
  expect(readXmlResults(text)).toEqual({ form: "ask", value });
});

it.each([
  ["<sparql><results/></sparql>", "start with <head>"],
  ["<sparql><head/></sparql>", "not followed by one"],
  ["<sparql><head/><results/><boolean>true</boolean></sparql>", "not followed by one"],
  ["<sparql><head/><boolean>yes</boolean></sparql>", "neither true nor false"],
  [results("<result><error/></result>"), "<result> holds <error>"],
  [results(`<result>${bound("")}</result>`), "exactly one term"],
  [results(`<result>${bound("<uri>a</uri><uri>b</uri>")}</result>`), "exactly one term"],
  [results(`<result>${bound("<triple/>")}</result>`), "unknown type"],
  [results(`<result>${bound("<uri>a</uri>").repeat(2)}</result>`), "binds ?x twice"],
])("refuses %s", (text, cause) => {
  expect(() => readXmlResults(text)).toThrow(cause);
});
