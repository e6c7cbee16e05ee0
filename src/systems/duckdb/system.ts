import { engineSystem } from "../line/system.js";
import { findPackage, missingPackages } from "../packages.js";
import type { System } from "../system.js";
import { duckdbDisclosure } from "./disclosure.js";

const PACKAGE = "@duckdb/node-api";

/** DuckDB's Node binding, in a child process. */
export function duckdb(name: string): System {
  const { folder, version } = findPackage(PACKAGE, "duckdb") ?? missingPackages(`system ${name}`, [PACKAGE]);
  // The binding's version is DuckDB's with a revision of its own.
  const known = duckdbDisclosure(version.replace(/-r\.\d+$/, ""));
  return engineSystem(name, known, "dist/src/systems/duckdb/adapter.js", { args: [folder] });
}
