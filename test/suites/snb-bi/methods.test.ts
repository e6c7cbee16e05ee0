import { expect, it } from "vitest";
import { Ledger } from "../../../src/evidence/ledger.js";
import { verifyPath } from "../../../src/evidence/verify/verify.js";
import { scratch } from "../../support/cli.js";
import { editRows, when } from "../../support/endpoint-faults.js";
import { experiment } from "../../support/experiment.js";
import { incorrect } from "../../support/ldbc.js";
import { serve } from "../../support/queries-run.js";
import { folderWith, networkFiles } from "./network.js";

const ledger = new Ledger(scratch());
// BI19a is a loop of requests.
const reads = { data: folderWith(networkFiles()), only: ["BI1", "BI19a"], readsOnly: true, maxRss: 2 ** 32 };

it("checks every answer under load, in each system's own dialect", async () => {
  const options = { ...reads, clients: 2, rate: 20, duration: 0.3 };
  const { runs } = await experiment("snb-bi", options, [(await serve())[0], "duckdb"], { ledger });
  expect(runs.map(({ json }) => incorrect(json))).toEqual([[], [], [], []]);
  expect(runs[3]?.json.load).toMatchObject({ requests: 6, correct: 6 });
  for (const { json } of runs) expect(json.checks).toContainEqual({ name: "count-after-load", outcome: "correct" });
  expect(await verifyPath(ledger.directory)).toMatchObject({ verified: true });
});

it("finds a wrong answer to a call that was answered rightly before", async () => {
  let seen = 0;
  const [endpoint] = await serve(
    when(
      ({ text }) => text.includes("lengthCategory") && ++seen === 5,
      editRows(() => []),
    ),
  );
  const system = { ...endpoint, jit: false };
  const { runs } = await experiment("snb-bi", { ...reads, only: "BI1", rate: 20, duration: 0.5 }, [system], { ledger });
  expect(runs[0]?.json).toMatchObject({ operations: [{ outcome: "wrong" }], load: { failed: 1 } });
});

it("refuses load with updates, and names the way out", async () => {
  await expect(experiment("snb-bi", { ...reads, readsOnly: false, clients: 2 }, ["oxigraph"])).rejects.toMatchObject({
    message: expect.stringContaining("its steps depend on each other"),
    fix: expect.stringContaining("--reads-only"),
  });
  await expect(
    experiment("snb-bi", { ...reads, clients: 2, writeShare: 0.5 }, ["oxigraph"], { ledger }),
  ).rejects.toThrow("there is no update to send");
});

it("gates two systems, each in its own dialect", async () => {
  const options = { ...reads, only: "BI1", samples: 2, budget: 1 };
  const { runs } = await experiment("snb-bi", options, [(await serve())[0], "duckdb"], { ledger, method: "gate" });
  expect(runs.map(({ json }) => json.operations)).toMatchObject([[{ outcome: "correct" }], [{ outcome: "correct" }]]);
});

it.each([
  ["its reads alone", reads, ["BI1", "BI19a"]],
  ["its updates", { ...reads, readsOnly: false, only: ["BI1", "inserts", "deletes"] }, ["BI1", "inserts", "deletes"]],
])("gates %s", async (_, given, names) => {
  const options = { ...given, samples: 2, budget: 1 };
  const systems = [(await serve())[0], (await serve())[0]];
  const { gates, runs } = await experiment("snb-bi", options, systems, { ledger, method: "gate" });
  expect(runs.map(({ json }) => incorrect(json))).toEqual([[], []]);
  expect(gates[0]?.result.operations.map(({ name }) => name)).toEqual(names);
  expect(await verifyPath(ledger.directory)).toMatchObject({ verified: true });
});
