/* What is done with a report's rows grows no faster than they do. It is counted, not timed. */
import { expect, it } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { summariseMixes } from "../../src/evidence/mix-summary.js";
import { link, pointerIn, rdf } from "../../src/evidence/rdf.js";
import type { Solution } from "../../src/evidence/results.js";
import { comparisonSummary, comparisonTable } from "../../src/reporting/html/comparison.js";
import { indexOf } from "../../src/reporting/local.js";
import { runReport } from "../../src/reporting/report.js";
import { arrayStepsIn } from "../support/array-steps.js";
import { fixtureLedger, rowsOfEveryReport } from "../support/fixture-ledger.js";
import { REPORTS } from "../support/reports.js";

const [FEW, MANY] = [10, 100];
/** Sorting adds a logarithm. What grows as the square would be up to ten times over. */
const SLACK = 1.3;

const catalogue = await Catalogue.open(fixtureLedger("release-98085e4/ledger"));
const { select } = indexOf(catalogue);
const ROWS = (await rowsOfEveryReport(catalogue, () => select)) as Record<string, Solution[]>;
// Only runs that are alike can be compared.
const [first] = ROWS["side-by-side"];
ROWS.compare = ROWS.compare.filter(({ run }) => run.value === first.run.value);

/** Some rows again and again, with other values of some variables each time. */
function multiplied(rows: readonly Solution[], variables: readonly string[], times: number): Solution[] {
  return Array.from({ length: times }, (_, copy) =>
    rows.map((row) => {
      const changed = variables.flatMap((name) =>
        row[name] ? [[name, { ...row[name], value: `${row[name].value}-${copy}-` }]] : [],
      );
      return { ...row, ...Object.fromEntries(changed) };
    }),
  ).flat();
}

const MEDIUM = { source: () => undefined, href: () => undefined };

/** The steps in laying out a report, for each row that it has and each cell that it shows. */
async function costOf(name: string, variables: readonly string[], times: number): Promise<number> {
  const definition = REPORTS.get(name);
  const [own, beside] = [name, definition.beside].map((one) => multiplied(ROWS[one] ?? [], variables, times));
  const given = { run: [...new Set(own.flatMap(({ run }) => run?.value ?? []))] };
  const plan = { reports: [{ definition, query: "own", beside: definition.beside }], given };
  const answer = async (query: string) => ({
    head: { vars: Object.keys(own[0]) },
    results: { bindings: query === "own" ? own : beside },
  });
  let size = own.length + beside.length;
  const steps = await arrayStepsIn(async () => {
    const [section] = await runReport(plan, answer);
    for (const { rows, columns } of section.tables) size += rows.length * columns.length;
    if (name === "compare") for (const draw of [comparisonSummary, comparisonTable]) draw(MEDIUM, section, given);
  });
  return steps / size;
}

it.each([
  ["runs in one experiment", ["run", "against", "gate"]],
  ["systems", ["run", "against", "gate", "system", "ladder"]],
  ["builds", ["run", "against", "gate", "commit", "version", "batch", "experiment", "ladder"]],
  ["builds, each on another machine", ["run", "against", "gate", "version", "machine"]],
  ["datasets", ["run", "against", "gate", "data"]],
  ["operations", ["operation", "name", "step"]],
])("lays out every report in about ten times the steps for ten times the %s", async (what, variables) => {
  const names = Object.keys(ROWS).filter(
    (name) => ROWS[name].length > 0 && !(name === "compare" && what === "operations"),
  );
  expect(names).toEqual(expect.arrayContaining(["relative", "history", "side-by-side", "comparability"]));
  const growths = [];
  for (const name of names) {
    // A short history has room for fewer cuts than are tried in a long one.
    const [few, many] = [FEW, MANY].map((times) => (name === "history" && what === "builds" ? 4 * times : times));
    growths.push({ name, growth: (await costOf(name, variables, many)) / (await costOf(name, variables, few)) });
  }
  expect(growths.filter(({ growth }) => growth > SLACK)).toEqual([]);
});

it("sums up query mixes in ten times the steps for ten times the operations", async () => {
  const stepsFor = (size: number): Promise<number> => {
    const operations = Array.from({ length: size }, (_, at) => ({ name: `q${at}`, outcome: "correct" }));
    const samples = operations.map(({ name }) => ({ operation: name, phase: "timed", seconds: 1, mix: 0 }));
    return arrayStepsIn(() => summariseMixes({ mixes: { count: 1, size }, pass: true, operations, samples }));
  };
  expect((await stepsFor(MANY)) / (await stepsFor(FEW))).toBeLessThan((SLACK * MANY) / FEW);
});

it("reads the statements about ten times the measurements in ten times the steps", async () => {
  const stepsFor = (length: number): Promise<number> => {
    const [run, has] = [link("urn:run"), link("urn:has")];
    const quads = Array.from({ length }, (_, at) => rdf.quad(run, has, link(`urn:measurement:${at}`)));
    return arrayStepsIn(() => pointerIn(quads, run.value).out(has).statements);
  };
  expect((await stepsFor(MANY)) / (await stepsFor(FEW))).toBeLessThan((SLACK * MANY) / FEW);
});
