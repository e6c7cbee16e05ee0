import { execFile, spawn } from "node:child_process";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { mean, median } from "simple-statistics";
import type { GateResult } from "../src/evidence/gate.js";
import { Ledger } from "../src/evidence/ledger.js";
import { conductExperiment } from "../src/experiments/experiment.js";
import { gateRecipe } from "../src/experiments/recipe.js";
import type { RecordedGate } from "../src/methods/method.js";
import type { Request } from "../src/operations/operation.js";
import type { OperationPlan } from "../src/operations/workload.js";
import { packageFile } from "../src/package.js";
import { loadAverage } from "../src/runner/machine.js";
import type { QueryTrial } from "../src/runner/query-trial.js";
import { findSuite } from "../src/suites/registry.js";
import { oxigraph } from "../src/systems/oxigraph/system.js";
import type { Connection, System } from "../src/systems/system.js";
import type { Benchmark, Figure } from "./benchmark.js";

const GATES = Number(process.env.ASSAY_BENCH_GATES ?? 20);
const SLOWDOWN = 0.2;

/** The requests of the operation that is to be slow. */
const marked = new WeakSet<Request>();

function marking(plan: OperationPlan): OperationPlan {
  const draw: OperationPlan["draw"] = (index) => {
    const operation = plan.draw(index);
    marked.add(operation.request);
    return operation;
  };
  return { ...plan, draw };
}

/** The same system, with each reply to a marked request held back for a fifth of its round trip. */
function slowed(system: System): System {
  const start: System["start"] = async (options) => {
    const connection = await system.start(options);
    const prepare = connection.prepare.bind(connection);
    const slowPrepare: Connection["prepare"] = (request) => {
      const prepared = prepare(request);
      if (!marked.has(request)) return prepared;
      const send = async (timeoutSeconds: number): ReturnType<typeof prepared.send> => {
        const reply = await prepared.send(timeoutSeconds);
        const arrived = performance.now();
        let held = 0;
        while (held < SLOWDOWN * reply.seconds) held = (performance.now() - arrived) / 1e3;
        return { ...reply, seconds: reply.seconds + held };
      };
      return { text: prepared.text, rewrites: prepared.rewrites, send };
    };
    return Object.assign(connection, { prepare: slowPrepare });
  };
  return { ...system, start };
}

interface Played {
  readonly result: GateResult;
  readonly slow?: string;
  readonly load: number;
}

/** Gates of embedded Oxigraph against itself at the default budget, each with a seed of its own. */
async function batch(scratch: string, slowOne: boolean): Promise<Played[]> {
  const played: Played[] = [];
  for (let gate = 0; gate < GATES; gate++) {
    const ledger = new Ledger(join(scratch, "ledger"));
    const [baseline, candidate] = [oxigraph("baseline"), slowed(oxigraph("candidate"))];
    let slow: OperationPlan | undefined;
    const slowing = (usual: QueryTrial): QueryTrial => {
      const { operations } = usual.choice;
      const runnable = operations.filter(({ needs }) => !needs.includes("rdfs-entailment"));
      // Nine has no factor in common with the 26 operations, so each gate slows another, across all the groups.
      slow = slowOne ? runnable[(gate * 9) % runnable.length] : undefined;
      const marked = operations.map((plan) => (plan === slow ? marking(plan) : plan));
      return { ...usual, plansFor: ({ name }) => (name === candidate.name ? marked : operations) };
    };
    const suite = await findSuite("remark");
    const { conduct } = await suite.load();
    const altered: typeof conduct = (options, context, measure) =>
      conduct(options, context, (trial) => measure(slowing(trial as QueryTrial)));
    const { gates } = await conductExperiment(
      await gateRecipe({ baseline: baseline.name, candidate: candidate.name, seed: gate + 1 }),
      {
        ledger,
        signal: new AbortController().signal,
        resolve: async (name) => (name === baseline.name ? baseline : candidate),
      },
      { ...suite, load: async () => ({ conduct: altered }) },
    );
    const { result } = gates[0] as RecordedGate;
    played.push({ result, slow: slow?.name, load: loadAverage() ?? 0 });
    const own = result.operations.find(({ name }) => name === slow?.name);
    const about = own
      ? `; ${own.name} ${[own.ratio, own.low, own.high].map((value) => value?.toFixed(2)).join(" ")}`
      : "";
    console.error(
      `    gate ${gate + 1}: ${result.verdict} in ${result.rounds} rounds, ${secondsOf(result).toFixed(0)} s${about}`,
    );
    await rm(ledger.directory, { recursive: true });
  }
  return played;
}

function secondsOf({ started, ended }: GateResult): number {
  return (ended.getTime() - started.getTime()) / 1e3;
}

function circumstances(played: readonly Played[]): string {
  const seconds = median(played.map(({ result }) => secondsOf(result)));
  return `median ${seconds.toFixed(0)} s a gate, load average ${mean(played.map(({ load }) => load)).toFixed(1)}`;
}

function falseAlarms(name: string, played: readonly Played[]): Figure[] {
  const count = (verdict: string): number => played.filter(({ result }) => result.verdict === verdict).length;
  const verdicts = ["regression", "improvement", "no-change", "inconclusive"].map((one) => `${count(one)} ${one}`);
  const target = { text: "at most 1 regression in 20", met: count("regression") <= played.length / 20 };
  return [{ name, measured: `${verdicts.join(", ")} (${circumstances(played)})`, target }];
}

export const gateQuiet: Benchmark = async (scratch) => falseAlarms("against itself", await batch(scratch, false));

export const gateBusy: Benchmark = async (scratch) => {
  // It ends by itself if this process dies first.
  const spin = `const parent = process.ppid; while (process.ppid === parent) for (let i = 0; i < 1e8; i++);`;
  const spinner = spawn(process.execPath, ["-e", spin], { stdio: "ignore" });
  try {
    return falseAlarms("against itself, with a process spinning", await batch(scratch, false));
  } finally {
    spinner.kill();
  }
};

export const gateSlowed: Benchmark = async (scratch) => {
  const played = await batch(scratch, true);
  const named = ({ result }: Played): string[] =>
    [...result.operations, ...result.figures].filter(({ verdict }) => verdict === "regression").map(({ name }) => name);
  const found = played.filter((gate) => named(gate).includes(gate.slow ?? "")).length;
  const others = played.filter((gate) => named(gate).some((name) => name !== gate.slow)).length;
  const measured = `${found} of ${played.length} name it, ${others} name another (${circumstances(played)})`;
  return [
    { name: "one operation 20% slower", measured, target: { text: "19 in 20", met: found >= 0.95 * played.length } },
  ];
};

export const gateQuick: Benchmark = async (scratch) => {
  const started = performance.now();
  const args = ["gate", "--baseline", "oxigraph", "--candidate", "oxigraph", "--quick"];
  await promisify(execFile)(process.execPath, [packageFile("dist/src/cli/main.js"), ...args], { cwd: scratch });
  const seconds = (performance.now() - started) / 1e3;
  return [
    { name: "gate --quick", measured: `${seconds.toFixed(1)} s`, target: { text: "within 45 s", met: seconds <= 45 } },
  ];
};
