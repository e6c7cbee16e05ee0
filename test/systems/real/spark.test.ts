import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { checkSystem } from "../../../src/runner/system-check/check.js";
import { smallGraphs } from "../../../src/runner/system-check/graphs.js";
import { listSystems, resolveSystem } from "../../../src/systems/resolve.js";
import { runAssay, scratch, startAssay } from "../../support/cli.js";
import { QUICK_START, startCluster } from "./spark-cluster.js";

const listed = await listSystems({ systems: new Map() });
const absent = !process.env.CI && !listed.find(({ name }) => name === "spark")?.available;

const COUNTS = [
  "id",
  "contentHash",
  "vertices",
  "edges",
  "rawEdges",
  "selfLoops",
  "duplicates",
  "conflictingDuplicates",
  "isolatedVertices",
  "gsi",
];
const countsOf = (dataset) => Object.fromEntries(COUNTS.map((name) => [name, dataset[name]]));

async function json(args: string, options = {}) {
  const { code, stdout, stderr } = await runAssay([...args.split(" "), "--json"], options);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** Whether a process below `pid` is drawing a part. */
function isDrawing(pid: number): boolean {
  try {
    if (readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("distributed/task.js")) return true;
    const children = readdirSync(`/proc/${pid}/task`).map((task) =>
      readFileSync(`/proc/${pid}/task/${task}/children`, "utf8"),
    );
    return (children.join(" ").match(/\d+/g) ?? []).some((child) => isDrawing(Number(child)));
  } catch {
    return false;
  }
}

describe.skipIf(absent)("a standalone Spark cluster with two workers", { timeout: 600_000 }, () => {
  let cluster: Awaited<ReturnType<typeof startCluster>>;
  beforeAll(async () => {
    cluster = await startCluster(scratch());
  });
  afterAll(() => cluster?.stop());

  test("generates a network as one machine does, in files that import as the same dataset", async () => {
    const cwd = scratch();
    const { dataset } = await json(`generate network --spark ${cluster.master} --partitions 2 --out data`, {
      cwd,
      env: cluster.env,
    });
    expect(countsOf(dataset)).toEqual(countsOf((await json("generate network")).dataset));
    const direction = dataset.directed ? "--directed" : "--undirected";
    const imported = await json(`dataset import ${dataset.files.at(-1).path} ${direction}`, { cwd });
    expect(imported.dataset).toMatchObject({
      contentHash: dataset.contentHash,
      profile: { triangles: expect.any(Number) },
    });
    expect((await runAssay(["verify"], { cwd })).code).toBe(0);
  });

  test("gives the same graph although a worker is killed midway", async () => {
    const command = "generate graph500 --scale 12 --weights";
    const args = `${command} --spark ${cluster.master} --partitions 6 --out data --json`;
    const { ended } = startAssay(args.split(" "), { env: cluster.env });
    const [victim] = cluster.workers;
    await vi.waitUntil(() => isDrawing(victim.pid), { timeout: 240_000, interval: 50 });
    await victim.kill();
    const { code, stdout, stderr } = await ended;
    expect(code, stderr).toBe(0);
    expect((await cluster.state()).aliveworkers).toBe(1);
    const { dataset } = JSON.parse(stdout);
    expect(dataset.conflictingDuplicates).toBeGreaterThan(0);
    expect(countsOf(dataset)).toEqual(countsOf((await json(command)).dataset));
  });

  test("is a system for analytics, beside the reference", async () => {
    const cwd = scratch();
    writeFileSync(join(cwd, "assay.yaml"), `systems: { cluster: { builtin: spark, master: "${cluster.master}" } }`);
    writeFileSync(join(cwd, "graph.txt"), "1 2\n2 3\n3 1\n3 4\n6 7\n");
    const choices = "--kernels tc --orderings default --ids unpacked --threads 1 --samples 1";
    const { runs } = await json(`run analytics --system cluster --data graph.txt --undirected ${choices}`, {
      cwd,
      env: cluster.env,
    });
    expect(runs.map(({ system, operations }) => `${system} ${operations[0].outcome}`)).toEqual([
      "cluster correct",
      "reference correct",
    ]);
    expect((await runAssay(["report", "cost"], { cwd })).stdout).toMatch(/cluster/);
  });
});

describe.skipIf(absent)("Spark on this machine", { timeout: 600_000 }, () => {
  test("passes on why Java did not start", async () => {
    const env = { JAVA_TOOL_OPTIONS: "-XX:+NoSuchOption" };
    const { code, stderr } = await runAssay("generate graph500 --scale 6 --spark local --out data".split(" "), { env });
    expect(code).toBe(2);
    expect(stderr).toContain("Unrecognized VM option 'NoSuchOption'");
  });

  test("answers SQL with parameters, and counts every kind of triangle", async () => {
    vi.stubEnv("JAVA_TOOL_OPTIONS", QUICK_START);
    onTestFinished(() => void vi.unstubAllEnvs());
    const spark = await resolveSystem("spark", { systems: new Map() });
    let quoted = "";
    // The other kernels would take many minutes on this graph.
    const start = async (options) => {
      const connection = await spark.start(options);
      const text = "SELECT '$start' AS a, $start AS b";
      const request = connection.prepare({ dialect: "sql", form: "select", text, parameters: { start: 7n } });
      quoted = String((await request.send(120)).body);
      const kernels = connection.kernels.filter(({ kernel }) => kernel === "tc");
      return Object.defineProperties(connection, { kernels: { value: kernels }, reopen: { value: undefined } });
    };
    const options = { leftovers: scratch(), timeoutSeconds: 120, signal: new AbortController().signal };
    const { checks } = await checkSystem({ ...spark, start }, options, smallGraphs().slice(0, 1));
    expect(JSON.parse(quoted).rows).toEqual([["$start", 7]]);
    expect(checks.filter(({ outcome }) => outcome !== "correct")).toEqual([]);
    expect(checks.map(({ name }) => name)).toEqual(expect.arrayContaining(["sql: neighbours", "tc trust", "tc cycle"]));
  });

  test("is right in every kernel that it has, and climbs a notch", async () => {
    const cwd = scratch();
    const env = { JAVA_TOOL_OPTIONS: QUICK_START };
    const edges = ["1 2 0.5", "2 1 2", "2 3 1.5", "3 1 1", "1 3 2.5", "3 4 2", "5 4 1", "7 9 1"];
    const settings = [
      ...["vertex-file = g.v", "edge-file = g.e", "directed = true", "algorithms = bfs, cdlp, lcc, pr, sssp, wcc"],
      ...["edge-properties.names = weight", "edge-properties.types = real", "sssp.weight-property = weight"],
      ...["bfs.source-vertex = 1", "sssp.source-vertex = 1", "cdlp.max-iterations = 2"],
      ...["pr.damping-factor = 0.85", "pr.num-iterations = 2"],
    ];
    writeFileSync(join(cwd, "g.e"), edges.join("\n"));
    writeFileSync(join(cwd, "g.v"), [1, 2, 3, 4, 5, 7, 8, 9].join("\n"));
    writeFileSync(join(cwd, "g.properties"), settings.map((line) => `graph.g.${line}\n`).join(""));
    const { runs } = await json("run graphalytics --system spark --data g.properties --samples 1 --no-baseline", {
      cwd,
      env,
    });
    expect(runs[0].operations.map(({ outcome }) => outcome)).toEqual(Array(6).fill("correct"));
    const ladder = await json("run scale --system spark --track official --scales 6 --max-rss 2G", { cwd, env });
    expect(ladder.runs[0].evidence).toMatchObject({
      pass: true,
      workloads_run: expect.arrayContaining([expect.stringContaining("reopen")]),
    });
  });
});
