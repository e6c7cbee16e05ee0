import type { Capability } from "../../operations/operation.js";
import { SystemFailure } from "../../operations/reply.js";
import { scratchGraph } from "../leftovers.js";
import { freePorts } from "../process/ports.js";
import type { Supervisor } from "../process/supervisor.js";
import { rdfFileOf } from "../sparql/load.js";
import { probeWrites } from "../sparql/probes.js";
import type { Connection, Disclosure, Footprint, GraphFiles, RdfFile, Recovery } from "../system.js";
import { ServerConnection } from "./connection.js";
import { discloseServer, type Findings } from "./disclosure.js";
import { loadThroughUrls } from "./load.js";
import type { Recipe } from "./recipe.js";

/** A server that we start, load and stop with the user's own commands. */
export class ConfiguredConnection extends ServerConnection implements Connection {
  readonly capabilities: readonly Capability[];
  readonly reopen?: () => Promise<void>;
  #findings: Findings | undefined;

  constructor(recipe: Recipe, supervisor: Supervisor, leftovers: string) {
    super(recipe, supervisor, leftovers);
    const entails = recipe.entry.entailment || recipe.entry.entailmentUrl;
    this.capabilities = ["sparql", "sparql-update", ...(entails ? (["rdfs-entailment"] as const) : [])];
    if (recipe.persistent) this.reopen = () => this.restart(() => this.#start());
  }

  get entails(): boolean {
    return this.recipe.entry.entailment === "rdfs";
  }

  get disclosure(): Disclosure {
    return discloseServer(this.recipe, this.#findings);
  }

  async load(data: RdfFile | GraphFiles, timeoutSeconds: number): Promise<number> {
    const file = rdfFileOf(data);
    const { entry } = this.recipe;
    const { load } = entry;
    let seconds = 0;
    if (load && this.recipe.offline) {
      await this.server?.halt("wanted");
      const values = this.recipe.values(this.supervisor.folder, await freePorts(3));
      seconds = (await this.runLoad(load, { ...values, file: file.path }, timeoutSeconds)) + (await this.#start());
      await this.#probe();
    } else if (load) {
      seconds = await this.attend(({ values }) => this.runLoad(load, { ...values, file: file.path }, timeoutSeconds));
    }
    const how = { entry, graphs: this.graphs, insertWhere: this.ways?.insertWhere };
    seconds += await this.attend(({ client }) => loadThroughUrls(client, file, how, timeoutSeconds));
    this.loaded = file.triples > 0;
    return seconds;
  }

  /** Also the first start. A server that is loaded offline stays down until `load`. */
  async clear(): Promise<void> {
    const { name, offline, entry } = this.recipe;
    await this.wipe();
    if (offline) return;
    await this.#start();
    // A store that entails has axioms of its own.
    if (!entry.entailment && (await this.says(true))) {
      throw new SystemFailure(
        "error",
        `${name} already holds triples when it starts, so nothing was written to it; have it keep its data in ` +
          "{dataDir} or, if its default graph is the union of all graphs, give the entry a graph",
      );
    }
    await this.#probe();
  }

  footprint(): Promise<Footprint> {
    return this.measure();
  }

  cpuSeconds(): number | undefined {
    return this.server?.measured?.cpuSeconds();
  }

  /** We cannot know what a store keeps when it is killed, so even a persistent one starts empty. */
  async recover(): Promise<Recovery> {
    await this.clear();
    return "emptied";
  }

  protected async absent(): Promise<never> {
    throw new SystemFailure("error", `${this.recipe.name} is not started until its data is loaded`);
  }

  async #start(): Promise<number> {
    const seconds = await this.launch();
    // Opens the connection, so that the first sample does not pay for it.
    await this.ask("ASK {}");
    this.#findings = { server: this.server?.client.server, measured: this.server?.measured !== undefined };
    return seconds;
  }

  async #probe(): Promise<void> {
    const { entry, startSeconds } = this.recipe;
    if (!entry.graph) return;
    this.ways ??= await this.attend(({ client }) => probeWrites(client, scratchGraph(), startSeconds));
  }
}
