import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, it } from "vitest";
import { loadModel } from "../../src/datasets/remark/model.js";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { instancesIn } from "../../src/operations/instance-pieces.js";
import { localReport } from "../../src/reporting/local.js";
import { remarkTrial } from "../../src/suites/remark/conduct.js";
import { resolveSystem } from "../../src/systems/resolve.js";
import { dataOf, type Edit, extended, switchOff } from "../suites/remark/models.js";
import { scratch } from "../support/cli.js";
import { type Fault, plain, startEndpoint } from "../support/endpoint.js";
import { when } from "../support/endpoint-faults.js";
import { measured, quietly } from "../support/experiment.js";

const ledger = new Ledger(scratch());
const [endpoint, honest] = [await startEndpoint(), await startEndpoint()];
const systemAt = ({ url }: typeof endpoint) => resolveSystem(url, { systems: new Map() });
const trialOf = async (edit?: Edit) =>
  remarkTrial(
    await loadModel(),
    await dataOf(0.01, edit),
    { only: ["add-author"], samples: 2, timeout: 30 },
    quietly(ledger),
  );
let trial: Awaited<ReturnType<typeof trialOf>>;
beforeAll(async () => {
  trial = await trialOf();
});
afterAll(() => Promise.all([endpoint.close(), honest.close()]));

const stateOf = ({ json }) => json.checks.find(({ name }) => name === "state-after-updates");
async function run(fault?: Fault, chosen = trial) {
  endpoint.fault = fault;
  return (await measured(chosen, [await systemAt(endpoint)], { ledger })).runs[0];
}

/** An update that adds an author also changes one triple of the data, and keeps the count. */
function swapping(pattern: string): Fault {
  let done = false;
  return ({ kind, text, honest }) => {
    if (!done && kind === "update" && text.includes("givenName") && text.length < 4000) {
      const triple = (object: string) => `GRAPH ?g { ?s ?p ${object} }`;
      const one = `SELECT * { ${triple("?o")} FILTER (${pattern}) } ORDER BY DESC(?o) LIMIT 1`;
      endpoint.store.update(`DELETE { ${triple("?o")} } INSERT { ${triple('"swapped"')} } WHERE { ${one} }`);
      done = true;
    }
    return honest();
  };
}
const TITLE = "STRENDS(STR(?p), 'title')";

const isPiece = ({ text }) => text.includes("CONSTRUCT");
/** As a server that cuts its answers off, and does not say so. */
const capping =
  (most: number, otherwise: Fault = ({ honest }) => honest()): Fault =>
  (context) => {
    if (!isPiece(context)) return otherwise(context);
    const answer = context.honest();
    return { ...answer, body: answer.body.split("\n").slice(0, most).join("\n") };
  };

it.each([
  ["the default model", undefined],
  ["nodes nested two deep", (turtle: string) => extended(turtle).replace("ex:note", "ex:bemærkning")],
  ["nested IRIs", (turtle: string) => switchOff("blankNodes")(extended(turtle))],
])("finds the data as loaded, each subject in one instance, with %s", async (_, edit) => {
  const chosen = await trialOf(edit);
  const instances = [];
  for await (const some of instancesIn(chosen.file.path)) instances.push(...some);
  expect(`${instances.flatMap(({ lines }) => lines).join("\n")}\n`).toBe(readFileSync(chosen.file.path, "latin1"));
  const subjects = instances.flatMap(({ lines }) => [...new Set(lines.map((line) => line.split(" ")[0]))]);
  expect(new Set(subjects).size).toBe(subjects.length);
  expect(stateOf(await run(undefined, chosen))).toMatchObject({ outcome: "correct" });
});

it.each([TITLE, "isBlank(?s) && STRENDS(STR(?p), 'city')"])(
  "fails a run whose update swaps a triple: %s",
  async (which) => {
    const swapped = await run(swapping(which));
    expect(swapped.newFailures).toEqual(["state-after-updates"]);
    expect(stateOf(swapped)).toMatchObject({ outcome: "wrong", diff: expect.stringContaining('"swapped"') });
  },
);

it("fails a level of load and a gate in the same way", async () => {
  endpoint.fault = swapping(TITLE);
  const load = { rate: 10, duration: 0.2, writeShare: 1 };
  const [level] = (await measured(trial, [await systemAt(endpoint)], { ledger }, load)).runs;
  expect(level.newFailures).toEqual(["state-after-updates"]);

  endpoint.fault = swapping(TITLE);
  const systems = [await systemAt(honest), await systemAt(endpoint)];
  const [{ result }] = (await measured(trial, systems, { ledger, method: "gate" }, { samples: 2, budget: 1 })).gates;
  expect(result.figures).toContainEqual(
    expect.objectContaining({ name: "state-after-updates", answers: "newly-wrong" }),
  );
});

it("fits its pieces to a limit on results, and still finds a swap", async () => {
  const refusing = when(
    (call) => isPiece(call) && call.text.length > 4000,
    () => plain(400, "too long"),
  );
  expect(stateOf(await run(capping(200)))).toMatchObject({ outcome: "correct" });
  expect(stateOf(await run(refusing))).toMatchObject({ outcome: "correct" });
  expect(stateOf(await run(capping(200, swapping(TITLE))))).toMatchObject({ outcome: "wrong" });
});

it("says why, and convicts nobody, where one instance does not fit", async () => {
  const capped = await run(capping(3));
  const message = expect.stringContaining("the store cuts an answer off at 3 triples");
  expect([capped.json.pass, stateOf(capped)]).toMatchObject([true, { outcome: "unchecked", message }]);
  const [caveats] = await localReport(await Catalogue.open(ledger), "caveats", { run: [capped.node] });
  expect(caveats.results.results.bindings.map(({ note }) => note.value)).toContainEqual(message);
});
