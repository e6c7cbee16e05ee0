import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Filter, Handlers, InvaAnswer, Scope, Table } from "../../operations/inva/requests.js";
import { unsupported } from "../database/tasks.js";
import { IGNORED, type Rest } from "./client.js";
import { type Collection, OBJECTS, TABLES } from "./collection.js";

/** On directed links the analyzer has other definitions, or merges the two links of a pair. */
export const UNDIRECTED_ONLY = ["degree", "closeness", "local-clustering"] as const;
const ANALYZER_LEAST_NODES = 4;
const PREDICATES = { "<": "LESS_THAN", ">=": "GREATER_THAN_OR_EQUAL", "=": "IS" } as const;

const suids = z.array(z.int());
const figure = z.union([z.number(), z.string(), z.null()]).transform((value) => Number(value ?? Number.NaN));
const column = z.object({ values: z.array(figure) });
const positions = z.array(z.object({ SUID: z.int(), view: z.tuple([z.object({ value: figure })]) }));

/** What CyREST does without a loop of ours over nodes or links. */
export function cytoscapeHandlers(rest: Rest, own: string, loaded: () => Collection): Handlers {
  const inScope = (path: string): string => `/networks/${loaded().scope}/${path}`;
  const count = async (of: Table): Promise<number> =>
    (await rest.call("GET", inScope(`${OBJECTS[of]}/count`), z.object({ count: z.int() }))).count;
  const counts = async (): Promise<{ nodeCount: number; linkCount: number }> => ({
    nodeCount: await count("nodes"),
    linkCount: await count("links"),
  });

  /** By SUID. A table may keep the rows of what was deleted. */
  async function read(of: Table, name: string): Promise<Map<number, number>> {
    const members = await rest.call("GET", inScope(OBJECTS[of]), suids);
    const keys = await rest.call("GET", inScope(`tables/${TABLES[of]}/columns/SUID`), column);
    const { values } = await rest.call("GET", inScope(`tables/${TABLES[of]}/columns/${name}`), column);
    const all = new Map(keys.values.map((suid, at) => [suid, values[at]]));
    return new Map(members.map((suid) => [suid, all.get(suid) ?? Number.NaN]));
  }

  async function select(network: number, nodes: readonly number[]): Promise<void> {
    await rest.call("PUT", `/networks/${network}/nodes/selected`, IGNORED, nodes);
    await rest.call("PUT", `/networks/${network}/edges/selected`, IGNORED, []);
  }

  async function filter(network: number, of: Table, { attribute, comparison, value }: Filter): Promise<void> {
    const test = { columnName: attribute, predicate: PREDICATES[comparison], criterion: value };
    const parameters = { ...test, caseSensitive: true, anyMatch: true, type: OBJECTS[of] };
    await select(network, []);
    const json = JSON.stringify({ id: "ColumnFilter", parameters });
    await rest.command("filter/select", IGNORED, { network: `SUID:${network}`, json });
  }

  async function enter(scope: number): Promise<InvaAnswer> {
    const collection = loaded();
    const left = collection.scope;
    collection.scope = scope;
    if (left !== scope && left !== collection.whole) await rest.call("DELETE", `/networks/${left}`, IGNORED);
    return counts();
  }

  const baseOf = ({ within }: Scope): number => (within === "network" ? loaded().whole : loaded().scope);

  /**
   * Given nodes alone, `network create` looks for links between every pair of them. The links among the selected nodes
   * are those that touch no other node, and selecting them so takes linear time.
   */
  async function enterAmongNodes(base: number): Promise<InvaAnswer> {
    const network = `SUID:${base}`;
    await rest.command("network/select", IGNORED, { network, invert: "nodes" });
    await rest.command("network/select", IGNORED, { network, adjacentEdges: "true", invert: "both" });
    return enterSelection(base);
  }

  /** The selected nodes, and the selected links with their ends. */
  async function enterSelection(base: number): Promise<InvaAnswer> {
    const { network } = await rest.command("network/create", z.object({ network: z.int() }), {
      source: `SUID:${base}`,
      networkName: `${own} ${randomUUID()}`,
      nodeList: "selected",
      edgeList: "selected",
      excludeEdges: "true",
    });
    return enter(network);
  }

  async function analysed(name: string): Promise<InvaAnswer> {
    const { nodeCount, linkCount } = await counts();
    if (nodeCount < ANALYZER_LEAST_NODES || linkCount === 0) {
      unsupported(`Cytoscape's analyzer needs ${ANALYZER_LEAST_NODES} nodes and a link`);
    }
    await rest.call("PUT", "/networks/currentNetwork", IGNORED, { networkSUID: loaded().scope });
    await rest.command("analyzer/analyze", IGNORED, { directed: "false" });
    const values = await read("nodes", name);
    return { nodes: [...values.keys()].map((suid) => loaded().idOf(suid)), values: [...values.values()] };
  }

  /** `network add` fails unless it is given both lists. A SUID names one object, so it is in one and empties the other. */
  async function share([suid]: readonly number[]): Promise<InvaAnswer> {
    const { scope, whole } = loaded();
    const lists = { nodeList: `SUID:${suid}`, edgeList: `SUID:${suid}` };
    if (scope !== whole) await rest.command("network/add", IGNORED, { network: `SUID:${scope}`, ...lists });
    return {};
  }

  async function remove(of: Table, suid: number): Promise<InvaAnswer> {
    for (const network of new Set([loaded().scope, loaded().whole])) {
      await rest.call("DELETE", `/networks/${network}/${OBJECTS[of]}/${suid}`, IGNORED);
    }
    return {};
  }

  return {
    "scope-none": (scope) => enter(baseOf(scope)),
    async "scope-node-filter"(scope) {
      await filter(baseOf(scope), "nodes", scope.filter);
      return enterAmongNodes(baseOf(scope));
    },
    async "scope-link-filter"(scope) {
      await filter(baseOf(scope), "links", scope.filter);
      return enterSelection(baseOf(scope));
    },
    async "scope-k-hop"(scope) {
      const base = baseOf(scope);
      await select(base, [loaded().node(scope.node)]);
      for (let hop = 0; hop < scope.hops; hop++) {
        await rest.command("network/select", IGNORED, { network: `SUID:${base}`, firstNeighbors: "any" });
      }
      return enterAmongNodes(base);
    },
    degree: () => analysed("Degree"),
    closeness: () => analysed("ClosenessCentrality"),
    "local-clustering": () => analysed("ClusteringCoefficient"),
    async layout() {
      await rest.call("GET", `/apply/layouts/force-directed/${loaded().scope}`, IGNORED);
      const [view] = await rest.call("GET", inScope("views"), suids.nonempty());
      const along = async (axis: string): Promise<Map<number, number>> => {
        const path = inScope(`views/${view}/nodes?visualProperty=NODE_${axis}_LOCATION`);
        return new Map((await rest.call("GET", path, positions)).map((node) => [node.SUID, node.view[0].value]));
      };
      const [x, y] = [await along("X"), await along("Y")];
      const drawn = [...x.keys()];
      const nodes = drawn.map((suid) => loaded().idOf(suid));
      return { nodes, x: [...x.values()], y: drawn.map((suid) => y.get(suid) ?? Number.NaN) };
    },
    async "add-node"({ node, row }) {
      const added = await loaded().addNodes(rest, [node]);
      await loaded().write(rest, "nodes", added, [row]);
      return share(added);
    },
    async "add-link"({ source, target, row }) {
      const added = await loaded().addLinks(rest, [[source, target]]);
      await loaded().write(rest, "links", added, [row]);
      return share(added);
    },
    "delete-node": ({ node }) => remove("nodes", loaded().node(node)),
    "delete-link": ({ source, target }) => remove("links", loaded().link(source, target)),
    async "update-node"({ node, attribute, value }) {
      await loaded().write(rest, "nodes", [loaded().node(node)], [{ [attribute]: value }]);
      return {};
    },
    async "update-link"({ source, target, attribute, value }) {
      await loaded().write(rest, "links", [loaded().link(source, target)], [{ [attribute]: value }]);
      return {};
    },
    async count({ of, filter: test }) {
      if (!test) return { value: await count(of) };
      await filter(loaded().scope, of, test);
      return { value: (await rest.call("GET", inScope(`${OBJECTS[of]}/selected`), suids)).length };
    },
    async "read-back"({ sum }) {
      const values = sum && [...(await read(sum.of, sum.attribute)).values()];
      return { ...(await counts()), value: values?.reduce((total, value) => total + value, 0) };
    },
  };
}
