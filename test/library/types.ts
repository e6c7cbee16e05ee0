// Compiled, and never run.
import { type ExperimentJson, gate, generateGraph, type ProgressEvent, query, report, run } from "graph-assay";

const place = { ledger: "l", signal: AbortSignal.timeout(1), onProgress: (event: ProgressEvent) => event.type };
const pair = { ...place, baseline: "a", candidate: "b" };

export const ran: ExperimentJson = await run("remark", { ...place, system: "a", scale: [1, 2], seed: 7, clients: 4 });
await run("queries", { ...place, system: ["a", "b"], dir: "q", data: "d.nt", rate: [10], writeShare: 0.1 });
await run("scale", { ...place, system: "a", track: "official", maxRss: "2G" });
await run("graph500", { ...place, system: "a", scale: 6 });
await run("analytics", { ...place, system: "a", data: "g.csv", kernels: ["bfs"], baseline: false });
await run("graphalytics", { ...place, system: "a", data: "g.properties" });
await run("inva", { ...place, system: "a", workflows: 2 });
await run("snb-interactive", { ...place, system: "a", data: "d", updates: 5 });
await run("snb-bi", { ...place, system: "a", data: "d", readsOnly: true, clients: [1, 2] });
await run("finbench", { ...place, system: "a", data: "d" });
await run("spb", { ...place, system: "a", driver: "d.jar", duration: 5 });
await gate({ ...pair, scale: 0.1, threshold: 10 });
await gate({ ...pair, dir: "q", data: "d.nt" });
await gate({ ...pair, suite: "analytics", data: "g.csv", strict: true });
await generateGraph({ ...place, generator: "smooth", scale: 5 });
export const texts: string[] = [
  await query("ASK {}", { ...place, format: "csv" }),
  await report({ ...place, format: "html" }),
];

// @ts-expect-error no such suite
await run("remarks", { ...place, system: "a" });
// @ts-expect-error another suite's key
await run("remark", { ...place, system: "a", readsOnly: true });
// @ts-expect-error the gate's key
await run("remark", { ...place, system: "a", threshold: 5 });
// @ts-expect-error a wrong type
await run("remark", { ...place, system: "a", quick: "yes" });
// @ts-expect-error a word that is not among the choices
await run("scale", { ...place, system: "a", track: "unofficial" });
// @ts-expect-error `data` is missing
await run("snb-bi", { ...place, system: "a" });
// @ts-expect-error `ledger` is missing
await run("remark", { system: "a" });
// @ts-expect-error another suite's key
await gate({ ...pair, suite: "inva", kernels: "bfs" });
// @ts-expect-error `candidate` is missing
await gate({ ...place, baseline: "a" });
// @ts-expect-error a format of reports
await query("ASK {}", { ...place, format: "html" });
