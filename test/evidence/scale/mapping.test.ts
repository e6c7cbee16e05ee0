import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { activityRecord } from "../../../src/evidence/build.js";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import { annotationRecord } from "../../../src/evidence/records/annotation.js";
import { stepStatements } from "../../../src/evidence/scale/mapping.js";
import type { Step } from "../../../src/evidence/scale/step.js";
import { stepOfRecord, storedSteps } from "../../../src/evidence/scale/stored.js";
import { verifyPath } from "../../../src/evidence/verify/verify.js";
import { CONTRACT_EXAMPLE, ledgerWithLadders, madeUpStep, SAMPLE_LADDERS } from "../../support/ladders.js";

function roundTrip(step: Step) {
  const { evidence, details } = stepOfRecord(activityRecord(stepStatements(step))) ?? {};
  return { evidence, details };
}

describe("the mapping between a step and its statements", () => {
  it("gives the contract's example back, with its fields in the contract's order", () => {
    expect(JSON.stringify(roundTrip({ evidence: CONTRACT_EXAMPLE }).evidence)).toBe(JSON.stringify(CONTRACT_EXAMPLE));
  });

  it("gives every detail back", () => {
    const flags = { graph500Comparable: false, envelopeException: true, exactDensity: true, workloadComplete: false };
    const step = madeUpStep({
      scale: 12,
      error: "oom",
      details: { ...flags, reopened: false, graph500: { NBFS: 64 } },
    });
    expect(roundTrip(step)).toStrictEqual(step);
  });

  it("keeps unknown fields, nulls, absent fields, empty objects and the order of arrays", () => {
    const words = fc.oneof(fc.string({ unit: "binary", maxLength: 8 }), fc.constantFrom('"', "\\n", "\n", "__proto__"));
    const maybe = <Value>(value: fc.Arbitrary<Value>) => fc.option(value, { freq: 3 });
    const amount = maybe(fc.double({ min: 0, noNaN: true, noDefaultInfinity: true }));
    const other = fc.jsonValue({ maxDepth: 2 });
    const some = (model: Record<string, fc.Arbitrary<unknown>>, requiredKeys: string[] = []) =>
      fc.record({ ...model, other, ["__proto__"]: other }, { requiredKeys });
    const pinned = { name: fc.constant("x"), source: fc.constant("y"), version: fc.constant("1") };
    const ldbc = {
      benchmark: words,
      workload: maybe(words),
      sf_or_dataset: fc.oneof(fc.constantFrom("1", "wiki-Talk"), fc.nat()),
      spec_version: words,
    };
    const varied = some(
      {
        workloads_run: fc.array(words, { maxLength: 12 }),
        wall_time_s: amount,
        teps: amount,
        notes: maybe(words),
        artifact_checksums: maybe(fc.dictionary(words, words)),
        ldbc: maybe(some(ldbc, Object.keys(ldbc))),
        driver: maybe(some({ ...pinned, commit: maybe(words) }, Object.keys(pinned))),
        machine_envelope: some({ rss_bytes: amount, timeout_s: amount }),
      },
      ["workloads_run", "machine_envelope"],
    );
    const { wall_time_s, teps, notes, artifact_checksums, ldbc: _, driver, ...fixed } = CONTRACT_EXAMPLE;
    const property = fc.property(varied, (fields) => {
      const evidence = JSON.parse(JSON.stringify({ ...fixed, ...fields }));
      expect(roundTrip({ evidence }).evidence).toStrictEqual(evidence);
    });
    fc.assert(property, { seed: 6, numRuns: 200 });
  });

  it("refuses to write a step that breaks the contract", () => {
    expect(() => stepStatements({ evidence: { ...CONTRACT_EXAMPLE, edgefactor: 8 } })).toThrow(
      /edgefactor: the official/,
    );
  });
});

describe("a ledger of steps", async () => {
  const { ledger, nodes } = await ledgerWithLadders(...SAMPLE_LADDERS);

  it("verifies, with its skipped notch and the step that failed before its data existed", async () => {
    expect(await verifyPath(ledger.directory)).toMatchObject({ verified: true, runs: 12, findings: [] });
  });

  it("gives one ladder's steps back in order, without those that were retracted", async () => {
    await ledger.append({ records: [annotationRecord(nodes[3] ?? "", { retractionReason: "a busy machine" })] });
    const catalogue = await Catalogue.open(ledger);
    const steps = storedSteps(catalogue, { ladderKey: "ladder of alpha" });
    const expected = SAMPLE_LADDERS[0]?.steps.toSpliced(3, 1).map((step) => madeUpStep(step));
    expect(steps.map(({ evidence, details }) => ({ evidence, details }))).toStrictEqual(expected);
    expect(steps[0]).toMatchObject({ node: nodes[0], systemName: "alpha", suite: "scale" });
    expect(storedSteps(catalogue, { batch: steps[0]?.batch })).toHaveLength(11);
  });
});
