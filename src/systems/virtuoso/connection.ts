import { stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Capability, Request } from "../../operations/operation.js";
import { type Reply, SystemFailure } from "../../operations/reply.js";
import { settlesWithin } from "../process/deadline.js";
import { allocatedBytes } from "../process/disk.js";
import { rdfFileOf } from "../sparql/load.js";
import { checkWithheld, type NamedGraphs } from "../sparql/named-graphs.js";
import { PROTOCOL_GRAPH, type ScopedRequest, scopeRequest } from "../sparql/scope.js";
import type { Connection, Disclosure, Footprint, GraphFiles, PreparedRequest, RdfFile, Recovery } from "../system.js";
import { disclosedSettings } from "./ini.js";
import type { Launch } from "./launch.js";
import { loadInBulk } from "./load.js";
import { DATA_GRAPH, Server } from "./server.js";

/** A connection breaks a moment before the death of its server is reported. */
const DEATH_NOTICE_SECONDS = 0.2;

/** A Virtuoso that we started. */
export class VirtuosoConnection implements Connection {
  readonly capabilities: readonly Capability[] = ["sparql", "sparql-update"];
  #underWay = 0;
  /** Whether the server may still be at work on a request that we gave up. */
  #unsettled = false;
  /** Loads and updates whose end we did not see, so that the data is unknown. */
  #unfinishedWrites = 0;

  constructor(
    private launch: Launch,
    private server: Server,
    public disclosure: Disclosure,
    private readonly insertWhere: boolean,
    private readonly graphs: NamedGraphs,
  ) {}

  /** Virtuoso reads the number of its buffers only at its start. */
  async fitTo(data: RdfFile | GraphFiles): Promise<void> {
    const { path, named } = rdfFileOf(data);
    const settings = this.launch.settingsFor?.((await stat(path)).size + (named ? (await stat(named.path)).size : 0));
    if (!settings || isDeepStrictEqual(settings, this.launch.settings)) return;
    this.launch = { ...this.launch, settings };
    const configuration = { ...this.disclosure.configuration, ...disclosedSettings(settings) };
    this.disclosure = { ...this.disclosure, configuration };
    await this.#restart("empty");
  }

  async load(data: RdfFile | GraphFiles, timeoutSeconds: number): Promise<number> {
    const file = rdfFileOf(data);
    await this.fitTo(file);
    const admitted = this.graphs.admit(file) ? file : { ...file, named: undefined };
    return this.#attend("write", () => loadInBulk(this.launch.name, this.server, admitted, timeoutSeconds));
  }

  /** A new database, since a cleared graph would leave its pages, dictionary and caches behind. */
  clear(): Promise<void> {
    return this.#restart("empty");
  }

  prepare(request: Request): PreparedRequest {
    const sent = this.#scoped(request);
    const follow = this.graphs.following(request);
    let { client } = this.server;
    let post = client.prepare(sent);
    const send = (timeoutSeconds: number): Promise<Reply> => {
      if (client !== this.server.client) {
        client = this.server.client;
        post = client.prepare(sent);
      }
      const kind = request.form === "update" ? "write" : "read";
      return this.#attend(kind, () => follow(client, timeoutSeconds, () => post(timeoutSeconds)));
    };
    // The disclosure says that queries use the protocol's dataset.
    return { text: sent.text, rewrites: sent.rewrites.filter((rewrite) => rewrite !== PROTOCOL_GRAPH), send };
  }

  noop(timeoutSeconds: number): Promise<number> {
    return this.#attend("read", () => this.server.client.noop(timeoutSeconds));
  }

  get dataFolder(): string {
    return this.server.folder;
  }

  async footprint(): Promise<Footprint> {
    const { server } = this;
    // Until a checkpoint, changes are in the log and not in the database. It waits for requests under way.
    if (server.child.running && this.#underWay === 0 && !this.#unsettled) await server.sql("checkpoint");
    const memory = server.child.running ? server.child.tree.memory() : {};
    return { ...memory, diskBytes: await allocatedBytes(this.dataFolder) };
  }

  usage(): Promise<Footprint> {
    return this.launch.supervisor.usage();
  }

  processIds(): number[] {
    return this.server.child.tree.pids();
  }

  cpuSeconds(): number | undefined {
    const { child } = this.server;
    return child.running ? child.tree.cpuSeconds() : undefined;
  }

  async reopen(): Promise<void> {
    await this.server.shutDown();
    await this.#restart("kept");
  }

  /** Only a restart is sure to end a runaway query. */
  async recover(): Promise<Recovery> {
    if (this.#unfinishedWrites === 0) {
      try {
        await this.#restart("kept");
        return "intact";
      } catch (error) {
        // A crash can leave a database that does not open.
        if (!(error instanceof SystemFailure)) throw error;
      }
    }
    await this.#restart("empty");
    return "emptied";
  }

  async stop(): Promise<void> {
    await this.launch.supervisor.stop();
    await this.server.disconnect();
  }

  async keep(): Promise<string> {
    const { name, supervisor, secret } = this.launch;
    const { child, queryUrl, updateUrl, sqlAddress } = this.server;
    if (!child.running) {
      await this.stop();
      return `${name} could not be kept running, as it ${await child.ended}.`;
    }
    const file = join(supervisor.folder, "access.txt");
    await writeFile(file, `update URL: ${updateUrl}\nisql: ${sqlAddress} dba ${secret}\n`, { mode: 0o600 });
    await this.server.disconnect();
    await supervisor.keep();
    return (
      `${name} is still running (pid ${child.pid}): query it at ${queryUrl}?default-graph-uri=${DATA_GRAPH} ` +
      `(the update URL and the SQL login are in ${file}). End it with \`assay cleanup\`.`
    );
  }

  #scoped(request: Request): ScopedRequest {
    checkWithheld(request, this.graphs.withheld);
    return scopeRequest(request, DATA_GRAPH, {
      insertWhere: this.insertWhere,
      byProtocol: true,
      unites: true,
      named: this.graphs.view,
    });
  }

  async #restart(data: "empty" | "kept"): Promise<void> {
    await this.server.kill();
    this.server = await Server.start(this.launch, data);
    this.#unsettled = false;
    if (data === "empty") {
      this.#unfinishedWrites = 0;
      this.graphs.clear();
    }
    // Opens the connection, so that the next sample does not pay for it.
    await this.server.client.noop(this.launch.patienceSeconds);
  }

  async #attend<T>(kind: "read" | "write", work: () => Promise<T>): Promise<T> {
    const { child } = this.server;
    this.#underWay++;
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof SystemFailure) || error.state === "ready") throw error;
      this.#unsettled = true;
      if (kind === "write") this.#unfinishedWrites++;
      if (!(await settlesWithin(DEATH_NOTICE_SECONDS, child.ended))) throw error;
      throw child.failure(`${this.launch.name} ${await child.ended}`);
    } finally {
      this.#underWay--;
    }
  }
}
