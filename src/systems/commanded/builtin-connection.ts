import { access, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { joined, pathsOf } from "../../datasets/rdf/joined.js";
import { exhaustionIn } from "../../operations/exhaustion.js";
import type { Capability, Request } from "../../operations/operation.js";
import { type Reply, SystemFailure } from "../../operations/reply.js";
import type { Child } from "../process/child.js";
import { settlesWithin } from "../process/deadline.js";
import type { Supervisor } from "../process/supervisor.js";
import { rdfFileOf } from "../sparql/load.js";
import type { Connection, Disclosure, Footprint, GraphFiles, PreparedRequest, RdfFile, Recovery } from "../system.js";
import { ServerConnection } from "./connection.js";
import { type Description, discloseStore, HOST, type Input, type Loader, recipeOf, type Site } from "./description.js";
import { isDiskFull } from "./diagnosis.js";
import type { Values } from "./placeholders.js";
import { SOME_PORTS, TEMPORARY } from "./recipe.js";
import type { Server } from "./server.js";

/** The pause between two looks at a loader. It grows, so that a long load is not slowed and still loses little unseen. */
const WATCH = { leastSeconds: 0.025, mostSeconds: 1, share: 0.01 };

/** A built-in store that is started, loaded and stopped as its description says. */
export class BuiltinConnection extends ServerConnection implements Connection {
  readonly capabilities: readonly Capability[] = ["sparql", "sparql-update"];
  #description: Description;
  #opening: Promise<Server> | undefined;
  /** Writes whose end we have not seen. */
  #unfinished = 0;
  #loaderPeakBytes = 0;
  /** Of all loaders and servers so far, less the servers' starts; and the running server's own count when last read. */
  readonly #cpu: { total?: number; seen?: number } = {};

  /** @param describe for so many triples */
  constructor(
    name: string,
    private readonly describe: (triples: number) => Description,
    supervisor: Supervisor,
    leftovers: string,
  ) {
    const description = describe(0);
    super(recipeOf(name, description, supervisor.folder), supervisor, leftovers);
    this.#description = description;
    this.ways = { byProtocol: true };
  }

  get disclosure(): Disclosure {
    return discloseStore(this.#description);
  }

  /** The first start, which shows what the store takes when it is empty. */
  async open(): Promise<void> {
    await this.clear();
    await this.absent();
  }

  async fitTo(data: RdfFile | GraphFiles): Promise<void> {
    const { triples, named } = rdfFileOf(data);
    const fitted = this.describe(triples + (named?.quads ?? 0));
    const changed = !isDeepStrictEqual(fitted.disclosure, this.#description.disclosure);
    this.#description = fitted;
    this.recipe = recipeOf(this.recipe.name, fitted, this.supervisor.folder);
    if (changed) await this.open();
  }

  /** The server's start is outside the clock, as it is for a store that is loaded while it runs. */
  async load(data: RdfFile | GraphFiles, timeoutSeconds: number): Promise<number> {
    const file = rdfFileOf(data);
    await this.fitTo(file);
    const { load } = this.#description;
    if (typeof load !== "function") await this.clear();
    this.#unfinished++;
    const input = await this.#inputOf(await this.#admitted(file, timeoutSeconds));
    const seconds =
      typeof load === "function"
        ? await this.attend(({ values }) => load(siteOf(values), input, timeoutSeconds))
        : await this.#runLoader(load, input, timeoutSeconds);
    await rm(input.path, { force: true });
    if (!this.server) await this.#start();
    this.#unfinished--;
    this.loaded = file.triples > 0;
    return seconds;
  }

  /** A load is likely to follow, so the server stays down until it is needed. */
  async clear(): Promise<void> {
    this.#retire();
    await this.wipe();
    this.#opening = undefined;
    this.#unfinished = 0;
  }

  override prepare(request: Request): PreparedRequest {
    const prepared = super.prepare(request);
    if (request.form !== "update") return prepared;
    const send = async (timeoutSeconds: number): Promise<Reply> => {
      this.#unfinished++;
      try {
        const reply = await prepared.send(timeoutSeconds);
        this.#unfinished--;
        return reply;
      } catch (error) {
        if (error instanceof SystemFailure && error.state === "ready") this.#unfinished--;
        throw error;
      }
    };
    return { ...prepared, send };
  }

  /** The peak is the loader's, if that was higher. */
  async footprint(): Promise<Footprint> {
    const footprint = await this.measure(this.#description.logs);
    const peakResidentBytes = Math.max(footprint.peakResidentBytes ?? 0, this.#loaderPeakBytes);
    return { ...footprint, ...(peakResidentBytes > 0 && { peakResidentBytes }) };
  }

  cpuSeconds(): number | undefined {
    const cpu = this.#cpu;
    const now = cpu.seen === undefined ? undefined : this.server?.measured?.cpuSeconds();
    if (now !== undefined) Object.assign(cpu, { total: (cpu.total ?? 0) + now - (cpu.seen ?? now), seen: now });
    return cpu.total;
  }

  reopen(): Promise<void> {
    this.#retire();
    return this.restart(() => this.#start());
  }

  /** Only a restart is sure to end a runaway query. */
  async recover(): Promise<Recovery> {
    if (this.server && this.#description.survivesKill && this.#unfinished === 0) {
      this.#retire();
      await this.halt();
      try {
        await this.#start();
        return "intact";
      } catch (error) {
        // A crash can leave a database that does not open.
        if (!(error instanceof SystemFailure)) throw error;
      }
    }
    await this.clear();
    return "emptied";
  }

  protected override get moreMemory(): string | undefined {
    return this.#description.moreMemory;
  }

  protected override async furnish(values: Values): Promise<void> {
    await this.#description.furnish?.(siteOf(values));
  }

  protected absent(): Promise<Server> {
    this.#opening ??= this.#start(this.#description.create);
    return this.#opening;
  }

  async #start(create?: Description["create"]): Promise<Server> {
    await this.launch();
    if (create) await this.attend(({ values }) => create(siteOf(values), this.recipe.startSeconds));
    // Opens the connection, so that the first sample does not pay for it.
    await this.ask("ASK {}");
    const server = this.server as Server;
    this.#cpu.seen = server.measured?.cpuSeconds();
    return server;
  }

  /** Closes the accounts of a server that is about to end. */
  #retire(): void {
    this.cpuSeconds();
    this.#cpu.seen = undefined;
    this.#loaderPeakBytes = 0;
  }

  /** Less its named graphs, if requests could not be given a list of them. */
  async #admitted(file: RdfFile, timeoutSeconds: number): Promise<RdfFile> {
    if (!this.#description.graph) return file;
    await this.attend(({ client }) => this.graphs.survey(client, timeoutSeconds));
    return this.graphs.admit(file) ? file : { ...file, named: undefined };
  }

  /** Under a name of ours, which tells the format. A loader would take a label in two files for two blank nodes. */
  async #inputOf(file: RdfFile): Promise<Input> {
    const path = join(this.supervisor.folder, TEMPORARY, file.named ? "load.nq" : "load.nt");
    await access(file.path);
    await rm(path, { force: true });
    await (file.named ? writeFile(path, joined(pathsOf(file))) : symlink(file.path, path));
    return { path, mediaType: file.named ? "application/n-quads" : "application/n-triples", apart: file };
  }

  async #runLoader({ commands, failsOn }: Loader, { path }: Input, timeoutSeconds: number): Promise<number> {
    const values = this.recipe.values(this.supervisor.folder, Object.values(SOME_PORTS).map(Number));
    await this.furnish(values);
    let seconds = 0;
    for (const command of commands) {
      const watch = (loader: Child): Promise<void> => this.#watch(loader, failsOn);
      seconds += await this.runLoad(command, { ...values, file: path }, timeoutSeconds - seconds, watch);
    }
    return seconds;
  }

  /** A loader may hang on a full disk, or tidy up so that the disk no longer shows it. */
  async #watch(loader: Child, failsOn: RegExp | undefined): Promise<void> {
    let [cpuSeconds, full, failed] = [0, false, false];
    let ended = false;
    const begun = performance.now();
    while (!ended && !full && !failed) {
      cpuSeconds = loader.tree.cpuSeconds() ?? cpuSeconds;
      this.#loaderPeakBytes = Math.max(this.#loaderPeakBytes, loader.tree.memory().peakResidentBytes ?? 0);
      const pause = (WATCH.share * (performance.now() - begun)) / 1000;
      ended = await settlesWithin(Math.min(Math.max(pause, WATCH.leastSeconds), WATCH.mostSeconds), loader.ended);
      full = await isDiskFull(this.supervisor.folder);
      failed = failsOn?.test(loader.tail()) ?? false;
    }
    if (this.#cpu.total !== undefined) this.#cpu.total += cpuSeconds;
    if (!full && !failed) return;
    await loader.kill();
    const message = loader.explain(`the loader of ${this.recipe.name} failed`);
    throw new SystemFailure("error", message, "unsettled", full ? "disk" : exhaustionIn(loader.tail()));
  }
}

function siteOf({ port = "", dataDir = "", tempDir = "" }: Values): Site {
  return { origin: `${HOST}:${port}`, port, dataDir, tempDir };
}
