import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { packageFile } from "../../../src/package.js";
import { parseForServer, parseQuery, parseSparql } from "../../../src/reference/sparql/parser/parse.js";
import { readQuery } from "../../../src/reporting/query.js";
import { text } from "../../../src/terms.js";

it("resolves the given prefixes and base, and does not remember them", () => {
  const { query } = parseSparql("ASK { <s> ex:p ?o }", { prefixes: { ex: "urn:ex:" }, base: "http://example.org/" });
  expect(query?.select.pattern).toMatchObject({ subject: "<http://example.org/s>", predicate: "<urn:ex:p>" });
  expect(() => parseSparql("ASK { ?s ex:p ?o }")).toThrow(/prefix/i);
  expect(parseForServer("ASK { <s> ex:p ?o }").query?.form).toBe("ask");
});

it.each([
  ["ASK {\n?s ?p }", 'unexpected "}" on line 2, column 7'],
  ["ASK {\n\n", "unexpected end on line 1, column 6"],
  ["ASK {}\n ASK {}", 'unexpected "ASK" on line 2, column 2'],
  ["ASK {\n~ }", 'unexpected "~" on line 2, column 1'],
  [`ASK { FILTER ${"(".repeat(50_000)}1${")".repeat(50_000)} }`, "too deep"],
])("says where error %# is", (query, message) => {
  expect(() => parseSparql(query)).toThrow(message);
});

it.each([
  [String.raw`"\u0022\u000A\u0041"`, '"\nA'],
  [String.raw`"\\u0041 \\U0001F600 \\\u0041"`, String.raw`\u0041 \U0001F600 \A`],
  [`"a" # \\u000A }\n`, "a"],
])("ends no string or comment at an escape in %s", (written, value) => {
  expect(parseSparql(`ASK { ?s ?p ${written} }`).query?.select.pattern).toMatchObject({ object: text(value) });
});

it("lists the extensions, which the reference refuses", () => {
  const query = "ASK { ?s <bif:contains> ?o FILTER EXISTS { SERVICE <urn:a> { FILTER <urn:f>(1) } } }";
  expect(parseSparql(query).extensions.map(({ kind }) => kind)).toEqual(["predicate", "service", "function"]);
  expect(() => parseQuery(query)).toThrow("<bif:contains> is a vendor's extension");
});

it.each([
  ["PREFIX ask: <urn:from> SELECT ?service { ?s ask:from 'FROM'@from } # SERVICE", "select", false, false],
  ["BASE <urn:a> askfrom<urn:g>{ servicesilent<urn:s>{} }", "ask", true, true],
  ["CONSTRUCT { } { SELECT * { } }", "graph", false, false],
])("classifies %s by its tokens", (query, form, namesDataset, usesService) => {
  expect(readQuery(query, "it")).toMatchObject({ form, namesDataset, usesService });
});

it("does not load the parser to classify a query", () => {
  const script = `
    const { readQuery, checkSyntax } = await import("${pathToFileURL(packageFile("dist/src/reporting/query.js"))}");
    const { cache } = (await import("node:module")).createRequire(process.execPath);
    for (const step of [readQuery, checkSyntax]) {
      step("ASK {}", "it");
      console.log(Object.keys(cache).some((file) => file.includes("traqula")));
    }`;
  expect(String(execFileSync(process.execPath, ["--input-type=module", "-e", script]))).toBe("false\ntrue\n");
});

it("keeps Traqula in one folder, which is entered by one file", () => {
  const outside = ["src", "server", "bench"]
    .flatMap((root) =>
      readdirSync(packageFile(root), { recursive: true, encoding: "utf8" }).map((file) => `${root}/${file}`),
    )
    .filter((file) => file.endsWith(".ts") && !/^src.reference.sparql.parser\b/.test(file));
  const reaches = /"(@traqula\/|sparqljs|[^"]*\/parser\/(?!parse\.js))/;
  expect(outside.length).toBeGreaterThan(50);
  expect(outside.filter((file) => reaches.test(readFileSync(packageFile(file), "utf8")))).toEqual([]);
});

it.each([
  ["SELECT * { BIND(1 AS ?v) BIND(2 AS ?v) }", "in scope"],
  ["SELECT * { { BIND(1 AS ?v) } FILTER(true) BIND(2 AS ?v) }", /in scope|already bound/],
  ["SELECT (1 AS ?v) { BIND(2 AS ?v) }", /in scope|already/],
  ["SELECT (1 AS ?v) {} VALUES ?v { 2 }", "in scope"],
  ["SELECT * { VALUES (?v ?v) { (1 2) } }", "twice"],
  ["SELECT * { ?s ?p ?o } HAVING (COUNT(*) > 0)", "from a group"],
])("has no answer for %s, which the grammar's notes forbid", (query, message) => {
  expect(() => parseQuery(query)).toThrow(message);
});

it("lets a variable be assigned where it is out of scope", () => {
  const query = "SELECT (SAMPLE(?o) AS ?o) { ?s ?p ?o MINUS { ?s ?p ?v } { BIND(1 AS ?s) } BIND(2 AS ?v) } GROUP BY ?s";
  expect(parseQuery(query).select.slots).toHaveLength(1);
});
