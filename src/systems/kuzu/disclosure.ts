import { ROWS_CONFIGURATION } from "../database/rows.js";
import { ENGINE_CONFIGURATION } from "../line/engine.js";
import type { Disclosure } from "../system.js";
import type { Product } from "./packaging.js";

export function kuzuDisclosure({ name, title }: Product, version: string): Disclosure {
  return {
    name,
    title: `${title} (embedded, on disk)`,
    version,
    transport: "line-protocol",
    configuration: {
      ...ENGINE_CONFIGURATION,
      ...ROWS_CONFIGURATION,
      load: "COPY FROM Parquet, then a checkpoint, both inside the clock",
    },
    storage: "on disk, in compressed columns, behind a buffer pool",
    indexes: "a hash index on each node table's id; adjacency lists (CSR) in both directions",
  };
}
