import { type Catalogue, type Entry, perCatalogue, timeOf } from "../evidence/catalogue.js";
import { experimentsOf } from "../evidence/experiments.js";
import { grouped, groupedOnce } from "../grouped.js";
import { latestOf, runsNamed } from "./builds.js";
import type { Arguments } from "./header.js";
import { historyRuns } from "./history/runs.js";
import { givenAs, type SuiteViews } from "./suite-views.js";

function productOf(catalogue: Catalogue, run: Entry): string | undefined {
  return catalogue.entry(run.system ?? "")?.product;
}

const runsByProduct = perCatalogue((catalogue) => grouped(catalogue.runs(), (run) => productOf(catalogue, run)));

const settingOf = ({ machine, dataset, workload }: Entry): string => `${machine} ${dataset} ${workload}`;

/** The last of the runs that share each key. */
export function lastBy(runs: readonly Entry[], key: (run: Entry) => string | undefined): Entry[] {
  const last = new Map(runs.map((run) => [key(run), run]));
  return runs.filter((run) => last.get(key(run)) === run);
}

/** For each run, a product's run of the same experiment, or else its latest with the same machine, data and workload. */
function yardstickRuns(catalogue: Catalogue, product: string, { beside = [], until = Infinity }: Choice): Entry[] {
  const candidates = [...(runsByProduct(catalogue).get(product) ?? [])];
  // They are in the order of their times.
  candidates.length = candidates.findLastIndex((run) => timeOf(run) <= until) + 1;
  const bySetting = grouped(candidates, settingOf);
  const matches = beside.flatMap((node) => {
    const run = catalogue.entry(node);
    const alike = (run && bySetting.get(settingOf(run))) ?? [];
    return groupedOnce(alike, "batch", ({ batch }) => batch).get(run?.batch)?.[0] ?? alike.at(-1) ?? [];
  });
  // One yardstick for each setting, or a run would be divided by two of them.
  return lastBy([...new Set(matches)], settingOf);
}

const LATEST_OF = "latest:";

/** The runs of the latest experiment of a method or suite, whatever has been run since. */
function latestRunsOf(catalogue: Catalogue, kind: string): readonly Entry[] {
  const fitting = experimentsOf(catalogue).filter(({ method, suite }) => method === kind || suite === kind);
  return fitting.at(-1)?.runs ?? [];
}

/** What the choice of a parameter's runs depends on. */
export interface Choice {
  readonly suites: readonly SuiteViews[];
  /** Of a parameter that sets other runs beside the report's own: those. It takes the names of products too. */
  readonly beside?: readonly string[];
  /** The report's other arguments. */
  readonly given?: Arguments;
  /** No run that began after this is set beside them, so that an experiment's figures stay as they were. */
  readonly until?: number;
}

/** The runs that a report's parameter stands for: ids, labels, commits, the words `latest` and `versions`, or a suite's own word. */
export function chooseRuns(catalogue: Catalogue, values: readonly string[], choice: Choice): Entry[] {
  return values.flatMap((value) => {
    if (value === "latest") return catalogue.latestRuns();
    if (value === "versions") return historyRuns(catalogue, choice.given ?? {});
    if (value === "failed") return catalogue.runs().filter(({ pass }) => pass !== "true");
    if (value.startsWith(LATEST_OF)) return latestRunsOf(catalogue, value.slice(LATEST_OF.length));
    const word = givenAs(
      value,
      choice.suites.map(({ runs }) => runs),
    );
    if (word) return word(catalogue);
    const isId = /^(urn:uuid:)?[\da-f-]*$/i.test(value);
    return choice.beside && !isId ? yardstickRuns(catalogue, value, choice) : latestOf(runsNamed(catalogue, value));
  });
}
