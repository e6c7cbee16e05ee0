import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Network } from "../../operations/inva/network.js";
import { SystemFailure } from "../../operations/reply.js";
import { BoltClient, type BoltResult, type Statement } from "../bolt/client.js";
import { BoltQueries, type Use } from "../bolt/queries.js";
import { diagnosed, isDiskFull } from "../commanded/diagnosis.js";
import { cypherName, ID } from "../database/cypher.js";
import { type Source, sourcesOfNetwork, sourcesOfPairs, sourcesOfTables } from "../database/sources.js";
import { unsupported } from "../database/tasks.js";
import { type Child, runToEnd } from "../process/child.js";
import { settlesWithin } from "../process/deadline.js";
import { allocatedBytes } from "../process/disk.js";
import { REPLIES, type Supervisor } from "../process/supervisor.js";
import { comesOnline, onFreePorts, shutDown } from "../starting.js";
import type { Connection, Disclosure, Footprint, GraphFiles, RdfFile, Recovery } from "../system.js";
import { writeImportFiles } from "./import-files.js";
import { furnish, importCommand, type Setup, type Sized, serverCommand, sizedFor } from "./settings.js";

const HOME = "home";
/** For a start or a shutdown, on a busy machine. */
const PATIENCE_SECONDS = 300;
const LOG = { online: /Bolt enabled on .* Started\./s, portTaken: /already in use/i };
/** A connection breaks a moment before the death of its server is reported. */
const DEATH_NOTICE_SECONDS = 0.5;
/** How often the importer's memory and disk are looked at. */
const WATCH_SECONDS = 0.05;

/** One life of a Neo4j process. */
interface Server {
  readonly child: Child;
  readonly boltUrl: string;
  readonly client: BoltClient;
}

export interface Launch extends Use, Setup {
  readonly supervisor: Supervisor;
  readonly driverFolder: string;
  readonly disclosure: Disclosure;
}

/** A Neo4j that we start. The importer needs it down, and a start is slow, so it is started only once it is needed. */
export class Neo4jConnection extends BoltQueries implements Connection {
  readonly capabilities = ["cypher", "tables"] as const;
  readonly #home: string;
  #sized: Sized;
  #server: Server | undefined;
  #starting: Promise<Server> | undefined;
  #loaded = false;
  /** Whether a load or a write did not end in our sight, so that the data is unknown. */
  #doubtful = false;
  #importerPeakBytes = 0;

  constructor(private readonly launch: Launch) {
    super(launch);
    this.#home = join(launch.supervisor.folder, HOME);
    this.#sized = sizedFor(launch, 0);
  }

  get disclosure(): Disclosure {
    const [{ disclosure }, { jvm, conf }] = [this.launch, this.#sized];
    return { ...disclosure, configuration: { ...disclosure.configuration, ...jvm.settings, ...conf } };
  }

  async load(files: RdfFile | GraphFiles, timeoutSeconds: number): Promise<number> {
    if (files.format === "tables") return this.#import(sourcesOfTables(files), timeoutSeconds);
    if (files.format !== "pairs") unsupported(`${this.use.name} loads graphs as pairs or tables, not ${files.format}`);
    this.holds(files.graph);
    return this.#import(sourcesOfPairs(files), timeoutSeconds);
  }

  async clear(): Promise<void> {
    await this.#halt();
    await this.launch.supervisor.emptyFolder(HOME);
    [this.#loaded, this.#doubtful, this.#importerPeakBytes] = [false, false, 0];
  }

  /** The disk leaves out the transaction log, which is mostly reserved room. The peak is the importer's, if that was higher. */
  async footprint(): Promise<Footprint> {
    const memory = this.#server?.child.running ? this.#server.child.tree.memory() : {};
    const peakResidentBytes = Math.max(memory.peakResidentBytes ?? 0, this.#importerPeakBytes);
    const diskBytes = this.#loaded && (await allocatedBytes(this.dataFolder));
    return { ...memory, ...(peakResidentBytes > 0 && { peakResidentBytes }), ...(diskBytes && { diskBytes }) };
  }

  usage(): Promise<Footprint> {
    return this.launch.supervisor.usage();
  }

  processIds(): number[] {
    return this.#server?.child.tree.pids() ?? [];
  }

  /** A load spans several processes, so no count from before it is of use. */
  cpuSeconds(): number | undefined {
    return this.#loaded && this.#server?.child.running ? this.#server.child.tree.cpuSeconds() : undefined;
  }

  async reopen(): Promise<void> {
    const { child, client } = await this.#running();
    await client.close();
    await shutDown(this.use.name, child, PATIENCE_SECONDS);
    await this.#halt();
    this.#importerPeakBytes = 0;
    await this.#running();
  }

  /** A read that the server confirms to have ended costs it none of its warmth. */
  async recover(timeoutSeconds: number): Promise<Recovery> {
    const server = this.#server;
    if (server && this.#loaded && !this.#doubtful) {
      if ((await server.client.settle(Math.max(timeoutSeconds, 1))) && server.child.running) return "intact";
    }
    await this.clear();
    return "emptied";
  }

  async stop(): Promise<void> {
    await this.launch.supervisor.stop();
    await this.#server?.client.close();
  }

  async keep(): Promise<string> {
    const [{ name, supervisor }, server] = [this.launch, this.#server];
    if (!server?.child.running) {
      await this.stop();
      return `${name} was not running, so it could not be kept.`;
    }
    await server.client.close();
    await supervisor.keep();
    return `${name} is still running (pid ${server.child.pid}): query it at ${server.boltUrl} with no password. End it with \`assay cleanup\`.`;
  }

  protected async send(statement: Statement, timeoutSeconds: number): Promise<BoltResult> {
    return this.#sendTo(await this.#running(), statement, timeoutSeconds).catch(this.#fail);
  }

  async #sendTo({ child, client }: Server, statement: Statement, timeoutSeconds: number): Promise<BoltResult> {
    try {
      return await client.send(statement, timeoutSeconds);
    } catch (error) {
      if (!(error instanceof SystemFailure)) throw error;
      const unsettled = error.state !== "ready";
      this.#doubtful ||= unsettled && !statement.readOnly;
      const died = unsettled && (await settlesWithin(DEATH_NOTICE_SECONDS, child.ended));
      throw died ? child.failure(`${this.use.name} ${await child.ended}`) : error;
    }
  }

  protected loadNetwork(network: Network, timeoutSeconds: number): Promise<number> {
    return this.#import(sourcesOfNetwork(network), timeoutSeconds);
  }

  /** The importer and the constraints are inside the clock. Writing its files and starting the server are not. */
  async #import(sources: readonly Source[], timeoutSeconds: number): Promise<number> {
    const { supervisor } = this.launch;
    await this.clear();
    // These files are our conversion, so they go where the system's disk is not counted.
    const cwd = await supervisor.emptyFolder(REPLIES);
    const options = await writeImportFiles(sources, cwd);
    await furnish(this.launch, this.#sized, this.#home);
    const command = { ...importCommand(this.launch, this.#sized, this.#home, options), cwd };
    const start = performance.now();
    const importer = await supervisor.spawn(command, (spawned) => spawned);
    await Promise.all([
      runToEnd(importer, `the importer of ${this.use.name}`, timeoutSeconds),
      this.#watch(importer),
    ]).catch(this.#fail);
    const imported = (importer.exitedAt - start) / 1000;
    await rm(cwd, { recursive: true });

    this.#sized = sizedFor(this.launch, await allocatedBytes(this.dataFolder));
    const { ask, spent } = this.within(timeoutSeconds - imported);
    for (const { table } of sources.filter(({ table }) => !table.ends)) {
      await ask(`CREATE CONSTRAINT FOR (n:${cypherName(table.name)}) REQUIRE n.${ID} IS UNIQUE`);
    }
    await ask(`CALL db.awaitIndexes(${Math.ceil(timeoutSeconds)})`);
    this.#loaded = true;
    return imported + spent();
  }

  /** An importer may hang on a full disk. */
  async #watch(importer: Child): Promise<void> {
    do {
      this.#importerPeakBytes = Math.max(this.#importerPeakBytes, importer.tree.memory().peakResidentBytes ?? 0);
      if (await isDiskFull(this.#home)) await importer.kill();
    } while (!(await settlesWithin(WATCH_SECONDS, importer.ended)));
  }

  get dataFolder(): string {
    return join(this.#home, "data", "databases", "neo4j");
  }

  #running(): Promise<Server> {
    this.#starting ??= this.#start().catch(this.#fail);
    return this.#starting;
  }

  async #start(): Promise<Server> {
    const { name, supervisor, driverFolder } = this.launch;
    // Given the port 0, it would not say which it got.
    this.#server = await onFreePorts(name, 1, async ([port]) => {
      await furnish(this.launch, this.#sized, this.#home, port);
      const child = await supervisor.spawn(serverCommand(this.launch, this.#sized, this.#home), (spawned) => spawned);
      await comesOnline(name, child, PATIENCE_SECONDS, LOG);
      const boltUrl = `bolt://127.0.0.1:${port}`;
      return { child, boltUrl, client: new BoltClient({ name, driverFolder, boltUrl }) };
    });
    // Opens the connection, so that the first sample does not pay for it.
    await this.#sendTo(this.#server, { text: "RETURN 1", readOnly: true }, PATIENCE_SECONDS);
    return this.#server;
  }

  async #halt(): Promise<void> {
    const server = this.#server;
    [this.#server, this.#starting] = [undefined, undefined];
    await server?.child.kill();
    await server?.client.close();
  }

  readonly #fail = async (error: unknown): Promise<never> => {
    const { name, supervisor } = this.launch;
    throw await diagnosed(error, { name, builtin: true }, supervisor.folder, this.#sized.jvm.moreMemory);
  };
}
