import { engineSystem } from "../line/system.js";
import { findPackage, missingPackages } from "../packages.js";
import type { System } from "../system.js";
import { kuzuDisclosure } from "./disclosure.js";

/** Kuzu's Node binding, in a child process. */
export function kuzu(name: string): System {
  const { folder, version } = findPackage("kuzu", "kuzu") ?? missingPackages(`system ${name}`, ["kuzu"]);
  return engineSystem(name, kuzuDisclosure(version), "dist/src/systems/kuzu/adapter.js", { args: [folder] });
}
