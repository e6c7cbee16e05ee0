import { type Command, InvalidArgumentError } from "commander";
import type { GraphReading } from "../curation/graph-options.js";
import { graphReading } from "../curation/graph-options.js";
import type { ProfilePart } from "../datasets/graph/profile.js";
import type { OutputFormat } from "../datasets/graph-output.js";
import { InputError } from "../errors.js";
import { commaSeparated, oneOf, someText } from "../options/values.js";
import { addFields } from "./fields.js";
import { each } from "./options.js";

export type DirectionFlags = Pick<GraphReading, "directed" | "undirected">;

export function withDirectionOptions(command: Command): Command {
  const { directed, undirected } = graphReading;
  return addFields(command, { shape: { directed, undirected } });
}

export interface ProfileFlags {
  readonly skipProfile?: ProfilePart[];
  readonly fullProfile?: boolean;
}

/** The module that measures them loads the kernels, which `--help` cannot wait for. */
const PROFILE_PARTS: ProfilePart[] = ["components", "diameter", "triangles", "reciprocity"];

export function withProfileOptions(command: Command): Command {
  const partsOf = (word: string): ProfilePart[] => {
    const part = oneOf<ProfilePart | "all">(...PROFILE_PARTS, "all")(word);
    return part === "all" ? PROFILE_PARTS : [part];
  };
  const parts = each((value) => commaSeparated(value).flatMap(partsOf));
  return command
    .option("--skip-profile <parts>", `do not measure a graph's ${PROFILE_PARTS.join(", ")} or all of these`, parts)
    .option("--full-profile", "measure the other parts however large the graph is");
}

export interface OutputFlags {
  readonly format?: OutputFormat[];
  readonly gzip?: boolean;
  readonly out?: string;
}

export const GRAPH_OUTPUTS: readonly OutputFormat[] = ["parquet", "ntriples", "edgelist"];

export function withOutputOptions(command: Command, formats = GRAPH_OUTPUTS, usual = "parquet"): Command {
  const chosen = each((value) => commaSeparated(value).map(oneOf(...formats)));
  return command
    .option("--format <format...>", `${formats.join(", ")} (default: ${usual})`, chosen)
    .option("--gzip", "compress N-Triples and edge lists")
    .option("--out <dir>", "where to write (default: the ledger's cache)", someText);
}

export function outputOf({
  format,
  gzip,
  out,
}: OutputFlags): Omit<OutputFlags, "format"> & { formats?: OutputFormat[] } {
  if (gzip && !format?.some((name) => name === "ntriples" || name === "edgelist")) {
    throw new InputError("--gzip is for N-Triples and edge lists", "add --format ntriples or edgelist, or drop --gzip");
  }
  return { formats: format, gzip, out };
}

export function partOf(value: string): { index: number; count: number } {
  const [index = 0, count = 0] = /^(\d{1,15})\/(\d{1,15})$/.exec(value.trim())?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError("Give I/N with I from 1 to N, such as 1/4.");
}
