import { createHash } from "node:crypto";
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { parquetRows } from "../../../src/datasets/parquet-rows.js";
import { Population } from "../../../src/datasets/watdiv/population.js";
import { callAssay } from "../../support/call.js";
import { scratch } from "../../support/cli.js";
import { startEndpoint } from "../../support/endpoint.js";
import { editRows, when } from "../../support/endpoint-faults.js";
import { LIBRARY, LIBRARY_MODEL, library, libraryText, ntriplesOf, triplesIn } from "../../support/watdiv.js";

const cwd = scratch();
const endpoint = await startEndpoint();
afterAll(() => endpoint.close());

const call = (line: string) => callAssay(line.split(" "), { cwd });
async function assay(line: string, code = 0) {
  const ended = await call(line);
  expect(ended.code, ended.stderr).toBe(code);
  return ended.stdout;
}
const json = async (line: string, code = 0) => JSON.parse(await assay(`${line} --json`, code));
const outcomes = ({ operations }) => operations.map(({ name, outcome }) => `${name} ${outcome}`);
const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

async function byClass(experiment: string) {
  const [header, ...lines] = (await assay(`report watdiv --experiment ${experiment} --format csv`))
    .trim()
    .split(/\r?\n/);
  const cells = (line: string) => line.replace(/"[^"]*"/g, "").split(",");
  return lines.map((line) => Object.fromEntries(cells(header).map((name, at) => [name, cells(line)[at]])));
}

it("runs the basic templates, reports them by class, and repeats them from a bundle alone", async () => {
  cpSync(LIBRARY, join(cwd, "watdiv"), { recursive: true });
  const { experiment, runs } = await json(`run watdiv --tools watdiv/bin/Release --system ${endpoint.url} --samples 2`);
  expect(outcomes(runs[0])).toEqual(["L1", "L2", "S1", "F1", "C1"].map((name) => `${name} correct`));

  const rows = await byClass(experiment.id);
  expect(rows.map((row) => `${row.class}: ${row.checked}`)).toEqual([
    "linear: 2 of 2",
    "star: 1 of 1",
    "snowflake: 1 of 1",
    "complex: 1 of 1",
  ]);
  // The median of two samples is their mean.
  const [one, two] = runs[0].operations.map(({ medianSeconds }) => medianSeconds);
  expect(Number(rows[0].mean)).toBeCloseTo((one + two) / 2, 9);
  const shown = await assay("report");
  expect(shown).toMatch(/WatDiv by class[\s\S]*ISWC\s+2014[\s\S]*not\s+WatDiv\s+0\.6's/);
  expect(await assay("query --format csv SELECT?h{?g<https://w3id.org/graph-assay/ns#modelHash>?h}")).toContain(
    sha256(libraryText),
  );

  await assay(`export ${experiment.id} --out watdiv.zip`);
  rmSync(join(cwd, "watdiv"), { recursive: true });
  const { repeats } = await json(`reproduce watdiv.zip --system ${endpoint.url} --ledger elsewhere`);
  expect(repeats).toMatchObject([{ original: runs[0].id, data: { same: true } }]);
  expect(repeats[0].operations.map(({ sameOutcome }) => sameOutcome)).toEqual(Array(5).fill(true));
});

it("gives the share of empty answers, and no mean to a class with a wrong answer", async () => {
  mkdirSync(join(cwd, "own"));
  writeFileSync(join(cwd, "own", "none.txt"), "SELECT * { ?town lib:title ?title . ?reader lib:livesIn ?town }");
  writeFileSync(join(cwd, "own", "some.txt"), "#mapping f lib:Format\nSELECT * { ?book a %f% }");
  writeFileSync(join(cwd, "own", "S1.txt"), "SELECT * { ?reader lib:floor ?floor }");
  writeFileSync(join(cwd, "own", "S2.txt"), "SELECT * { ?book lib:pages ?pages }");
  const faulty = await startEndpoint({
    fault: when(
      ({ text }) => text.includes("floor"),
      editRows((rows) => rows.slice(1)),
    ),
  });
  const line = `run watdiv --model ${LIBRARY_MODEL} --templates own --system ${faulty.url} --samples 2`;
  const { experiment, runs } = await json(line, 1).finally(() => faulty.close());
  expect(outcomes(runs[0])).toEqual(["none correct", "some correct", "S1 wrong", "S2 correct"]);
  const [linear, star] = await byClass(experiment.id);
  expect(linear).toMatchObject({ kind: "own", checked: "2 of 2", emptyShare: "0.5" });
  expect(await assay(`report operations --experiment ${experiment.id}`)).toMatch(/none +correct.*all empty.* 100% /);
  expect(star).toMatchObject({ checked: "1 of 2", mean: "", emptyShare: "" });
});

it("runs random templates on a model alone", async () => {
  const line = `run watdiv --model ${LIBRARY_MODEL} --stress 8 --max-patterns 5 --only star --samples 1`;
  const { runs } = await json(`${line} --system ${endpoint.url}`);
  expect(outcomes(runs[0])).toEqual(["T2 correct", "T6 correct"]);
});

it("generates N-Triples and a property graph", async () => {
  const { dataset } = await json(`generate watdiv --tools ${LIBRARY} --scale 2 --seed 7 --format ntriples parquet`);
  const ntriples = ntriplesOf(new Population(library, 2, "7"));
  expect(dataset.contentHash).toBe(`rdf1:${sha256(ntriples)}`);
  const rowsIn = async (table: string) => {
    const { path } = dataset.files.find((file) => basename(file.path).endsWith(`.${table}.parquet`));
    return (await parquetRows(path.startsWith("/") ? path : join(cwd, path))).rowCount;
  };
  expect(await rowsIn("Book")).toBe(80);
  expect(await rowsIn("Reader.read.Book")).toBe(triplesIn(ntriples).filter(([, p]) => p.endsWith("/read>")).length);
});

it.each([
  ["", /--tools is missing[\s\S]*https:\/\/dsg\.uwaterloo\.ca\/watdiv\//],
  ["--tools nowhere ", /--tools nowhere does not exist[\s\S]*download/],
  [`--tools ${scratch()} `, /has no model.wsdbm-data-model\.txt/],
  [`--model ${LIBRARY_MODEL} `, /there are no templates[\s\S]*--stress/],
  [`--tools ${LIBRARY} --templates ${scratch()} `, /holds no \.txt file/],
  [`--tools ${LIBRARY} --templates ${LIBRARY}/testsuite ${LIBRARY}/testsuite/L1.txt `, /named L1 already/],
  [`--tools ${LIBRARY} --constants 0 `, /add --stress/],
  [`--tools ${LIBRARY} --only L9 `, /there is no operation "L9"/],
])("says what is missing (%#)", async (options, message) => {
  const { code, stderr } = await call(`run watdiv ${options}--system ${endpoint.url}`);
  expect(stderr).toMatch(message);
  expect(code).toBe(2);
});
