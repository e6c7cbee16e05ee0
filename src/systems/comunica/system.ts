import { engineSystem } from "../line/system.js";
import { findPackage, missingPackages } from "../packages.js";
import type { System } from "../system.js";
import { comunicaDisclosure, heapLimitMebibytes } from "./disclosure.js";

const PACKAGE = "@comunica/query-sparql-rdfjs";

/** Comunica over an N3 store, in a child process. */
export function comunica(name: string): System {
  const { folder, version } = findPackage(PACKAGE, "comunica") ?? missingPackages(`system ${name}`, [PACKAGE]);
  const flags = [`--max-old-space-size=${heapLimitMebibytes()}`];
  return engineSystem(name, comunicaDisclosure(version), "dist/src/systems/comunica/adapter.js", {
    flags,
    args: [folder],
  });
}
