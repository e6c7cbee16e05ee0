import { join } from "node:path";
import { InputError } from "../../errors.js";
import { SystemFailure } from "../../operations/reply.js";
import type { Config, SystemEntry } from "../config.js";
import type { BuiltinEntry } from "../config-schema.js";
import { secretFromEnvironment } from "../configured-secrets.js";
import { findInstalled, type Installed } from "../install/installed.js";
import type { Leftover } from "../leftovers.js";
import { MEMGRAPH } from "../memgraph/product.js";
import { NEO4J_PACKAGING } from "../neo4j/packaging.js";
import { NEO4J } from "../neo4j/product.js";
import { type FoundPackage, findPackage, missingPackages, packageIn } from "../packages.js";
import { abortableStart } from "../process/abortable.js";
import type { Connection, Disclosure, StartOptions, System } from "../system.js";
import { type Ask, BoltClient, type BoltServer } from "./client.js";
import { BoltConnection } from "./connection.js";
import { BATCH_ROWS } from "./load.js";
import { removeOwnData, requireEmpty } from "./own-data.js";
import type { Product } from "./product.js";

export type BoltEntry = Pick<BuiltinEntry, "boltUrl" | "database" | "user" | "passwordEnv" | "configuration"> &
  Partial<Pick<SystemEntry, "placeOf">>;

const PRODUCTS = { neo4j: NEO4J, memgraph: MEMGRAPH } as const;
const DRIVER = "neo4j-driver";
const LEAST_OPENING_SECONDS = 30;

export const KERNEL_CLOCK = {
  "kernel clock": "the round trips of a task, which include making any copy and sending the result",
};

export function clientOf(driverVersion: string): { client: string } {
  return { client: `${DRIVER} ${driverVersion}, whose encoding and decoding are inside the clock` };
}

export function driverIn({ folder }: Installed): FoundPackage {
  return packageIn(join(folder, "node_modules", DRIVER));
}

function installedDriver(): FoundPackage | undefined {
  const installed = findInstalled(NEO4J_PACKAGING);
  return installed && driverIn(installed);
}

/** There is no default address: a server is written to only if the user has named it. */
function serverOf(name: string, entry: BoltEntry): BoltServer & { readonly driverVersion: string } {
  const { boltUrl, database, user, passwordEnv, placeOf = () => `system ${name}` } = entry;
  if (!boltUrl) {
    const fix = `start a server with an empty database, and give its boltUrl under ${name} in assay.yaml (docs/systems/servers.md)`;
    throw new InputError(`${placeOf()} has no boltUrl`, fix);
  }
  if ((user === undefined) !== (passwordEnv === undefined)) {
    throw new InputError(`${placeOf()} has only one of user and passwordEnv`, "give both, or neither");
  }
  const password = passwordEnv && secretFromEnvironment(passwordEnv, placeOf("passwordEnv"));
  const { folder, version } = findPackage(DRIVER) ?? installedDriver() ?? missingPackages(`system ${name}`, [DRIVER]);
  const credentials = password ? { user: user ?? "", password } : undefined;
  return { name, boltUrl, database, credentials, driverFolder: folder, driverVersion: version };
}

/** Neo4j or Memgraph. We neither start nor stop it, write only in an empty database, and leave that empty. */
export function boltSystem(kind: Product["name"], name: string, entry: BoltEntry): System {
  const [product, server] = [PRODUCTS[kind], serverOf(name, entry)];
  const disclosure: Disclosure = {
    name: kind,
    title: product.title,
    version: "unknown",
    transport: "bolt",
    configuration: {
      ...product.configuration,
      ...entry.configuration,
      ...clientOf(server.driverVersion),
      load: `the index, then UNWIND in transactions of ${BATCH_ROWS} rows`,
      ...KERNEL_CLOCK,
    },
    storage: product.storage,
    indexes: "an index on Node.id",
  };
  return {
    name,
    disclosure,
    managed: false,
    jit: product.jit,
    occupies: [`${server.boltUrl} ${server.database ?? ""}`],
    knownFailures: [],
    async start(options): ReturnType<System["start"]> {
      if (options.preloaded)
        throw new InputError(`${name} cannot be used with data of your own in it`, "use a SPARQL store");
      return connect(server, product, options, disclosure);
    },
  };
}

/** Reads the versions, and refuses a database that is not ours to fill. It writes nothing. */
async function connect(
  server: BoltServer,
  kind: Product,
  options: StartOptions,
  known: Disclosure,
): Promise<Connection> {
  const { signal, timeoutSeconds } = options;
  const client = new BoltClient(server);
  async function open(): Promise<Connection> {
    const { ask } = client.within(Math.max(timeoutSeconds, LEAST_OPENING_SECONDS));
    const version = String((await ask(kind.versionQuery))[0]?.[0] ?? "unknown");
    await requireEmpty(ask, server, kind);
    const { name } = kind.library;
    const library = await libraryVersion(ask, kind);
    const product = library ? kind : kind.bare;
    if (!product) throw new InputError(`system ${server.name}: the server has no ${name}`, `install ${name} on it`);
    const { title, storage } = product;
    const configuration = { [name]: library ?? "none", ...known.configuration };
    return new BoltConnection(server, client, product, options, { ...known, title, storage, version, configuration });
  }
  return abortableStart(signal, open, () => client.close());
}

/** A library that is there but may not be called is the server's error, and not its absence. */
async function libraryVersion(ask: Ask, { library }: Product): Promise<string | undefined> {
  const [row] = await ask(library.query).catch((error: unknown) => {
    if (error instanceof SystemFailure && error.message.includes("Unknown function")) return [];
    throw error;
  });
  return row && String(row[0]);
}

/** For `assay cleanup`. Credentials go only to the server that assay.yaml names, never to one that is only in a note. */
export async function removeLeftover(leftover: Leftover & { kind: "nodes" }, config: Config): Promise<void> {
  const { system, boltUrl, database, label } = leftover;
  const entry = config.systems.get(system);
  if (entry?.kind === "builtin" && entry.boltUrl === boltUrl && entry.database === database) {
    const product = Object.values(PRODUCTS).find(({ name }) => name === (entry.builtin ?? system));
    if (product) return removeOwnData(serverOf(system, entry), product, label);
  }
  throw new InputError(
    `assay.yaml has no system ${system} at ${boltUrl}${database ? ` with the database ${database}` : ""}`,
    "give --config the file that the run used",
  );
}
