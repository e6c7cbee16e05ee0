import { InputError } from "../../errors.js";
import { UNTRIED } from "../bolt/product.js";
import type { Config, SystemEntry } from "../config.js";
import type { BuiltinEntry } from "../config-schema.js";
import type { Leftover } from "../leftovers.js";
import { abortableStart } from "../process/abortable.js";
import type { Disclosure, System } from "../system.js";
import { BATCH_ROWS } from "./collection.js";
import { CytoscapeConnection } from "./connection.js";
import { removeOwnNetworks } from "./own-networks.js";

type Entry = Pick<BuiltinEntry, "restUrl" | "configuration"> & Partial<Pick<SystemEntry, "placeOf">>;

/** There is no default address: a Cytoscape is written to only if the user has named it. */
export function cytoscape(name: string, { restUrl, configuration = {}, placeOf }: Entry): System {
  if (!restUrl || !URL.canParse(restUrl)) {
    throw new InputError(
      `${placeOf?.() ?? `system ${name}`} has no ${restUrl ? "valid " : ""}restUrl`,
      `start Cytoscape with an empty session, and give its restUrl under ${name} in assay.yaml (docs/systems/inva.md)`,
    );
  }
  const disclosure: Disclosure = {
    name: "cytoscape",
    title: `Cytoscape through CyREST (${UNTRIED})`,
    version: "unknown",
    transport: "http",
    configuration: {
      ...configuration,
      load: `nodes, links and their rows in requests of ${BATCH_ROWS}, into a network with a view`,
      scope: "a subnetwork with a view, made from selected nodes and selected links",
      analyzer: "one call computes all of its measures, so each takes the time of all",
    },
    storage: "in memory, in the desktop application",
    indexes: "unknown",
  };
  return {
    name,
    disclosure,
    managed: false,
    occupies: [new URL(restUrl).host],
    knownFailures: [],
    async start(options): ReturnType<System["start"]> {
      if (options.preloaded)
        throw new InputError(`${name} cannot be used with data of your own in it`, "use a SPARQL store");
      const connection = new CytoscapeConnection(name, restUrl, options.leftovers, disclosure);
      const open = (): Promise<CytoscapeConnection> => connection.open(options.timeoutSeconds);
      return abortableStart(options.signal, open, () => connection.stop());
    },
  };
}

/** For `assay cleanup`. Only an address that assay.yaml names is contacted, never one that is only in a note. */
export async function removeLeftover(leftover: Leftover & { kind: "networks" }, config: Config): Promise<void> {
  const { system, restUrl, label } = leftover;
  const entry = config.systems.get(system);
  if (entry?.kind === "builtin" && entry.restUrl === restUrl) return removeOwnNetworks(restUrl, label);
  throw new InputError(`assay.yaml has no system ${system} at ${restUrl}`, "give --config the file that the run used");
}
