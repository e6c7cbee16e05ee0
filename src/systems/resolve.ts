import { resolve } from "node:path";
import { InputError } from "../errors.js";
import type { Config, SystemEntry } from "./config.js";
import { endpointFromEntry, endpointFromUrl } from "./configured-endpoint.js";
import { discloseEnvironment, withholdFor } from "./configured-secrets.js";
import type { Wanted } from "./install/install.js";
import { allInstalled, checkVersion, type Installed, VERSION } from "./install/installed.js";
import { nearest } from "./nearest.js";
import { findProgram } from "./process/program.js";
import { BUILTINS, ENGINES, OPTIONS } from "./registry.js";
import type { Endpoint } from "./sparql/endpoint.js";
import type { System } from "./system.js";

export interface ListedSystem {
  readonly name: string;
  readonly title: string;
  /** Whether it can be started or, for an endpoint, tried: no endpoint is contacted. */
  readonly available: boolean;
  readonly version?: string;
  /** What to do about a system that is not available. */
  readonly install?: string;
  /** The versions that `assay systems install` has installed, of a system that it can install. */
  readonly installed?: readonly Installed[];
}

/** The system for a `--system` value: a URL, a name from assay.yaml, or a built-in NAME[@VERSION]. */
export async function resolveSystem(name: string, config: Config): Promise<System> {
  const { product, version } = splitVersion(name);
  const names = namesIn(config);
  // Anything else before an @ may be a token, which no message must repeat.
  const versioned =
    version !== undefined && (names.includes(product) || (VERSION.test(version) && nearest(product, names)));
  const endpoint = versioned ? undefined : endpointFromUrl(name);
  const entry = config.systems.get(name);
  withholdFor(endpoint?.name ?? name, entry);
  if (endpoint) return createEndpoint(endpoint);
  if (entry?.kind === "endpoint") return createEndpoint(endpointFromEntry(name, entry));
  if (entry?.kind === "server") return createServer(name, entry);
  if (entry?.kind === "adapter") return createAdapter(name, entry);
  if (entry) return createConfiguredBuiltin(name, entry);
  const builtin = BUILTINS.get(product);
  if (builtin && (version === undefined || builtin.packaging)) return builtin.create(name, { version });
  if (builtin || config.systems.has(product)) {
    throw new InputError(
      `${product} takes no @VERSION`,
      `use ${product} alone, or give an entry of assay.yaml a version`,
    );
  }
  throw noSuchSystem(product, names, ", an endpoint's URL, or a name from assay.yaml");
}

/** @param others what will do besides these names */
function noSuchSystem(product: string, names: readonly string[], others = ""): InputError {
  const suggestion = nearest(product, names);
  const fix = suggestion ? `did you mean ${suggestion}?` : `use ${names.join(", ")}${others}`;
  return new InputError(`there is no system named ${product}`, fix);
}

function splitVersion(word: string): { product: string; version?: string } {
  const at = word.indexOf("@");
  if (at < 1) return { product: word };
  const [product, version] = [word.slice(0, at), word.slice(at + 1)];
  if (BUILTINS.has(product)) checkVersion(product, version);
  return { product, version };
}

/** What `assay systems install` gets for a built-in NAME[@VERSION], or for a name from assay.yaml. */
export function wantedFor(word: string, config: Config): Wanted {
  const entry = config.systems.get(word);
  const { product, version } =
    entry?.kind === "builtin" ? { product: entry.builtin ?? word, version: entry.version } : splitVersion(word);
  const packaging = BUILTINS.get(product)?.packaging;
  if (packaging) return { packaging, version: version ?? packaging.version };
  const names = [...BUILTINS].flatMap(([name, builtin]) => (builtin.packaging ? name : []));
  if (BUILTINS.has(product) || entry) {
    const fix = `\`assay systems\` says what it needs; these can be installed: ${names.join(", ")}`;
    throw new InputError(`there is no package of ${product} to install`, fix);
  }
  throw noSuchSystem(product, names);
}

/** The built-in systems, then those of assay.yaml. Nothing is started. */
export function listSystems(config: Config): Promise<ListedSystem[]> {
  return Promise.all(
    namesIn(config).map(async (name) => {
      const packaging = BUILTINS.get(name)?.packaging;
      return { ...(await listSystem(name, config)), ...(packaging && { installed: allInstalled(packaging) }) };
    }),
  );
}

function namesIn(config: Config): string[] {
  return [...new Set([...BUILTINS.keys(), ...config.systems.keys()])];
}

async function listSystem(name: string, config: Config): Promise<ListedSystem> {
  try {
    const { title, version } = (await resolveSystem(name, config)).disclosure;
    return { name, title, available: true, ...(version !== "unknown" && { version }) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const entry = config.systems.get(name);
    const title = (entry && "title" in entry ? entry.title : BUILTINS.get(name)?.title) ?? name;
    return { name, title, available: false, install: entry ? `${error.message}; ${error.fix}` : error.fix };
  }
}

async function createEndpoint(endpoint: Endpoint): Promise<System> {
  return (await import("./sparql/system.js")).endpointSystem(endpoint);
}

async function createServer(name: string, entry: SystemEntry & { kind: "server" }): Promise<System> {
  for (const key of ["start", "load", "stop", "pid"] as const) {
    const command = entry[key];
    if (Array.isArray(command) && !command[0]?.includes("{")) assertProgram(command, entry, key);
  }
  return (await import("./commanded/system.js")).commandedSystem(name, entry);
}

function assertProgram(
  [program = ""]: readonly string[],
  entry: Pick<SystemEntry & { kind: "adapter" }, "folder" | "env" | "placeOf">,
  key: string,
): void {
  if (findProgram(program, entry.folder, entry.env?.PATH)) return;
  throw new InputError(
    `${entry.placeOf(key)} starts with ${program}, which is not a program that can be run`,
    "install it, or give its path from the folder of this file, such as ./adapter, and make it executable",
  );
}

async function createAdapter(name: string, entry: SystemEntry & { kind: "adapter" }): Promise<System> {
  const { command, folder, env, knownFailures } = entry;
  assertProgram(command, entry, "command");
  const configuration = { ...entry.configuration, ...discloseEnvironment(entry) };
  const { lineSystem } = await import("./line/system.js");
  const echoes = "withheld env" in configuration;
  return { ...lineSystem({ name, command, cwd: folder, env, configuration, echoes, knownFailures }), jit: entry.jit };
}

async function createConfiguredBuiltin(name: string, entry: SystemEntry & { kind: "builtin" }): Promise<System> {
  const { builtin: product = name, binary, home, folder, knownFailures = [], placeOf } = entry;
  const builtin = BUILTINS.get(product);
  if (!builtin) {
    const names = [...BUILTINS.keys()];
    if (entry.builtin === undefined) {
      const fix = `give it a queryUrl, a command, or builtin: one of ${names.join(", ")}`;
      throw new InputError(`${placeOf()} does not say what it is`, fix);
    }
    throw new InputError(`${placeOf("builtin")} names no built-in system`, noSuchSystem(product, names).fix);
  }
  const stray = OPTIONS.find((key) => entry[key] !== undefined && !builtin.takes.includes(key));
  if (stray) throw new InputError(`${placeOf(stray)} is not an option of ${product}`, "remove it");
  if (entry.version !== undefined) {
    if (!builtin.packaging) throw new InputError(`${placeOf("version")} is not an option of ${product}`, "remove it");
    const rival = (["binary", "home"] as const).find((key) => entry[key] !== undefined);
    if (rival) throw new InputError(`${placeOf()} has both version and ${rival}`, "keep one of them");
  }
  const system = await builtin.create(name, {
    ...entry,
    binary: binary?.includes("/") ? resolve(folder, binary) : binary,
    home: home && resolve(folder, home),
  });
  return { ...system, knownFailures };
}

/** The names of the built-in RDF stores that can be started, one for each engine. */
export async function availableStores(): Promise<string[]> {
  const listed = ENGINES.map((builds) =>
    Promise.all(builds.map(({ name }) => listSystem(name, { systems: new Map() }))),
  );
  return (await Promise.all(listed)).flatMap((builds) => builds.find(({ available }) => available)?.name ?? []);
}
