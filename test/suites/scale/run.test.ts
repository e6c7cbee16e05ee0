import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import { Ledger } from "../../../src/evidence/ledger.js";
import { storedSteps } from "../../../src/evidence/scale/stored.js";
import { verifyPath } from "../../../src/evidence/verify/verify.js";
import { packageOrigin } from "../../../src/package.js";
import { overrun } from "../../../src/runner/envelope/contract.js";
import { lineSystem } from "../../../src/systems/line/system.js";
import { resolveSystem } from "../../../src/systems/resolve.js";
import type { System } from "../../../src/systems/system.js";
import { scratch } from "../../support/cli.js";
import { climbed, ENVELOPE, endings, pairsSystem } from "../../support/climb.js";
import { startEndpoint } from "../../support/endpoint.js";
import { CONTRACT_EXAMPLE } from "../../support/ladders.js";

const builtIn = (name: string): Promise<System> => resolveSystem(name, { systems: new Map() });
const linux = process.platform === "linux";

/** One ledger for the tests that resume nothing, so that each graph is generated once. */
const shared = { ledger: new Ledger(scratch()), fresh: true };

describe("the official ladder", () => {
  it("climbs in ascending order, gives every field of the contract, and stops at the first red notch", async () => {
    const ladder = await climbed(pairsSystem("lose-edge", 7), { scales: [8, 6, 7], commit: "abc123" }, shared);
    expect(endings(ladder)).toEqual(["6 green", "7 incorrect_validation"]);
    const [green, red] = ladder.steps.map(({ json }) => json);
    expect(Object.keys(green?.evidence ?? {})).toEqual(Object.keys(CONTRACT_EXAMPLE));
    expect(green?.evidence).toMatchObject({
      gsi: "GU-01-XS-D19",
      workloads_run: CONTRACT_EXAMPLE.workloads_run,
      generator: { name: "graph-assay", source: expect.stringMatching(/^ni:/), commit: packageOrigin.commit },
      artifact_checksums: { project: expect.stringMatching(/^sha256:[0-9a-f]{64}$/) },
      sut: { name: "pairs", version: "1", git_sha: "abc123" },
      machine_envelope: { rss_bytes: 2 ** 31, disk_bytes: 2 ** 30, timeout_s: 100 },
      teps: null,
      notes: null,
    });
    const spent = green?.phases?.reduce((sum, { seconds }) => sum + seconds, 0);
    expect(spent).toBeCloseTo(green?.evidence.wall_time_s ?? 0, 6);
    expect(green?.operations.map(({ name, outcome }) => [name, outcome])).toEqual([
      ["one-hop", "correct"],
      ["two-hop", "correct"],
    ]);
    const edges = red?.dataset.edges ?? 0;
    expect(red?.failure).toEqual({
      phase: "recount",
      message: `the system counts ${edges - 1} edges, and ${edges} were loaded`,
    });
    expect(red?.evidence.measured_density).toBe((2 * (edges - 1)) / (128 * 127));
    const stored = storedSteps(await Catalogue.open(shared.ledger)).slice(-2);
    expect(stored.map(({ evidence }) => evidence)).toEqual([green?.evidence, red?.evidence]);
  });

  it.runIf(linux).each([
    ["hoard", "oom", "ingest", { memoryBytes: 200 * 2 ** 20 }],
    ["none", "oom", "ingest", { memoryBytes: 2 ** 20 }],
    ["killed", "oom", "two-hop", {}],
    ["litter", "disk_exhaustion", "ingest", { diskBytes: 2 ** 20 }],
    ["none", "timeout", "start", { seconds: 0.001 }],
    ["forget", "incorrect_validation", "recount", {}],
    ["false-path", "incorrect_validation", "two-hop", {}],
    ["crash", "incorrect_validation", "two-hop", {}],
  ])("takes the fault %s for %s in %s, and leaves nothing running", async (fault, errorClass, phase, limit) => {
    const ladder = await climbed(pairsSystem(fault), { scales: [6, 7], envelope: { ...ENVELOPE, ...limit } }, shared);
    expect(endings(ladder)).toEqual([`6 ${errorClass}`]);
    // A limit below the empty system's size is met by the first look at it, in whichever phase.
    if (fault !== "none" || errorClass !== "oom") expect(ladder.steps[0]?.json.failure?.phase).toBe(phase);
    expect(ladder.steps[0]?.json.operations.find(({ name }) => name === "two-hop")?.medianSeconds).toBeNull();
    expect(readdirSync(shared.ledger.leftovers)).toEqual([]);
  });

  it("ends a system that never answers", async () => {
    const envelope = { ...ENVELOPE, seconds: 2 };
    const ladder = await climbed(pairsSystem("spin"), { scales: [6, 7], envelope }, shared);
    expect(endings(ladder)).toEqual(["6 timeout"]);
    expect(readdirSync(shared.ledger.leftovers)).toEqual([]);
  });

  it("retries the same notch after a fault of ours, and holds nothing against the system", async () => {
    const system = pairsSystem();
    let starts = 0;
    const faulty: System = {
      ...system,
      async start(options) {
        const connection = await system.start(options);
        if (++starts === 1) connection.prepare = () => Reflect.get(undefined as never, "text");
        return connection;
      },
    };
    const ladder = await climbed(faulty, { scales: [6] }, shared);
    expect(endings(ladder)).toEqual(["6 harness_error", "6 green"]);
    expect(ladder.steps[0]).toMatchObject({ thrown: expect.any(TypeError), json: { operations: [], checks: [] } });
  });

  it("runs both hop queries, whatever --only says", async () => {
    const { steps } = await climbed(pairsSystem("false-path"), { scales: [6], only: ["one-hop"] }, shared);
    expect(steps[0]?.json.failure?.phase).toBe("two-hop");
  });

  it("neither passes nor blames a system when our own share takes a step past its timeout", () => {
    const account = { phases: [], harnessSeconds: 30, systemSeconds: 40 };
    expect(overrun(account, { seconds: 70 })).toBeUndefined();
    expect(overrun(account, { seconds: 60 })).toMatchObject({ errorClass: "harness_error" });
  });

  it("does not pass a notch at which the program is missing", async () => {
    const missing = lineSystem({ name: "missing", command: [`${scratch()}/absent`] });
    expect(endings(await climbed(missing, { scales: [6, 7] }, shared))).toEqual(["6 harness_error", "6 harness_error"]);
  });

  it("blames no system for a graph that the harness cannot make", async () => {
    const ladder = await climbed(pairsSystem(), { scales: [35, 38] }, shared);
    expect(endings(ladder)).toEqual(["35 harness_error"]);
    expect(ladder.steps[0]?.json.evidence).toMatchObject({ gsi: "GU-10-3XL-D00", workloads_run: [] });
  });

  it("recounts a store that does not persist, says so, and is blocked by a skip", async () => {
    const skips = new Map([[8, "no room"]]);
    const ladder = await climbed(await builtIn("oxigraph"), { scales: [6, 8, 12], skips }, shared);
    expect(endings(ladder)).toEqual(["6 green", "8 out_of_envelope_skip"]);
    expect(ladder.steps.map(({ json }) => json.evidence)).toMatchObject([
      {
        workloads_run: ["generate", "ingest", "sparql_limit_1hop", "sparql_limit_2hop"],
        disk_used_bytes: 0,
        notes: expect.stringContaining("less than the contract's green"),
      },
      { pass: false, notes: "no room" },
    ]);
  });

  it("claims no limit on an endpoint's memory, and leaves its triples alone", async () => {
    const endpoint = await startEndpoint();
    onTestFinished(() => endpoint.close());
    endpoint.store.update("INSERT DATA { <urn:a> <https://w3id.org/graph-assay/graph#link> <urn:b> }");
    const before = endpoint.quads();
    const { steps } = await climbed(await builtIn(endpoint.url), { scales: [6] }, shared);
    expect(steps[0]?.json.evidence).toMatchObject({
      pass: true,
      rss_peak_bytes: null,
      machine_envelope: { rss_bytes: null, disk_bytes: null, timeout_s: 100 },
    });
    expect(endpoint.quads()).toEqual(before);
  });

  it("resumes where it was interrupted, but not once it has ended, nor with another version", async () => {
    const { ledger } = shared;
    const choices = { scales: [3, 4], label: "resumed" };
    const controller = new AbortController();
    const onProgress = ({ type }) => type === "run" && setTimeout(() => controller.abort(new Error("Ctrl-C")), 30);
    await expect(climbed(pairsSystem(), choices, { ledger, signal: controller.signal, onProgress })).rejects.toThrow(
      "Ctrl-C",
    );

    const resumed = await climbed(pairsSystem(), choices, { ledger });
    expect(resumed.steps[0]?.json.failure).toBeUndefined();
    expect([resumed.earlier.map(({ json }) => json.evidence.scale), endings(resumed)]).toEqual([[3], ["4 green"]]);
    const batch = resumed.node;
    expect(storedSteps(await Catalogue.open(ledger), { batch })).toHaveLength(2);

    const again = await climbed(pairsSystem(), { ...choices, scales: [3] }, { ledger });
    expect([again.earlier, endings(again)]).toEqual([[], ["3 green"]]);
    const upgraded = await climbed(pairsSystem("none", 0, { PAIRS_VERSION: "2" }), choices, { ledger });
    expect([upgraded.earlier, endings(upgraded)]).toEqual([[], ["3 green", "4 green"]]);
  });
});

describe("the derived matrix", () => {
  it("has independent cells, and says when the contract's edgefactor kept one below its target", async () => {
    const choices = { track: "derived", scales: [5, 6], densities: [0.95], contractEdgefactor: true } as const;
    const skips = new Map([[5, "not wanted"]]);
    const { steps } = await climbed(pairsSystem(), { ...choices, skips }, shared);
    expect(steps[1]?.json.evidence).toMatchObject({
      pass: true,
      edgefactor: 29.925,
      density_tier: "D90-D100",
      target_density: 0.95,
      gsi: "GU-01-XS-D27",
      notes: expect.stringMatching(/^(?!.*exception).*edgefactor formula.*below the target/),
    });
  });

  it("reaches the target by default, discloses that, and goes on after a red cell", async () => {
    const choices = { track: "derived", scales: [4], densities: [0.5, 0.95] } as const;
    const { steps } = await climbed(pairsSystem("false-path"), choices, shared);
    const notes = expect.stringMatching(/without replacement.*Envelope exception/);
    expect(steps.map(({ json }) => json.evidence)).toMatchObject([
      { gsi: "GU-01-XS-D50", edgefactor: 60 / 16, pass: false, notes },
      { gsi: "GU-01-XS-D95", pass: false, notes },
    ]);
  });
});

it("leaves a ledger that verifies", async () => {
  expect(
    (await verifyPath(shared.ledger.directory)).findings.filter(({ severity }) => severity === "violation"),
  ).toEqual([]);
});

it.each<[object, string]>([
  [{ exactDensity: true }, "--exact-density"],
  [{ track: "derived", graph500: true }, "--graph500"],
  [{ contractEdgefactor: true }, "--contract-edgefactor"],
  [{ track: "derived", scales: [16] }, "up to SCALE 15"],
  [{ skips: new Map([[7, "why"]]) }, "SCALE 7 is not in this run"],
  [{ track: "derived", skips: new Map([[6, "only a toy"]]) }, "ranking classes"],
  [{ only: ["bfs"] }, "--only"],
])("refuses %o before any work", async (choices, message) => {
  const ledger = new Ledger(join(scratch(), "ledger"));
  await expect(climbed(pairsSystem(), choices, { ledger })).rejects.toThrow(message);
  expect(ledger.exists).toBe(false);
});
