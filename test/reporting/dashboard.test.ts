import { expect, it } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { DASHBOARD, DASHBOARD_FORMATS, seriesOf } from "../../src/reporting/render/dashboard.js";
import { runAssay } from "../support/cli.js";
import { ledgerWith, type MadeUpRun } from "../support/evidence.js";
import { localReport } from "../support/reports.js";

async function series(...runs: MadeUpRun[]) {
  const [section] = await localReport(await Catalogue.open((await ledgerWith(...runs)).ledger), DASHBOARD);
  return seriesOf(section?.results.results.bindings ?? []);
}

it("exports correct times in each dashboard's units, and counts the rest", async () => {
  const all = await series({ times: { a: 0.002, b: "wrong", c: "unsupported" } });
  const [time, untimed] = [all[0]?.times[0]?.name ?? "", all[0]?.untimed.name ?? ""];
  expect([time, untimed]).toEqual([
    expect.stringMatching(/^alpha \/ .* \/ a$/),
    time.replace(/a$/, "(without a time)"),
  ]);
  expect(DASHBOARD_FORMATS["github-action-benchmark"](all)).toMatchObject([
    { name: time, unit: "ms", value: 2 },
    { name: untimed, value: 2, extra: "b: wrong\nc: unsupported" },
  ]);
  const latency = { value: 2e6, lower_value: expect.any(Number), upper_value: expect.any(Number) };
  const count = { "without-a-time": { value: 2 } };
  expect(DASHBOARD_FORMATS["bencher-v0"](all)).toEqual({ [time]: { latency }, [untimed]: count });
  expect(DASHBOARD_FORMATS["bencher-v1"](all)).toEqual({
    [time]: [{ measures: { latency } }],
    [untimed]: [{ measures: count }],
  });
});

it("gives no time that is tainted or unchecked, counts a failed check, and no name twice", async () => {
  const times = { a: 0.002 };
  const checks = [{ name: "stop", outcome: "error", explanation: { message: "it hung" } }] as const;
  const all = await series({ times, tainted: true }, { times, unchecked: true }, { times, result: { checks } });
  expect(all.map(({ times, untimed }) => `${times.length} ${untimed.reasons}`).sort()).toEqual([
    "0 a: tainted",
    "0 a: unchecked",
    "1 stop: error",
  ]);
  expect(new Set(all.map(({ untimed }) => untimed.name)).size).toBe(3);
});

it("warns of what has no time, and refuses another report", async () => {
  const { ledger } = await ledgerWith({ times: { a: 0.002, b: "timeout" } });
  const args = ["--format", "github-action-benchmark", "--ledger", ledger.directory];
  const { code, stdout, stderr } = await runAssay(["report", ...args]);
  expect([code, JSON.parse(stdout).length, stderr]).toEqual([0, 2, expect.stringMatching(/warning: .*b: timeout/)]);
  expect(await runAssay(["report", "summary", ...args])).toMatchObject({ code: 2 });
});
