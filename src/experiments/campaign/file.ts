import { basename, dirname, extname, resolve } from "node:path";
import { InputError } from "../../errors.js";
import { grouped } from "../../grouped.js";
import { underLoad } from "../../methods/load/options.js";
import { METHODS } from "../../methods/registry.js";
import { type Field, fieldsOf, flagName } from "../../options/schema.js";
import { findSuite } from "../../suites/registry.js";
import type { SuiteManifest } from "../../suites/suite.js";
import { readYamlText } from "../../systems/config.js";
import { ConfigFile, type KeyPath } from "../../systems/config-file.js";
import { runEntry } from "../entry-options.js";
import { type Recipe, runRecipe } from "../recipe.js";

/** One value of an option, as the file spells it. */
export interface Setting {
  readonly field: Field;
  /** In kebab case, with `no-` before a switch that is turned off. The argument has none. */
  readonly name?: string;
  readonly value: string | boolean;
}

/** One suite on one dataset with one choice of options. Its systems are compared, so they share a machine. */
export interface Comparison {
  readonly suite: SuiteManifest;
  /** One for each of its cells. */
  readonly recipes: readonly Recipe[];
  /** The argument, then the options by name, so that a cell stays the same however its entry is arranged. */
  readonly settings: readonly Setting[];
  /** Once they are read: the hash of the files that it names, if any, and of each system's entry in assay.yaml. */
  readonly inputs?: string;
  readonly entries?: ReadonlyMap<string, string>;
}

export interface Campaign {
  readonly name: string;
  /** The folder that its paths are relative to. */
  readonly folder: string;
  readonly comparisons: readonly Comparison[];
}

const MAX_CELLS = 10_000;
const EXAMPLE = "runs: [{ suite: SUITE, systems: [A, B], matrix: { seed: [1, 2] } }]";
const ENTRY_KEYS = ["suite", "systems", "data", "matrix", "options"];

const keyOf = ({ key }: Field): string => flagName(key).slice(2);

function fieldsFor(suite: SuiteManifest): Field[] {
  const { label, commit, inTurn } = runEntry.shape;
  return fieldsOf({ shape: { label, commit, inTurn, ...underLoad.shape, ...suite.options.shape } });
}

class Reader {
  constructor(readonly file: ConfigFile) {}

  /** One value stands for a list of one. A value given twice counts once. */
  words(keys: KeyPath, value: unknown): string[] {
    const values = [value ?? []].flat();
    if (values.length > 0 && values.every((each) => typeof each === "string" && each.trim() !== "")) {
      return [...new Set(values as string[])];
    }
    throw this.file.error(keys, values.length > 0 ? "is not valid" : "is missing", "give a value, or a list of them");
  }

  word(keys: KeyPath, value: unknown): string {
    const [word = "", other] = this.words(keys, value);
    if (other === undefined) return word;
    throw this.file.error(keys, "has several values", "give one");
  }

  /** `true` turns a switch on. `false` leaves an option out, or turns off a switch that has a `--no-` flag. */
  option(fields: readonly Field[], keys: KeyPath, value: unknown): Setting[] {
    const name = String(keys.at(-1)).replace(/^--/, "").toLowerCase();
    const negated = fields.find((each) => each.off && `no-${keyOf(each)}` === name);
    const field = negated ?? fields.find((each) => keyOf(each) === name);
    if (!field) throw this.file.unknownKey(keys.slice(0, -1), String(keys.at(-1)), fields.map(keyOf));
    if (value === false && (negated || !field.off)) return [];
    const values = typeof value === "boolean" ? [value && !negated] : this.words(keys, value);
    const { error } = field.type.safeParse(values.length > 1 ? values : values[0]);
    if (error) throw this.file.error(keys, "is not valid", error.issues[0]?.message ?? "");
    if (field.argument) return [{ field, value: String(values[0]).replace(/^-/, "./-") }];
    return values.map((each) => ({ field, name: `${each === false ? "no-" : ""}${keyOf(field)}`, value: each }));
  }

  /** Each axis is a list of choices, and each choice a list of settings. */
  axis(fields: readonly Field[], keys: KeyPath, values: unknown): Setting[][] {
    const choices = Array.isArray(values) ? values : [values];
    if (choices.length === 0) throw this.file.error(keys, "is empty", "give a value, or a list of them");
    return choices.map((choice) => this.option(fields, keys, choice));
  }

  async entry(keys: KeyPath, value: unknown): Promise<Comparison[]> {
    const entry = this.file.map(keys, value, EXAMPLE, ENTRY_KEYS);
    const placed = (error: unknown): never => {
      throw error instanceof InputError
        ? new InputError(`${this.file.placeOf(keys)}: ${error.message}`, error.fix)
        : error;
    };
    const suite = await findSuite(this.word([...keys, "suite"], entry.suite)).catch(placed);
    const [systems, fields] = [this.words([...keys, "systems"], entry.systems), fieldsFor(suite)];
    const section = (name: string): [KeyPath, unknown][] =>
      Object.entries(this.file.map([...keys, name], entry[name], `${name}: { seed: 2 }`))
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([key, given]) => [[...keys, name, key], given]);
    const axes = [
      ...(entry.data === undefined ? [] : [this.axis(fields, [...keys, "data"], entry.data)]),
      ...section("matrix").map(([at, values]) => this.axis(fields, at, values)),
    ];
    if (axes.reduce((cells, axis) => cells * axis.length, systems.length) > MAX_CELLS) throw tooLarge(this.file.path);
    const options = section("options").flatMap(([at, given]) => this.option(fields, at, given));
    const rows = axes.reduce((some, axis) => some.flatMap((row) => axis.map((choice) => [...row, ...choice])), [
      [],
    ] as Setting[][]);
    try {
      return rows.map((row) => comparisonOf(suite, [...row, ...options], systems));
    } catch (error) {
      return placed(error);
    }
  }
}

function comparisonOf(suite: SuiteManifest, unsorted: readonly Setting[], systems: readonly string[]): Comparison {
  const settings = unsorted.toSorted(({ name: a = "" }, { name: b = "" }) => Number(a > b) - Number(a < b));
  const given = Object.fromEntries(
    [...grouped(settings, ({ field }) => field.key)].map(([key, own]) => {
      return [key, own.length > 1 ? own.map(({ value }) => value) : own[0]?.value];
    }),
  );
  const recipeFor = (system: readonly string[]): Recipe => runRecipe(suite, { ...given, system });
  const together = suite.together || METHODS[recipeFor(systems.slice(0, 1)).method].together;
  return { suite, settings, recipes: together ? [recipeFor(systems)] : systems.map((system) => recipeFor([system])) };
}

function tooLarge(path: string): InputError {
  return new InputError(`${path} has more than ${MAX_CELLS.toLocaleString("en")} cells`, "split it into several files");
}

/** Reads a campaign file, and multiplies out its matrices. */
export async function readCampaign(path: string): Promise<Campaign> {
  const reader = new Reader(new ConfigFile(path, await readYamlText(path, "`assay run campaign`")));
  const { name, runs } = reader.file.map([], reader.file.value, EXAMPLE, ["name", "runs"]);
  if (!Array.isArray(runs) || runs.length === 0) {
    throw reader.file.error(["runs"], "is not a list of runs", `write it as in: ${EXAMPLE}`);
  }
  const comparisons: Comparison[] = [];
  for (const [at, entry] of runs.entries()) {
    comparisons.push(...(await reader.entry(["runs", at], entry)));
    if (comparisons.reduce((cells, { recipes }) => cells + recipes.length, 0) > MAX_CELLS) throw tooLarge(path);
  }
  return {
    name: name === undefined ? basename(path, extname(path)) : reader.word(["name"], name),
    folder: dirname(resolve(path)),
    comparisons,
  };
}
