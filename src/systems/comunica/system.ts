import { engineSystem } from "../line/system.js";
import { locatePackage } from "../packages.js";
import type { System } from "../system.js";
import { comunicaDisclosure, heapLimitMebibytes } from "./disclosure.js";
import { COMUNICA, ENGINE } from "./packaging.js";

/** Comunica over an N3 store, in a child process. */
export function comunica(name: string, options: { readonly version?: string } = {}): System {
  const { folder, version, installed } = locatePackage(ENGINE, COMUNICA, options.version);
  const flags = [`--max-old-space-size=${heapLimitMebibytes()}`];
  return engineSystem(name, comunicaDisclosure(version), "dist/src/systems/comunica/adapter.js", {
    flags,
    args: [folder],
    installed,
  });
}
