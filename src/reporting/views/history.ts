import { max, median } from "simple-statistics";
import { counted } from "../../counted.js";
import { someOf } from "../../errors.js";
import { WHOLE } from "../../evidence/gate.js";
import { grouped, groupedOnce } from "../../grouped.js";
import { type Change, isRegression, type TracedLine, trace, whyUnjudged } from "../history/changes.js";
import { type Build, buildNames, type Line, type Point, SETTING } from "../history/lines.js";
import { LEAST_BUILDS, roughness } from "../history/partition.js";
import { MOST_RUNS } from "../history/repeats.js";
import { logsOf } from "../history/steps.js";
import { type Cell, type Column, EMPTY, FORMATS, numberColumns, type Table, textColumns } from "../table.js";
import { notesAmong, numberOf, textOf, timeCell, type View } from "./view.js";

/** As many as fit side by side on a page. */
const MOST_COLUMNS = 6;
const MOST_NAMED = 4;

const time = (seconds: number): Cell => FORMATS.seconds(String(seconds));
const toneOf = (change: Change): Cell["tone"] => (change.standing ? (change.ratio > 1 ? "failure" : "best") : "muted");

/** The lines with the newest builds first. */
export function newestFirst<Given extends Line>(lines: readonly Given[]): Given[] {
  return lines.toSorted((a, b) => (b.points.at(-1)?.build ?? 0) - (a.points.at(-1)?.build ?? 0));
}

/** A line's data, and whatever else tells it from the others. */
export function lineName(line: Line, all: readonly Line[]): string {
  const dataset = ({ setting }: Line): string => textOf(setting, "dataset") || "unknown data";
  const namesakes = groupedOnce(all, "dataset", dataset).get(dataset(line)) ?? [];
  const details = Object.keys(SETTING).flatMap((variable) => {
    if (groupedOnce(namesakes, `?${variable}`, ({ setting }) => textOf(setting, variable)).size < 2) return [];
    const own = textOf(line.setting, variable);
    return `${variable} ${own.startsWith("urn:") ? FORMATS.id(own).text : own.replace(/.*#/, "")}`;
  });
  return [dataset(line), ...details].join(", ");
}

/** A key for each choice among a line's settings. Two lines share those of the choices on which they agree. */
function keysOf({ setting }: Line): string[] {
  const values = Object.keys(SETTING).map((variable) => JSON.stringify(textOf(setting, variable)));
  return values.reduce((keys, value) => keys.flatMap((key) => [`${key},`, `${key},${value}`]), [""]);
}

/**
 * Where a line begins after the system's first build, and what differs there from the nearest line before it.
 * @param lines in the order of their first builds
 */
function breaksOf(lines: readonly Line[], names: readonly string[]): string[] {
  const firstWith = new Map<string, number>();
  return lines.flatMap((line, at) => {
    const keys = keysOf(line);
    for (const key of keys) if (!firstWith.has(key)) firstWith.set(key, at);
    const begins = line.points[0]?.build ?? 0;
    const differences = [...new Set(keys.map((key) => firstWith.get(key) ?? at))]
      .sort((a, b) => a - b)
      .flatMap((place) => lines[place] ?? [])
      .filter(({ points: [first] }) => first && first.build < begins)
      .map(({ setting }) =>
        Object.entries(SETTING).filter(([key]) => textOf(setting, key) !== textOf(line.setting, key)),
      )
      .sort((a, b) => a.length - b.length);
    const what = new Intl.ListFormat("en-GB").format(differences[0]?.map(([, noun]) => noun) ?? []);
    return what ? `The line breaks at ${names[begins]}, with another ${what}: no time is compared across it.` : [];
  });
}

/** The lasting change of an operation that begins at a build. */
export function changeAt({ changes }: TracedLine, operation: string, build: number): Change | undefined {
  return groupedOnce(changes, "beginning", (one) => `${one.build} ${one.operation}`).get(`${build} ${operation}`)?.[0];
}

const isJudged = (line: TracedLine): boolean => !whyUnjudged(line) && line.points.length >= 2 * LEAST_BUILDS;

function leadOf(lines: readonly TracedLine[], builds: number): string {
  const changes = lines.flatMap((line) => line.changes);
  const slower = changes.filter(isRegression);
  const [worst] = slower.toSorted((a, b) => b.ratio - a.ratio);
  const points = lines.flatMap((line) => line.points);
  const newest = grouped(points, ({ build }) => build).get(max(points.map(({ build }) => build))) ?? [];
  const failing = newest.flatMap(({ operations }) =>
    [...operations].flatMap(([name, row]) => (timeCell(row).tone === "failure" ? name : [])),
  );
  const failures =
    failing.length > 0 ? ` Failing in the newest build: ${someOf([...new Set(failing)], MOST_NAMED)}.` : "";
  const among = `in ${counted(builds, "build")}`;
  if (!lines.some(isJudged))
    return `No change is looked for until ${2 * LEAST_BUILDS} builds were measured alike.${failures}`;
  if (changes.length === 0)
    return `No lasting change was found ${among}. One counts once ${LEAST_BUILDS} builds have it.${failures}`;
  const found = `${counted(changes.length, "lasting change")} ${among}`;
  return `${found}${worst ? `. The worst: ${worst.operation} is ${worst.text}` : ", and no slowdown stands"}.${failures}`;
}

function changesTable(
  system: string,
  lines: readonly TracedLine[],
  builds: readonly Build[],
  names: readonly string[],
): Table {
  const own = groupedOnce(builds, "system", (build) => build.system).get(system) ?? [];
  const pointAt = ({ points }: Line, at: number): Point | undefined =>
    groupedOnce(points, "build", ({ build }) => build).get(at)?.[0];
  const changes = lines.flatMap((line) => line.changes.map((change) => ({ line, change })));
  const busy = lines.flatMap(({ points }) => points).filter(({ run }) => (numberOf(run, "loadPerCore") ?? 0) > 1);
  const loaded = [...new Set(lines.flatMap((line) => line.loaded.map((build) => names[build] ?? "")))];
  const several = new Set(changes.map(({ line }) => line)).size > 1;
  const rows = changes
    .sort((a, b) => b.change.build - a.change.build)
    .map(({ line, change }): Cell[] => [
      { text: change.of === "low" ? `${change.operation} (low)` : change.operation },
      {
        text: change.standing ? change.text : `${change.text}; undone later`,
        tone: toneOf(change),
      },
      time(change.beforeSeconds),
      time(change.afterSeconds),
      { text: names[change.previous] ?? "" },
      FORMATS.id(textOf(pointAt(line, change.build)?.run, "run")),
      ...(several ? [{ text: lineName(line, lines) }] : []),
    ]);
  const columns = [
    ...textColumns("operation", "change"),
    ...numberColumns("before", "after"),
    ...textColumns("build before", "run", ...(several ? ["on"] : [])),
  ];
  return {
    title: `Lasting changes: ${system}`,
    lead: leadOf(lines, own.length),
    columns: rows.length > 0 ? columns : columns.slice(0, 2),
    rows:
      rows.length > 0
        ? rows
        : [[{ text: "all" }, { text: lines.some(isJudged) ? "none found" : "not looked for", tone: "muted" }]],
    notes: notesAmong(
      ...new Set(breaksOf(lines, names)),
      ...new Set(lines.map(whyUnjudged).map((why) => why && `No change is looked for on a line where ${why}.`)),
      own.length === 1 && "Runs are of one build unless their version, --label or --commit differs.",
      changes.some(({ change }) => change.of === "low") &&
        "(low): the medians were too noisy, so this is a change in the lower ends of their intervals.",
      loaded.length > 0 &&
        `Times moved with the machine's load at ${someOf(loaded, MOST_NAMED)}, which counts as no change. Measure again when it is idle.`,
      busy.length > 0 &&
        `The machine was busy during ${counted(busy.length, "run")}, which hides small changes and can feign others.`,
      changes.some(({ line }) => !line.setting.control) &&
        "Builds were measured at different times, and a machine drifts: assay gate confirms a change.",
    ),
  };
}

/** What a change has to stand out from. */
function spreadNote({ times, runs, setting }: Line): string | undefined {
  const series = [...times].flatMap(([name, own]) => (name === WHOLE ? [] : [logsOf(own.median)]));
  const spreads = series.flatMap((logs) => (logs.length < 2 * LEAST_BUILDS ? [] : roughness(logs)));
  if (spreads.length === 0) return undefined;
  const lacking = [
    ...(setting.control ? [] : ["--control"]),
    ...(runs < MOST_RUNS ? [`${MOST_RUNS} runs of each build`] : []),
  ];
  const advice = lacking.length > 0 ? ` It varies less with ${lacking.join(" and ")}.` : "";
  return `The middle operation varies by ${FORMATS.percent(String(median(spreads))).text} from build to build. A change needs about five times that to be found soon.${advice}`;
}

/** Operations down and builds across, the newest first, so that it is in view on any screen. */
function timesTable(line: TracedLine, title: string, names: readonly string[]): Table {
  const shown = line.points
    .map((point, at) => ({ ...point, at }))
    .slice(-MOST_COLUMNS)
    .reverse();
  const about = (label: string, cell: (point: Point) => Cell): Cell[] => [
    { text: label, tone: "muted" },
    ...shown.map(cell),
  ];
  const rows = [...line.times].map(([operation, times]) => [
    { text: operation },
    ...shown.map(({ at, build, operations }): Cell => {
      const [row, seconds] = [operations.get(operation), times.median[at]];
      const cell = operation === WHOLE && !row ? (seconds ? time(seconds) : EMPTY) : timeCell(row);
      const change = changeAt(line, operation, build);
      return change ? { ...cell, text: `${change.ratio > 1 ? "▲" : "▼"} ${cell.text}`, tone: toneOf(change) } : cell;
    }),
  ]);
  const column = ({ build, run }: Point): Column => ({
    label: names[build] ?? "",
    kind: "number",
    node: textOf(run, "run"),
  });
  return {
    title,
    columns: [...textColumns("operation"), ...shown.map(column)],
    rows: [
      ...rows,
      about("version", ({ run }) => ({ text: textOf(run, "version") })),
      about("run", ({ run }) => FORMATS.id(textOf(run, "run"))),
      about("date", ({ run }) => ({ text: textOf(run, "started").slice(0, 10) || "unknown" })),
    ],
    notes: notesAmong(
      shown.length < line.points.length
        ? `These are the newest ${shown.length} of ${line.points.length} builds. The chart and the CSV have all.`
        : shown.length > 1 && "The newest build comes first.",
      line.setting.control &&
        `Each time is a ratio to the control, ${textOf(line.setting, "controlName")}, times the control's usual time. So the machine's drift is left out, and what the control failed has no time.`,
      line.runs > 1 && `Each time is the median of its build's latest ${line.runs} runs.`,
      line.times.has(WHOLE) &&
        "The whole workload is the geometric mean of the operations that have a correct time throughout.",
      rows.some((row) => row.some(({ text }) => /^[▲▼]/.test(text))) && "▲ and ▼ mark where a lasting change begins.",
      spreadNote(line),
    ),
  };
}

/** For each system its lasting changes, and then the times on each of its lines. */
export const history: View = ({ results }, report) => {
  const { builds, lines } = trace(results.bindings);
  const names = buildNames(builds);
  return [...grouped(lines, ({ setting }) => textOf(setting, "system"))].flatMap(([system, own]) => [
    changesTable(system, own, builds, names),
    ...newestFirst(own).map((line) => timesTable(line, `${report.title}: ${system} on ${lineName(line, own)}`, names)),
  ]);
};
