import { z } from "zod";
import { inBatches } from "../../grouped.js";
import { cellOf, type Network } from "../../operations/inva/network.js";
import type { Row, Table } from "../../operations/inva/requests.js";
import { SystemFailure } from "../../operations/reply.js";
import { IGNORED, type Rest } from "./client.js";

export const BATCH_ROWS = 50_000;
/** What CyREST calls the rows of each table, and the table. */
export const OBJECTS = { nodes: "nodes", links: "edges" } as const;
export const TABLES = { nodes: "defaultnode", links: "defaultedge" } as const;
const TYPES = { number: "Double", boolean: "Boolean", string: "String" } as const;

const made = z.array(z.object({ SUID: z.int() }));

/** A loaded network and the subnetwork that is its scope. They share their columns, so an update reaches both. */
export class Collection {
  /** Like `whole`, a SUID: Cytoscape's id of any object. */
  scope: number;
  readonly #nodeSuids = new Map<number, number>();
  readonly #nodeIds = new Map<number, number>();
  readonly #linkSuids = new Map<string, number>();

  private constructor(
    readonly whole: number,
    private readonly directed: boolean,
  ) {
    this.scope = whole;
  }

  /** Columns are declared, because Cytoscape would take whole numbers for integers. */
  static async load(rest: Rest, own: string, network: Network): Promise<Collection> {
    const empty = { data: { name: own }, elements: { nodes: [], edges: [] } };
    const path = `/networks?title=${own}&collection=${own}`;
    const { networkSUID } = await rest.call("POST", path, z.object({ networkSUID: z.int() }), empty);
    const collection = new Collection(networkSUID, network.directed);
    const { nodes, sources, targets } = network;
    for (const of of ["nodes", "links"] as const) {
      const columns = network.columns.filter((column) => column.of === of);
      const declared = columns.map(({ name, type }) => ({ name, type: TYPES[type] }));
      if (declared.length > 0) {
        await rest.call("POST", `/networks/${networkSUID}/tables/${TABLES[of]}/columns`, IGNORED, declared);
      }
      const count = of === "nodes" ? nodes.length : sources.length;
      for (const batch of inBatches(count, BATCH_ROWS, (row) => row)) {
        const ids = (): number[] => batch.map((row) => nodes[row] as number);
        const ends = (): [number, number][] => batch.map((row) => [sources[row] as number, targets[row] as number]);
        const suids = await (of === "nodes" ? collection.addNodes(rest, ids()) : collection.addLinks(rest, ends()));
        const rows = batch.map((row) => Object.fromEntries(columns.map((each) => [each.name, cellOf(each, row)])));
        await collection.write(rest, of, suids, rows);
      }
    }
    return collection;
  }

  async addNodes(rest: Rest, ids: readonly number[]): Promise<number[]> {
    const suids = await this.#add(rest, "nodes", ids.map(String));
    for (const [at, id] of ids.entries()) {
      this.#nodeSuids.set(id, suids[at] as number);
      this.#nodeIds.set(suids[at] as number, id);
    }
    return suids;
  }

  async addLinks(rest: Rest, ends: readonly (readonly [number, number])[]): Promise<number[]> {
    const { directed } = this;
    const links = ends.map(([source, target]) => ({ source: this.node(source), target: this.node(target), directed }));
    const suids = await this.#add(rest, "links", links);
    for (const [at, pair] of ends.entries()) this.#linkSuids.set(pair.join(), suids[at] as number);
    return suids;
  }

  async write(rest: Rest, of: Table, suids: readonly number[], rows: readonly Row[]): Promise<void> {
    if (Object.keys(rows[0] ?? {}).length === 0) return;
    const data = rows.map((row, at) => ({ SUID: suids[at], ...row }));
    const body = { key: "SUID", dataKey: "SUID", data };
    await rest.call("PUT", `/networks/${this.whole}/tables/${TABLES[of]}`, IGNORED, body);
  }

  node(id: number): number {
    return this.#nodeSuids.get(id) ?? missing(`node ${id}`);
  }

  link(source: number, target: number): number {
    return this.#linkSuids.get(`${source},${target}`) ?? missing(`link from ${source} to ${target}`);
  }

  /** NaN for a node that we never made. */
  idOf(suid: number): number {
    return this.#nodeIds.get(suid) ?? Number.NaN;
  }

  async #add(rest: Rest, of: Table, objects: readonly unknown[]): Promise<number[]> {
    const path = `/networks/${this.whole}/${OBJECTS[of]}`;
    return (await rest.call("POST", path, made.length(objects.length), objects)).map(({ SUID }) => SUID);
  }
}

function missing(what: string): never {
  throw new SystemFailure("error", `Cytoscape has no ${what}`);
}
