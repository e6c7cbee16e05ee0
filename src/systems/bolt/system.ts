import { InputError } from "../../errors.js";
import type { Config, SystemEntry } from "../config.js";
import type { BuiltinEntry } from "../config-schema.js";
import { secretFromEnvironment } from "../configured-secrets.js";
import type { Leftover } from "../leftovers.js";
import { MEMGRAPH } from "../memgraph/product.js";
import { NEO4J } from "../neo4j/product.js";
import { findPackage, missingPackages } from "../packages.js";
import type { Disclosure, System } from "../system.js";
import type { BoltServer } from "./client.js";
import { BoltConnection } from "./connection.js";
import { BATCH_ROWS } from "./load.js";
import { removeOwnData } from "./own-data.js";
import { type Product, UNTRIED } from "./product.js";

type Entry = Pick<BuiltinEntry, "boltUrl" | "database" | "user" | "passwordEnv" | "configuration"> &
  Partial<Pick<SystemEntry, "placeOf">>;

const PRODUCTS = { neo4j: NEO4J, memgraph: MEMGRAPH } as const;
const DRIVER = "neo4j-driver";

/** There is no default address: a server is written to only if the user has named it. */
function serverOf(name: string, entry: Entry): BoltServer & { readonly driverVersion: string } {
  const { boltUrl, database, user, passwordEnv, placeOf = () => `system ${name}` } = entry;
  if (!boltUrl) {
    const fix = `start a server with an empty database, and give its boltUrl under ${name} in assay.yaml (docs/systems/servers.md)`;
    throw new InputError(`${placeOf()} has no boltUrl`, fix);
  }
  if ((user === undefined) !== (passwordEnv === undefined)) {
    throw new InputError(`${placeOf()} has only one of user and passwordEnv`, "give both, or neither");
  }
  const password = passwordEnv && secretFromEnvironment(passwordEnv, placeOf("passwordEnv"));
  const { folder, version } = findPackage(DRIVER) ?? missingPackages(`system ${name}`, [DRIVER]);
  const credentials = password ? { user: user ?? "", password } : undefined;
  return { name, boltUrl, database, credentials, driverFolder: folder, driverVersion: version };
}

/** Neo4j or Memgraph. We neither start nor stop it, write only in an empty database, and leave that empty. */
export function boltSystem(kind: Product["name"], name: string, entry: Entry): System {
  const [product, server] = [PRODUCTS[kind], serverOf(name, entry)];
  const disclosure: Disclosure = {
    name: kind,
    title: `${product.title} (${UNTRIED})`,
    version: "unknown",
    transport: "bolt",
    configuration: {
      ...product.configuration,
      ...entry.configuration,
      client: `${DRIVER} ${server.driverVersion}, whose encoding and decoding are inside the clock`,
      load: `the index, then UNWIND in transactions of ${BATCH_ROWS} rows`,
      "kernel clock": "the round trips of a task, which include making any copy and sending the result",
    },
    storage: product.storage,
    indexes: "an index on Node.id",
  };
  return {
    name,
    disclosure,
    managed: false,
    occupies: [`${server.boltUrl} ${server.database ?? ""}`],
    knownFailures: [],
    async start(options): ReturnType<System["start"]> {
      if (options.preloaded)
        throw new InputError(`${name} cannot be used with data of your own in it`, "use a SPARQL store");
      const connection = new BoltConnection(server, product, options, disclosure);
      await connection.open();
      return connection;
    },
  };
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
