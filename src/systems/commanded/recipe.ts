import { basename, join } from "node:path";
import { InputError } from "../../errors.js";
import type { SystemEntry } from "../config.js";
import { endpointFromEntry } from "../configured-endpoint.js";
import { discloseEnvironment } from "../configured-secrets.js";
import type { Command } from "../process/child.js";
import { type Endpoint, isEndpointUrl } from "../sparql/endpoint.js";
import { loopbackExempted } from "../sparql/proxy.js";
import { type CommandLine, expand, fill, PLACEHOLDERS, placeholdersIn, type Values } from "./placeholders.js";

export type Entry = Extract<SystemEntry, { kind: "server" }>;

export const COMMAND_KEYS = ["start", "load", "ready", "pid", "stop"] as const;
export const URL_KEYS = ["queryUrl", "updateUrl", "graphStoreUrl", "entailmentUrl"] as const;
/** Stand-ins, for reading a URL before there are ports. */
export const SOME_PORTS = { port: "65533", port2: "65534", port3: "65535" } as const;
export const DATA = "data";
export const TEMPORARY = "temp";

/** A server's entry, checked: one in assay.yaml, or the one that a built-in store's description comes to. */
export class Recipe {
  /** The settings that disclose its environment. */
  readonly environment: Readonly<Record<string, string>>;
  readonly usesDataDir: boolean;
  readonly persistent: boolean;
  readonly offline: boolean;
  readonly startSeconds: number;
  readonly stopSeconds: number;
  readonly readyUrl: string | undefined;

  constructor(
    readonly name: string,
    readonly entry: Entry,
    /** The commands are ours. So they hold no secret, and the server is a process in the foreground. */
    readonly builtin = false,
    /** It is sent nothing until its log holds this. */
    readonly online?: RegExp,
  ) {
    const { ready } = entry;
    const texts = textsOf(entry);
    this.usesDataDir =
      builtin || texts.some(([key, text]) => key !== "pidFile" && placeholdersIn(text).includes("dataDir"));
    this.persistent = entry.persistent ?? this.usesDataDir;
    this.offline = entry.loadWhen === "before-start";
    this.startSeconds = entry.startTimeout ?? 180;
    this.stopSeconds = entry.stopTimeout ?? 60;
    this.readyUrl = typeof ready === "string" && /^https?:/i.test(ready) ? ready : undefined;
    for (const [key, text] of texts) this.#checkPlaceholders(key, text);
    this.#checkKeys();
    this.environment = builtin ? {} : discloseEnvironment(entry, texts.map(([, text]) => text).join("\n"));
  }

  /** What the placeholders stand for in one life of the server. */
  values(folder: string, ports: readonly number[]): Values {
    const [port, port2, port3] = ports.map(String);
    const id = `${basename(folder)}-${port}`;
    const folders = { dataDir: join(folder, DATA), tempDir: join(folder, TEMPORARY) };
    return { port, port2, port3, id, ...folders, graph: this.entry.graph };
  }

  command(line: CommandLine, values: Values): Command {
    const { command, env } = expand(line, values);
    const given = Object.entries(this.entry.env ?? {}).map(([key, value]) => [key, fill(value, values)]);
    return { command, cwd: this.entry.folder, env: { ...loopbackExempted(), ...Object.fromEntries(given), ...env } };
  }

  endpoint(values: Values): Endpoint {
    const urls = URL_KEYS.map((key) => [key, this.entry[key] && fill(this.entry[key], values)]);
    return endpointFromEntry(this.name, { ...this.entry, ...Object.fromEntries(urls), kind: "endpoint" });
  }

  urls(values: Values): string[] {
    return [...URL_KEYS.map((key) => this.entry[key]), this.readyUrl].flatMap((url) => (url ? fill(url, values) : []));
  }

  #checkPlaceholders(key: string, text: string): void {
    for (const [written, name = ""] of text.matchAll(/(?<!\$)\{([\w-]+)\}/g)) {
      const meant = PLACEHOLDERS.find((each) => each.toLowerCase() === name.replace(/[-_]/g, "").toLowerCase());
      if (meant && meant !== name) this.#refuse(key, `has ${written}, which is no placeholder`, `write {${meant}}`);
      if (name === "file" && key !== "load") this.#refuse(key, "has {file}", "use {file} only in load");
      if (name === "graph" && !this.entry.graph) this.#refuse(key, "has {graph}", "give the entry a graph");
    }
  }

  #checkKeys(): void {
    const { load, loadWhen, pid, pidFile, dataDir } = this.entry;
    if (load && !placeholdersIn([load].flat().join(" ")).includes("file")) {
      this.#refuse("load", "does not have {file}", "put {file} where the path of the N-Triples file belongs");
    }
    if (loadWhen && !load) this.#refuse("loadWhen", "is given without load", "add a load command, or remove it");
    if (pid && pidFile) this.#refuse("pidFile", "is given as well as pid", "keep one of them");
    const needsFolder = dataDir === undefined ? this.offline && "loadWhen" : "dataDir";
    if (needsFolder && !this.usesDataDir) {
      this.#refuse(needsFolder, "is given, but no command has {dataDir}", "have the store keep its files in {dataDir}");
    }
    if (this.readyUrl && !isEndpointUrl(fill(this.readyUrl, SOME_PORTS))) {
      this.#refuse("ready", "is not a valid URL", "write it as http://127.0.0.1:{port}/PATH");
    }
  }

  #refuse(key: string, cause: string, fix: string): never {
    throw new InputError(`${this.entry.placeOf(key)} ${cause}`, fix);
  }
}

/** Whatever may hold any placeholder, by key. */
function textsOf(entry: Entry): [key: string, text: string][] {
  const lines = [...COMMAND_KEYS, "pidFile" as const].map((key): [string, string] => [
    key,
    [entry[key] ?? []].flat().join(" "),
  ]);
  return [...lines, ["env", Object.values(entry.env ?? {}).join(" ")]];
}
