import { access, constants, mkdir, readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { InputError, messageOf } from "../../errors.js";
import { isScratchDirectory } from "../leftovers.js";
import { Supervisor } from "../process/supervisor.js";
import { portOf } from "../sparql/proxy.js";
import type { Connection, StartOptions, System } from "../system.js";
import { answering } from "./address.js";
import { ConfiguredConnection } from "./configured-connection.js";
import { discloseServer } from "./disclosure.js";
import { type Entry, Recipe, SOME_PORTS } from "./recipe.js";

/** The fixed addresses of the servers that this process has started, some of which may not be listening yet. */
const claimed = new Set<string>();

/** A SPARQL server that is started, loaded and stopped by the commands of its entry in assay.yaml. */
export function commandedSystem(name: string, entry: Entry): System {
  const recipe = new Recipe(name, entry);
  const fresh: readonly string[] = Object.values(SOME_PORTS);
  const fixedUrls = recipe.urls(SOME_PORTS).filter((url) => !fresh.includes(new URL(url).port));
  const hosts = fixedUrls.map((url) => new URL(url).host);

  async function start({ leftovers, signal }: StartOptions): Promise<Connection> {
    const parent = await dataParent(entry);
    const taken = (await answering(fixedUrls)) ?? hosts.find((host) => claimed.has(host));
    if (taken) {
      throw new InputError(
        `${entry.placeOf()}: another server already has ${taken}, and would be measured in place of this one`,
        "stop that server, or write {port} in the URLs and commands to get a free port for each start",
      );
    }
    for (const host of hosts) claimed.add(host);
    const release = (): void => {
      for (const host of hosts) claimed.delete(host);
    };
    const supervisor = await Supervisor.open(name, leftovers, parent).catch((error: unknown) => {
      release();
      throw error;
    });
    const connection = new ConfiguredConnection(recipe, supervisor, leftovers);
    supervisor.beforeStop = () => connection.halt().finally(release);
    await supervisor.starting(signal, () => connection.clear());
    return connection;
  }

  return {
    name,
    disclosure: discloseServer(recipe),
    managed: true,
    occupies: fixedUrls.map((url) => `port ${portOf(new URL(url))}`),
    entails: entry.entailment === "rdfs",
    jit: entry.jit ?? "unknown",
    knownFailures: entry.knownFailures ?? [],
    start,
  };
}

/** The user's folder, in which each start makes one of its own. Only that one is ever written in or removed. */
async function dataParent({ dataDir, folder, placeOf }: Entry): Promise<string | undefined> {
  if (dataDir === undefined) return undefined;
  const parent = resolve(folder, dataDir);
  let names: string[];
  try {
    await mkdir(parent, { recursive: true });
    await access(parent, constants.W_OK);
    names = await readdir(parent);
  } catch (error) {
    throw new InputError(
      `${placeOf("dataDir")} cannot be used: ${messageOf(error)}`,
      "name a folder that you may write in",
    );
  }
  // The root of a file system has a lost+found from the day that it is made.
  const other = names.find((each) => each !== "lost+found" && !isScratchDirectory(join(parent, each)));
  if (other === undefined) return parent;
  throw new InputError(
    `${placeOf("dataDir")} is not empty: ${parent} holds ${other}`,
    "name an empty or new folder; nothing in this one was touched",
  );
}
