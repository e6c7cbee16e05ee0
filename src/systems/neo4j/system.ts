import { join } from "node:path";
import { InputError } from "../../errors.js";
import { type BoltEntry, boltSystem, clientOf, driverIn, KERNEL_CLOCK } from "../bolt/system.js";
import type { BuiltinEntry } from "../config-schema.js";
import { LABEL } from "../database/cypher.js";
import { disclosedInstall, requireInstalled } from "../install/installed.js";
import { javaFor } from "../process/java.js";
import { Supervisor } from "../process/supervisor.js";
import type { Disclosure, System } from "../system.js";
import { Neo4jConnection } from "./connection.js";
import { gdsVersionFor, NEO4J_PACKAGING } from "./packaging.js";
import { NEO4J, PLAIN_NEO4J } from "./product.js";
import { SERVER_OPTIONS } from "./settings.js";

type Entry = BoltEntry & Pick<BuiltinEntry, "version" | "javaOptions">;

/** What the open build of GDS allows, and takes by default on any machine. */
const GDS_THREADS = 4;
const OF_THEIR_SERVER = ["database", "user", "passwordEnv", "configuration"] as const;
const OF_OUR_SERVER = ["version", "javaOptions"] as const;

/** The user's own server if the entry has an address, and otherwise one that we start. */
export function neo4j(name: string, entry: Entry): System | Promise<System> {
  const { boltUrl, placeOf = () => `system ${name}` } = entry;
  const stray = (boltUrl ? OF_OUR_SERVER : OF_THEIR_SERVER).find((key) => entry[key] !== undefined);
  if (!stray) return boltUrl ? boltSystem("neo4j", name, entry) : managedNeo4j(name, entry);
  throw new InputError(
    `${placeOf()} has ${stray} ${boltUrl ? "and a" : "but no"} boltUrl`,
    `give a boltUrl for a server of your own; ${OF_OUR_SERVER.join(" and ")} are for one that graph-assay starts`,
  );
}

async function managedNeo4j(name: string, { version: wanted, javaOptions }: Entry): Promise<System> {
  const installed = requireInstalled(NEO4J_PACKAGING, wanted);
  const { folder, version } = installed;
  const java = await javaFor(`system ${name}`, join(folder, "lib", `neo4j-${version}.jar`));
  const driver = driverIn(installed);
  const gds = gdsVersionFor(version);
  const product = gds ? NEO4J : PLAIN_NEO4J;
  const disclosure: Disclosure = {
    name: "neo4j",
    title: `Neo4j Community ${gds ? "with OpenGDS" : "without GDS"} (on disk)`,
    version,
    transport: "bolt",
    configuration: {
      ...disclosedInstall(installed),
      GDS: gds ?? "none",
      ...clientOf(driver.version),
      ...KERNEL_CLOCK,
      load: "neo4j-admin database import full, then the constraints; writing its CSV and the server's start are outside the clock",
      disk: "the database's files, without the transaction log, for which the importer reserves 256 MiB",
      "java options of the makers": SERVER_OPTIONS.join(" "),
    },
    storage: product.storage,
    indexes: "a uniqueness constraint on each label's id, and the lookup indexes of labels and types",
  };
  return {
    name,
    disclosure,
    managed: true,
    jit: true,
    knownFailures: [],
    async start({
      preloaded,
      leftovers,
      signal,
      threads: allowed = GDS_THREADS,
      memoryBytes,
    }): ReturnType<System["start"]> {
      if (preloaded)
        throw new InputError(`${name} is started empty, so it cannot be preloaded`, "leave out --preloaded");
      // Community's Cypher runs a query on one thread.
      const threads = gds ? Math.min(allowed, GDS_THREADS) : 1;
      const supervisor = await Supervisor.open(name, leftovers);
      return supervisor.starting(signal, async () => {
        const connection = new Neo4jConnection({
          ...{ name, product, own: "assay", labels: LABEL, threads, loader: "neo4j/import-files.ts" },
          ...{ installed, java, javaOptions, memoryBytes },
          ...{ supervisor, driverFolder: driver.folder, disclosure: { ...disclosure, threads } },
        });
        await connection.clear();
        return connection;
      });
    },
  };
}
