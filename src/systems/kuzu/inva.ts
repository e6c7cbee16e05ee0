import type { NetworkFiles } from "../../operations/inva/network.js";
import type { Handlers, InvaAnswer, Table } from "../../operations/inva/requests.js";
import { cypherHandlers, distanceHandlers } from "../database/inva/patterns.js";
import { endsOf } from "../database/inva/selecting.js";
import { BOTH_DIRECTIONS, numberOf, type Projection, STAMP, type View, vectors, where } from "../database/inva/view.js";
import { LINKS_FILE, linkFiles, NODES_FILE } from "../database/parquet-files.js";
import { MOST_ROUNDS } from "./kernels.js";
import type { Product } from "./packaging.js";

const TYPES = { number: "DOUBLE", boolean: "BOOLEAN", string: "STRING" } as const;

/** Links the files, and gives the statements that load them. */
export function networkLoading(files: NetworkFiles): string[] {
  if (files.format !== "parquet") throw new TypeError(`Kuzu loads a network from parquet, not from ${files.format}`);
  linkFiles({ [NODES_FILE]: files.nodesPath, [LINKS_FILE]: files.linksPath });
  const columns = (table: Table): string =>
    files.network.attributes.flatMap(({ name, of, type }) => (of === table ? `, ${name} ${TYPES[type]}` : [])).join("");
  return [
    `CREATE NODE TABLE Node(id INT64 PRIMARY KEY${columns("nodes")})`,
    `CREATE REL TABLE LINK(FROM Node TO Node${columns("links")})`,
    `COPY Node FROM '${NODES_FILE}'`,
    `COPY LINK FROM '${LINKS_FILE}'`,
    ...["Node", "LINK"].map((table) => `ALTER TABLE ${table} ADD ${STAMP} INT64 DEFAULT 0`),
    "CHECKPOINT",
    `CALL var_length_extend_max_depth=${MOST_ROUNDS}`,
  ];
}

/** Its PageRank follows stored arcs only. */
const REVERSES: Projection = {
  async make(view): Promise<void> {
    await view.rows("CREATE REL TABLE BACK(FROM Node TO Node)");
    // After a COPY of no rows, page_rank can crash.
    if ((await view.number(`${view.match("links")} RETURN count(x)`)) === 0) return;
    await view.rows(`COPY BACK FROM (${view.match("links")} RETURN b.id, a.id)`);
  },
  drop: async (view) => void (await view.rows("DROP TABLE BACK")),
};

export function kuzuHandlers(view: View, { algorithms }: Product): Handlers {
  /** The paths `e` within the scope, between the patterns of two nodes. */
  function paths(from: string, to: string, kind = "SHORTEST"): string {
    const inside = view.holds("r");
    return `${from}-[e:LINK* ${kind} 1..${MOST_ROUNDS}${inside ? ` (r, n | WHERE ${inside})` : ""}]${view.arrow}${to}`;
  }
  const between = (): string => `MATCH ${paths("(a:Node {id: $source})", "(b:Node {id: $target})")}`;
  /** A projected graph only names tables and filters, and copies nothing. */
  async function algorithm(call: string, column: string, more = ""): Promise<InvaAnswer> {
    const [nodes = "", links = ""] = [view.holds("n"), view.holds("r")];
    await view.rows(`CALL project_graph('G', {Node: '${nodes}'}, {LINK: '${links}'${more}})`);
    try {
      // Louvain has rows for the nodes that the filter left out, too.
      const text = `CALL ${call} WITH node, ${column}${where(view.holds("node"))} RETURN node.id, ${column}`;
      return vectors(await view.rows(text), "nodes", "values");
    } finally {
      await view.rows("CALL drop_projected_graph('G')");
    }
  }

  const queries: Handlers = {
    ...cypherHandlers(view),
    ...distanceHandlers(
      view,
      () => `${view.match("nodes")} OPTIONAL MATCH ${paths("(x)", "(b:Node)")}
        WITH x.id AS id, count(b.id) AS others, sum(coalesce(length(e), 0)) AS total, max(coalesce(length(e), 0)) AS longest`,
    ),
    "path-exists": async (ends) => ({ value: (await view.number(`${between()} RETURN count(*)`, endsOf(ends))) > 0 }),
    async "shortest-path"(ends): Promise<InvaAnswer> {
      // The nodes of a path leave out its ends.
      const [row] = await view.rows(`${between()} RETURN a.id, properties(nodes(e), 'id'), b.id`, endsOf(ends));
      return { nodes: (row ?? []).flat().map(numberOf) };
    },
    async "single-source-paths"({ source }): Promise<InvaAnswer> {
      const text = `MATCH ${paths("(a:Node {id: $source})", "(b:Node)")} RETURN b.id, length(e)`;
      return vectors([[source, 0], ...(await view.rows(text, { source: BigInt(source) }))], "nodes", "values");
    },
  };
  if (!algorithms) return queries;
  return {
    ...queries,
    components: () => algorithm(`weakly_connected_components('G', maxIterations := ${MOST_ROUNDS})`, "group_id"),
    clustering: () => algorithm("louvain('G')", "louvain_id"),
    async pagerank(): Promise<InvaAnswer> {
      view.converted("unshared-rank", "Kuzu drops the rank of dangling nodes, which changes only the scale");
      const call = "page_rank('G', dampingFactor := 0.85, maxIterations := 1000, tolerance := 0.0000000001)";
      if (view.directed) return algorithm(call, "rank");
      view.converted(...BOTH_DIRECTIONS);
      await view.project(REVERSES);
      return algorithm(call, "rank", ", BACK: ''");
    },
  };
}
