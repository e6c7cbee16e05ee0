import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { InputError } from "../errors.js";
import { packageFile } from "../package.js";
import { findInstalled, type Installed, notInstalled } from "./install/installed.js";
import type { Packaging } from "./install/packaging.js";

/** An optional npm package that was found. */
export interface FoundPackage {
  readonly folder: string;
  readonly version: string;
  /** The installation that it is part of, if any. */
  readonly installed?: Installed;
}

/** Looks for a package, without loading it: in the user's project, and beside our own package. */
export function findPackage(name: string): FoundPackage | undefined {
  const folder = [resolve("package.json"), packageFile("package.json")]
    .flatMap((origin) => createRequire(origin).resolve.paths(name) ?? [])
    .map((modules) => join(modules, name))
    .find((each) => existsSync(join(each, "package.json")));
  return folder === undefined ? undefined : packageIn(folder);
}

/** A system's package: what `findPackage` finds, unless another version is asked for, and else the installed one. */
export function locatePackage(name: string, packaging: Packaging, version?: string): FoundPackage {
  const [own, installed] = [findPackage(name), findInstalled(packaging, version)];
  if (own && (version === undefined || (!installed && own.version === version))) return own;
  if (!installed) notInstalled(packaging, version);
  return { ...packageIn(join(installed.folder, "node_modules", name)), installed };
}

export function packageIn(folder: string): FoundPackage {
  return { folder, version: JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).version };
}

export function isAtLeast(version: string, least: string): boolean {
  return version.localeCompare(least, "en", { numeric: true }) >= 0;
}

/** Loads what was found. An adapter is given the folder as its argument. */
export function requirePackage<Exports>(folder: string): Exports {
  return createRequire(import.meta.url)(folder);
}

/** The optional packages at the versions that we test. As peers they may be of any, so that none fails an install. */
export const TESTED_VERSIONS = { "neo4j-driver": "6.3.0" } as const;

/** Refuses `user`, such as `system memgraph`, whose packages are not there, with the command that gets them. */
export function missingPackages(user: string, names: readonly (keyof typeof TESTED_VERSIONS)[]): never {
  const pinned = names.map((name) => `${name}@${TESTED_VERSIONS[name]}`);
  throw new InputError(`${user} needs ${names.join(" and ")} from npm`, `npm install ${pinned.join(" ")}`);
}
