import { readAnswer } from "../operations/answer.js";
import type { Check } from "../operations/operation.js";
import { type Reply, SystemFailure } from "../operations/reply.js";
import type { GraphFiles, RdfFile } from "../operations/session.js";
import { lexicalOf } from "../reference/sparql/literals.js";
import type { Connection } from "../systems/system.js";
import { integer } from "../terms.js";
import { ask, type Failure, failed } from "./attempt.js";

export interface Count {
  /** In all the graphs that were counted. */
  readonly counted?: number;
  readonly failure?: Failure;
  /** The store cannot show the data's named graphs. */
  readonly partial?: boolean;
}

const IN_NAMED_GRAPHS = "SELECT (COUNT(*) AS ?triples) WHERE { GRAPH ?g { ?s ?p ?o } }";

export function tripleCount(triples: number): Check {
  return {
    request: { dialect: "sparql", form: "select", text: "SELECT (COUNT(*) AS ?triples) WHERE { ?s ?p ?o }" },
    expected: { rule: "multiset", variables: ["triples"], rows: [[integer(triples)]] },
  };
}

/** Counts the default graph with `check`, and then the named graphs, if the data has any. */
export async function countData(
  connection: Connection,
  check: Check,
  data: RdfFile | undefined,
  seconds: number,
): Promise<Count> {
  const named = data?.named;
  const where = named ? " in the default graph" : "";
  const first = await count(connection, check, { fewest: data?.fewestTriples, all: data?.triples, where }, seconds);
  if (!named || first.failure) return first;
  const { request, expected } = tripleCount(named.quads);
  const range = { fewest: named.fewestQuads, all: named.quads, where: " in named graphs" };
  const second = await count(connection, { request: { ...request, text: IN_NAMED_GRAPHS }, expected }, range, seconds);
  if (second.failure?.outcome === "unsupported") return { ...first, partial: true };
  return { ...second, counted: second.counted === undefined ? undefined : second.counted + (first.counted ?? 0) };
}

/** Throws unless a store that was loaded again counts what it did the first time. A loader can fail without a word. */
export async function recount(
  connection: Connection,
  data: RdfFile | GraphFiles | undefined,
  first: number | undefined,
  seconds: number,
): Promise<void> {
  if (first === undefined || data?.format !== "ntriples") return;
  const { counted, failure } = await countData(connection, tripleCount(data.triples), data, seconds);
  if (counted === first) return;
  const found = counted === undefined ? `could not count (${failure?.explanation.message})` : `counts ${counted}`;
  throw new SystemFailure("error", `after a new load the store ${found}, and it had ${first} triples`, "unsettled");
}

async function count(
  connection: Connection,
  check: Check,
  { fewest, all, where }: { readonly fewest?: number; readonly all?: number; readonly where: string },
  seconds: number,
): Promise<Count> {
  const attempt = await ask(connection, check, seconds);
  const least = "rows" in check.expected ? Number(lexicalOf(check.expected.rows[0]?.[0] ?? "")) : 0;
  const counted = attempt.reply && attempt.outcome !== "error" ? countIn(attempt.reply) : undefined;
  if (!failed(attempt)) return { counted };
  if (counted === undefined) return { failure: attempt };
  // A store that keeps values in place of their spellings has fewer triples, and is right too.
  if (fewest !== undefined && all !== undefined && counted >= fewest && counted <= all) return { counted };
  // One that reasons may count any of the triples that it entails.
  if (connection.entails && counted >= (fewest ?? least)) return { counted };
  const message = `the store counts ${counted} triples${where}`;
  return { counted, failure: { ...attempt, explanation: { ...attempt.explanation, message } } };
}

function countIn(reply: Reply): number | undefined {
  const answer = readAnswer(reply, "select");
  const digits = answer.form === "select" ? /^"(\d+)"/.exec(answer.rows[0]?.[0] ?? "")?.[1] : undefined;
  return digits === undefined ? undefined : Number(digits);
}
