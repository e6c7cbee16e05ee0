/* How often a history shows a change that is none, and how often it finds one. */
import { join } from "node:path";
import { median, sampleStandardDeviation } from "simple-statistics";
import { Catalogue } from "../src/evidence/catalogue.js";
import { WHOLE } from "../src/evidence/gate.js";
import { Ledger } from "../src/evidence/ledger.js";
import type { Solution } from "../src/evidence/results.js";
import { HISTORY } from "../src/reporting/history/changes.js";
import { type Line, linesOf } from "../src/reporting/history/lines.js";
import { MOST_RUNS } from "../src/reporting/history/repeats.js";
import type { Series } from "../src/reporting/history/steps.js";
import { localReport } from "../src/reporting/local.js";
import { groupBy, numberOf } from "../src/reporting/views/view.js";
import type { Benchmark, Figure } from "./benchmark.js";
import { BUILDS, type Flat, falseChanges, foundAt, mapped, type Noise, simulated } from "./history-series.js";
import { assay } from "./large-ledger.js";

const HISTORIES = { flat: 500, planted: 200, watched: 50 };
/** As many as ReMark times. */
const OPERATIONS = 26;
const NOISES: Readonly<Record<string, Omit<Noise, "operations">>> = {
  "spread 2%": { spread: 0.02 },
  "spread 3%": { spread: 0.03 },
  "spread 10%": { spread: 0.1 },
  "spread 2%, a spike in 20 times": { spread: 0.02, spikes: 0.05 },
  "spread 5%, drifting": { spread: 0.05, drift: 0.5 },
};
const RATIOS = [1.1, 1.2, 1.4, 2];

const upTo = (count: number): number[] => Array.from({ length: count }, (_, at) => at);
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** A history has a series for the whole, and one for each operation. */
function falseFigure(name: string, counts: readonly number[], series: number): Figure {
  const [all, struck] = [counts.reduce((sum, count) => sum + count, 0), counts.filter(Boolean).length];
  const rate = (100 * all) / (counts.length * series);
  return {
    name,
    measured: `${rate.toFixed(2)} in 100 series; ${struck} of ${counts.length} histories have any`,
    target: { text: "at most 1 in 100 series", met: rate <= 1 },
  };
}

/** Steps at each place from the 11th build on, in each operation in turn, and in all at once. */
function foundFigures(name: string, flats: readonly Flat[], ratio: number): Figure[] {
  return (["one operation", "all operations"] as const).map((which) => {
    const found = flats.map((flat, trial) => {
      const operation = which === "one operation" ? [...flat.keys()][trial % flat.size] : undefined;
      const at = 10 + ((trial * 7) % (BUILDS - 12));
      return (foundAt(flat, { ratio, at, operation }) ?? Number.NaN) - at;
    });
    const [near, exact] = [found.filter(Number.isFinite).length, found.filter((off) => off === 0).length];
    return {
      name: `${name}, ${which} ${ratio} times slower`,
      measured: `found within three builds in ${near} of ${flats.length}, and at the very build in ${exact}`,
      target: ratio === RATIOS[0] ? { text: "19 in 20", met: near >= 0.95 * flats.length } : undefined,
    };
  });
}

/** Whether a job that looks after every build is ever shown a change. */
function isEverFalse(flat: Flat): boolean {
  return upTo(BUILDS).some((at) => falseChanges(flat, at + 1) > 0);
}

export const history: Benchmark = async () =>
  Object.entries(NOISES).flatMap(([name, noise]) => {
    // The seeds are not those that the detector's constants were chosen on.
    const flats = upTo(HISTORIES.flat).map((at) => simulated({ ...noise, operations: OPERATIONS }, 10_000 + at));
    const counts = flats.map((flat) => falseChanges(flat));
    const ever = flats.slice(0, HISTORIES.watched).filter(isEverFalse).length;
    return [
      falseFigure(`${name}, false changes`, counts, OPERATIONS + 1),
      { name: `${name}, histories with a false change on any night`, measured: `${ever} of ${HISTORIES.watched}` },
      ...foundFigures(name, flats.slice(0, HISTORIES.planted), 1.1),
    ];
  });

/** A night's runs: how many, and their options. */
type Job = readonly [runs: number, ...options: string[]];

/** One build under 50 labels. ASSAY_BENCH_LEDGER names a ledger to read instead. */
async function realRows(scratch: string, [runs, ...options]: Job): Promise<Solution[]> {
  const ledger = process.env.ASSAY_BENCH_LEDGER ?? join(scratch, "ledger");
  for (const at of process.env.ASSAY_BENCH_LEDGER ? [] : upTo(BUILDS * runs)) {
    const label = `night-${Math.floor(at / runs)}`;
    await assay("run", "remark", "--system", "oxigraph", ...options, "--label", label, "--ledger", ledger);
  }
  const [section] = await localReport(await Catalogue.open(new Ledger(ledger)), HISTORY);
  return [...(section?.results.results.bindings ?? [])];
}

function lineIn(rows: readonly Solution[]): Line {
  const line = linesOf(rows).lines.find(({ points }) => points.length === BUILDS);
  if (!line) throw new Error(`the ledger has no ${BUILDS} builds that were measured alike`);
  return line;
}

function realFigures(name: string, lines: readonly Line[]): Figure[] {
  const flats = lines.map(
    ({ times }): Flat =>
      new Map([...times].filter(([operation, own]) => operation !== WHOLE && own.median.every(Boolean))),
  );
  const spread = (series: Series = []): number => sampleStandardDeviation(series.map((time) => Math.log(time ?? 0)));
  const usual = median(flats.flatMap((flat) => [...flat.values()].map((own) => spread(own.median))));
  const whole = median(lines.map(({ times }) => spread(times.get(WHOLE)?.median)));
  // A rotation keeps the bursts of the real series. The 50 are far from independent.
  const rotations = flats.flatMap((flat) =>
    upTo(BUILDS).map((by) => mapped(flat, (series) => [...series.slice(by), ...series.slice(0, by)])),
  );
  const nights = flats.flatMap((flat) => upTo(BUILDS).filter((at) => falseChanges(flat, at + 1) > 0));
  const falseIn = (which: string, some: readonly Flat[]): Figure =>
    falseFigure(
      `${name}, false changes ${which}`,
      some.map((flat) => falseChanges(flat)),
      (some[0]?.size ?? 0) + 1,
    );
  // Each operation is slowed equally often.
  const trials = upTo(10 * OPERATIONS).map((trial) => rotations[(trial * 11) % rotations.length] as Flat);
  return [
    {
      name: `${name}, spread`,
      measured: `${percent(usual)} for the middle operation, ${percent(whole)} for the whole`,
    },
    falseIn("as measured", flats),
    falseIn("in every rotation", rotations),
    { name: `${name}, nights that show a false change`, measured: `${nights.length} of ${flats.length * BUILDS}` },
    ...RATIOS.flatMap((ratio) => foundFigures(name, trials, ratio)),
  ];
}

async function jobFigures(scratch: string, job: Job): Promise<Figure[]> {
  const rows = await realRows(scratch, job);
  const line = lineIn(rows);
  const builds = groupBy(rows, "label").map((own) => groupBy(own, "run"));
  const singly = upTo(line.runs).map((at) => lineIn(builds.flatMap((runs) => runs[at] ?? [])));
  return [
    {
      name: "median load for each core",
      measured: median(line.points.map(({ run }) => numberOf(run, "loadPerCore") ?? 0)).toFixed(1),
    },
    ...(line.runs > 1 ? realFigures(`${line.runs} runs a build`, [line]) : []),
    ...realFigures("1 run a build", singly),
  ];
}

/** The manual's nightly job. */
export const historyReal: Benchmark = (scratch) =>
  jobFigures(scratch, [3, "--control", "oxigraph", "--scale", "0.1", "--samples", "200"]);

export const historyAlone: Benchmark = (scratch) => jobFigures(scratch, [MOST_RUNS]);
