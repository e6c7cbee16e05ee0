import { expect, it } from "vitest";
import { sortKeysIn } from "../../src/operations/reference/clauses.js";
import { latitudeOf } from "../../src/operations/reference/latitude.js";
import { widerQuery } from "../../src/operations/reference/standards.js";

const wider = (query: string) =>
  widerQuery(latitudeOf(query), { form: "select", variables: ["s"], rows: [["<urn:a>"]] }, 9);

it("finds the outer sort keys, also in a vendor's syntax", () => {
  const query = "DEFINE a:b 1 SELECT * { { SELECT * {} ORDER BY ?z } } ORDER BY ?a desc( $b ) STR(?c) 2 LIMIT 1";
  expect(sortKeysIn(query)).toEqual([
    { text: "?a", variable: "a", descending: false },
    { text: "( $b )", variable: "b", descending: true },
    { text: "STR (?c)", descending: false },
    { text: "2", descending: false },
  ]);
});

it.each([
  ["SELECT * { ?s wdt:P1 '}' } OFFSET 2 LIMIT 1 # end", "SELECT ?s { ?s wdt:P1 '}' } LIMIT 9"],
  [
    "SELECT ?s FROM <urn:g> { ?s ?p ?o } ORDER BY DESC(?o * 2) ?s LIMIT 1 VALUES ?p { <urn:p> }",
    "SELECT ?s ((?o * 2) AS ?assay_key_0) FROM <urn:g> { ?s ?p ?o } ORDER BY DESC (?o * 2) ?s LIMIT 9 VALUES ?p { <urn:p> }",
  ],
  [
    "SELECT ?s { ?s ?p ?o } GROUP BY ?s ORDER BY COUNT(*)",
    "SELECT ?s (COUNT (*) AS ?assay_key_0) { ?s ?p ?o } GROUP BY ?s ORDER BY COUNT (*) LIMIT 9",
  ],
  ["SELECT DISTINCT ?s { ?s ?p ?o } GROUP BY ?s ?p ORDER BY COUNT(?s)", undefined],
  ["SELECT ?s { ?s ?p ?o } ORDER BY ?s LIMIT 2", undefined],
])("widens %s", (query, expected) => {
  expect(wider(query)).toBe(expected);
});
