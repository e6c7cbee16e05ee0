import { ROWS_CONFIGURATION } from "../database/rows.js";
import { ENGINE_CONFIGURATION } from "../line/engine.js";
import type { Disclosure } from "../system.js";

export function falkordbDisclosure(version: string): Disclosure {
  return {
    name: "falkordb",
    title: "FalkorDB (in memory, on a Redis server)",
    version,
    transport: "line-protocol",
    configuration: {
      ...ENGINE_CONFIGURATION,
      ...ROWS_CONFIGURATION,
      load: "GRAPH.BULK, then the index, then SAVE; the adapter encodes the blobs outside the clock",
      client:
        "a Node adapter that speaks RESP on loopback, with a connection for each request under way; its time and memory count with the server's",
      persistence: "an RDB snapshot after the load and before a restart; no append-only file",
    },
    storage: "in memory, as sparse GraphBLAS matrices; on disk, an RDB snapshot",
    indexes: "a range index on each label's id",
  };
}
