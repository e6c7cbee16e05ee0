/* Options as zod schemas. One schema gives a command's flags, a campaign's keys, the library's type and the manual's table. */
import { InvalidArgumentError } from "commander";
import { z } from "zod";
import { InputError } from "../errors.js";
import { byteSize, commaSeparated, integerBetween, numberBetween, oneOf, someSeed, someText } from "./values.js";

/** The paths that a file or folder which exists stands for, or nothing where the default holds. */
export type Files = (path: string, ledger: string) => Promise<readonly string[] | undefined>;

/** What an option's type does not say. */
export interface Flag {
  /** As in the help: `<n>`, `<file...>` for several, or `[word]` for one that may be left out. A switch has none. */
  readonly value?: string;
  readonly about: string;
  /** What the help says of `--no-NAME`, for a switch that can be turned off. */
  readonly off?: string;
  /** It is the command's argument, and has no flag. */
  readonly argument?: boolean;
  /** It names files that the experiment reads: small ones that define the workload, its data, or a program to run. */
  readonly input?: "definition" | "data" | "program";
  /** The files that are read for an input (default: the file, or all in the folder). */
  readonly files?: Files;
  /** Those that could make a system reach outside itself. A stranger's are not used unasked. */
  readonly reaching?: Files;
  /** In place of files, it takes the id of a graph in the ledger. */
  readonly takesIds?: boolean;
  /** It allows what is otherwise refused, and so is never taken from a record. */
  readonly permission?: boolean;
  /** It names a system, which may be a URL with credentials. */
  readonly system?: boolean;
  /** It changes nothing that is measured, and is not recorded. */
  readonly unrecorded?: boolean;
  readonly conflicts?: readonly string[];
}

export type Shape = Readonly<Record<string, z.ZodType>>;
export type Given = Readonly<Record<string, unknown>>;

const FLAGS = new WeakMap<z.ZodType, Flag>();

export function option<Type extends z.ZodType>(type: Type, flag: Flag): Type {
  const own = type.clone();
  FLAGS.set(own, flag);
  return own;
}

/** A value that may also come as text, from a command line or a file. */
export function typed<Output, Input = Output>(parse: (text: string) => Output): z.ZodType<Output, Input> {
  const single = z.custom<Input>((given) => ["string", "number", "bigint"].includes(typeof given), "Give one value.");
  return single.transform((given, context) => {
    try {
      return parse(String(given));
    } catch (error) {
      if (!(error instanceof InvalidArgumentError)) throw error;
      context.addIssue(error.message);
      return z.NEVER;
    }
  });
}

export const number = (least: number, most: number): z.ZodType<number, number> => typed(numberBetween(least, most));
export const integer = (least: number, most: number): z.ZodType<number, number> => typed(integerBetween(least, most));
export const choice = <const Word extends string>(...words: Word[]): z.ZodType<Word, Word> => typed(oneOf(...words));
export const text = typed(someText);
/** A number, as a program or a record gives it, is of bytes. Only a text can have lost its unit. */
export const bytes: z.ZodType<number, number | string> = z.preprocess(
  (given: number | string) => (typeof given === "number" ? `${given}B` : given),
  typed(byteSize),
);
export const toggle = z.boolean("Give true or false.");

/** One value stands for a list of one, and a value given twice counts once. @param split takes a text apart */
export function list<Output, Input>(
  item: z.ZodType<Output, Input>,
  split: (text: string) => string[] = commaSeparated,
): z.ZodType<Output[], Input | readonly Input[]> {
  const spread = (given: Input | readonly Input[]): unknown[] =>
    [given].flat().flatMap((each): unknown[] => (typeof each === "string" ? split(each) : [each]));
  return z.preprocess(spread, z.array(item)).transform((values) => [...new Set(values)]);
}

/** Texts that may hold commas, such as paths. */
export const texts = list(text, (whole) => [whole]);

export const seed = (about: string): z.ZodDefault<z.ZodType<string, string | number>> =>
  option(typed<string, string | number>(someSeed).default("1"), { value: "<n>", about });

export function flagName(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export interface Field extends Flag {
  readonly key: string;
  readonly type: z.ZodType;
  readonly required: boolean;
  /** Its default. */
  readonly usual?: unknown;
  readonly several: boolean;
}

export function fieldsOf({ shape }: { readonly shape: Shape }): Field[] {
  return Object.entries(shape).map(([key, type]) => {
    const flag = FLAGS.get(type);
    if (!flag) throw new Error(`${key} was not made with option()`);
    const absent = type.safeParse(undefined);
    const several = flag.value?.includes("...") ?? false;
    return { ...flag, key, type, required: !absent.success, usual: absent.data, several };
  });
}

/** Checks the values that a schema has keys for, and fills in its defaults. An empty list counts as none. */
export function readOptions<Schema extends z.ZodObject>(schema: Schema, given: Given): z.output<Schema> {
  const fields = fieldsOf(schema);
  const read: Record<string, unknown> = {};
  for (const { key, type, about, argument } of fields) {
    const value = Array.isArray(given[key]) && given[key].length === 0 ? undefined : given[key];
    const { data, error } = type.safeParse(value);
    const name = argument ? `the argument <${key}>` : flagName(key);
    if (error && value === undefined) throw new InputError(`${name} is missing`, `give ${about}`);
    if (error) throw new InputError(`${name} is not valid`, error.issues[0]?.message ?? "");
    if (data !== undefined) read[key] = data;
  }
  const chosen = fields.filter(({ key, usual }) => key in read && read[key] !== usual && read[key] !== false);
  for (const { key, conflicts } of chosen) {
    const other = chosen.find((field) => conflicts?.includes(field.key));
    if (other) throw new InputError(`${flagName(key)} cannot be used with ${flagName(other.key)}`, "leave one out");
  }
  return read as z.output<Schema>;
}
