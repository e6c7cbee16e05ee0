import { InputError } from "../../errors.js";
import { DATA, TEMPORARY } from "../commanded/recipe.js";
import { systemCores } from "../process/cores.js";
import { machineBytes } from "../process/memory.js";
import type { StartOptions } from "../system.js";

/** Values by section and key. */
export type Ini = Readonly<Record<string, Readonly<Record<string, string>>>>;

export interface Allowance extends Pick<StartOptions, "threads" | "memoryBytes"> {
  /** Of the N-Triples to be loaded. The database is smaller, so buffers of this size hold all of it. */
  readonly dataBytes?: number;
}

/** A page of 8 KiB with its bookkeeping. */
const BUFFER_BYTES = 8700;
/** 1.3 GiB, resident only once used. */
const USUAL_BUFFERS = 170_000;
/** The makers' tuning guide gives Virtuoso three fifths to two thirds of a machine's memory. */
const MACHINE_SHARE = 0.6;

/** Half of an envelope for the buffers and a quarter for queries, which leaves a quarter for the server itself. */
function fitted(memoryBytes: number): Record<string, string> {
  const buffers = Math.max(Math.floor(memoryBytes / 2 / BUFFER_BYTES), 2000);
  return { ...buffered(buffers), MaxQueryMem: `${Math.ceil(memoryBytes / 4 / 2 ** 20)}M` };
}

/** Without an envelope, the buffers grow with the data as far as the machine allows. */
function grown(dataBytes: number): Record<string, string> {
  const buffers = Math.floor(Math.min(dataBytes, MACHINE_SHARE * machineBytes()) / BUFFER_BYTES);
  return buffers > USUAL_BUFFERS ? buffered(buffers) : {};
}

function buffered(buffers: number): Record<string, string> {
  return { NumberOfBuffers: String(buffers), MaxDirtyBuffers: String(Math.floor(0.75 * buffers)) };
}

function defaults({ threads = systemCores(), memoryBytes, dataBytes = 0 }: Allowance): Ini {
  return {
    Parameters: {
      CaseMode: "2",
      // No checkpoint or scheduled job in the middle of a sample.
      CheckpointInterval: "0",
      SchedulerInterval: "0",
      AllowOSCalls: "0",
      NumberOfBuffers: String(USUAL_BUFFERS),
      MaxDirtyBuffers: "130000",
      MaxQueryMem: "1G",
      ...(memoryBytes === undefined ? grown(dataBytes) : fitted(memoryBytes)),
      ThreadsPerQuery: String(threads),
      // The default refuses ORDER BY with OFFSET + LIMIT over 10,000. At ten million, 7.2.16 crashes on one without LIMIT.
      MaxSortedTopRows: "1000000",
      MaxClientConnections: "10",
    },
    HTTPServer: {
      // Its threads, which must not be what limits many clients on many cores.
      MaxClientConnections: String(Math.max(10, 2 * systemCores())),
      MaxKeepAlives: "1000",
      // Seconds. A connection closed while idle would put a new handshake in the next sample.
      KeepAliveTimeout: "3600",
      HTTPProxyEnabled: "0",
      Charset: "UTF-8",
    },
  };
}

/** Ports and paths. The paths are relative to the scratch folder, whose name therefore needs no quoting. */
function placement(sqlPort: number, httpPort: number): Ini {
  return {
    Database: {
      DatabaseFile: `${DATA}/virtuoso.db`,
      ErrorLogFile: `${DATA}/virtuoso.log`,
      LockFile: `${DATA}/virtuoso.lck`,
      TransactionFile: `${DATA}/virtuoso.trx`,
      xa_persistent_file: `${DATA}/virtuoso.pxa`,
      TempStorage: "TempDatabase",
    },
    TempDatabase: { DatabaseFile: `${DATA}/virtuoso-temp.db`, TransactionFile: `${DATA}/virtuoso-temp.trx` },
    Parameters: { ServerPort: `127.0.0.1:${sqlPort}`, DisableUnixSocket: "1", DirsAllowed: TEMPORARY },
    HTTPServer: { ServerPort: `127.0.0.1:${httpPort}`, ServerRoot: `${DATA}/www` },
  };
}

/** The defaults with a user's settings laid over them. */
export function settingsOf(system: string, overrides: Ini = {}, allowance: Allowance = {}): Ini {
  const reserved = entriesOf(placement(0, 0));
  for (const [section, key, value] of entriesOf(overrides)) {
    const place = `system ${system}: ini setting ${JSON.stringify(`${section}.${key}`)}`;
    if (!/^\w[\w ]*$/.test(section) || !/^\w[\w.]*$/.test(key) || /\p{Cc}/u.test(value)) {
      throw new InputError(`${place} cannot be written to virtuoso.ini`, "use plain names, and a value on one line");
    }
    if (/Port$/i.test(key) || reserved.some((entry) => same(entry[0], section) && same(entry[1], key))) {
      throw new InputError(
        `${place} is a port or a path, which graph-assay chooses`,
        "remove it; to put the database on another disk, set TMPDIR",
      );
    }
  }
  return merge(defaults(allowance), overrides);
}

export function iniText(settings: Ini, sqlPort: number, httpPort: number): string {
  return Object.entries(merge(placement(sqlPort, httpPort), settings))
    .flatMap(([section, values]) => [`[${section}]`, ...Object.entries(values).map((pair) => pair.join(" = "))])
    .map((line) => `${line}\n`)
    .join("");
}

/** The settings as `Section.Key`. */
export function disclosedSettings(settings: Ini): Record<string, string> {
  return Object.fromEntries(entriesOf(settings).map(([section, key, value]) => [`${section}.${key}`, value]));
}

/** Virtuoso reads names in any letter case, so `numberofbuffers` must replace the default and not stand beside it. */
function merge(base: Ini, overrides: Ini): Ini {
  const sections = new Map<string, Map<string, string>>();
  for (const [section, key, value] of [...entriesOf(base), ...entriesOf(overrides)]) {
    const name = spellingIn(sections, section);
    const values = sections.get(name) ?? new Map<string, string>();
    sections.set(name, values.set(spellingIn(values, key), value));
  }
  return Object.fromEntries([...sections].map(([name, values]) => [name, Object.fromEntries(values)]));
}

function spellingIn(map: ReadonlyMap<string, unknown>, name: string): string {
  return [...map.keys()].find((known) => same(known, name)) ?? name;
}

function same(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

function entriesOf(ini: Ini): [section: string, key: string, value: string][] {
  return Object.entries(ini).flatMap(([section, values]) =>
    Object.entries(values).map(([key, value]): [string, string, string] => [section, key, value]),
  );
}
