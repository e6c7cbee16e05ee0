import { join } from "node:path";
import { builtinStore } from "../commanded/builtin.js";
import { disclosedInstall, requireInstalled } from "../install/installed.js";
import type { System } from "../system.js";
import { OXIGRAPH_SERVER } from "./packaging.js";

/** The loader says these, and exits with 0 all the same. */
const LOAD_FAILED = /^(Parsing error|Error while (opening|loading) file|Failed to save triples)/m;

/** Oxigraph's native server on RocksDB. It has no settings. */
export function oxigraphServer(name: string, { version }: { readonly version?: string } = {}): System {
  const installed = requireInstalled(OXIGRAPH_SERVER, version);
  const run = (verb: string): string[] => [join(installed.folder, "bin", "oxigraph"), verb, "--location", "{dataDir}"];
  return builtinStore(name, () => ({
    disclosure: {
      name: "oxigraph-server",
      title: "Oxigraph (native server, on disk, over HTTP)",
      version: installed.version,
      configuration: {
        ...disclosedInstall(installed),
        load: "oxigraph load --lenient, then oxigraph optimize, each from its launch to its exit",
      },
      storage: "on disk, RocksDB with a dictionary of hashed strings",
      indexes: "SPO, POS, OSP; GSPO, GPOS, GOSP, SPOG, POSG, OSPG",
      threads: 1,
    },
    start: [...run("serve"), "--bind", "127.0.0.1:{port}"],
    queryPath: "/query",
    updatePath: "/update",
    // Its makers advise --lenient for data that is known to be valid, and optimize before a workload of reads.
    load: { commands: [[...run("load"), "--lenient", "--file", "{file}"], run("optimize")], failsOn: LOAD_FAILED },
    logs: /^LOG(\.|$)/,
    survivesKill: true,
  }));
}
