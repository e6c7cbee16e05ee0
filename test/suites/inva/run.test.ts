import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import { Ledger } from "../../../src/evidence/ledger.js";
import { sha256 } from "../../../src/evidence/record.js";
import { select } from "../../../src/index.js";
import { INVA_OPERATIONS, isEdit, isScope } from "../../../src/operations/inva/model.js";
import type { InvaAnswer, InvaRequest } from "../../../src/operations/inva/requests.js";
import { encodeExpected } from "../../../src/operations/inva/stored.js";
import { SystemFailure } from "../../../src/operations/reply.js";
import { attributed } from "../../../src/suites/inva/attributed.js";
import { LIMITS } from "../../../src/suites/inva/draw-interaction.js";
import { readMatrix } from "../../../src/suites/inva/matrix.js";
import { offeringOf } from "../../../src/suites/inva/offers.js";
import { recordWorkload, storedWorkload } from "../../../src/suites/inva/stored-workload.js";
import { type InvaRunJson, invaData } from "../../../src/suites/inva/trial.js";
import { REFERENCE_DISCLOSURE } from "../../../src/systems/reference/disclosure.js";
import { exploringEngine, REFERENCE_OFFER } from "../../../src/systems/reference/inva/engine.js";
import type { Connection, System } from "../../../src/systems/system.js";
import { runInva } from "../../support/inva.js";

const folder = mkdtempSync(join(tmpdir(), "assay-inva-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));
const ledger = new Ledger(join(folder, "ledger"));
const data = await invaData(ledger, "d1");
const given = await attributed(data.graph);
const wanted = [
  ...INVA_OPERATIONS.filter((name) => name.startsWith("scope")),
  "delete-node",
  "update-node",
  "degree",
  "count",
] as const;
const recipe = { seed: "3", workflows: 5, matrix: await readMatrix(), operations: wanted, limits: LIMITS };
const workload = await recordWorkload(ledger, data, given, recipe);
const steps = workload.choice.operations;

/** Answers in place of the engine, which it may call. */
type Fault = (request: InvaRequest, answer: () => InvaAnswer) => InvaAnswer;

/** The reference engine in this process. Loading takes 0.5 s by its clock, a count 2 s and all else 0.25 s. */
function fake(fault: Fault, operations = INVA_OPERATIONS): System {
  let engine = exploringEngine();
  const clear = async (): Promise<void> => {
    engine = exploringEngine();
  };
  const connection = {
    disclosure: REFERENCE_DISCLOSURE,
    capabilities: [],
    explorer: {
      offer: { ...REFERENCE_OFFER, operations },
      load: async (files) => Promise.resolve(engine.loadNetwork?.(files)).then(() => 0.5),
      send: async (request) => ({
        answer: fault(request, () => engine.interact?.(request) as InvaAnswer),
        seconds: request.operation === "count" ? 2 : 0.25,
      }),
    },
    clear,
    recover: () => clear().then(() => "emptied"),
    noop: async () => 1e-4,
    footprint: async () => ({}),
    cpuSeconds: () => undefined,
    stop: clear,
  } satisfies Partial<Connection>;
  const start = async () => connection as unknown as Connection;
  return { name: "fake", disclosure: REFERENCE_DISCLOSURE, managed: true, knownFailures: [], start };
}

async function run(system: System, replayed = workload): Promise<InvaRunJson> {
  const shared = { ledger, leftovers: ledger.leftovers, timeoutSeconds: 5, signal: new AbortController().signal };
  const entrant = { ...(await offeringOf(system, shared)), easeRating: 4 };
  const trial = { data, network: given.network, workload: replayed, scratch: mkdtempSync(join(folder, "files")) };
  return (await runInva({ ...trial, passes: 2, timeoutSeconds: 5 }, entrant, { ledger })).json;
}

const notCorrect = ({ operations }: InvaRunJson) =>
  Object.fromEntries(
    operations.filter(({ outcome }) => outcome !== "correct").map(({ name, outcome }) => [name, outcome]),
  );
const at = (index: number) => steps[index] as (typeof steps)[number];
const is = (request: InvaRequest, index: number) => JSON.stringify(request) === at(index).template;
const startsAfresh = (index: number) => "within" in at(index).request && at(index).request.within === "network";
const late = (): never => {
  throw new SystemFailure("timeout", "too late", "unsettled");
};

/** An edit in a filtered scope that has a read after it, the scope, and where that scope and its drill-downs end. */
const edit = steps.findIndex(
  ({ request, scopeNodes }, index) =>
    isEdit(request) && scopeNodes < 990 && /count|degree/.test(steps[index + 1]?.name ?? ""),
);
const scope = steps.findLastIndex(({ request }, index) => index < edit && isScope(request));
const end = steps.findIndex((_, index) => index > edit && startsAfresh(index));

test("records every metric, and replays a stored workload", async () => {
  expect(Math.min(edit, scope, end)).toBeGreaterThanOrEqual(0);
  const stored = storedWorkload(await Catalogue.open(ledger), workload.node.slice(-64, -54));
  const json = await run(
    fake((_, answer) => answer()),
    stored,
  );
  const counts = steps.filter(({ name }) => name.endsWith("count")).length;
  expect(notCorrect(json)).toEqual({});
  expect(json.operations.filter(({ interactive }) => !interactive)).toHaveLength(counts);
  const completionSeconds = 0.5 + 2 * counts + 0.25 * (steps.length - counts);
  expect(json.inva).toMatchObject({ completed: true, completionSeconds, coverage: 1, dataScale: Math.log10(2020) });
  expect(json.inva.adapterLines).toBeGreaterThan(100);
  expect(storedWorkload(await Catalogue.open(ledger), json.id).node).toBe(workload.node);
  const query = `SELECT (SUM(?accuracy) AS ?right) { ?run assay:easeRating 4 ; assay:completionSeconds [] ; assay:measurement ?m .
    ?m assay:accuracy ?accuracy ; assay:operation/assay:systemOperation [] }`;
  expect(Number((await select(ledger.directory, query)).results.bindings[0]?.right?.value)).toBe(steps.length);
});

test("a timeout costs its own step only: scopes and edits are put back", async () => {
  let calls = 0;
  const json = await run(fake((request, answer) => (is(request, edit + 1) && ++calls ? late() : answer())));
  const lateOnes = steps.filter(({ request }) => is(request, edit + 1));
  expect(notCorrect(json)).toEqual(Object.fromEntries(lateOnes.map(({ name }) => [name, "timeout"])));
  expect(calls).toBe(lateOnes.length);
  expect(json.operations.filter(({ tainted }) => tainted)).toEqual([]);
  expect(json.inva).toMatchObject({ completed: false, completionSeconds: undefined });
});

test("what follows a wrong scope is not judged, until a workflow starts from the whole network", async () => {
  const json = await run(fake((request, answer) => (is(request, scope) ? { ...answer(), nodeCount: 0 } : answer())));
  const following = steps.slice(scope + 1, end).map(({ name }) => name);
  expect(notCorrect(json)).toEqual({
    [at(scope).name]: "wrong",
    ...Object.fromEntries(following.map((name) => [name, "unchecked"])),
  });
  expect(json.operations.filter(({ judged, tainted }) => !judged && tainted).map(({ name }) => name)).toEqual(
    following,
  );
  expect(json.inva).toMatchObject({ completed: true, completionSeconds: undefined });
});

test.each([
  ["wrong", edit, () => ({})],
  ["timeout", scope, late],
])(
  "after a %s edit or scope, later steps are judged in the right scope, with tainted times",
  async (outcome, index, instead) => {
    const json = await run(fake((request, answer) => (is(request, index) ? instead() : answer())));
    expect(notCorrect(json)).toEqual({ [at(index).name]: outcome });
    expect(json.operations.filter(({ tainted }) => tainted).map(({ name }) => name)).toEqual(
      steps.slice(index + 1, end).map(({ name }) => name),
    );
  },
);

test("what a system does not offer is unsupported, and the rest is judged", async () => {
  const json = await run(fake((_, answer) => answer(), ["scope-none", "degree", "count"]));
  const lacking = steps.filter(({ name }) => !/none|degree|count/.test(name));
  expect(notCorrect(json)).toEqual(Object.fromEntries(lacking.map(({ name }) => [name, "unsupported"])));
  const answered = steps.length - lacking.length;
  expect(json.pass).toBe(true);
  expect(json.inva).toMatchObject({ completed: false, answered, completionSeconds: undefined, coverage: 2 / 35 });
  expect(json.inva.leftOut).toEqual(INVA_OPERATIONS.filter((name) => !wanted.includes(name)));
});

test("a system that loses links while loading completes nothing", async () => {
  const json = await run(fake((_, answer) => ({ ...answer(), linkCount: 1 })));
  expect(json.checks).toContainEqual(expect.objectContaining({ name: "count-after-load", outcome: "wrong" }));
  expect(new Set(json.operations.map(({ outcome }) => outcome))).toEqual(new Set(["error"]));
  expect(json.inva.completed).toBe(false);
  expect(json.inva.completionSeconds).toBeUndefined();
});

test("a workload whose answer is gone is not replayed", async () => {
  rmSync(ledger.blobPath(sha256(encodeExpected(at(0).expected))));
  const catalogue = await Catalogue.open(ledger);
  expect(() => storedWorkload(catalogue, workload.node)).toThrow(/cannot be replayed: .* is missing/);
  expect(() => storedWorkload(catalogue, data.json.id)).toThrow("neither a workload of INVA nor a run of one");
});
