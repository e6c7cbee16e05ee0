import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { attempt, InputError } from "../../errors.js";
import type { Need, Packaging } from "./packaging.js";

/** One version of a system, as `assay systems install` left it. */
export interface Installed {
  readonly folder: string;
  readonly version: string;
  /** `sha256:…`, of the list of packages with the hash of each. */
  readonly checksum: string;
}

/** What an installation says of itself. */
export interface Receipt extends Installed {
  readonly needs: readonly Need[];
  /** Every package that came, with its hash. */
  readonly packages: readonly string[];
}

export const RECEIPT = "assay-receipt.json";
/** Nothing that a client could take for an option, a path, a range, a tag or a second package. */
export const VERSION = /^\d[\dA-Za-z]{0,15}(?:[.-][\dA-Za-z]{1,16}){0,7}$/;
export const VERSION_RULE = "an exact version, such as 5.6.0";

/** Where all systems are installed. */
export function systemsFolder(): string {
  const { ASSAY_SYSTEMS, XDG_CACHE_HOME = "" } = process.env;
  if (ASSAY_SYSTEMS) return resolve(ASSAY_SYSTEMS);
  const usual = process.platform === "darwin" ? join(homedir(), "Library", "Caches") : join(homedir(), ".cache");
  return join(isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : usual, "graph-assay", "systems");
}

export function checkVersion(name: string, version: string): void {
  if (VERSION.test(version)) return;
  throw new InputError(`${name} cannot have the version ${JSON.stringify(version)}`, `give ${VERSION_RULE}`);
}

/** The link to an installation, which is made once that is whole. */
export function placeOf({ name }: Packaging, version: string): string {
  checkVersion(name, version);
  return join(systemsFolder(), name, version);
}

/** One that was moved, or that holds other packages than the system now needs, counts as not installed. */
export function findInstalled(packaging: Packaging, version = packaging.version): Installed | undefined {
  const place = placeOf(packaging, version);
  const needs = packaging.needs(version);
  try {
    const receipt: Receipt = JSON.parse(readFileSync(join(place, RECEIPT), "utf8"));
    if (receipt.folder !== realpathSync(place) || !isDeepStrictEqual(receipt.needs, needs)) return undefined;
    return { folder: receipt.folder, version, checksum: receipt.checksum };
  } catch {
    return undefined;
  }
}

export function requireInstalled(packaging: Packaging, version = packaging.version): Installed {
  return findInstalled(packaging, version) ?? notInstalled(packaging, version);
}

export function notInstalled(packaging: Packaging, version = packaging.version): never {
  const { name } = packaging;
  const others = allInstalled(packaging).map((other) => `${name}@${other.version}`);
  const command = `assay systems install ${version === packaging.version ? name : `${name}@${version}`}`;
  throw new InputError(
    `${name} ${version} is not installed`,
    others.length > 0 ? `${command}; or use what is installed: ${others.join(", ")}` : command,
  );
}

/** The oldest first. */
export function allInstalled(packaging: Packaging): Installed[] {
  return (attempt(() => readdirSync(join(systemsFolder(), packaging.name))) ?? [])
    .filter((name) => VERSION.test(name))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .flatMap((version) => findInstalled(packaging, version) ?? []);
}

/** For a system's disclosed configuration. */
export function disclosedInstall(installed: Installed | undefined): Record<string, string> {
  return installed ? { "installed packages": `${installed.version}, ${installed.checksum}` } : {};
}
