import { installedVersion } from "../line/engine.js";
import { SPARQL_CONFIGURATION } from "../line/sparql-engine.js";
import { machineBytes } from "../process/memory.js";
import type { Disclosure } from "../system.js";

/** Three quarters of the machine's memory, or of the container's. Node's own limit stops at about 4 GiB. */
export function heapLimitMebibytes(): number {
  return Math.floor((0.75 * machineBytes()) / 2 ** 28) * 256 || 256;
}

export function comunicaDisclosure(version: string): Disclosure {
  return {
    name: "comunica",
    title: "Comunica (N3 store, in memory)",
    version,
    transport: "line-protocol",
    configuration: {
      ...SPARQL_CONFIGURATION,
      engine: "@comunica/query-sparql-rdfjs, default configuration",
      store: `n3 ${installedVersion("n3")}`,
      "heap limit": `${heapLimitMebibytes()} MiB`,
      "start-up": "includes one query of each form and one update, on another, empty store",
    },
    storage: "in memory, as nested JavaScript objects over numbered terms",
    indexes: "SPO, POS and OSP",
    threads: 1,
  };
}
