import { link, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { TaskReply } from "../../operations/reply.js";
import { buildCsr } from "../../reference/build-csr.js";
import { type Kernel, type Task, type TaskOf, variantOf } from "../../reference/task.js";
import { readEdges } from "../line/pairs.js";
import { runToEnd } from "../process/child.js";
import type { Supervisor } from "../process/supervisor.js";
import {
  type Connection,
  type Disclosure,
  type Footprint,
  type GraphFiles,
  type KernelOffer,
  offerFor,
  type RdfFile,
  type Recovery,
  type Rewrite,
} from "../system.js";
import { type Engine, type Program, programFor, type Setting, unsupported } from "./engine.js";
import { type Arcs, factsOf, fileOf, reversedOf, rowsOf } from "./input.js";
import { runProgram } from "./run-program.js";

/** An engine as the user has built it. */
export interface Installation extends Pick<Setting, "threads" | "memoryBytes"> {
  readonly engine: Engine;
  readonly home: string;
  /** Those whose programs are there. */
  readonly kernels: readonly KernelOffer[];
  /** The paths of those programs. */
  readonly built: ReadonlySet<string>;
}

/** Below this many steps of a clock, rounding down takes off more than 1%. */
const FEW_STEPS = 100;

const SYMMETRISED: Rewrite = {
  name: "directions-dropped",
  reason: "the program is given the undirected form of the graph, which is made outside its clock",
};

const secondsSince = (start: number): number => (performance.now() - start) / 1000;

/** Nothing runs between tasks: loading writes the input files, and each task starts a program on them. */
export class EngineConnection implements Connection {
  readonly capabilities = [];
  readonly graphFormat = "pairs";
  readonly loadsInEachTask = true;
  readonly kernels: readonly KernelOffer[];
  #loaded?: { readonly folder: string } & Pick<Setting, "graph" | "csr">;

  constructor(
    private readonly installation: Installation,
    private readonly supervisor: Supervisor,
    readonly disclosure: Disclosure,
  ) {
    this.kernels = installation.kernels;
  }

  async load(files: RdfFile | GraphFiles): Promise<number> {
    if (files.format !== "pairs") throw unsupported("the engine runs graph kernels, and holds no RDF");
    const { engine } = this.installation;
    const start = performance.now();
    const csr = buildCsr({ ...(await readEdges(files)), vertices: files.graph.vertices });
    const folder = await this.supervisor.emptyFolder("input");
    const wanted = this.kernels.flatMap(({ kernel, variant }) => this.#programFor(kernel, variant)?.arcs ?? []);
    for (const [file, arcs] of new Map(wanted.map((each) => [this.#fileOf(each, csr.directed), each]))) {
      if (arcs === "weighted" && !files.graph.weighted) continue;
      await writeFile(join(folder, file), engine.encode(rowsOf(arcs, csr), reversedOf(arcs, csr)));
    }
    this.#loaded = { folder, graph: factsOf(csr), csr: engine.tunedBySearch && files.graph.weighted ? csr : undefined };
    return secondsSince(start);
  }

  #programFor<K extends Kernel>(kernel: K, variant?: string): Program<K> | undefined {
    const { engine, built } = this.installation;
    return programFor(engine, (path) => built.has(path), kernel, variant);
  }

  #fileOf(arcs: Arcs, directed: boolean): string {
    return fileOf(arcs, directed) + (this.installation.engine.suffixOf?.(arcs) ?? "");
  }

  async clear(): Promise<void> {
    this.#loaded = undefined;
    await this.supervisor.emptyFolder("input");
  }

  prepare(): never {
    throw unsupported("the engine has no query language");
  }

  runTask(task: Task, timeoutSeconds: number): Promise<TaskReply> {
    return this.#run(task.kernel, task, timeoutSeconds);
  }

  async #run<K extends Kernel>(kernel: K, task: TaskOf<K>, timeoutSeconds: number): Promise<TaskReply> {
    const { engine, home, threads, memoryBytes } = this.installation;
    const program = this.#programFor(kernel, variantOf(task));
    if (!program) throw unsupported(`${engine.title} has no program for ${kernel}`);
    if (!offerFor(this.kernels, task)) throw unsupported(`${program.path} has not been built`);
    if (!this.#loaded) throw new Error("no graph has been loaded");
    const { folder, graph, csr } = this.#loaded;
    if (program.arcs === "weighted" && !graph.weighted)
      throw unsupported(`${kernel} needs weights, and the graph has none`);
    const file = this.#fileOf(program.arcs, graph.directed);
    const plan = program.plan(task, { file, graph, csr, threads, memoryBytes });

    let seconds = 0;
    const outputs: string[] = [];
    for (const run of plan.runs) {
      // A fresh folder, since GraphChi would take up the shards, and the labels, of its last run.
      const cwd = await this.supervisor.emptyFolder("run");
      await link(join(folder, file), join(cwd, file));
      const command = { command: [join(home, program.path), ...run], cwd, env: engine.environment?.(home, threads) };
      const what = [basename(program.path), ...run].join(" ");
      const start = performance.now();
      outputs.push(await runProgram(this.supervisor, engine, command, what, timeoutSeconds - seconds));
      seconds += secondsSince(start);
      await rm(cwd, { recursive: true });
    }

    const { seconds: ownSeconds, summary } = plan.read(...outputs);
    const { clockStepSeconds } = engine;
    const conversions = [...(plan.conversions ?? [])];
    if (graph.directed && (program.arcs === "symmetric" || program.arcs === "once")) conversions.push(SYMMETRISED);
    if (ownSeconds < FEW_STEPS * clockStepSeconds) {
      const reason = `its clock counts in steps of ${clockStepSeconds} s, so a time may be short by up to one of them`;
      conversions.push({ name: "coarse-clock", reason });
    }
    return { result: {}, summary, seconds, ownSeconds, clockStepSeconds, conversions };
  }

  /** The starting of a program that does nothing. */
  async noop(timeoutSeconds: number): Promise<number> {
    const start = performance.now();
    await runToEnd(await this.supervisor.spawn({ command: ["true"] }, (child) => child), "true", timeoutSeconds);
    return secondsSince(start);
  }

  footprint(): Promise<Footprint> {
    return this.supervisor.usage();
  }

  usage(): Promise<Footprint> {
    return this.supervisor.usage();
  }

  async recover(): Promise<Recovery> {
    return "intact";
  }

  stop(): Promise<void> {
    return this.supervisor.stop();
  }

  async keep(): Promise<string> {
    await this.supervisor.keep();
    return `the engine's input files are in ${join(this.supervisor.folder, "input")}; assay cleanup removes them`;
  }
}
