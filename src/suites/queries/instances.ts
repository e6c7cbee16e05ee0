import { permutation } from "../../datasets/random.js";
import { InputError } from "../../errors.js";
import { exampleAnswer } from "../../operations/expected.js";
import type { Parameters, Request } from "../../operations/operation.js";
import { tryParse } from "../../operations/reference/latitude.js";
import { scanReply } from "../../operations/scan.js";
import type { Entry, QueryFile } from "./folder.js";
import { variablesOf } from "./lexical.js";
import { checkFilled, fill } from "./parameters.js";
import type { Judges } from "./references.js";
import { type Oracle, oracleFailed } from "./sources.js";
import { readTable } from "./table.js";

const MOST_PARAMETER_ROWS = 1_000_000;

/** A template with one row of parameters in it. */
export interface Instance {
  readonly parameters: Parameters;
  /** The row's number in the table, from 1, which names its expected file. */
  readonly row?: number;
}

export function requestOf(file: QueryFile, parameters: Parameters, user: Request["user"]): Request {
  return { dialect: "sparql", form: file.form, text: fill(file.text, parameters), user };
}

/** Sorted and without repeats, so that they do not depend on the order that a store gives them in. */
async function queryRows(
  template: QueryFile,
  query: QueryFile,
  { store, reference, user }: DrawOptions,
): Promise<Parameters[]> {
  const ruling = typeof reference === "string" ? undefined : await reference.ask({ text: query.text, whole: true });
  const answer =
    ruling && "expected" in ruling && ruling.expected.form === "select"
      ? exampleAnswer(ruling.expected)
      : await store
          .ask(requestOf(query, {}, user))
          .then((reply) => scanReply(reply, "select", { keepRows: MOST_PARAMETER_ROWS }))
          .catch((error: unknown) => {
            const cause = oracleFailed(store, error).replace("the oracle ", "");
            throw new InputError(`${query.path}: ${cause}`, "correct the query, or raise --timeout");
          });
  if (answer.form !== "select" || answer.rows.length > MOST_PARAMETER_ROWS) {
    throw new InputError(`${query.path} gives over a million rows`, "add a LIMIT");
  }
  const known = variablesOf(template.text);
  const stray = answer.variables.find((name) => !known.has(name));
  if (stray)
    throw new InputError(
      `${query.path} selects ?${stray}, which ${template.path} does not use`,
      "select only its parameters",
    );
  checkFilled(template, answer.variables, query.path);
  const columns = answer.variables.map((name, column) => ({ name, column })).sort((a, b) => (a.name < b.name ? -1 : 1));
  // A blank node in a query is a variable, not the node that the store named.
  const rows = answer.rows
    .filter((row) => row.every((term) => term !== null && !term.startsWith("_:")))
    .map((row) => JSON.stringify(columns.map(({ name, column }) => [name, row[column]])));
  return [...new Set(rows)].sort().map((row) => Object.fromEntries(JSON.parse(row)));
}

export interface DrawOptions extends Pick<Judges, "reference"> {
  readonly seed: string;
  readonly user: Request["user"];
  /** Answers the parameter queries that the reference cannot. */
  readonly store: Oracle;
}

/** The first so many of an operation's instances, in shuffled order. */
export type Instances = (most: number) => Instance[];

export async function instancesOf(entry: Entry, options: DrawOptions): Promise<Instances> {
  const { table, parameterQuery } = entry;
  const rows = table ? readTable(table, entry) : parameterQuery && (await queryRows(entry, parameterQuery, options));
  return (most) => (rows ? drawFrom(rows, entry, options.seed, most) : [{ parameters: {} }]);
}

function drawFrom(rows: readonly Parameters[], entry: Entry, seed: string, most: number): Instance[] {
  if (rows.length === 0) return [];
  const shuffled = permutation(seed, entry.name, rows.length);
  const instances = Array.from({ length: Math.min(most, rows.length) }, (_, index) => ({
    parameters: rows[shuffled(index)] as Parameters,
    row: entry.table ? shuffled(index) + 1 : undefined,
  }));
  const misfit = tryParse(entry.text) && instances.find(({ parameters }) => !tryParse(fill(entry.text, parameters)));
  if (!misfit) return instances;
  const values = Object.entries(misfit.parameters).map(([name, term]) => `?${name} = ${term}`);
  throw new InputError(
    `${entry.path} is not valid SPARQL with ${values.join(", ")}`,
    "use a parameter only where such a term may stand: not after AS, in BOUND or VALUES, or a literal as a predicate",
  );
}
