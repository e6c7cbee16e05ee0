import { engineSystem } from "../line/system.js";
import { locatePackage } from "../packages.js";
import type { System } from "../system.js";
import { duckdbDisclosure } from "./disclosure.js";
import { BINDING, DUCKDB } from "./packaging.js";

/** DuckDB's Node binding, in a child process. */
export function duckdb(name: string, options: { readonly version?: string } = {}): System {
  const { folder, version, installed } = locatePackage(BINDING, DUCKDB, options.version);
  const known = duckdbDisclosure(version.replace(/-r\.\d+$/, ""));
  return engineSystem(name, known, "dist/src/systems/duckdb/adapter.js", { args: [folder], installed });
}
