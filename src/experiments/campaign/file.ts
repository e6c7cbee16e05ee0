import { basename, dirname, extname, resolve } from "node:path";
import { InputError } from "../../errors.js";
import { readYamlText } from "../../systems/config.js";
import { ConfigFile, type KeyPath } from "../../systems/config-file.js";

/** One suite on one dataset with one choice of options. Its systems are compared, so they share a machine. */
export interface Comparison {
  readonly suite: string;
  readonly systems: readonly string[];
  /** What follows `assay run SUITE`, less the systems. */
  readonly args: readonly string[];
  /** Its entry in the file, for messages. */
  readonly place: string;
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
const EXAMPLE = "runs: [{ suite: remark, systems: [oxigraph, comunica], matrix: { scale: [1, 5] } }]";
const ENTRY_KEYS = ["suite", "systems", "data", "matrix", "options"];
const OWN_OPTIONS = ["system", "ledger", "config", "json", "batch", "keep", "fresh", "help", "version"];
/** The folder of `assay run queries` is its argument, and no option. */
const ARGUMENT = "dir";

class Reader {
  constructor(readonly file: ConfigFile) {}

  map(keys: KeyPath, value: unknown, known: readonly string[]): Record<string, unknown> {
    const map = this.file.map(keys, value, EXAMPLE);
    const stray = Object.keys(map).find((key) => !known.includes(key));
    if (stray !== undefined) throw this.file.unknownKey(keys, stray, known);
    return map;
  }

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

  /** An option as it would be typed. `true` is a flag, and `false` leaves it out. */
  option(keys: KeyPath, value: unknown): string[] {
    const name = String(keys.at(-1)).replace(/^--/, "").toLowerCase();
    if (!/^[a-z][a-z\d-]*$/.test(name) || OWN_OPTIONS.includes(name)) {
      throw this.file.error(keys, "cannot be set for a run of a campaign", "remove it");
    }
    if (typeof value === "boolean") return value ? [`--${name}`] : [];
    if (name === ARGUMENT) return [this.word(keys, value).replace(/^-/, "./-")];
    return this.words(keys, value).map((word) => `--${name}=${word}`);
  }

  /** Each axis is a list of choices, and each choice a list of arguments. */
  axis(keys: KeyPath, values: unknown): string[][] {
    const choices = Array.isArray(values) ? values : [values];
    if (choices.length === 0) throw this.file.error(keys, "is empty", "give a value, or a list of them");
    return choices.map((choice) => this.option(keys, choice));
  }

  entry(keys: KeyPath, value: unknown): Comparison[] {
    const entry = this.map(keys, value, ENTRY_KEYS);
    const suite = this.word([...keys, "suite"], entry.suite).toLowerCase();
    const systems = this.words([...keys, "systems"], entry.systems);
    const section = (name: string): [KeyPath, unknown][] =>
      Object.entries(this.file.map([...keys, name], entry[name], `${name}: { seed: 2 }`))
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([key, given]) => [[...keys, name, key], given]);
    const axes = [
      ...(entry.data === undefined ? [] : [this.axis([...keys, "data"], entry.data)]),
      ...section("matrix").map(([at, values]) => this.axis(at, values)),
    ];
    if (axes.reduce((cells, axis) => cells * axis.length, systems.length) > MAX_CELLS) throw tooLarge(this.file.path);
    const options = section("options").flatMap(([at, given]) => this.option(at, given));
    return axes
      .reduce((rows, axis) => rows.flatMap((row) => axis.map((choice) => [...row, ...choice])), [[]] as string[][])
      .map((row) => ({ suite, systems, args: inOrder([...row, ...options]), place: this.file.placeOf(keys) }));
  }
}

/** The argument, then the options by name, so that a cell stays the same however its entry is arranged. */
function inOrder(args: readonly string[]): string[] {
  const nameOf = (word: string): string => /^--[^=]+/.exec(word)?.[0] ?? "";
  return args.toSorted((a, b) => Number(nameOf(a) > nameOf(b)) - Number(nameOf(a) < nameOf(b)));
}

function tooLarge(path: string): InputError {
  return new InputError(`${path} has more than ${MAX_CELLS.toLocaleString("en")} cells`, "split it into several files");
}

/** Reads a campaign file, and multiplies out its matrices. */
export async function readCampaign(path: string): Promise<Campaign> {
  const reader = new Reader(new ConfigFile(path, await readYamlText(path, "`assay run campaign`")));
  const { name, runs } = reader.map([], reader.file.value, ["name", "runs"]);
  if (!Array.isArray(runs) || runs.length === 0) {
    throw reader.file.error(["runs"], "is not a list of runs", `write it as in: ${EXAMPLE}`);
  }
  const comparisons: Comparison[] = [];
  for (const [at, entry] of runs.entries()) {
    comparisons.push(...reader.entry(["runs", at], entry));
    if (comparisons.reduce((cells, { systems }) => cells + systems.length, 0) > MAX_CELLS) throw tooLarge(path);
  }
  return {
    name: name === undefined ? basename(path, extname(path)) : reader.word(["name"], name),
    folder: dirname(resolve(path)),
    comparisons,
  };
}
