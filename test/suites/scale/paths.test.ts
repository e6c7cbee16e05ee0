import { expect, it } from "vitest";
import { vertexTerm } from "../../../src/datasets/graph/rdf.js";
import { PathOracle } from "../../../src/suites/scale/paths.js";
import { integer, type Term, text } from "../../../src/terms.js";
import { graphOf } from "../../datasets/graph/literals.js";

const edges = [
  [0, 1],
  [0, 2],
  [1, 2],
  [2, 3],
] as const;
const graph = { ...graphOf({ directed: false, count: 5, edges }), simple: true as const };

function check(paths: string, term: (id: number) => Term | null = integer, language: "sql" | "sparql" = "sql") {
  const rows = paths.split(" ").map((path) => [...path].map((id) => term(Number(id))));
  const variables = ["a", "b", "c"].slice(0, rows[0]?.length);
  return new PathOracle(graph).check({ form: "select", variables, rows }, variables.length === 2 ? 1 : 2, language);
}

it("takes all the paths of a small graph in any order", async () => {
  expect(await check("23 01 12 02")).toMatchObject({ outcome: "correct", rows: 4 });
  expect(await check("123 012 023", vertexTerm, "sparql")).toMatchObject({ outcome: "correct", rows: 3 });
});

it.each([
  ["012 023", "2 rows, and 3 are due"],
  ["012 023 123 123", "4 rows, and 3 are due"],
  ["012 023 023", "1 of 3 rows repeat"],
  ["012 023 013", "1 of 3 rows are not paths"],
  ["012 023 321", "1 of 3 rows are not paths"],
  ["01 02 12 39", "1 of 4 rows are not paths"],
])("refuses %s", async (paths, message) => {
  expect(await check(paths)).toMatchObject({ outcome: "wrong", message: expect.stringContaining(message) });
});

it("refuses terms that are not vertices", async () => {
  for (const term of [() => null, (id: number) => text(String(id)), (id: number) => `<urn:other/${id}>`]) {
    expect(await check("012 023 123", term)).toMatchObject({ outcome: "wrong" });
    expect(await check("012 023 123", term, "sparql")).toMatchObject({ outcome: "wrong" });
  }
});
