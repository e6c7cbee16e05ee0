import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { clean } from "../../src/datasets/graph/clean.js";
import { GRAPH } from "../../src/datasets/graph/rdf.js";
import { InputError } from "../../src/errors.js";
import { writeGraphFiles } from "../../src/operations/graph-files.js";
import { oxigraph } from "../../src/systems/oxigraph/system.js";
import { columnOf, graphOf } from "../datasets/graph/literals.js";
import { scratch } from "../support/cli.js";
import { column, Yard } from "../systems/managed.js";

const work = { scratch: scratch() };

function named(weights: (number | null)[] = [7, 8, 9]) {
  return graphOf({
    directed: false,
    ids: ["c", "a", "b", "d"],
    edges: [
      ["c", "a"],
      ["b", "b"],
      ["a", "b"],
    ],
    vertexColumns: [columnOf({ name: "age", type: "integer" }, [1, 2, 3, 4])],
    edgeColumns: [
      columnOf({ name: "kind", type: "string" }, ["x", "y", "z"]),
      columnOf({ name: "weight", type: "integer" }, weights),
    ],
  });
}

const bytesOf = (path = ""): ArrayBuffer => new Uint8Array(readFileSync(path)).buffer;

test("raw tuples are written as they come, by index, and counted whatever was estimated", async () => {
  const files = await writeGraphFiles({ ...named(), edgeCount: 10 }, { format: "pairs", out: scratch() }, work);
  expect(files.graph).toEqual({ directed: false, vertices: 4, edges: 3, weighted: true, raw: true });
  expect([...new Uint32Array(bytesOf(files.path))]).toEqual([2, 0, 1, 1, 0, 1]);
  expect([...new Float64Array(bytesOf("weightsPath" in files ? files.weightsPath : ""))]).toEqual([7, 8, 9]);
});

test("a simple graph has each undirected edge once, from low to high, and weights can be left out", async () => {
  const { graph } = await clean(named(), work);
  const files = await writeGraphFiles(graph, { format: "edgelist", out: scratch(), weights: false }, work);
  expect(files.graph).toEqual({ directed: false, vertices: 4, edges: 2, weighted: false, raw: false });
  expect(readFileSync(files.path, "utf8").replace(/^#.*\n/gm, "")).toBe("0\t1\n0\t2\n");
});

test("an RDF store loads what is written for it", async () => {
  const yard = new Yard();
  try {
    const connection = await yard.start(oxigraph("oxigraph"));
    const { graph } = await clean(named(), work);
    const files = await writeGraphFiles(
      graph,
      { format: connection.graphFormat, out: yard.folder, weights: false },
      work,
    );
    expect(files).toMatchObject({ format: "ntriples", triples: 6 });
    await connection.load(files, 60);
    expect(await column(connection, `SELECT (COUNT(*) AS ?x) { ?a ${GRAPH.link} ?b }`)).toEqual(["2"]);
  } finally {
    await yard.close();
  }
});

test("an edge without its weight is refused, and no file is left", async () => {
  const out = scratch();
  await expect(writeGraphFiles(named([7, null, 9]), { format: "pairs", out }, work)).rejects.toThrow(InputError);
  expect(readdirSync(out)).toEqual([]);
});
