import { readFile, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { codeOf, InputError, messageOf } from "../errors.js";
import { setProject } from "../secrets/paths.js";
import { ConfigFile, type KeyPath } from "./config-file.js";
import {
  type AdapterEntry,
  adapterEntry,
  type BuiltinEntry,
  bearerAuth,
  builtinEntry,
  type EndpointEntry,
  endpointEntry,
  passwordAuth,
  type ServerEntry,
  serverEntry,
} from "./config-schema.js";

/** One entry under `systems:`. */
export type SystemEntry = (
  | ({ readonly kind: "endpoint" } & EndpointEntry)
  | ({ readonly kind: "server" } & ServerEntry)
  | ({ readonly kind: "adapter" } & AdapterEntry)
  | ({ readonly kind: "builtin" } & BuiltinEntry)
) & {
  /** The folder that its paths are relative to. */
  readonly folder: string;
  /** The file, line and name of the entry or of a key within it, for messages. */
  placeOf(...keys: KeyPath): string;
};

/** What assay.yaml says. */
export interface Config {
  readonly systems: ReadonlyMap<string, SystemEntry>;
}

const DEFAULT_PATH = "assay.yaml";
const MAX_BYTES = 2 ** 20;
const EXAMPLE = "systems: { mine: { queryUrl: 'http://localhost:3030/data/query' } }";
/** Each kind of entry is known by the keys that only it has. */
const SHAPES = {
  endpoint: endpointEntry.shape,
  server: serverEntry.shape,
  adapter: adapterEntry.shape,
  builtin: builtinEntry.shape,
};
const KINDS = ["endpoint", "adapter", "builtin"] as const;
const SERVER_KEYS = Object.keys(SHAPES.server).filter((key) => !KINDS.some((kind) => Object.hasOwn(SHAPES[kind], key)));
const URL_KEYS = ["url", "endpoint"];

/** Reads the given file, or ./assay.yaml if there is one. */
export async function loadConfig(path?: string): Promise<Config> {
  const text = await readYamlText(path ?? DEFAULT_PATH, "--config", path === undefined);
  const file = new ConfigFile(path ?? DEFAULT_PATH, text);
  if (text !== "") setProject(dirname(resolve(file.path)));
  const top = file.map([], file.value, EXAMPLE, ["systems"]);
  const entries = Object.entries(file.map(["systems"], top.systems, EXAMPLE));
  return { systems: new Map(entries.map(([name, value]) => [name, readEntry(file, name, value)])) };
}

export async function readYamlText(path: string, option: string, optional = false): Promise<string> {
  try {
    if ((await stat(path)).size > MAX_BYTES) throw new Error("it is over the limit of 1 MiB");
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
  } catch (error) {
    const code = codeOf(error);
    if (code === "ENOENT" && optional) return "";
    if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") throw new InputError(`${path} is not UTF-8`, "save it as UTF-8");
    const cause = code === "ENOENT" ? "there is no such file" : messageOf(error);
    throw new InputError(`cannot read ${path}: ${cause}`, `give ${option} the path of a YAML file`);
  }
}

function readEntry(file: ConfigFile, name: string, value: unknown): SystemEntry {
  if (!/^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u.test(name)) {
    const place = file.placeOf(["systems", name]).replace(`.${name}`, "");
    throw new InputError(`${place} has a name that is not valid`, "use letters, digits, dots, hyphens and underscores");
  }
  const keys = ["systems", name];
  const entry = file.map(keys, value, EXAMPLE);
  const kind = kindOf(file, keys, entry);
  const knownKeys = (path: KeyPath): string[] => {
    if (path.length === 0) return Object.keys(SHAPES[kind]);
    const { type } = file.map([...keys, "auth"], entry.auth, "auth: { type: bearer, tokenEnv: TOKEN }");
    return Object.keys((type === "bearer" ? bearerAuth : passwordAuth).shape);
  };
  const origin = {
    folder: dirname(resolve(file.path)),
    placeOf: (...within: KeyPath): string => file.placeOf([...keys, ...within]),
  };
  switch (kind) {
    case "endpoint":
      return { kind, ...origin, ...file.parse(keys, entry, endpointEntry, knownKeys) };
    case "server":
      return { kind, ...origin, ...file.parse(keys, entry, serverEntry, knownKeys) };
    case "adapter":
      return { kind, ...origin, ...file.parse(keys, entry, adapterEntry, knownKeys) };
    case "builtin":
      return { kind, ...origin, ...file.parse(keys, entry, builtinEntry, knownKeys) };
  }
}

function kindOf(file: ConfigFile, keys: KeyPath, entry: Readonly<Record<string, unknown>>): SystemEntry["kind"] {
  const present = Object.keys(entry);
  const rival = ["command", "builtin"].find((key) => present.includes(key));
  if (rival && present.includes("start")) throw file.error(keys, `has both start and ${rival}`, "keep one of them");
  const served = present.some((key) => SERVER_KEYS.includes(key)) || String(entry.queryUrl).includes("{port");
  if (served && !rival) return "server";
  const owners = (key: string): SystemEntry["kind"][] => KINDS.filter((kind) => Object.hasOwn(SHAPES[kind], key));
  const unknown = present.find((key) => owners(key).length === 0);
  if (unknown !== undefined && URL_KEYS.includes(unknown)) {
    throw file.error([...keys, unknown], "is not a known key", "did you mean queryUrl?");
  }
  const deciding = ["queryUrl", "command", "builtin"].filter((key) => present.includes(key));
  if (deciding.length > 1) throw file.error(keys, `has both ${deciding.join(" and ")}`, "keep one of them");
  if (deciding[0] !== undefined) return owners(deciding[0])[0] ?? "builtin";
  if (unknown !== undefined) {
    throw file.unknownKey(keys, unknown, [...new Set(KINDS.flatMap((kind) => Object.keys(SHAPES[kind])))]);
  }
  return present.map(owners).find((kinds) => kinds.length === 1)?.[0] ?? "builtin";
}
