import { INTERACTIVE_SECONDS, type InvaStep } from "../operations/inva/step.js";
import { isFailure } from "../operations/operation.js";
import { type Cell, type Column, FORMATS, seconds, type Table, UNKNOWN } from "../reporting/table.js";
import { type InvaRunJson, scalabilityLimit } from "../suites/inva/trial.js";

/** The runs of one workload. */
export interface Round {
  readonly title: string;
  readonly steps: readonly InvaStep[];
  readonly runs: readonly InvaRunJson[];
}

type Measured = InvaRunJson["operations"][number];

const NONE: Cell = { text: "none", tone: "muted" };
const label = (name: string): Column => ({ label: name, kind: "text" });
const figure = (name: string): Column => ({ label: name, kind: "number" });
const count = (value: number): Cell => FORMATS.count(String(value));
const time = (value?: number): Cell => (value === undefined ? NONE : { text: seconds(value) });

function stepCell({ outcome, judged, medianSeconds, tainted, interactive, accuracy }: Measured): Cell {
  if (!judged) return { text: "not judged", tone: "muted" };
  if (outcome === "wrong" && accuracy) return { text: `wrong (ρ ${accuracy.toFixed(2)})`, tone: "failure" };
  if (medianSeconds === null) return FORMATS.outcome(outcome);
  const marks = `${outcome === "unchecked" ? "?" : ""}${tainted ? "~" : ""}${interactive === false ? "!" : ""}`;
  return { text: `${marks} ${seconds(medianSeconds)}`.trim() };
}

function stepsTable({ title, steps, runs }: Round): Table {
  const rows = steps.map((step, at) => [
    { text: step.group === "scope" ? step.name : `  ${step.name}` },
    ...[step.scopeNodes, step.scopeLinks].map((size) => (step.group === "scope" ? count(size) : { text: "" })),
    ...runs.map(({ operations }) => stepCell(operations[at] as Measured)),
  ]);
  const marks = { "!": `over ${INTERACTIVE_SECONDS} s`, "?": "unchecked: no one answer is right", "~": "tainted" };
  const used = Object.entries(marks).filter(([mark]) => rows.flat().some(({ text }) => text.includes(mark)));
  const failures = runs.flatMap(({ system, operations, checks }) =>
    // A run that was lost has said why already.
    operations
      .filter(
        ({ outcome, request }) => isFailure(outcome) && (request || !checks.some((check) => isFailure(check.outcome))),
      )
      .map(({ name, message = "" }) => `${system}, ${name}: ${message.split("\n")[0]}`),
  );
  return {
    title: `${title}: response times`,
    columns: [label("step"), figure("nodes"), figure("links"), ...runs.map(({ system }) => figure(system))],
    rows,
    notes: [...used.map((mark) => mark.join(" ")), ...failures],
  };
}

function share(
  operations: readonly Measured[],
  among: (each: Measured) => unknown,
  test: (each: Measured) => unknown,
): Cell {
  const counted = operations.filter(among);
  return { text: `${counted.filter(test).length} of ${counted.length}` };
}

function totalsTable(rounds: readonly Round[]): Table {
  const rows = rounds.flatMap(({ title, runs }) =>
    runs.map(({ system, figures, inva, operations }): Cell[] => [
      { text: title },
      { text: system },
      inva.completed ? { text: "yes" } : { text: "no", tone: "failure" },
      time(figures.loadSeconds),
      time(inva.completionSeconds),
      share(
        operations,
        ({ outcome, judged }) => judged && (outcome === "correct" || isFailure(outcome)),
        ({ outcome }) => outcome === "correct",
      ),
      share(
        operations,
        ({ outcome }) => outcome !== "unsupported",
        ({ interactive }) => interactive,
      ),
    ]),
  );
  const lacking = rounds.some(({ runs }) => runs.some(({ inva }) => inva.completionSeconds === undefined));
  return {
    title: "Workloads",
    columns: [
      ...["dataset", "system", "completed"].map(label),
      ...["load", "completion", "correct", `within ${INTERACTIVE_SECONDS} s`].map(figure),
    ],
    rows,
    notes: lacking
      ? [
          `A step counts as within ${INTERACTIVE_SECONDS} s only if it has an untainted time.`,
          "A workload has a completion time only if every step has one.",
        ]
      : [],
  };
}

function systemsTable(rounds: readonly Round[]): Table {
  const all = rounds.flatMap(({ runs }) => runs);
  const rows = (rounds[0]?.runs ?? []).map(({ system, inva }): Cell[] => {
    const own = all.filter((run) => run.system === system);
    const limit = scalabilityLimit(own);
    const bound = own.every((run) => run.inva.completed) ? "at least " : "";
    return [
      { text: system },
      limit ? { text: `${bound}${limit.inva.dataScale.toFixed(3)}` } : NONE,
      inva.coverage === undefined ? UNKNOWN : FORMATS.percent(String(inva.coverage)),
      inva.adapterLines === undefined ? UNKNOWN : count(inva.adapterLines),
      inva.easeRating === undefined ? { text: "not rated", tone: "muted" } : { text: `${inva.easeRating} of 5` },
    ];
  });
  return {
    title: "Systems",
    columns: [label("system"), ...["scalability limit", "coverage", "adapter lines", "ease"].map(figure)],
    rows,
    notes: [
      "The limit is log10(nodes + links) of the largest dataset that was completed, along with all smaller ones.",
    ],
  };
}

export function invaTables(rounds: readonly Round[]): Table[] {
  return [...rounds.map(stepsTable), totalsTable(rounds), systemsTable(rounds)];
}
