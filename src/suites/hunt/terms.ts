/* The few terms that data and requests are drawn from, so that patterns meet. */
import { type Term, XSD } from "../../terms.js";

const EX = "http://example.org/";
const SORTS = ["node", "number", "text", "other"] as const;
export type Sort = (typeof SORTS)[number];

/** As a request spells them. No two literals have one value, since a store may keep values and not spellings. */
export const CONSTANTS: Readonly<Record<Sort, readonly string[]>> = {
  node: [":a", ":b", ":c", ":d", ":a", ":b", "<urn:e>"],
  number: ["0", "1", "2", "3", "-4", "1", "2", "2.5", "-0.5", "1.25e0", "10"],
  text: ['"a"', '"b"', '"ab"', '"a"', '""', '"B a"', '"a"@en', '"b"@en', '"a"@de', '"é😀"', '"7"'],
  other: [
    "true",
    "false",
    '"2020-02-29T23:30:00Z"^^xsd:dateTime',
    '"1999-12-31T12:00:05Z"^^xsd:dateTime',
    '"2020-01-01"^^xsd:date',
    '"NaN"^^xsd:double',
    '"0.75"^^xsd:float',
    '"a"^^:type',
  ],
};

/** By the sort of their objects. `:r` has objects of every sort. */
export const PREDICATES: Readonly<Record<Sort, readonly string[]>> = {
  node: [":p", ":q"],
  number: [":n"],
  text: [":s"],
  other: [":r"],
};

export const VARIABLES: Readonly<Record<Sort, readonly string[]>> = {
  node: ["?x", "?y", "?z"],
  number: ["?n", "?m"],
  text: ["?s", "?t"],
  other: ["?v"],
};

/** One is also a node, so that a graph's name can join. */
export const GRAPHS = [":g", ":h", ":a"];

export const PROLOGUE = `PREFIX : <${EX}>\nPREFIX xsd: <${XSD}>\n`;

export function termOf(spelt: string): Term {
  const type = /^(true|false)$/.test(spelt)
    ? "boolean"
    : /e/.test(spelt)
      ? "double"
      : /\./.test(spelt)
        ? "decimal"
        : "integer";
  if (/^[-\dtf]/.test(spelt)) return `"${spelt}"^^<${XSD}${type}>`;
  return spelt.replace(/(^|\^\^)(xsd)?:(\w+)$/, (_, lead, prefix, name) => `${lead}<${prefix ? XSD : EX}${name}>`);
}
