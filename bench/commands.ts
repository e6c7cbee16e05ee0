/* Whole commands, from the start of their process to its end, and the gaps to their aims with the worst first. */

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { median } from "simple-statistics";
import { messageOf } from "../src/errors.js";
import { packageFile } from "../src/package.js";
import { ProcessTree } from "../src/systems/process/tree.js";
import type { Benchmark, Figure } from "./benchmark.js";
import { CASES, type Case } from "./command-cases.js";
import type { Input } from "./command-inputs.js";
import { ASSAY } from "./large-ledger.js";
import { usageIn } from "./peak-memory.js";

interface Cost {
  readonly seconds: number;
  /** Of the harness's own process, or of the service with its workers. */
  readonly megabytes?: number;
}

/** What takes less is run three times, and the median kept. */
const SHORT_SECONDS = 1;
const NODE = [process.execPath, "--import", packageFile("dist/bench/report-usage.js")];
const ONLY = process.env.ASSAY_BENCH_ONLY ?? "";
/** The variables that name what a case may need from outside. */
const OUTSIDE = { data: "ASSAY_TEST_DATA", spb: "ASSAY_SPB_DRIVER" };

async function runToEnd([program = "", ...words]: readonly string[], cwd: string): Promise<Cost> {
  const began = performance.now();
  const child = spawn(program, words, { cwd, stdio: ["ignore", "ignore", "pipe"] });
  const [said, [code]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  const seconds = (performance.now() - began) / 1e3;
  // 1 is the exit code of a benchmark that found something, and also that of a crash.
  if (code !== 0 && (code !== 1 || /^Node\.js v/m.test(said))) throw new Error(said.trim().slice(-300));
  return { seconds, megabytes: usageIn(said).peak || undefined };
}

/** @param bundle is submitted */
async function firstAnswer(path: string, ledger: string, bundle?: Buffer<ArrayBuffer>): Promise<Cost> {
  const token = randomUUID();
  const request: RequestInit = bundle
    ? { method: "POST", body: bundle, headers: { authorization: `Bearer ${token}`, "content-type": "application/zip" } }
    : { headers: { accept: "text/html, application/sparql-results+json;q=0.9" } };
  const began = performance.now();
  const words = [ASSAY, "serve", "--port", "0", "--ledger", ledger];
  const child = spawn(process.execPath, words, {
    stdio: ["ignore", "pipe", "ignore"],
    env: { ...process.env, ASSAY_TOKEN: token },
  });
  const exited = once(child, "exit");
  try {
    const url = String((await Promise.race([once(child.stdout, "data"), exited]))[0]).trim();
    const response = await fetch(url + path, request);
    await response.text();
    if (!response.ok) throw new Error(`status ${response.status}`);
    const seconds = (performance.now() - began) / 1e3;
    const { peakResidentBytes } = new ProcessTree(child.pid ?? 0, "descendants").memory();
    return { seconds, megabytes: peakResidentBytes && peakResidentBytes / 1e6 };
  } finally {
    child.kill();
    await exited;
  }
}

function through({ door, text }: Case, fill: (text: string) => string, cwd: string): Promise<Cost> {
  const files = (folder: string): string[] => readdirSync(folder).map((name) => join(folder, name));
  const words = text.split(" ").flatMap((word) => (word === "{in}/*" ? files(fill("{in}")) : fill(word)));
  if (door === "command") return runToEnd([...NODE, ASSAY, ...words], cwd);
  if (door === "npx") return runToEnd(["npx", "assay", ...words], packageFile());
  if (door === "service" && text === "/bundles")
    return firstAnswer(text, join(cwd, "ledger"), readFileSync(fill("{in}")));
  if (door === "service") return firstAnswer(text, fill("{in}"));
  const entry = JSON.stringify(pathToFileURL(packageFile("dist/linked/index.js")));
  return runToEnd([...NODE, "--input-type=module", "-e", `await (await import(${entry})).${fill(text)}`], cwd);
}

/** Each try has a new working folder, and so a new ledger unless the input is one. */
async function typical(scratch: string, work: (cwd: string) => Promise<Cost>, repeated: boolean): Promise<Cost> {
  const costs: Cost[] = [];
  while (costs.length < (repeated || (costs[0]?.seconds ?? 0) < SHORT_SECONDS ? 3 : 1)) {
    const cwd = await mkdtemp(join(scratch, "work-"));
    costs.push(await work(cwd));
    await rm(cwd, { recursive: true });
  }
  const middle = median(costs.map(({ seconds }) => seconds));
  return costs.find(({ seconds }) => seconds === middle) as Cost;
}

const shown = ({ seconds, megabytes }: Cost): string =>
  `${seconds.toFixed(2)} s${megabytes ? `, ${megabytes.toFixed(0)} MB` : ""}`;

type Made = (input: Input, size: number) => Promise<string>;

/** A gap is a figure over its aim. Every case has the aim of growing no faster than its input. */
async function measure(one: Case, scratch: string, made: Made): Promise<Figure & { gap: number }> {
  const [unit, ...sizes] = one.sizes ?? ["", 0];
  const [costs, texts, gaps]: [Cost[], string[], [string, number][]] = [[], [], []];
  for (const size of sizes) {
    const values: Record<string, string> = { n: String(size) };
    for (const [name, variable] of Object.entries(OUTSIDE)) values[name] = process.env[variable] ?? "";
    if (one.input) values.in = await made(one.input, size);
    const fill = (word: string): string => word.replace(/\{(n|in|data|spb)\}/g, (_, name) => values[name] ?? "");
    // The first start on a ledger builds its index.
    const cost = await typical(scratch, (cwd) => through(one, fill, cwd), one.door === "service");
    costs.push(cost);
    texts.push(`${unit && `${size.toLocaleString("en")} ${unit}: `}${shown(cost)}`);
    const aim = one.seconds?.[size];
    if (aim) gaps.push([`${aim} s`, cost.seconds / aim]);
    if (!one.peer?.program || size !== sizes.at(-1)) continue;
    const words = [one.peer.program, ...one.peer.text.split(" ").map(fill)];
    const { seconds } = await typical(scratch, (cwd) => runToEnd(words, cwd), false);
    texts.push(`${(cost.seconds / seconds).toFixed(2)} times ${one.peer.name} (${seconds.toFixed(2)} s)`);
  }
  const [small, large] = costs;
  if (one.sizes && small && large) {
    const growth = one.growth ?? one.sizes[2] / one.sizes[1];
    gaps.push(["time that grows as the input", large.seconds / small.seconds / growth]);
    gaps.push(["memory that grows as the input", (large.megabytes ?? 0) / (small.megabytes ?? 1) / growth]);
    if (one.megabytes) gaps.push([`${one.megabytes} MB`, (large.megabytes ?? 0) / one.megabytes]);
  }
  const [aim, gap = 0] = gaps.sort((a, b) => b[1] - a[1])[0] ?? [];
  const target = aim ? { text: `${gap.toFixed(2)} of ${aim}`, met: gap <= 1 } : undefined;
  return { name: `${one.door} ${one.text}`, measured: texts.join("; "), target, gap };
}

export const commands: Benchmark = async (scratch) => {
  const paths = new Map<Input, Map<number, Promise<string>>>();
  let count = 0;
  const made: Made = (input, size) => {
    const known = paths.get(input) ?? new Map<number, Promise<string>>();
    const path = known.get(size) ?? input(join(scratch, `input-${count++}`), size);
    paths.set(input, known.set(size, path));
    return path;
  };
  const figures: (Figure & { gap: number })[] = [];
  for (const one of CASES.filter(({ door, text }) => new RegExp(ONLY).test(`${door} ${text}`))) {
    const unmeasured = (why: string) => ({ name: `${one.door} ${one.text}`, measured: `not run: ${why}`, gap: -1 });
    const unset = Object.entries(OUTSIDE).find(([name, key]) => one.text.includes(`{${name}}`) && !process.env[key]);
    const figure = unset
      ? unmeasured(`${unset[1]} is not set`)
      : await measure(one, scratch, made).catch((error) => unmeasured(messageOf(error)));
    console.error(`  … ${figure.name}: ${figure.measured}`);
    figures.push(figure);
  }
  return figures.sort((a, b) => b.gap - a.gap);
};
