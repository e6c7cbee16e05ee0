import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { packageFile } from "../../../src/package.js";
import { type Config, loadConfig } from "../../../src/systems/config.js";
import { resolveSystem } from "../../../src/systems/resolve.js";
import type { Connection, System } from "../../../src/systems/system.js";
import { column, type Yard } from "../managed.js";

export const STORE = [process.execPath, packageFile("test/systems/commanded/store.mjs")];
export const FOREGROUND = { start: [...STORE, "serve", "{port}", "{dataDir}"] };
export const DAEMON = { start: [...STORE, "daemon", "{port}", "{dataDir}"], stop: 'kill "$(cat {dataDir}/pid)"' };

/** Writes an assay.yaml whose one system is `mine`. */
export function configOf(yard: Yard, entry: object): Promise<Config> {
  return configFrom(yard, stringify({ systems: { mine: { queryUrl: "http://127.0.0.1:{port}/sparql", ...entry } } }));
}

export async function systemOf(yard: Yard, entry: object): Promise<System> {
  return resolveSystem("mine", await configOf(yard, entry));
}

export async function pidOf(connection: Connection): Promise<number> {
  const [iri = ""] = await column(connection, "SELECT (<urn:pid> AS ?x) {}");
  return Number(iri.replace("urn:", ""));
}

/** The yaml blocks of a page of the manual. */
export function yamlBlocksOf(page: string): string[] {
  const blocks = readFileSync(packageFile("docs", page), "utf8").matchAll(/^```yaml\n(.*?)^```/gms);
  return [...blocks].map((block) => block[1] ?? "");
}

export function configFrom(yard: Yard, text: string): Promise<Config> {
  const path = join(yard.folder, "assay.yaml");
  writeFileSync(path, text);
  return loadConfig(path);
}
