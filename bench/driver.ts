import { fork } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { summariseLoad } from "../src/evidence/load-summary.js";
import type { RunResult } from "../src/evidence/run.js";
import { runLoad } from "../src/methods/load/run.js";
import type { OperationPlan } from "../src/operations/workload.js";
import { packageFile } from "../src/package.js";
import { resolveSystem } from "../src/systems/resolve.js";
import { text } from "../src/terms.js";
import type { Benchmark, Figure } from "./benchmark.js";

const CLIENTS = 16;
const SECONDS = 2;
const ROUNDS = 3;
const TARGET = 5000;

const queryOf = (index: number): string => `SELECT ?title WHERE { <urn:document:${index}> <urn:title> ?title }`;

const plan: OperationPlan = {
  name: "one-row",
  group: "query",
  description: "the title of a document",
  template: queryOf(0),
  kind: "read",
  size: "small",
  needs: ["sparql"],
  choices: 1000,
  draw: (index) => ({
    kind: "read",
    parameters: {},
    request: { dialect: "sparql", form: "select", text: queryOf(index) },
    expected: { rule: "multiset", variables: ["title"], rows: [[text("A")]] },
  }),
};

/** The throughput that a run under load would record. */
async function checked(url: string, leftovers: string): Promise<number> {
  const results: RunResult[] = [];
  await runLoad(await resolveSystem(url, { systems: new Map() }), {
    levels: [{ clients: CLIENTS, durationSeconds: SECONDS, writeShare: 0 }],
    operations: [plan],
    seed: "1",
    prepare: async () => {},
    recheck: async () => {},
    leftovers,
    preloaded: true,
    timeoutSeconds: 10,
    signal: new AbortController().signal,
    onLevel: async (result) => void results.push(result),
  });
  const [result] = results;
  const summary = result?.load && summariseLoad(result.samples, result.load.windowSeconds);
  if (!summary?.throughput || summary.failed > 0)
    throw new Error(`the run failed: ${JSON.stringify(result?.operations)}`);
  return summary.throughput;
}

/** As many keep-alive clients, which throw each reply away unread. */
async function bare(url: string): Promise<number> {
  const agent = new Agent({ keepAlive: true });
  const body = Buffer.from(new URLSearchParams({ query: queryOf(0) }).toString());
  const { hostname, port, pathname } = new URL(url);
  const headers = { "content-type": "application/x-www-form-urlencoded", "content-length": body.length };
  const options = { hostname, port, path: pathname, method: "POST", agent, headers, timeout: 10_000 };
  const send = (): Promise<void> =>
    new Promise((resolve, reject) => {
      request(options, (response) => response.resume().on("end", resolve))
        .on("error", reject)
        .on("timeout", () => reject(new Error("the server gave no reply")))
        .end(body);
    });
  const during = async (seconds: number): Promise<number> => {
    const closes = performance.now() + seconds * 1e3;
    let answers = 0;
    const client = async (): Promise<void> => {
      for (await send(); performance.now() < closes; await send()) answers++;
    };
    await Promise.all(Array.from({ length: CLIENTS }, client));
    return answers / seconds;
  };
  try {
    await during(SECONDS / 5);
    return await during(SECONDS);
  } finally {
    agent.destroy();
  }
}

function figure(name: string, ours: readonly number[], theirs: readonly number[]): Figure {
  const median = (rates: readonly number[]): number => rates.toSorted((a, b) => a - b)[rates.length >> 1] ?? 0;
  const shown = (rate: number): string => Math.round(rate).toLocaleString("en");
  const ratio = (median(ours) / median(theirs)).toFixed(2);
  return {
    name: `checked queries a second, ${CLIENTS} clients, ${name}`,
    measured: `${shown(median(ours))} (${ratio} of bare node:http's ${shown(median(theirs))} unchecked)`,
    target: { text: `at least ${shown(TARGET)}`, met: median(ours) >= TARGET },
  };
}

/** The load driver against a trivial endpoint in another process, in turns with a bare client. */
export const driver: Benchmark = async (scratch) => {
  const server = fork(packageFile("dist/bench/one-row-server.js"), { execArgv: [] });
  try {
    const [port] = await once(server, "message", { signal: AbortSignal.timeout(30_000) });
    const rates = { parsed: [] as number[], same: [] as number[], bare: [] as number[] };
    for (let round = 0; round < ROUNDS; round++) {
      rates.bare.push(await bare(`http://127.0.0.1:${port}/sparql`));
      rates.same.push(await checked(`http://127.0.0.1:${port}/sparql`, scratch));
      rates.parsed.push(await checked(`http://127.0.0.1:${port}/varied`, scratch));
    }
    return [
      figure("every reply parsed", rates.parsed, rates.bare),
      figure("replies that repeat byte for byte", rates.same, rates.bare),
    ];
  } finally {
    server.kill();
  }
};
