import { readFile } from "node:fs/promises";
import { FOCI, type Focus, TASKS } from "../../operations/inva/model.js";
import { packageFile } from "../../package.js";
import { readYamlText } from "../../systems/config.js";
import type { KeyPath } from "../../systems/config-file.js";
import { ConfigFile } from "../../systems/config-file.js";
import type { Chances, Matrix, Previous } from "./workload.js";

const DEFAULT_PATH = packageFile("ontologies", "inva", "transitions.yaml");
const PREVIOUS: readonly Previous[] = ["start", ...FOCI];
/** Enough for three times 0.333. */
const SLACK = 0.0011;
const START_FROM = "`assay run inva --print-matrix` prints one to start from";

export function defaultMatrixText(): Promise<string> {
  return readFile(DEFAULT_PATH, "utf8");
}

export async function readMatrix(path = DEFAULT_PATH): Promise<Matrix> {
  return parseMatrix(path, await readYamlText(path, "--matrix"));
}

function mapAt(file: ConfigFile, keys: KeyPath, value: unknown, known: readonly string[]): Record<string, unknown> {
  return file.map(keys, value, `${known[0]}: …`, known);
}

/** With its keys in the model's order, so that their order in the file decides nothing. */
function rowAt(file: ConfigFile, keys: readonly string[], value: unknown, known: readonly string[]): Chances {
  if (value === undefined) throw file.error(keys, "is missing", `add the row; ${START_FROM}`);
  const given = mapAt(file, keys, value, known);
  const chances = known.flatMap((key): [string, number][] => {
    const written = given[key] === undefined ? "0" : given[key];
    const chance = typeof written === "string" && written.trim() !== "" ? Number(written) : NaN;
    if (chance >= 0 && chance <= 1) return chance > 0 ? [[key, chance]] : [];
    throw file.error([...keys, key], "is not a chance", "give a number from 0 to 1, with a point for decimals");
  });
  const sum = chances.reduce((total, [, chance]) => total + chance, 0);
  if (Math.abs(sum - 1) > SLACK) {
    throw file.error(
      keys,
      `sums to ${Number(sum.toPrecision(6))}, not to 1`,
      "change the row's chances so that they sum to 1",
    );
  }
  return Object.fromEntries(chances);
}

function byKey<Key extends string, Value>(keys: readonly Key[], make: (key: Key) => Value): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, make(key)])) as Record<Key, Value>;
}

/** Every focus that can follow, at once or later, and `end` if that can. */
function reachable(focus: Matrix["focus"], from: Previous): Set<string> {
  const reached = new Set(Object.keys(focus[from]));
  for (const next of reached) for (const further of Object.keys(focus[next as Previous] ?? {})) reached.add(further);
  return reached;
}

export function parseMatrix(path: string, text: string): Matrix {
  const file = new ConfigFile(path, text);
  const top = mapAt(file, [], file.value, ["focus", "task", "after"]);
  const rows = mapAt(file, ["focus"], top.focus, PREVIOUS);
  const focus = byKey(PREVIOUS, (from) =>
    rowAt(file, ["focus", from], rows[from], from === "start" ? FOCI : [...FOCI, "end"]),
  );
  const trapped = FOCI.find((each) => reachable(focus, "start").has(each) && !reachable(focus, each).has("end"));
  if (trapped) {
    throw file.error(
      ["focus", trapped],
      "can never lead to the end of a workflow",
      "give `end` a chance here, or in a row that can follow",
    );
  }

  const tasksAt = (keys: string[], value: unknown, of: Focus): Chances =>
    rowAt(file, [...keys, of], value, Object.keys(TASKS[of]));
  const usual = mapAt(file, ["task"], top.task, FOCI);
  const tasks = byKey(FOCI, (of) => tasksAt(["task"], usual[of], of));
  const after = mapAt(file, ["after"], top.after, PREVIOUS);
  const task = byKey(PREVIOUS, (from) => {
    const own = mapAt(file, ["after", from], after[from], FOCI);
    return byKey(FOCI, (of) => (of in own ? tasksAt(["after", from], own[of], of) : tasks[of]));
  });
  return { focus, task };
}
