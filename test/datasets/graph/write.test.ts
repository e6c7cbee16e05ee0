import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { Parser } from "n3";
import { Store } from "oxigraph";
import { expect, it } from "vitest";
import { clean } from "../../../src/datasets/graph/clean.js";
import { gather, type Value, valueAt } from "../../../src/datasets/graph/columns.js";
import { estimateBytes, GRAPH_FORMATS, type GraphFormat } from "../../../src/datasets/graph/estimate.js";
import type { RawGraph } from "../../../src/datasets/graph/graph.js";
import { contentHash } from "../../../src/datasets/graph/hash.js";
import { collect, graphOfBatch } from "../../../src/datasets/graph/memory.js";
import * as rdf from "../../../src/datasets/graph/rdf.js";
import { readGraph } from "../../../src/datasets/graph/read/read.js";
import { writeGraph } from "../../../src/datasets/graph/write.js";
import { edgeListOmissions } from "../../../src/datasets/graph/write-edge-list.js";
import { packageFile } from "../../../src/package.js";
import { fromRdfJs } from "../../../src/terms.js";
import { type Attributes, literals, plain, simpleGraph, skewedGraph, workshop } from "./arbitrary-graphs.js";
import { columnOf, graphOf } from "./literals.js";

const newWork = workshop();
const work = newWork();
const TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>";

async function written(graph: RawGraph, format: GraphFormat, gzip = false) {
  const { files, triples } = await writeGraph(graph, { out: newWork().scratch, name: "g", format, gzip }, work);
  const path = files[0]?.path ?? "";
  return { path, files, triples, text: () => String(gzip ? gunzipSync(readFileSync(path)) : readFileSync(path)) };
}

async function expectedTriples(graph: RawGraph): Promise<string[]> {
  const { vertices, edges } = await plain(graph);
  const { vertexTerm, GRAPH } = rdf;
  const described = (node: string, values: Attributes, termOf: (name: string) => string) =>
    [...values].flatMap(([name, value]) =>
      value === undefined ? [] : `${node} ${termOf(name)} ${rdf.literalOf(value)}`,
    );
  const ofVertices = vertices.flatMap(([id, values]) => [
    `${vertexTerm(id)} ${TYPE} ${GRAPH.Vertex}`,
    ...described(vertexTerm(id), values, rdf.vertexAttributeTerm),
  ]);
  const ofEdges = edges.flatMap(([source, target, values]) => {
    const node = rdf.edgeTerm(source, target);
    const ends = [`${node} ${GRAPH.source} ${vertexTerm(source)}`, `${node} ${GRAPH.target} ${vertexTerm(target)}`];
    const link = `${vertexTerm(source)} ${GRAPH.link} ${vertexTerm(target)}`;
    return values.size > 0 ? [link, ...ends, ...described(node, values, rdf.edgeAttributeTerm)] : [link];
  });
  return [...ofVertices, ...ofEdges];
}

it("writes N-Triples that a strict parser reads as the graph, each triple once", async () => {
  const kept = fc.asyncProperty(literals, async (literal) => {
    const graph = await simpleGraph(literal, work);
    const { text, triples } = await written(graph, "ntriples");
    const quads = new Parser({ format: "N-Triples" }).parse(text());
    const read = quads.map(({ subject, predicate, object }) => [subject, predicate, object].map(fromRdfJs).join(" "));
    expect(read).toEqual(await expectedTriples(graph));
    const store = new Store();
    store.load(text(), { format: "application/n-triples" });
    expect(store.size).toBe(triples);
    for (const [id] of (await plain(graph)).vertices) expect(rdf.idOfVertexIri(rdf.vertexIri(id))).toBe(id);
  });
  await fc.assert(kept, { seed: 1, numRuns: 60 });
});

it("writes the N-Triples that the manual shows, in terms that the ontology defines", async () => {
  const vertexColumns = [columnOf({ name: "born", type: "integer" }, [1815, undefined])];
  const edgeColumns = [columnOf({ name: "weight", type: "float" }, [0.5])];
  const graph = graphOf({ directed: true, ids: ["Ada L", "b"], edges: [["Ada L", "b"]], vertexColumns, edgeColumns });
  const short = (await written(graph, "ntriples")).text().replaceAll("https://w3id.org/graph-assay/", "");
  expect(readFileSync(packageFile("docs/reference/graph-files.md"), "utf8")).toContain(short);
  const defined = new Parser().parse(readFileSync(packageFile("ontologies", "graph.ttl"), "utf8"));
  const terms = defined.map(({ subject }) => fromRdfJs(subject)).filter((term) => term.includes("#"));
  expect(new Set(terms)).toEqual(new Set(Object.values(rdf.GRAPH)));
});

it("escapes what could end an IRI or be resolved within one", () => {
  expect(["a b/c", "..", "%41", "é(", ".a", "\ud800"].map(rdf.segmentOf)).toEqual([
    "a%20b%2Fc",
    "%2E%2E",
    "%2541",
    "%C3%A9%28",
    ".a",
    "%EF%BF%BD",
  ]);
  expect(rdf.literalOf(-1 / 0)).toBe('"-INF"^^<http://www.w3.org/2001/XMLSchema#double>');
});

it.each([false, true])("writes many chunks, and a text longer than one (gzip: %s)", async (gzip) => {
  const notes: Value[] = Array.from({ length: 6000 }, (_, row) => '€"'.repeat(row === 3000 ? 700_000 : row % 9));
  const graph = skewedGraph(5000, notes.length, true, [columnOf({ name: "note", type: "string" }, notes)]);
  const { text, path } = await written(graph, "ntriples", gzip);
  expect(text() === `${(await expectedTriples(graph)).join(" .\n")} .\n`).toBe(true);
  expect(basename(path)).toBe(gzip ? "g.nt.gz" : "g.nt");
});

it("writes an edge list with its weights, and says what that leaves out", async () => {
  const edgeColumns = [
    columnOf({ name: "kind", type: "string" }, ["x", "y"]),
    columnOf({ name: "weight", type: "float" }, [0.25, 3]),
  ];
  const graph = graphOf({
    directed: false,
    ids: ["#1", 'a "b"', "c", "d"],
    edges: [
      ["#1", "c"],
      ['a "b"', "c"],
    ],
    edgeColumns,
  });
  expect((await written(graph, "edgelist")).text()).toBe(
    '# Undirected graph\n# FromNodeId\tToNodeId\tweight\n"#1"\tc\t0.25\n"a ""b"""\tc\t3\n',
  );
  expect(edgeListOmissions(graph, 1)).toEqual(["isolated vertices (1)", 'edge attributes ("kind")']);
  const broken = graphOf({ directed: true, ids: ["a\nb"], edges: [] });
  await expect(written(broken, "edgelist")).rejects.toThrow('an edge list cannot hold the id "a\\nb"');
});

it("writes an edge list that reads back with the same hash", async () => {
  const kept = fc.asyncProperty(literals, fc.boolean(), async ({ directed, edges: all, edgeColumns }, gzip) => {
    const rows = [...all.keys()].filter(
      (row) => all[row]?.[0] !== all[row]?.[1] && !all[row]?.some((id) => /^$|[\0\n\r]/.test(String(id))),
    );
    fc.pre(rows.length > 0);
    const edges = all.filter((_, row) => rows.includes(row));
    const weights = edgeColumns?.find(({ type }) => type === "float" || type === "integer");
    const literal = {
      directed,
      edges,
      ids: [...new Set(edges.flat())],
      edgeColumns: weights && [{ ...gather(weights, rows), name: "weight" }],
    };
    const graph = await simpleGraph(literal, work);
    const read = await readGraph((await written(graph, "edgelist", gzip)).path, { directed }, work);
    // Readers take a weight for a double, and see no column where there is no value.
    const { sources, targets, columns } = await collect(graph);
    const doubles = columns.flatMap((column) => {
      const values = Array.from(sources, (_, row) => valueAt(column, row));
      const numbers = values.map((value) => (typeof value === "bigint" ? Number(value) : value));
      return column.missing?.every(Boolean) ? [] : columnOf({ name: "weight", type: "float" }, numbers);
    });
    const expected = await clean(graphOfBatch(directed, graph.vertices, { sources, targets, columns: doubles }), work);
    expect(await contentHash((await clean(read.graph, work)).graph, work)).toBe(
      await contentHash(expected.graph, work),
    );
  });
  await fc.assert(kept, { seed: 1, numRuns: 60 });
});

it.each(GRAPH_FORMATS)("estimates the size of %s", async (format) => {
  const { graph } = await clean(skewedGraph(10_000, 60_000, false), work);
  for (const gzip of [false, true]) {
    const bytes = (await written(graph, format, gzip)).files.reduce((sum, file) => sum + file.bytes, 0);
    const ratio = estimateBytes(graph, { formats: [format], gzip }) / bytes;
    expect(ratio).toBeGreaterThan(0.95);
    expect(ratio).toBeLessThan(2.5);
  }
});

it("leaves nothing when the disk is too small, or the work is aborted", async () => {
  const graph = skewedGraph(100, 1000, true);
  const options = { out: newWork().scratch, name: "g", format: "edgelist" } as const;
  await expect(writeGraph({ ...graph, edgeCount: 2 ** 50 }, options, work)).rejects.toThrow("the data needs about");
  const controller = new AbortController();
  const onProgress = (doing: string) => doing.includes("edge list") && controller.abort(new Error("enough"));
  await expect(writeGraph(graph, options, { ...work, signal: controller.signal, onProgress })).rejects.toThrow(
    "enough",
  );
  expect(readdirSync(options.out)).toEqual([]);
});
