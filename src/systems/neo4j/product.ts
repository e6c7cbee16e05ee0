import { SystemFailure } from "../../operations/reply.js";
import type { Product } from "../bolt/product.js";
import { gdsHandlers, plainHandlers } from "./inva.js";
import { GDS_KERNELS, PLAIN_KERNELS } from "./kernels.js";
import { dropping } from "./projection.js";

export const PLAIN_NEO4J: Product = {
  name: "neo4j",
  title: "Neo4j without GDS",
  storage: "on disk, behind a page cache",
  jit: true,
  library: { name: "GDS", query: "RETURN gds.version()" },
  versionQuery: `CALL dbms.components() YIELD name, versions, edition WHERE name = 'Neo4j Kernel'
    RETURN versions[0] + ' ' + edition`,
  indexQuery: "SHOW INDEXES YIELD labelsOrTypes",
  sources: ["database/sources.ts", "neo4j/inva.ts"],
  async index(ask, own): Promise<void> {
    await ask(`CREATE INDEX ${own} FOR (n:Node) ON (n.id)`);
    await ask("CALL db.awaitIndexes()");
  },
  async tidy(ask, own): Promise<void> {
    await ask(`DROP INDEX ${own} IF EXISTS`);
    // `assay cleanup` does not know whether the server has GDS.
    await ask(dropping(own)).catch((error: unknown) => {
      if (!(error instanceof SystemFailure && error.message.includes("no procedure with the name"))) throw error;
    });
  },
  kernels: PLAIN_KERNELS,
  handlers: plainHandlers,
};

export const NEO4J: Product = {
  ...PLAIN_NEO4J,
  title: "Neo4j with GDS",
  storage: "on disk, behind a page cache; the algorithms work on a copy in memory",
  bare: PLAIN_NEO4J,
  sources: ["database/sources.ts", "neo4j/inva.ts", "neo4j/projection.ts"],
  kernels: GDS_KERNELS,
  handlers: gdsHandlers,
};
