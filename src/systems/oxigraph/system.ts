import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { InputError } from "../../errors.js";
import type { BuiltinEntry } from "../config-schema.js";
import { engineSystem } from "../line/system.js";
import { type FoundPackage, findPackage, isAtLeast, locatePackage, packageIn } from "../packages.js";
import type { System } from "../system.js";
import { oxigraphDisclosure } from "./disclosure.js";
import { OXIGRAPH } from "./packaging.js";

/** Earlier releases load only from one string. */
const LEAST_VERSION = "0.5.8";

/** The package in `home` or of `version`, else the user's project's if it will do, else our own. */
function locate(name: string, { home, version }: BuiltinEntry): FoundPackage {
  if (version !== undefined) {
    if (isAtLeast(version, LEAST_VERSION)) return locatePackage("oxigraph", OXIGRAPH, version);
    throw new InputError(`system ${name}: oxigraph ${version} cannot load in pieces`, `use ${LEAST_VERSION} or later`);
  }
  if (home === undefined) {
    const found = findPackage("oxigraph");
    if (found && isAtLeast(found.version, LEAST_VERSION)) return found;
    return packageIn(dirname(createRequire(import.meta.url).resolve("oxigraph/package.json")));
  }
  const given = ["package.json", "web_bg.wasm"].every((file) => existsSync(join(home, file))) && packageIn(home);
  if (given && isAtLeast(given.version, LEAST_VERSION)) return given;
  throw new InputError(
    `system ${name}: ${home} holds ${given ? `oxigraph ${given.version}, which cannot load in pieces` : "no oxigraph package"}`,
    `npm install other@npm:oxigraph@VERSION, with ${LEAST_VERSION} or later, and set home to node_modules/other`,
  );
}

/** Oxigraph's WebAssembly build, in a child process. */
export function oxigraph(name: string, options: BuiltinEntry = {}): System {
  const { folder, version, installed } = locate(name, options);
  return engineSystem(name, oxigraphDisclosure(version), "dist/src/systems/oxigraph/adapter.js", {
    args: [folder],
    installed,
  });
}
