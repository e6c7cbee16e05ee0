import { SPARQL_CONFIGURATION } from "../line/sparql-engine.js";
import type { Disclosure } from "../system.js";

export const HEADROOM_MEBIBYTES = 64;

export function oxigraphDisclosure(version: string): Disclosure {
  return {
    name: "oxigraph",
    title: "Oxigraph (WASM, in memory)",
    version,
    transport: "line-protocol",
    configuration: {
      ...SPARQL_CONFIGURATION,
      load: "streamed in one transaction, without checks of IRIs and language tags",
      "memory growth": `${HEADROOM_MEBIBYTES} MiB at a time while loading; pages are not resident until used`,
    },
    storage: "in memory, in a WebAssembly heap of at most 4 GiB; terms are hashed and strings interned",
    indexes: "a hash set of quads, and a linked list of quads for each subject, predicate, object and graph",
    threads: 1,
  };
}
