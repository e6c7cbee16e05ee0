// From the manual and the source of Memgraph 3, which include MAGE's.
import { type Product, UNTRIED } from "../bolt/product.js";
import { memgraphHandlers } from "./inva.js";
import { MEMGRAPH_KERNELS } from "./kernels.js";

export const MEMGRAPH: Product = {
  name: "memgraph",
  title: `Memgraph with MAGE (${UNTRIED})`,
  storage: "as the server's storage mode has it; in memory by default",
  configuration: {
    threads: `MAGE's defaults: ${[
      "one for pagerank and weakly_connected_components",
      "half of OpenMP's for community_detection",
      "all of the server's hardware threads for betweenness_centrality",
    ].join(", ")}`,
  },
  library: {
    name: "MAGE",
    query: "CALL mg.procedures() YIELD name WITH name WHERE name = 'pagerank.get' RETURN 'as shipped with the server'",
  },
  versionQuery: "SHOW VERSION",
  indexQuery: "SHOW INDEX INFO",
  sources: ["memgraph/inva.ts"],
  index: async (ask) => void (await ask("CREATE INDEX ON :Node(id)")),
  async tidy(ask): Promise<void> {
    // An index has no name, so it is ours only while nobody else's nodes are in it.
    if ((await ask("MATCH (n:Node) RETURN 1 LIMIT 1")).length === 0) await ask("DROP INDEX ON :Node(id)");
  },
  kernels: MEMGRAPH_KERNELS,
  kernelsWrite: true,
  handlers: memgraphHandlers,
};
