import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { EmbeddedStore } from "../../src/evidence/embedded-store.js";
import { explicit } from "../../src/evidence/explicit-query.js";
import { sparqlViolations } from "../../src/evidence/sparql-constraints.js";
import { packageFile } from "../../src/package.js";

const store = new EmbeddedStore();
store.load(
  `@prefix : <urn:x:> . :a :v 10 ; :p :b ; :list (1 -2 -3) ; :name "x"@en . :b :v 20 ; :p :c . :c :p :d .
   :g1 { :a :v 1 } :g2 { :a :v 2 }`,
  { format: "trig" },
);
const ask = (query: string) =>
  String(store.query(`PREFIX : <urn:x:> ${query}`, { results_format: "csv" }))
    .split("\r\n")
    .slice(1, -1);

it.each([
  ["10 - 2 - 3", "5"],
  ["10 -2 -3", "5"],
  ["10-2+3", "11"],
  ["60 / 4 * 10", "150"],
  ["8/4/2", "1"],
  ["10 -2*3/2*4 - -1", "-1"],
  ["1e-1-3E+0-.5e0", "-3.4"],
  ["10 - 2 # - 1 )\n - 3", "5"],
  ["STRLEN('a - b - c') - ABS(1 - 2 - 3) - '1'^^<http://www.w3.org/2001/XMLSchema#integer>", "4"],
  ["10 - 2 - 3 NOT IN (1, 16 / 4 / 2 + 3)", "false"],
  ["10 - 2 - 3 != 9 - 3 - 1 || 1 <= 3 - 2 - 1", "false"],
  ["IF(NOT EXISTS { :a :p/:p/:p* :z }, 9, 0) - 2 - 3", "4"],
])("computes %s as %s", (expression, value) => {
  expect(ask(`SELECT (${expression} AS ?x) {}`)).toEqual([value]);
});

it.each([
  ["SELECT ?v { ?s :v ?v FILTER (?v - 2 - 3 = 5) }", ["10"]],
  ["SELECT ?v { ?s :v ?v .filter sameTerm(?v-2-3, 5) ?s (:p/:p/:p)? :d }", ["10"]],
  ["SELECT ?v { ?s :v ?v FILTER <http://www.w3.org/2001/XMLSchema#boolean>(?v - 5 - 5) }", ["20"]],
  ["SELECT ?x { :a :v ?v BIND (?v / 5 / 2 AS ?x) }", ["1"]],
  ["SELECT ?v { ?s :v ?v } ORDER BY (0 - 1 - ?v)", ["20", "10"]],
  ["SELECT ?k { ?s :v ?v } GROUP BY (?v - 2 - 3 AS ?k) HAVING (SUM(?v) - 5 - 5 > 0)", ["15"]],
  ["SELECT (SUM(DISTINCT ?v - 2 - 3) - COUNT(*) - 1 AS ?x) { ?s :v ?v }", ["17"]],
  ["SELECT ?v { ?s :v ?v FILTER NOT EXISTS { ?s :p ?o FILTER (?v - 2 - 3 = 5) } }", ["20"]],
  ["SELECT ?x { { SELECT (9 - 2 - 3 AS ?x) {} } :a :list (1 -2 -3) }", ["4"]],
  ["SELECT ?o { :a :v ?v OPTIONAL { { :a :p ?o FILTER (?v = 10) } } }", [""]],
  ["SELECT ?o { :a :v ?v OPTIONAL { :a :p ?o FILTER (?v = 10) } }", ["urn:x:b"]],
  ["SELECT (LANG(GROUP_CONCAT(?n; SEPARATOR = ')')) = '' AS ?x) { ?s :name ?n }", ["true"]],
  ["SELECT (GROUP_CONCAT(STR(?v - 2 - 3)) AS ?x) { :a :v ?v }", ["5"]],
  ["SELECT (?n = ?n AS ?x) { BIND (0e0 / 0 AS ?n) }", ["false"]],
])("answers %s", (query, rows) => {
  expect(ask(query)).toEqual(rows);
});

it("leaves paths, lists, names and spellings as they are", () => {
  const query = String.raw`BASE <http://e/a/b> PREFIX e: <../p-q-r/> CONSTRUCT { ?s e:a-b-c (1 -2 -3) } WHERE {
    FILTER EXISTS { ?s (e:a/e:b*/e:c+)/e:d ?o } ?s (e:a/e:b/e:c) e:f\(1\-2\-3, +5, 1.0E3, "1 - 2 - 3"@en-GB-x .
    FILTER (?o = e:a-b-c || ?o = "a"@en-GB-x) ?s (e:a/e:b/e:c) [ e:p (4 -5 -6) ] # (1 - 2 - 3)
  } VALUES (?a ?b ?c) { (1 -2 -3) }`;
  expect(explicit(query)).toBe(query);
});

it("computes any chain as JavaScript does", () => {
  const gap = fc.constantFrom("", " ");
  const { chain } = fc.letrec((tie) => ({
    operand: fc.oneof(
      { maxDepth: 2 },
      fc.integer({ min: 1, max: 99 }).map((number) => `${number}e0`),
      fc.integer({ min: 1, max: 99 }).map((number) => ` -${number}E-1`),
      tie("chain").map((inner) => `(${inner})`),
      tie("chain").map((inner) => ` -(${inner})`),
    ),
    chain: fc
      .tuple(tie("operand"), fc.array(fc.tuple(gap, fc.constantFrom(..."+-*/"), gap, tie("operand")), { maxLength: 5 }))
      .map((parts) => parts.flat(2).join("")),
  }));
  const property = fc.property(chain, (expression) => {
    const [value = ""] = ask(`SELECT (${expression} AS ?x) {}`);
    expect(Number(value.replace("INF", "Infinity"))).toBe(new Function(`return ${expression}`)());
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});

it("computes a shape's constraint from the left", async () => {
  const record = {
    node: "urn:x:a",
    hash: "",
    text: '<urn:x:a> <urn:x:v> "10"^^<http://www.w3.org/2001/XMLSchema#integer> .',
  };
  const select = "SELECT $this { $this <urn:x:v> ?v FILTER (?v - 2 - 3 = 5) }";
  const found = await sparqlViolations(record, [{ rule: "five", message: "", subjectsOf: "urn:x:v", select }]);
  expect(found).toMatchObject([{ rule: "five", focus: "urn:x:a" }]);
});

it("is the only road to Oxigraph's store, but for the system under test", () => {
  const importers = ["src", "server"].flatMap((folder) =>
    readdirSync(packageFile(folder), { recursive: true, encoding: "utf8" }).filter(
      (file) =>
        file.endsWith(".ts") && /(from |import\()"oxigraph"/.test(readFileSync(packageFile(folder, file), "utf8")),
    ),
  );
  const parser = "datasets/rdf/oxigraph-parser.ts";
  expect(importers.filter((file) => !file.startsWith("systems")).sort()).toEqual([
    parser,
    "evidence/embedded-store.ts",
  ]);
  expect(readFileSync(packageFile("src", parser), "utf8")).not.toMatch(/\bStore\b/);
});

it("has the faults that docs/reference/ledger.md lists, until Oxigraph mends them", () => {
  expect(ask("SELECT ?o { :absent :p* ?o }")).toEqual([]);
  expect(ask("SELECT ?g ?n { GRAPH ?g { SELECT (COUNT(*) AS ?n) { ?s ?p ?o } } }")).toEqual([",2"]);
  expect(ask("SELECT (0 * 1.5 AS ?a) (0 / 1.5 AS ?b) (1 / 3 * 1.5 AS ?c) (0 * 1.5e0 AS ?d) {}")).toEqual([",,,0"]);
  expect(ask("SELECT (?n <= ?n AS ?x) { BIND (0e0 / 0 AS ?n) }")).toEqual(["true"]);
});
