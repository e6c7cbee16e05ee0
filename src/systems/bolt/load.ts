import { WEIGHT } from "../../datasets/graph/graph.js";
import { inBatches } from "../../grouped.js";
import { type AttributeColumn, cellOf, type Network } from "../../operations/inva/network.js";
import type { Value } from "../../operations/value.js";
import { ID, LABEL, RELATIONSHIP } from "../database/cypher.js";
import { type PairFiles, readPairs } from "../line/pairs.js";
import type { Ask } from "./client.js";

export const BATCH_ROWS = 20_000;

/** @param first the place in a row of the first of these properties */
function properties(names: readonly string[], first: number): string {
  return names.length > 0 ? ` {${names.map((name, at) => `${name}: row[${first + at}]`).join(", ")}}` : "";
}

const creatingNodes = (own: string, names: readonly string[]): string =>
  `CREATE (:${LABEL}:${own}${properties([ID, ...names], 0)})`;

const creatingLinks = (names: readonly string[]): string =>
  `MATCH (a:${LABEL} {${ID}: row[0]}) MATCH (b:${LABEL} {${ID}: row[1]})
    CREATE (a)-[:${RELATIONSHIP}${properties(names, 2)}]->(b)`;

async function insert(ask: Ask, text: string, count: number, rowAt: (row: number) => Value[]): Promise<void> {
  for (const rows of inBatches(count, BATCH_ROWS, rowAt)) await ask(`UNWIND $rows AS row ${text}`, { rows });
}

const idAt = (ids: Uint32Array, at: number): bigint => BigInt(ids[at] as number);

export async function loadGraph(ask: Ask, own: string, files: PairFiles): Promise<void> {
  await insert(ask, creatingNodes(own, []), files.graph.vertices, (row) => [BigInt(row)]);
  for await (const { count, ends, weights } of readPairs(files, BATCH_ROWS)) {
    await insert(ask, creatingLinks(weights ? [WEIGHT] : []), count, (row) => [
      idAt(ends, 2 * row),
      idAt(ends, 2 * row + 1),
      ...(weights ? [weights[row] as number] : []),
    ]);
  }
}

export async function loadNetwork(ask: Ask, own: string, { nodes, sources, targets, columns }: Network): Promise<void> {
  const [ofNodes, ofLinks] = [columns.filter(({ of }) => of === "nodes"), columns.filter(({ of }) => of === "links")];
  const names = (some: AttributeColumn[]): string[] => some.map(({ name }) => name);
  const cells = (some: AttributeColumn[], row: number): Value[] => some.map((column) => cellOf(column, row));
  await insert(ask, creatingNodes(own, names(ofNodes)), nodes.length, (row) => [
    idAt(nodes, row),
    ...cells(ofNodes, row),
  ]);
  await insert(ask, creatingLinks(names(ofLinks)), sources.length, (row) => [
    idAt(sources, row),
    idAt(targets, row),
    ...cells(ofLinks, row),
  ]);
}
