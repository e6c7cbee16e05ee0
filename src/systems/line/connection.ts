import { join, resolve } from "node:path";
import { INVA_OPERATIONS } from "../../operations/inva/model.js";
import type { InvaOperation } from "../../operations/inva/requests.js";
import { CAPABILITIES, type Capability, type Request } from "../../operations/operation.js";
import { type Reply, SystemFailure, type TaskReply } from "../../operations/reply.js";
import type { GraphFormat } from "../../operations/session.js";
import { KERNELS, type Task, variantOf } from "../../reference/task.js";
import type { Explorer } from "../explorer.js";
import type { Command } from "../process/child.js";
import { allocatedBytes } from "../process/disk.js";
import { REPLIES, type Supervisor } from "../process/supervisor.js";
import { rdfFileOf } from "../sparql/load.js";
import { checkWithheld } from "../sparql/named-graphs.js";
import type {
  Connection,
  Disclosure,
  Footprint,
  GraphFiles,
  KernelOffer,
  PreparedRequest,
  RdfFile,
  Recovery,
  StartOptions,
} from "../system.js";
import { offerFor } from "../system.js";
import { Channel, type Encoded, encode, type Parts } from "./channel.js";
import { answerFromWire } from "./inva-answers.js";
import {
  footprintReply,
  type Hello,
  helloReply,
  interactReply,
  keepReply,
  loadReply,
  PROTOCOL,
  plainReply,
  queryReply,
  taskReply,
} from "./messages.js";
import { Payloads } from "./payloads.js";

/** What it takes to start an adapter, and to start it again. */
export interface Launch extends Pick<StartOptions, "threads" | "memoryBytes"> {
  readonly name: string;
  readonly supervisor: Supervisor;
  readonly command: Command;
  /** For starting, stopping and other housekeeping. */
  readonly patienceSeconds: number;
}

const DATA = "data";
const NOOP = encode({ op: "noop" });

/** Starts the adapter, on an empty data folder or the one that it had, and greets it. */
export async function greet(launch: Launch, data: "empty" | "kept"): Promise<[Channel, Hello]> {
  const { name, supervisor, command, patienceSeconds, threads, memoryBytes } = launch;
  const dataFolder = data === "empty" ? await supervisor.emptyFolder(DATA) : join(supervisor.folder, DATA);
  const replyFolder = await supervisor.emptyFolder(REPLIES);
  // Temporary files then count towards the system's disk, and go with the scratch folder.
  const env = { TMPDIR: await supervisor.emptyFolder("tmp"), ...command.env };
  const channel = await supervisor.spawn({ ...command, env, piped: true }, (child) => new Channel(name, child));
  const question = encode({ op: "hello", protocol: PROTOCOL, dataFolder, replyFolder, threads, memoryBytes });
  const [hello] = await channel.ask(question, helloReply, patienceSeconds);
  return [channel, hello];
}

/** The adapter may run in another folder. */
function withAbsolutePaths(file: RdfFile | GraphFiles): RdfFile | GraphFiles {
  const path = resolve(file.path);
  if (file.format === "parquet") return { ...file, path, verticesPath: resolve(file.verticesPath) };
  if (file.format === "pairs") return { ...file, path, weightsPath: file.weightsPath && resolve(file.weightsPath) };
  if (file.format === "ntriples") return rdfFileOf(file);
  return { ...file, path };
}

/** A system behind the line protocol. */
export class LineConnection implements Connection {
  readonly capabilities: readonly Capability[];
  readonly graphFormat?: GraphFormat;
  readonly kernels: readonly KernelOffer[];
  readonly explorer?: Explorer;
  readonly reopen?: () => Promise<void>;
  readonly dataFolder?: string;
  /** Why the named graphs were not loaded. */
  #withheld: string | undefined;

  constructor(
    private readonly launch: Launch,
    private channel: Channel,
    private readonly hello: Hello,
    readonly disclosure: Disclosure,
  ) {
    this.capabilities = CAPABILITIES.filter((capability) => hello.capabilities.includes(capability));
    this.graphFormat = hello.graphFormat;
    this.kernels = (hello.kernels ?? []).filter((offer): offer is KernelOffer =>
      KERNELS.some((known) => known === offer.kernel),
    );
    if (hello.inva) this.explorer = this.#explorer(hello.inva);
    if (hello.persistent) this.reopen = () => this.#reopen();
    if (hello.persistent) this.dataFolder = join(launch.supervisor.folder, DATA);
  }

  async load(file: RdfFile | GraphFiles, timeoutSeconds: number): Promise<number> {
    const declared = this.hello.capabilities.some(
      (capability) => file.format === (capability === "sparql" ? "ntriples" : capability),
    );
    const wanted = this.graphFormat ?? "ntriples";
    if (file.format !== wanted && !declared) {
      throw new SystemFailure("unsupported", `${this.launch.name} loads graphs as ${wanted}, not ${file.format}`);
    }
    const withholds = "named" in file && file.named && !this.hello.capabilities.includes("named-graphs");
    this.#withheld = withholds ? "the adapter does not declare named-graphs" : undefined;
    const question = encode({ op: "load", ...withAbsolutePaths(withholds ? { ...file, named: undefined } : file) });
    return this.#load(question, timeoutSeconds);
  }

  async clear(): Promise<void> {
    await this.channel.child.kill();
    [this.channel] = await greet(this.launch, "empty");
  }

  prepare(request: Request): PreparedRequest {
    checkWithheld(request, this.#withheld);
    const { dialect, form, text, entailment, parameters } = request;
    const question = encode({
      op: form === "update" ? "update" : "query",
      dialect,
      form,
      text,
      entailment,
      parameters,
    });
    const send = (timeoutSeconds: number): Promise<Reply> =>
      form === "update"
        ? this.#update(question, timeoutSeconds)
        : this.#query(question, timeoutSeconds, !!request.user && dialect === "sparql");
    return { text, rewrites: [], send };
  }

  async runTask(task: Task, timeoutSeconds: number): Promise<TaskReply> {
    if (!offerFor(this.kernels, task)) {
      throw new SystemFailure(
        "unsupported",
        `${this.launch.name} has no ${[variantOf(task), task.kernel].filter(Boolean).join(" ")}`,
      );
    }
    const [reply, seconds, parts] = await this.channel.ask(encode({ op: "task", task }), taskReply, timeoutSeconds);
    const { edgesTraversed, rounds, cpuSeconds, conversions = [] } = reply;
    const payloads = this.#payloads(parts);
    const [values, parents] = [await payloads.vector(reply.values), await payloads.vector(reply.parents)];
    return {
      result: { values, parents, edgesTraversed, rounds },
      seconds,
      ownSeconds: reply.seconds,
      cpuSeconds,
      conversions,
    };
  }

  async noop(timeoutSeconds: number): Promise<number> {
    const [, seconds] = await this.channel.ask(NOOP, plainReply, timeoutSeconds);
    return seconds;
  }

  async footprint(): Promise<Footprint> {
    const reported = this.channel.idle ? await this.#settle() : {};
    const seen = this.channel.child.running ? this.channel.child.tree.memory() : {};
    return { ...reported, ...seen, ...(this.dataFolder ? { diskBytes: await allocatedBytes(this.dataFolder) } : {}) };
  }

  usage(): Promise<Footprint> {
    return this.launch.supervisor.usage();
  }

  processIds(): number[] {
    return this.channel.child.tree.pids();
  }

  cpuSeconds(): number | undefined {
    return this.channel.child.running ? this.channel.child.tree.cpuSeconds() : undefined;
  }

  /** An update that was cut off may or may not have been applied, so even a persistent store starts empty. */
  async recover(): Promise<Recovery> {
    await this.clear();
    return "emptied";
  }

  stop(): Promise<void> {
    return this.launch.supervisor.stop();
  }

  async keep(): Promise<string> {
    const { name, supervisor, patienceSeconds } = this.launch;
    try {
      const [{ message }] = await this.channel.ask(encode({ op: "keep" }), keepReply, patienceSeconds);
      await supervisor.keep();
      return `${name} is still running (pid ${this.channel.child.pid}): ${message}. End it with \`assay cleanup\`.`;
    } catch (error) {
      await this.stop();
      if (!(error instanceof SystemFailure)) throw error;
      return `${name} could not be kept running, and was stopped (${error.message}).`;
    }
  }

  #explorer({ format, operations, undirectedOnly = [], sources = [] }: NonNullable<Hello["inva"]>): Explorer {
    const known = (names: string[]): InvaOperation[] => INVA_OPERATIONS.filter((name) => names.includes(name));
    return {
      offer: { format, operations: known(operations), undirectedOnly: known(undirectedOnly), sources },
      load: (files, timeoutSeconds) => this.#load(encode({ op: "load-network", ...files }), timeoutSeconds),
      send: async (request, timeoutSeconds) => {
        const question = encode({ op: "interact", request });
        const [reply, seconds, parts] = await this.channel.ask(question, interactReply, timeoutSeconds);
        const answer = await answerFromWire(reply.answer, (file) => this.#payloads(parts).vector(file));
        return { ...reply, answer, seconds, ownSeconds: reply.seconds };
      },
    };
  }

  async #update(question: Encoded, timeoutSeconds: number): Promise<Reply> {
    const [reply, seconds] = await this.channel.ask(question, plainReply, timeoutSeconds);
    return { seconds, ownSeconds: reply.seconds, mediaType: "", body: Buffer.alloc(0) };
  }

  async #query(question: Encoded, timeoutSeconds: number, spills: boolean): Promise<Reply> {
    const [reply, seconds, parts] = await this.channel.ask(question, queryReply, timeoutSeconds);
    const content =
      reply.bodyFile === undefined
        ? { body: Buffer.from(reply.body ?? "") }
        : await this.#payloads(parts).body(reply.bodyFile, spills);
    const mediaType = reply.mediaType.replace(/;.*/s, "").trim().toLowerCase();
    return { seconds, ownSeconds: reply.seconds, mediaType, ...content };
  }

  /** The round trip, less the adapter's own converting of our files, during which the system stands still. */
  async #load(question: Encoded, timeoutSeconds: number): Promise<number> {
    const [{ conversionSeconds = 0 }, seconds] = await this.channel.ask(question, loadReply, timeoutSeconds);
    if (conversionSeconds < seconds) return seconds - conversionSeconds;
    throw this.channel.fail(`gave conversionSeconds of ${conversionSeconds} for a load that took ${seconds} s`);
  }

  #payloads(parts: Parts): Payloads {
    return new Payloads(parts, join(this.launch.supervisor.folder, REPLIES), (cause) => this.channel.fail(cause));
  }

  /** Lets the adapter collect garbage and flush. Its own figures serve where there is no /proc. */
  async #settle(): Promise<Footprint> {
    try {
      const [reply] = await this.channel.ask(encode({ op: "footprint" }), footprintReply, this.launch.patienceSeconds);
      return Object.fromEntries(Object.entries(reply).filter(([, bytes]) => bytes !== undefined));
    } catch (error) {
      if (error instanceof SystemFailure && error.outcome === "unsupported") return {};
      throw error;
    }
  }

  async #reopen(): Promise<void> {
    const { name, patienceSeconds } = this.launch;
    const { child } = this.channel;
    child.input.end();
    if (!(await child.finish(patienceSeconds))) {
      const message = `${name} did not exit within ${patienceSeconds} s of the end of its input`;
      throw new SystemFailure("timeout", child.explain(message), "unsettled");
    }
    if (!child.succeeded) throw child.failure(`${name} ${await child.ended} while closing`);
    [this.channel] = await greet(this.launch, "kept");
  }
}
