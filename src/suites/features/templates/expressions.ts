/* The features that work on one value at a time. */
import { type Term, text } from "../../../terms.js";
import type { Texts } from "../survey/values.js";
import { count, one, type Template, template } from "./template.js";

const passing = (predicate: Term, condition: string): string => count(`?s ${predicate} ?o FILTER (${condition})`);
const sumOf = (predicate: Term, expression: string): string => one(`SUM(${expression})`, `?s ${predicate} ?o`);
const first = (letters: string): string => [...letters][0] ?? "";

export const FILTERS: readonly Template[] = [
  template("filter-equal", "a filter that few rows pass", "largest", (p) => passing(p, "?s = ?o")),
  template("filter-unequal", "a filter that most rows pass", "largest", (p) => passing(p, "?s != ?o")),
  ...([50, 70, 95] as const).map((percent) =>
    template(`filter-above-${percent}`, `numbers from the ${percent}th percentile on`, "numbers", (found) =>
      passing(found.predicate, `?o >= ${found.percentiles[percent]}`),
    ),
  ),
  template("filter-period", "instants between two others", "instants", ({ predicate, percentiles }) =>
    passing(predicate, `?o >= ${percentiles[50]} && ?o <= ${percentiles[70]}`),
  ),
  template("filter-language", "the strings of one language", "tagged", ({ predicate, language }) =>
    passing(predicate, `langMatches(LANG(?o), ${text(language)})`),
  ),
];

const search = (name: string, description: string, condition: (found: Texts) => string): Template =>
  template(name, description, "texts", (found) => passing(found.predicate, condition(found)));

export const SEARCH: readonly Template[] = [
  search("contains", "CONTAINS of three letters", ({ inside }) => `CONTAINS(?o, ${text(inside)})`),
  search("strstarts", "STRSTARTS of three letters", ({ start }) => `STRSTARTS(?o, ${text(start)})`),
  search("strends", "STRENDS of three letters", ({ end }) => `STRENDS(?o, ${text(end)})`),
  search("regex-letters", "REGEX of three letters", ({ inside }) => `REGEX(?o, ${text(inside)})`),
  search("regex-wildcard", "REGEX with a dot", ({ inside }) => `REGEX(?o, ${text([...inside].with(1, ".").join(""))})`),
  search("regex-any-case", "REGEX that ignores case", ({ inside }) => `REGEX(?o, ${text(inside)}, "i")`),
  search("regex-prefix-1", "REGEX of a first letter", ({ start }) => `REGEX(?o, ${text(`^${first(start)}`)})`),
  search("regex-prefix-3", "REGEX of three first letters", ({ start }) => `REGEX(?o, ${text(`^${start}`)})`),
];

/** The total length of what a function gives. It is handed a letter that occurs. */
const lengths = (name: string, call: (letter: Term) => string): Template =>
  template(name.toLowerCase(), `the total length after ${name}`, "texts", ({ predicate, inside }) =>
    sumOf(predicate, `STRLEN(${name}(${call(text(first(inside)))}))`),
  );

export const STRINGS: readonly Template[] = [
  template("strlen", "the total length of strings", "texts", ({ predicate }) => sumOf(predicate, "STRLEN(?o)")),
  lengths("STRBEFORE", (letter) => `?o, ${letter}`),
  lengths("STRAFTER", (letter) => `?o, ${letter}`),
  lengths("SUBSTR", () => "?o, 1, 12"),
  lengths("CONCAT", (letter) => `?o, ${letter}, ?o`),
  lengths("REPLACE", (letter) => `?o, ${letter}, "--"`),
  search("ucase", "a search in capitals", ({ inside }) => `CONTAINS(UCASE(?o), ${text(inside.toUpperCase())})`),
  template("sha1", "the strings whose hash begins with 0", "strings", (p) => passing(p, 'STRSTARTS(SHA1(?o), "0")')),
];

export const NUMBERS: readonly Template[] = [
  template("arithmetic", "the sum of a product and a difference", "numbers", ({ predicate }) =>
    sumOf(predicate, "?o * 3 - 1"),
  ),
  template("abs", "the sum of distances from the median", "numbers", ({ predicate, percentiles }) =>
    sumOf(predicate, `ABS(?o - ${percentiles[50]})`),
  ),
  // Integers have nothing to round.
  ...["CEIL", "FLOOR", "ROUND"].map((name) =>
    template(name.toLowerCase(), `the sum after ${name}`, "numbers", ({ predicate, whole }) =>
      sumOf(predicate, `${name}(${whole ? "?o + 0.5" : "?o"})`),
    ),
  ),
  template("if", "the sum of a choice by comparison", "numbers", ({ predicate, percentiles }) =>
    sumOf(predicate, `IF(?o > ${percentiles[50]}, 2, 1)`),
  ),
];

export const DATES: readonly Template[] = ["YEAR", "MONTH", "DAY"].map((name) =>
  template(name.toLowerCase(), `the sum of ${name}`, "instants", ({ predicate }) => sumOf(predicate, `${name}(?o)`)),
);
