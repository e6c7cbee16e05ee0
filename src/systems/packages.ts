import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { InputError } from "../errors.js";
import { packageFile } from "../package.js";

/** An optional npm package that was found. */
export interface FoundPackage {
  readonly folder: string;
  readonly version: string;
}

/** A path within what scripts/install-systems has installed. */
export function installedFile(...segments: string[]): string {
  return packageFile(".systems", ...segments);
}

/**
 * Looks for a package, without loading it: in the user's project, beside our own package, and among what
 * scripts/install-systems has installed for `product`.
 */
export function findPackage(name: string, product: string): FoundPackage | undefined {
  const origins = [resolve("package.json"), packageFile("package.json"), installedFile(product, "package.json")];
  const folder = origins
    .flatMap((origin) => createRequire(origin).resolve.paths(name) ?? [])
    .map((modules) => join(modules, name))
    .find((each) => existsSync(join(each, "package.json")));
  return folder === undefined ? undefined : packageIn(folder);
}

export function packageIn(folder: string): FoundPackage {
  return { folder, version: JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).version };
}

export function isAtLeast(version: string, least: string): boolean {
  return version.localeCompare(least, "en", { numeric: true }) >= 0;
}

/** Loads what `findPackage` found. An adapter is given the folder as its argument. */
export function requirePackage<Exports>(folder: string): Exports {
  return createRequire(import.meta.url)(folder);
}

/** The optional packages at the versions that we test. As peers they may be of any, so that none fails an install. */
export const TESTED_VERSIONS = {
  "@comunica/query-sparql-rdfjs": "5.4.1",
  "@curatelabs/graphforge-linux-x64-gnu": "0.5.2",
  "@duckdb/node-api": "2.0.0-r.1",
  "@falkordblite/linux-x64": "8.2.3-falkordb.4.16.3",
  ioredis: "6.2.0",
  kuzu: "0.11.3",
  "neo4j-driver": "6.3.0",
} as const;

/** Refuses `user`, such as `system kuzu`, whose packages are not there, with the command that gets them. */
export function missingPackages(user: string, names: readonly (keyof typeof TESTED_VERSIONS)[], more = ""): never {
  const pinned = names.map((name) => `${name}@${TESTED_VERSIONS[name]}`);
  throw new InputError(`${user} needs ${names.join(" and ")} from npm`, `npm install ${pinned.join(" ")}${more}`);
}
