import type { Supervisor } from "../process/supervisor.js";
import type { Ways } from "../sparql/probes.js";
import type { Disclosure, RdfFile, StartOptions } from "../system.js";
import { type Entry, Recipe } from "./recipe.js";

/** What a store's settings may depend on. Before there is data, its size is 0. */
export interface Demands extends Pick<StartOptions, "memoryBytes" | "threads"> {
  /** Of the N-Triples and N-Quads. */
  readonly dataBytes: number;
  readonly timeoutSeconds?: number;
}

/** Where one life of a server is. */
export interface Site {
  /** `http://127.0.0.1:PORT` */
  readonly origin: string;
  readonly port: string;
  /** Another free one. */
  readonly port2: string;
  /** All in it counts as the store's disk, except its `logs`. */
  readonly dataDir: string;
  /** For settings, logs and temporary files. It lasts as long as the data. */
  readonly tempDir: string;
}

/** All graphs in one file, whose name ends in `.nt` or `.nq`. */
export interface Input {
  readonly path: string;
  readonly mediaType: "application/n-triples" | "application/n-quads";
  /** The same as two files, for a store with a `graph`. A blank node has one label in both. */
  readonly apart: Pick<RdfFile, "path" | "named">;
}

/** Programs that fill `{dataDir}` from `{file}` while the server is down. All of them are inside the clock. */
export interface Loader {
  readonly commands: readonly (readonly string[])[];
  /** Output that means failure, whatever the exit code. */
  readonly failsOn?: RegExp;
}

/** What only a running server can tell. */
export type Found = Pick<Disclosure, "indexes"> & Pick<Ways, "insertWhere">;

/** A built-in SPARQL server that keeps its data on disk. */
export interface Description {
  readonly disclosure: Omit<Disclosure, "transport">;
  /** Runs it in the foreground on 127.0.0.1, until SIGTERM. It may hold `{port}`, `{dataDir}` and `{tempDir}`. */
  readonly start: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly queryPath: string;
  readonly updatePath: string;
  /** Stands for the default graph, where the store's own is the union of its graphs. It must heed `default-graph-uri`. */
  readonly graph?: string;
  /** All queries keep their text and name `graph` by the protocol, as its disclosure must say. */
  readonly byProtocol?: boolean;
  /** What its log holds once it is up, for a store that may answer before that. */
  readonly online?: RegExp;
  /** The time to allow for a start, and for `create` and `checkpoint`. */
  readonly startSeconds?: number;
  /** Answers a GET with 2xx once it is up. Without it, the server is ready when it answers a query. */
  readonly readyPath?: string;
  /** Writes its settings, before each start and before a `Loader`. */
  furnish?(site: Site): Promise<void>;
  /** Makes the database, after a start on an empty folder. */
  create?(site: Site, timeoutSeconds: number, supervisor: Supervisor): Promise<Found | undefined>;
  /** Moves what is only in its log into its files, before they are measured and before a shutdown. */
  checkpoint?(site: Site, timeoutSeconds: number): Promise<unknown>;
  /** The lines that tell a user how to write to a server that is kept. They may hold a secret. */
  login?(site: Site): string;
  /** A function loads into the running server, and resolves to the seconds that it took. */
  readonly load: Loader | ((site: Site, input: Input, timeoutSeconds: number) => Promise<number>);
  /** The names in `{dataDir}` that hold no data. */
  readonly logs?: RegExp;
  /** What it has confirmed is still there after a SIGKILL, so that a timeout needs no new load. */
  readonly survivesKill: boolean;
  /** What to do when it runs out of memory. */
  readonly moreMemory?: string;
}

export const HOST = "http://127.0.0.1";

/** The entry that a user would write for it. @param folder where its commands run */
export function recipeOf(name: string, description: Description, folder: string): Recipe {
  const { start, env, queryPath, updatePath, readyPath, load, graph, online, startSeconds } = description;
  const url = (path: string): string => `${HOST}:{port}${path}`;
  const entry: Entry = {
    kind: "server",
    folder,
    placeOf: () => `system ${name}`,
    start: [...start],
    env,
    graph,
    queryUrl: url(queryPath),
    updateUrl: url(updatePath),
    startTimeout: startSeconds,
    ready: readyPath && url(readyPath),
    ...(typeof load !== "function" && { load: load.commands.flat(), loadWhen: "before-start" }),
  };
  return new Recipe(name, entry, true, online);
}

export function discloseStore({ disclosure }: Description): Disclosure {
  return { ...disclosure, transport: "http" };
}
