import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Parameters } from "../../../src/operations/operation.js";
import { parseSparql } from "../../../src/reference/sparql/parser/parse.js";
import { type Entry, readQueries } from "../../../src/suites/queries/folder.js";
import { essenceOf, formOf } from "../../../src/suites/queries/lexical.js";
import { fill, termOf } from "../../../src/suites/queries/parameters.js";
import { readTable } from "../../../src/suites/queries/table.js";
import { integer, typed, XSD } from "../../../src/terms.js";
import { folderOf } from "./files.js";

const TEMPLATE = "PREFIX e: <urn:e:>\nSELECT * { ?who e:says $what ; e:at ?when }";

function table(content: string, extension = "csv"): Parameters[] {
  const [entry] = readQueries(folderOf({ "q.rq": TEMPLATE, [`q.${extension}`]: content })).entries as [Entry];
  return readTable(entry.table ?? "", entry);
}

describe("query files", () => {
  it.each([
    ['# INSERT\nSELECT ?delete { ?s e:insert "DROP"@add }', "select"],
    ["DEFINE input:inference <urn:ask> construct { ?s ?p ?o } { SELECT * { ?s ?p ?o } }", "graph"],
    ["SELECT * {} ; CLEAR ALL", "update"],
    ["# nothing", undefined],
  ])("finds the form of %s", (text, form) => {
    expect(formOf(text)).toBe(form);
  });

  it("keeps CRLF except in long strings, mends lone CRs, and gives each the same identity", () => {
    const lines = ["# title", "ASK {", '  ?s ?p """a', 'b""" # c', "}"];
    const texts = ["\n", "\r\n", "\r"].map(
      (end) => readQueries(folderOf({ "q.rq": lines.join(end) })).entries[0]?.text ?? "",
    );
    expect(texts).toEqual([lines.join("\n"), '# title\r\nASK {\r\n  ?s ?p """a\nb""" # c\r\n}', lines.join("\n")]);
    expect(new Set(texts.map(essenceOf))).toEqual(new Set(['ASK {\n?s ?p """a\nb"""\n}']));
  });

  it("keeps a # that is in an IRI or a string", () => {
    expect(essenceOf('# a\n\nASK { # b\n  <urn:a#b> ?p """x\n\n# y""" }\n')).toBe(
      'ASK {\n<urn:a#b> ?p """x\n\n# y""" }',
    );
  });

  it.each([
    [{}, /holds no queries/],
    [{ "a.rq": "# empty" }, /a\.rq holds no query/],
    [{ "a.rq": "ASK {}", "a.sparql": "ASK {}" }, /same name/],
    [{ "a.params.rq": "SELECT * {}" }, /belongs to no query/],
    [{ "a.rq": Buffer.from("\ufeffASK {}", "utf16le") }, /a\.rq cannot be read/],
    [{ "a.rq": TEMPLATE, "a.csv": "who\ne:a", "a.srj": "{}" }, /which parameters/],
  ])("refuses a folder that is amiss: %#", (files, message) => {
    expect(() => readQueries(folderOf(files as Record<string, string>))).toThrow(message);
  });
});

describe("parameters", () => {
  it.each([
    ["who,what\ne:a,hi there\n", "csv"],
    ["\ufeffMy parameters\r\n\r\nWHO; What;\r\ne:a; hi there;\r\n;;\r\n", "CSV"],
    ['"who"|"what"\n"<urn:e:a>"|"hi there"', "csv"],
    [",who,what,#note\n0,e:a,hi there,any", "csv"],
    ['?who\t?what\n<urn:e:a>\t"hi there"\n', "tsv"],
  ])("reads %j", (content, extension) => {
    expect(table(content, extension)).toEqual([{ who: "<urn:e:a>", what: '"hi there"' }]);
  });

  it.each([
    ["whom\ne:a", /no line names a variable/],
    ["who,what\ne:a,", /line 2: what has no value/],
    ["what\na, b", /line 2: a value has no column/],
    ["who;what\ne:a;1,5", /line 2: 1,5 could be/],
    ["who\n", /no rows/],
    ["who,what,note\ne:a,1,small", /line 1: the column "note" is no variable/],
    ["who;what\ne:a;1\nwho;what\ne:b;2", /line 3: the header is repeated/],
    ["when,who,what\n1,e:a,2", /looks like a saved result/],
    ["?who\t?what\t?when\n<urn:a>\t1\t2", /looks like a saved result/],
    ["what\n900\n1.200", /line 3: the point in 1.200 could mark thousands/],
    ["who;what\ne:a;1.200", /line 2: the point in 1.200/],
    ["what\n10001\n02134", /line 3: 02134 could be/],
    ["what\n1\n2\nabout 3", /line 4: about 3 could be/],
    ["```csv\nwhat\n1\n```", /Markdown fence/],
    ...["1/31/2024", "31.01.2024", "2024/1/31", "31-Jan-24", "31 Jan 2024", "1/31/24 9:30"].map(
      (cell): [string, RegExp] => [`what\n${cell}`, /line 2: .* could be a date/],
    ),
    ["what\n1\nNA", /line 3: NA could be/],
    ["what\n1\n(5)", /line 3: \(5\) could be/],
    ...["1 200", "1\u00a0200", "1\u202f200,5", "1'200", "1.200,50", "−5", "$5.00", "5 €", "12%", "1,2E+03"].map(
      (cell): [string, RegExp] => [`who;what\ne:a;${cell}`, /line 2: .* could be a number or text/],
    ),
  ])("refuses %j", (content, message) => {
    expect(() => table(content)).toThrow(message);
  });

  it("warns of a column that no variable can be waiting for", () => {
    const read = (header: string): unknown[] => {
      const files = { "q.rq": "SELECT ?item { ?item <urn:p> ?size }", "q.csv": `${header}\n1,e` };
      const [[entry], warnings] = [readQueries(folderOf(files)).entries as [Entry], [] as string[]];
      return [readTable(entry.table ?? "", entry, (text) => warnings.push(text)), ...warnings];
    };
    expect(read("size,note")).toEqual([[{ size: integer(1) }], expect.stringMatching(/"note" .* is not used/)]);
    expect(() => read("size,items")).toThrow(/"items" is no variable/);
  });

  it("takes what is selected for parameters if the header says so, and leaves plain text and decimals alone", () => {
    expect(table("$who,what,when\ne:a,1,2")).toEqual([{ who: "<urn:e:a>", what: integer(1), when: integer(2) }]);
    const column = (cells: string[]): unknown[] => table(`what\n${cells.join("\n")}`).map(({ what }) => what);
    expect(column(["007", "2024-01-31", "10.0.0.1", "030 1234"])).toEqual([
      '"007"',
      '"2024-01-31"',
      '"10.0.0.1"',
      '"030 1234"',
    ]);
    expect(column(["2", "1.125", "0.5"])[1]).toBe(typed("1.125", `${XSD}decimal`));
  });

  it.each([
    ["42", integer(42)],
    ["007", '"007"'],
    ["1.5", typed("1.5", `${XSD}decimal`)],
    ["TRUE", typed("true", `${XSD}boolean`)],
    ['"chat"@fr-CA', '"chat"@fr-CA'],
    ["+5", typed("+5", `${XSD}integer`)],
    ["1.0E3", typed("1.0E3", `${XSD}double`)],
    ["e:f\\(x\\)", "<urn:e:f(x)>"],
    ["<../caf\\u00E9>", "<../café>"],
    ['"2020-01-01"^^xsd:date', typed("2020-01-01", `${XSD}date`)],
    ["http://example.org/a>b", "<http://example.org/a%3Eb>"],
    ["note:this", '"note:this"'],
  ])("takes %s for %s", (cell, term) => {
    expect(termOf(cell, new Map([["e:", "urn:e:"]]))).toBe(term);
  });

  it("fills projections, grouping, sorting and LIMIT, but not strings", () => {
    const template = 'SELECT ?x (COUNT(*) AS ?c) { ?x ?xy "?x" } GROUP BY ?x ORDER BY ?x LIMIT $n';
    const filled = fill(template, { x: "<urn:a>", n: integer(5) });
    expect(parseSparql(filled).query?.select.limit).toBe(5);
    expect(filled).toContain('<urn:a>  ?xy "?x"');
  });

  it.each([
    ["ASK { FILTER(?a<‸&&?c>?d) }"],
    ["ASK { FILTER regex(?a, IF(1<‸,'a',2>1)) ?s ?p (?a <?b>) }"],
    ["SELECT (STR(?a)<‸&&?c>1 AS ?e) { VALUES (?a ?c) { (1 <urn:x?b>) } } ORDER BY (?a) (?a<=‸&&1>0)"],
    ["ASK { BIND(?a AS ?c) (?a <urn:x?b>) e:a\\?b ‸ FILTER(?a = <urn:x?b>) } # ?b"],
    ["SELECT * FROM ‸ { <urn:\u00a0?b> ?p '?b' }"],
  ])("fills only the variable in %s", (marked) => {
    expect(fill(marked.replace("‸", "?b"), { b: "<urn:b>" })).toBe(marked.replace("‸", " <urn:b> "));
  });

  it("lets no value change the structure of a query", () => {
    const pieces = fc.constantFrom(
      '"',
      "'",
      "\\",
      "\n",
      "<",
      ">",
      "}",
      " ; DROP ALL ",
      "#",
      "urn:",
      "?o",
      "\\u0022",
      "e:",
    );
    const property = fc.property(fc.array(pieces, { minLength: 1, maxLength: 6 }), (parts) => {
      const cell = parts.join("");
      fc.pre(!cell.startsWith('"'));
      const filled = fill("ASK { ?s ?p $v }", { v: termOf(cell, new Map([["e:", "urn:e:"]])) });
      const { query } = parseSparql(filled, { base: "http://example.org/" });
      expect(query?.select.pattern).toEqual({
        type: "triple",
        subject: 0,
        predicate: 1,
        object: expect.stringMatching(/^["<]/),
      });
    });
    fc.assert(property, { seed: 4, numRuns: 200 });
  });
});
