import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import { Ledger } from "../../../src/evidence/ledger.js";
import { open } from "../../../src/evidence/rdf.js";
import { hashOfNiUri } from "../../../src/evidence/record.js";
import { decodeSamples } from "../../../src/evidence/samples.js";
import { verifyPath } from "../../../src/evidence/verify/verify.js";
import { BUDGET } from "../../../src/operations/reference/client.js";
import { resolveSystem } from "../../../src/systems/resolve.js";
import { XSD } from "../../../src/terms.js";
import { copyOf, rewrite } from "../../evidence/bundle/fixtures.js";
import { imported } from "../../evidence/peers/imported.js";
import { callAssay } from "../../support/call.js";
import { scratch } from "../../support/cli.js";
import { type Fault, plain, startEndpoint } from "../../support/endpoint.js";
import { acknowledge, editRows, hang } from "../../support/endpoint-faults.js";
import { experiment } from "../../support/experiment.js";
import { localReport } from "../../support/reports.js";

const ledger = new Ledger(scratch());

/** An endpoint with a fault for the requests that hold each text. */
async function store(faults: Record<string, Fault> = {}) {
  const fault: Fault = (context) => {
    const [, own] = Object.entries(faults).find(([text]) => context.text.includes(text)) ?? [];
    return own ? own(context) : context.honest();
  };
  const endpoint = await startEndpoint({ fault });
  onTestFinished(() => endpoint.close());
  return endpoint;
}

async function run(options, ...endpoints) {
  const given = { products: 12, mixes: 2, warmUp: 1, ...options };
  const made = await experiment(
    "bsbm",
    given,
    endpoints.map(({ url }) => url),
    { ledger },
  );
  return { ...made, json: made.runs.map(({ json }) => json) };
}

const notCorrect = ({ operations }) =>
  Object.fromEntries(operations.flatMap(({ name, outcome }) => (outcome === "correct" ? [] : [[name, outcome]])));
const sum = (values) => values.reduce((a, b) => a + b);

async function timedSamples({ node }) {
  const record = (await Catalogue.open(ledger)).record(node);
  const samples = await decodeSamples(ledger.readBlob(hashOfNiUri(open(record).at("assay:samples"))));
  return samples.filter(({ phase }) => phase === "timed");
}

async function shown({ runs }) {
  const [section] = await localReport(await Catalogue.open(ledger), "bsbm", { run: runs.map(({ node }) => node) });
  return section.tables.map(({ rows }) => rows.map((row) => row.map(({ text }) => text)));
}

it("scores Explore as the official driver does, and gives a store that fails no score", async () => {
  const xml = scratch();
  const faulty = await store({
    "?propertyTextual5": editRows((rows) => rows.slice(1)),
    CONSTRUCT: () => plain(500, "out of order"),
    DESCRIBE: () => plain(200, "", { "content-type": "application/n-triples" }),
  });
  const made = await run({ xml }, await store(), faulty);
  const [good, bad] = made.json;
  expect([made.method, notCorrect(good)]).toEqual(["interleaved", {}]);
  expect(notCorrect(bad)).toEqual({ E2: "wrong", E9: "unchecked", E12: "error" });

  const samples = await timedSamples(made.runs[0]);
  const cqet = sum(samples.map(({ seconds }) => seconds)) / 2;
  const details = samples.flatMap(({ operation, seconds }) => (operation === "E2" ? seconds : []));
  expect([samples.length, details.length]).toEqual([50, 12]);
  expect(good.mixes.qmph * cqet).toBeCloseTo(3600, 6);
  expect(good.mixes.operations[1].qps).toBeCloseTo(12 / sum(details), 6);
  expect(good.mixes.operations[1].seconds.geometricMean).toBeCloseTo(details.reduce((a, b) => a * b) ** (1 / 12), 9);
  expect(bad.mixes.qmph).toBeUndefined();
  expect(bad.mixes.operations[1]).toEqual({ name: "E2", unchecked: 0, failed: 18 });
  expect(made.comparisons.against()[0].failed).toEqual(["E2", "E12"]);

  const [mixes, , queries] = await shown(made);
  expect(mixes[0]).toEqual(expect.arrayContaining([Math.round(good.mixes.qmph).toLocaleString("en"), "50 correct"]));
  expect(mixes[1]).toEqual(expect.arrayContaining(["none", "wrong: E2; error: E12"]));
  expect(queries.map((row) => row.at(-1))).toEqual(expect.arrayContaining(["18 wrong", "8 unchecked", "1 error"]));

  const [ofGood, ofBad] = made.json.map(({ id }) =>
    readFileSync(
      join(
        xml,
        readdirSync(xml).find((name) => name.includes(id.slice(0, 8))),
      ),
      "utf8",
    ),
  );
  expect(ofGood).toContain(`<qmph>${good.mixes.qmph.toFixed(2)}</qmph>`);
  expect(ofGood).toMatch(/<query nr="6">\s*<executecount>0<.*<query nr="7" outcome="correct">\s*<executecount>8</s);
  expect(ofBad).toMatch(/<qmph>0.00<.*<query nr="2" outcome="wrong">\s*<executecount>0<\/executecount>\s*<aqet>0.0</s);
  const own = await imported("own.xml", ofBad);
  expect(JSON.stringify(await own.rows("caveats"))).toContain("written by graph-assay");
  const [, again] = await own.rows("bsbm");
  expect([again.operation, again.outcome, again.qmph]).toEqual(["Q2", "Error", undefined]);
});

it("lets rounding and a refused cast pass in Business Intelligence, and no dropped row", async () => {
  // As Virtuoso does, it gives decimals for floats.
  const rounded = editRows((rows) => {
    for (const cell of rows.flatMap(Object.values))
      if (cell.datatype?.endsWith("#float"))
        Object.assign(cell, { value: Number(cell.value).toPrecision(6), datatype: `${XSD}decimal` });
    return rows;
  });
  const strict = await store();
  strict.fault = ({ text, honest }) => {
    if (!text.includes("xsd:string(")) return honest();
    const default_graph = [...new Set(strict.store.match().map(({ graph }) => graph))].slice(0, 1);
    const options = { results_format: "application/sparql-results+json", default_graph };
    const body = strict.store.query(text.replaceAll("xsd:string(?price)", "xsd:dateTime(?price)"), options);
    return plain(200, body, { "content-type": options.results_format });
  };
  const dropping = await store({ "xsd:float": editRows((rows) => rows.slice(0, -1)) });
  const { json } = await run({ useCase: "bi", warmUp: 0 }, await store({ "xsd:float": rounded }), strict, dropping);
  expect(notCorrect(json[0])).toEqual({});
  expect(json[0].operations[3].deviations).toEqual(["xsd:decimal for xsd:float"]);
  expect(notCorrect(json[1])).toEqual({ B4: "unchecked", B5: "unchecked", B8: "unchecked" });
  expect(notCorrect(json[2])).toMatchObject({ B3: "wrong", B4: "wrong", B5: "wrong" });
});

describe("Explore and Update", () => {
  const options = { useCase: "update", products: 24, mixes: 6 };

  it("shares the mixes among clients, goes by the wall time, and writes in no graph but its own", async () => {
    // An update takes effect well after it was sent and well before it is acknowledged.
    const slowly: Fault = async ({ honest }) => {
      await sleep(10);
      const answer = honest();
      await sleep(10);
      return answer;
    };
    const endpoint = await store({ "INSERT DATA": slowly, "DELETE WHERE": slowly });
    const offer = "<http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromVendor1/Offer";
    const theirs = Array.from({ length: 480 }, (_, at) => `${offer}${at + 1}> <urn:p> "theirs" .`).sort();
    endpoint.store.load(theirs.join("\n"), { format: "nt" });
    const made = await run({ ...options, clients: 3 }, endpoint);
    const [{ mixes, checks }] = made.json;
    expect([made.method, made.report, notCorrect(made.json[0])]).toEqual(["load", "bsbm", {}]);
    expect(checks).toContainEqual({ name: "count-after-updates", outcome: "correct" });
    expect(endpoint.quads()).toEqual(theirs);

    const samples = await timedSamples(made.runs[0]);
    const wall = Math.max(...samples.map(({ startSeconds, seconds }) => startSeconds + seconds));
    const busy = sum(samples.map(({ seconds }) => seconds));
    expect([samples.length, mixes.clients, mixes.wallSeconds]).toEqual([180, 3, wall]);
    expect(
      samples
        .toSorted((a, b) => a.startSeconds - b.startSeconds)
        .slice(0, 3)
        .map(({ mix }) => mix),
    ).toEqual([0, 1, 2]);
    expect(mixes.qmph).toBeCloseTo((3600 * 6) / wall, 6);
    expect(mixes.operations[0].qps).toBeCloseTo(busy / wall / mixes.operations[0].seconds.mean, 6);
  });

  it("does not call the count correct where the reference has none", async () => {
    const { bytes } = BUDGET;
    BUDGET.bytes = 1000;
    onTestFinished(() => void Object.assign(BUDGET, { bytes }));
    const { json } = await run({ useCase: "update", products: 7, mixes: 1, warmUp: 0, only: "U1" }, await store());
    expect(json[0].checks).toContainEqual(
      expect.objectContaining({ name: "count-after-updates", outcome: "unchecked" }),
    );
  });

  it("convicts a store that loses its deletes, and files the update with the query that shows it", async () => {
    const {
      json: [run1],
    } = await run(options, await store({ "DELETE WHERE": acknowledge }));
    expect(notCorrect(run1)).toMatchObject({ U2: "wrong" });
    expect(notCorrect(run1).U1).toBeUndefined();
    expect([run1.mixes.qmph, run1.operations[2].tainted]).toEqual([undefined, true]);
    expect(run1.checks).toContainEqual(expect.objectContaining({ name: "count-after-updates", outcome: "wrong" }));
    expect(readFileSync(join(run1.operations[1].finding.folder, "queries", "U2.ru"), "utf8")).toContain("DELETE WHERE");
  });
});

it("stops all clients at a timeout, and keeps no time", async () => {
  const {
    json: [timedOut],
  } = await run({ clients: 2, warmUp: 0, timeout: 1 }, await store({ hasValue: hang }));
  expect(new Set(timedOut.operations.map(({ outcome }) => outcome))).toEqual(new Set(["timeout"]));
  expect([timedOut.mixes.qmph, timedOut.mixes.operations[0].qps]).toEqual([undefined, undefined]);
});

it.each(["explore", "update"])("lets the systems vote above the reference's size, in %s", async (useCase) => {
  const { bytes } = BUDGET;
  BUDGET.bytes = 1000;
  onTestFinished(() => void Object.assign(BUDGET, { bytes }));
  const endpoints = [
    await store(),
    await store(),
    await store({ "?propertyTextual5": editRows((rows) => rows.slice(1)) }),
  ];
  const systems = await Promise.all(endpoints.map(({ url }) => resolveSystem(url, { systems: new Map() })));
  for (const [at, system] of systems.entries()) system.disclosure = { ...system.disclosure, title: `Store ${at}` };
  const updating = useCase === "update" && { useCase, products: 5, mixes: 2, only: ["U1", "E2"] };
  const { runs } = await experiment("bsbm", { products: 3, mixes: 1, warmUp: 0, only: "E2", ...updating }, systems, {
    ledger,
  });
  expect(runs.map(({ json }) => json.operations.at(-1).outcome)).toEqual(["correct", "correct", "wrong"]);
  if (!updating) return;
  const shared = await experiment("bsbm", { ...updating, warmUp: 0, clients: 2 }, systems, { ledger });
  expect(shared.runs.map(({ json }) => json.operations.at(-1).outcome)).toEqual(Array(3).fill("unchecked"));
});

it("gives a part of the mix no QMpH", async () => {
  const {
    json: [part],
  } = await run({ only: ["E2", "e7"] }, await store());
  expect(part.mixes.operations.map(({ name, qps }) => [name, qps > 0])).toEqual([
    ["E2", true],
    ["E7", true],
  ]);
  expect([part.pass, part.mixes.qmph]).toEqual([true, undefined]);
});

it("verifies all of that, and no figure that the samples do not give", async () => {
  const copy = copyOf(ledger.directory);
  const forged = ["mixesPerHour", "queriesPerSecond", "mixesWallSeconds"];
  rewrite(copy, "#mixesWallSeconds>", (text) =>
    forged.reduce((edited, term) => edited.replace(new RegExp(`(#${term}> ")[^"]*`), "$1987"), text),
  );
  const { findings } = await verifyPath(copy);
  expect(findings.map(({ rule, path }) => `${rule} ${path}`).sort()).toEqual(
    forged.map((term) => `samples-agree assay:${term}`).sort(),
  );
});

it.each(["--rate 5", "--clients 2 --duration 5"])("refuses %s", async (flags) => {
  const { code, stderr } = await callAssay(`run bsbm --system oxigraph ${flags}`.split(" "));
  expect([code, stderr]).toEqual([2, expect.stringContaining("share a fixed number of query mixes")]);
});
