import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { median } from "simple-statistics";
import { packageFile } from "../src/package.js";
import type { Csr } from "../src/reference/csr.js";
import { IGRAPH } from "../src/systems/igraph/packaging.js";
import { requireInstalled } from "../src/systems/install/installed.js";
import { NETWORKIT } from "../src/systems/networkit/packaging.js";
import { CASES, SETTINGS, type Timing } from "./kernel-cases.js";

/** An undirected graph with whole weights, and what to run on it. */
export interface Contest {
  readonly csr: Csr;
  readonly roots: readonly number[];
  readonly cases: readonly string[];
  readonly scratch: string;
}

/** By case. */
export type Timings = Record<string, Timing | undefined>;

const LIBRARIES = { igraph: IGRAPH, networkit: NETWORKIT };

async function onOneThread(program: string, parameters: readonly string[]): Promise<string> {
  const env = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
  return (await promisify(execFile)(program, parameters, { env })).stdout;
}

export function requireLibraries(): void {
  for (const packaging of Object.values(LIBRARIES)) requireInstalled(packaging);
}

export async function timeLibrary(library: "igraph" | "networkit", contest: Contest): Promise<Timings> {
  const { csr, roots, cases, scratch } = contest;
  const job: Record<string, unknown> = { ...SETTINGS, vertices: csr.vertices, roots, cases };
  for (const [name, array] of Object.entries(csr.outgoing)) {
    job[name] = join(scratch, name);
    await writeFile(join(scratch, name), array);
  }
  const file = join(scratch, "job.json");
  await writeFile(file, JSON.stringify(job));
  const python = join(requireInstalled(LIBRARIES[library]).folder, "bin", "python");
  return JSON.parse(await onOneThread(python, [packageFile("bench/kernel-libraries.py"), library, file]));
}

/** By GAP's own clock. `folder` holds its programs. */
export async function timeGap(folder: string, { csr, roots, cases, scratch }: Contest): Promise<Timings> {
  const [plain, weighted] = [join(scratch, "graph.sg"), join(scratch, "graph.wsg")];
  await writeSerialised(csr, plain, weighted);
  const timings: Timings = {};
  for (const name of cases) {
    const [program, ...options] = CASES[name]?.gap?.command ?? [];
    if (!program) continue;
    const input = ["-f", name === "sssp" ? weighted : plain, "-n", name === "tc" ? "1" : "3", ...options];
    const starts = ["bfs", "sssp", "bc"].includes(name) ? roots.map((root) => ["-r", String(root)]) : [[]];
    let seconds = 0;
    for (const start of starts) {
      const output = await onOneThread(join(folder, program), [...input, ...start]);
      seconds += median([...output.matchAll(/^Trial Time:\s+(\S+)/gm)].map(([, time]) => Number(time)));
    }
    timings[name] = { seconds };
  }
  return timings;
}

/** GAP's binary form: a byte for directedness, the arcs, the vertices and the offsets in 64 bits, the rest in 32. */
async function writeSerialised({ vertices, outgoing }: Csr, plain: string, weighted: string): Promise<void> {
  const { offsets, targets, weights } = outgoing;
  const head = [
    Uint8Array.of(0),
    BigInt64Array.from([targets.length, vertices], BigInt),
    BigInt64Array.from(offsets, BigInt),
  ];
  const pairs = new Int32Array(2 * targets.length).map(
    (_, place) => (place % 2 ? weights : targets)?.[place >> 1] ?? 0,
  );
  const bytes = (array: ArrayBufferView): Uint8Array =>
    new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  await writeFile(plain, [...head, targets].map(bytes));
  await writeFile(weighted, [...head, pairs].map(bytes));
}
