import { describe, expect, it } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { aspectsOf } from "../../src/reporting/comparability.js";
import { compareRuns } from "../../src/reporting/comparison.js";
import { localReport } from "../../src/reporting/local.js";
import { withNoiseRanges } from "../../src/reporting/within-runs.js";
import { runAssay } from "../support/cli.js";
import { ledgerWith, MACHINE } from "../support/evidence.js";

const times = { a: 0.001, b: 0.01, c: 0.1 };
const { ledger, nodes } = await ledgerWith(
  { times },
  { system: "beta", times: { a: 0.002, b: 0.0101, c: "timeout" }, result: { machine: { ...MACHINE, cores: 8 } } },
  { system: "larger", times, scale: 2 },
  { system: "longer", times, samples: 9 },
  { system: "unchecked", times, unchecked: true },
);
const [alpha = "", beta = "", larger = "", longer = "", unchecked = ""] = nodes;
const catalogue = await Catalogue.open(ledger);

async function compared(run: string[], more = {}) {
  const given = { run, ...more };
  const [ratios, aspects] = await localReport(catalogue, "compare", given);
  const rows = ratios?.results.results.bindings ?? [];
  return {
    ...withNoiseRanges(compareRuns(rows, given), rows),
    aspects: Object.fromEntries(aspectsOf(aspects?.results.results.bindings ?? []).map((a) => [a.name, a.verdict])),
    table: ratios?.tables[0],
  };
}

describe("a comparison", () => {
  it("gives ratios to the first run named, and judges none of runs in turn", async () => {
    const { runs, table, inCommon } = await compared([alpha, beta]);
    const [a, , c] = runs[0]?.operations ?? [];
    // Each median's interval is its 7 samples' range: 18/700 of it to either side.
    const reach = Math.hypot(Math.log(1 - 0.18 / 7), Math.log(1 + 0.18 / 7));
    expect(a?.ratio).toBeCloseTo(2, 10);
    expect(a?.low).toBeCloseTo(2 * Math.exp(-reach), 10);
    expect(a?.high).toBeCloseTo(2 * Math.exp(reach), 10);
    expect(c).toMatchObject({ outcome: "timeout", ratio: null });
    expect(a?.verdict).toBe("undecided");
    expect(table?.columns.at(-1)?.label).toBe("ratio");
    expect(table?.notes.join()).toContain("Taken in turn");
    expect({ inCommon, failed: runs[0]?.failed }).toEqual({ inCommon: 2, failed: 1 });
    expect((await compared([beta, alpha])).runs[0]?.operations[0]?.ratio).toBeCloseTo(0.5, 10);
  });

  it("flags another machine, and does not call the unknown the same", async () => {
    const { aspects } = await compared([alpha, beta]);
    expect(aspects).toMatchObject({ dataset: "same", rewrites: "same", machine: "differs", threads: "unknown" });
  });

  it("refuses other data or another workload, unless that is its axis", async () => {
    await expect(compared([alpha, larger])).rejects.toMatchObject({ fix: expect.stringContaining("--axis dataset") });
    await expect(compared([alpha, longer], { axis: ["dataset"] })).rejects.toThrow(/workloads differ/);
    expect((await compared([alpha, larger], { axis: ["dataset"] })).aspects.dataset).toBe("differs");
  });

  it("takes unchecked times only when asked to", async () => {
    expect((await compared([alpha, unchecked])).runs[0]?.geometricMean).toBeNull();
    expect((await compared([alpha, unchecked], { unchecked: ["true"] })).runs[0]?.geometricMean).toBeCloseTo(1);
  });

  it("is printed by the command, as the audit is", async () => {
    const assay = async (...args: string[]) =>
      JSON.parse((await runAssay([...args, "--json", "--ledger", ledger.directory])).stdout);
    expect(await assay("compare", alpha, beta)).toMatchObject({ comparable: false, runs: [{ system: "beta" }] });
    expect(await assay("audit")).toMatchObject({ findings: [{ rule: "answer-unchecked", severity: "warning" }] });
  });
});
