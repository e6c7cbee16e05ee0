import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { openGraph } from "../../../src/curation/graph-data.js";
import { selectEvidence } from "../../../src/evidence/bundle/select.js";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import { degreeOf } from "../../../src/reference/csr.js";
import { auditLedger } from "../../../src/reporting/audit.js";
import type { Section } from "../../../src/reporting/report.js";
import { defaultThreads } from "../../../src/suites/analytics/conduct.js";
import type { AnalyticsOptions } from "../../../src/suites/analytics/manifest.js";
import { planAnalytics } from "../../../src/suites/analytics/plan.js";
import { converter, type KernelRun } from "../../../src/suites/kernels/trial.js";
import { command, kernelSystem, runAnalytics } from "../../support/kernel-systems.js";
import { localReport } from "../../support/reports.js";

vi.mock("../../../src/runner/machine.js", async (original) => ({
  ...(await original<object>()),
  loadAverage: () => 0,
}));
vi.mock("../../../src/runner/perf.js", () => ({
  perfMeter: () => (work: () => Promise<void>) => work().then(() => 1000),
}));

const given = command();
afterAll(() => rmSync(given.folder, { recursive: true }));

/** Ids 0, 1, 5 and 10 are unused, 13 has only a loop, and 9 has no outgoing edge. */
const EDGES = "2 3 1\n2 4 5\n3 4 1\n4 2 2\n4 6 1\n6 7 3\n7 4 1\n7 8 2\n8 9 1\n3 7 9\n11 12 1\n12 11 4\n13 13 1\n";

function graph(name: string, text: string, directed = true) {
  writeFileSync(join(given.folder, name), text);
  const citation = { source: `https://example.org/${name}`, license: "https://example.org/licence" };
  return openGraph(given.ledger, join(given.folder, name), { directed, ...citation });
}

async function plan(options: Partial<AnalyticsOptions>, data = graph("small.txt", EDGES)) {
  return planAnalytics(given.ledger, await data, { seed: "1", samples: 6, ...options });
}

describe("a default run", () => {
  let runs: KernelRun[];
  let sections: Section[];
  const of = (system: string) => runs.map(({ json }) => json).filter((run) => run.system === system);
  const rows = (name: string) =>
    sections.find((section) => section.name === name)?.tables[0]?.rows.map((cells) => cells.map(({ text }) => text));

  beforeAll(async () => {
    const fickle = kernelSystem("fickle", {
      kernels: ["bfs", "wcc", "pr", "tc"],
      parallel: true,
      reply(task, right, csr) {
        const degree = (vertex: number) => degreeOf(csr.outgoing, vertex) + degreeOf(csr.incoming, vertex);
        if (task.kernel === "tc" && degree(0) === 5) return { result: { values: Float64Array.of(99) } };
        if (task.kernel === "wcc") return { result: { values: right.values } };
        if (task.kernel === "bfs") return { ownSeconds: degree(task.source) === 0 ? 0.03 : degree(0) === 5 ? 6 : 3 };
      },
    });
    const reference = kernelSystem("reference", { reply: () => ({ seconds: 0.8, ownSeconds: 0.8 }) });
    runs = await runAnalytics(await plan({}), [fickle, reference], { ...given, threads: [1, 2] });
    sections = await localReport(await Catalogue.open(given.ledger), "analytics");
  });

  it("gives every system the same layouts, and varies the threads of those that take several", () => {
    const layouts = (system: string) => of(system).map((run) => [run.ordering, run.dataset.vertices, run.threads]);
    expect(layouts("reference")).toEqual([
      ["default", 9, 1],
      ["degree", 9, 1],
      ["reverse-degree", 9, 1],
      ["default", 14, 1],
    ]);
    expect(of("fickle").map(({ threads }) => threads)).toEqual([2, 1, 2, 2, 2]);
    const hashes = (system: string) => [...new Set(of(system).map(({ dataset }) => dataset.contentHash))];
    expect(hashes("fickle")).toEqual(hashes("reference"));
  });

  it("checks the reference kernels by the verifiers, and others by the kernels", () => {
    const operations = of("reference").flatMap((run) => run.operations);
    expect(operations).toHaveLength(33);
    expect(new Set(operations.map(({ outcome, checking }) => `${outcome}, ${checking}`))).toEqual(
      new Set(["correct, checked against the plain verifiers"]),
    );
    expect(of("fickle")[0]?.operations[0]?.checking).toEqual(["checked against the reference kernels"]);
  });

  it("starts at the same vertices under every layout, and only at those that reach far", () => {
    const starts = runs.map(({ json }) => json.operations[0]?.startVertices ?? []);
    expect(new Set(starts.map((some) => some.map(({ id }) => id).join()))).toHaveLength(1);
    expect(new Set(starts.map((some) => some.map(({ index }) => index).join()))).toHaveLength(4);
    expect(starts[0]?.map(({ id }) => id).sort()).toEqual(["2", "3", "4", "6", "7"]);
    expect(starts[0]?.map(({ verticesReached }) => verticesReached)).toEqual([7, 7, 7, 7, 7]);
    expect(starts.at(-1)?.map(({ index }) => String(index))).toEqual(starts[0]?.map(({ id }) => id));
  });

  it("reports the effect of ordering, and an answer that changes with it", () => {
    expect(rows("orderings")).toContainEqual(["fickle", "2", "bfs", "3.00 s", "3.00 s", "6.00 s", "2.00×", "same"]);
    const counts = "default: 2 triangles; degree: 2 triangles; reverse-degree: 99 triangles";
    expect(rows("orderings")).toContainEqual([
      "fickle",
      "2",
      "tc",
      "500 ms",
      "500 ms",
      "wrong",
      "≈ 1.00×",
      `CHANGES (${counts})`,
    ]);
  });

  it("reports what a start at an isolated vertex gains", () => {
    expect(rows("isolated-vertices")).toContainEqual(["fickle", "2", "bfs-isolated-start", "", "30.0 ms", "0.0100×"]);
    expect(rows("isolated-vertices")).toContainEqual(["fickle", "2", "pr", "500 ms", "500 ms", "≈ 1.00×"]);
  });

  it("gives COST", () => {
    expect(rows("cost")).toContainEqual(["fickle", "pr", "800 ms", "1.00 s", "500 ms", "2.00×", "2"]);
    expect(rows("cost")).toContainEqual(["fickle", "bfs", "800 ms", "3.00 s", "3.00 s", "≈ 1.00×", "> 2"]);
  });

  it("gives GAIL's factors only where they were counted", () => {
    const pr = of("reference")[0]?.operations.find(({ name }) => name === "pr");
    expect(pr?.gail).toEqual({ edges: 12 * (pr?.rounds ?? 0), memoryRequests: 1000, seconds: 0.8 });
    expect(rows("gail")?.find((row) => row[2] === "pr")?.[5]).toBe("800,000");
    expect(rows("gail")?.flatMap((row) => (row[0] === "fickle" ? row.at(-1) : []))).toEqual([
      "the kernel traversed no edge",
      "the kernel was too small a part of the time in which perf counted",
      "the system does not report the edges that it traverses",
    ]);
  });

  it("times each step of preprocessing", () => {
    const steps = rows("preparation")?.map(([, step]) => step);
    expect(steps).toEqual(
      expect.arrayContaining(["remove-isolated-vertices", "order-vertices", "write-pairs", "load"]),
    );
  });

  it("leaves the audit nothing to say, even of one run, and verifies", async () => {
    const catalogue = await Catalogue.open(given.ledger);
    expect(await auditLedger(catalogue, [])).toEqual([]);
    expect(await auditLedger(catalogue, [runs[0]?.node ?? ""])).toEqual([]);
    expect((await selectEvidence(catalogue, [runs[0]?.node ?? ""])).runs).toHaveLength(1);
    const [diversity] = await localReport(catalogue, "diversity");
    expect(diversity?.results.results.bindings).toMatchObject([{ vertices: { value: "10" }, runs: { value: "9" } }]);
  });
});

it("checks a summary as far as it goes, and leaves a system that prints nothing unchecked", async () => {
  const terse = kernelSystem("terse", {
    reply: ({ kernel }) => ({ result: {}, summary: kernel === "wcc" ? { components: 2 } : { triangles: 7 } }),
  });
  const planned = await plan({ kernels: ["pr", "wcc", "tc"], orderings: ["random"], ids: ["packed"], samples: 1 });
  const [run] = await runAnalytics(planned, [terse], given);
  expect(run?.json.operations.map(({ outcome }) => outcome)).toEqual(["unchecked", "correct", "wrong"]);
});

it("sets a system's variants side by side, asks for none that it lacks, and gives COST against GAP too", async () => {
  const own = command();
  onTestFinished(() => rmSync(own.folder, { recursive: true }));
  writeFileSync(join(own.folder, "small.txt"), EDGES);
  const data = await openGraph(own.ledger, join(own.folder, "small.txt"), { directed: true });
  const options = {
    seed: "1",
    samples: 6,
    variants: true,
    orderings: ["default"],
    ids: ["packed"],
    kernels: ["pr", "tc"],
  };
  const systems = [
    kernelSystem("mine", {
      variants: [["pr", "push"]],
      parallel: true,
      reply: (task) => (task.variant === "push" ? { ownSeconds: 3 } : undefined),
    }),
    kernelSystem("gap", { kernels: ["pr"], reply: () => ({ ownSeconds: 0.25 }) }),
    kernelSystem("reference", { kernels: ["pr"], reply: () => ({ ownSeconds: 0.8 }) }),
  ];
  const [run] = await runAnalytics(await planAnalytics(own.ledger, data, options), systems, {
    ...own,
    threads: [1, 2],
  });
  expect(run?.json.operations.map(({ name, outcome }) => `${name} ${outcome}`)).toEqual([
    "pr correct",
    "pr-pull unsupported",
    "pr-push correct",
    "tc correct",
    "tc-cycle correct",
    "tc-undirected correct",
  ]);
  const sections = await localReport(await Catalogue.open(own.ledger), "analytics");
  const rows = (name: string) =>
    sections.find((each) => each.name === name)?.tables[0]?.rows.map((cells) => cells.map(({ text }) => text));
  expect(rows("variants")).toContainEqual(["mine", "2", "pr-push", "3.00 s", "6.00×", expect.any(String), "push"]);
  expect(
    rows("variants")
      ?.filter((row) => row[1] === "2" && row[2].startsWith("tc"))
      .map((row) => row.at(-1)),
  ).toEqual(["trust: 2 triangles", "cycle: 2 triangles", "undirected: 3 triangles"]);
  expect(rows("cost")).toContainEqual(["mine", "pr", "800 ms", "1.00 s", "500 ms", "2.00×", "2", "250 ms", "> 2"]);
});

it("leaves sssp out of a graph without weights, and takes text ids", async () => {
  const planned = await plan({ start: ["b"], orderings: ["degree"] }, graph("named.txt", "a b\nb c\n", false));
  expect(planned.layouts).toHaveLength(1);
  expect(planned.layouts[0]?.choice.operations[0]?.starts).toEqual([
    { id: "b", index: 2, outDegree: 2, verticesReached: 3 },
  ]);
  expect(planned.notices.join()).toContain("sssp is left out");
});

it.each<[Partial<AnalyticsOptions>, RegExp, RegExp, string?]>([
  [{ start: ["13"] }, /vertex 13 is isolated/, /--start/],
  [{ start: ["9"] }, /vertex 9 has no outgoing edge/, /--symmetrise/],
  [{ start: ["5"] }, /no vertex "5"/, /--start/],
  [{ triangles: "undirected" }, /directed graph/, /--symmetrise/],
  [{ triangles: "cycle", symmetrise: true }, /need a directed graph/, /--triangles/],
  [{ kernels: ["sssp"] }, /needs weights/, /--weights/, "1 2\n2 3\n"],
  [{}, /from 2 to 3 has the weight -1/, /--weights/, "1 2 1\n2 3 -1\n"],
])("refuses %j with its cause and its fix", async (options, message, fix, text) => {
  const data = text ? graph(`${text.length}.txt`, text) : undefined;
  await expect(plan(options, data)).rejects.toMatchObject({
    message: expect.stringMatching(message),
    fix: expect.stringMatching(fix),
  });
});

it("doubles the threads up to the number of cores", () => {
  expect([1, 2, 6, 8].map((cores) => defaultThreads(cores))).toEqual([[1], [1, 2], [1, 2, 4, 6], [1, 2, 4, 8]]);
});

it("loads the same graph along the Hilbert curve as a later layout, with a workload of its own", async () => {
  const own = command();
  onTestFinished(() => rmSync(own.folder, { recursive: true }));
  writeFileSync(join(own.folder, "square.txt"), "0 1\n0 3\n1 0\n2 1\n3 0\n");
  const data = await openGraph(own.ledger, join(own.folder, "square.txt"), { directed: true });
  const options = { seed: "1", samples: 1, kernels: ["wcc"], orderings: ["default", "hilbert"] };
  const planned = await planAnalytics(own.ledger, data, options);
  const runs = await runAnalytics(planned, [kernelSystem("reference", {})], { ...own, threads: [1] });
  expect(runs.map(({ json }) => [json.ordering, json.dataset.id, json.pass, json.preprocessing[0]?.name])).toEqual([
    ["default", data.json.id, true, "write-pairs"],
    ["hilbert", data.json.id, true, "sort-edges-hilbert"],
  ]);
  const catalogue = await Catalogue.open(own.ledger);
  expect(new Set(catalogue.runs().map(({ workload }) => workload)).size).toBe(2);
  const [first] = await localReport(catalogue, "analytics");
  expect(first.results.results.bindings.map(({ run }) => run.value)).toEqual([runs[0].node]);

  const { files } = await converter(data.graph, false, { scratch: own.folder }, "", "hilbert")("pairs");
  expect(files.graph.raw).toBe(false);
  expect([...new Uint32Array(new Uint8Array(readFileSync(files.path)).buffer)]).toEqual([1, 0, 0, 1, 0, 3, 2, 1, 3, 0]);
});
