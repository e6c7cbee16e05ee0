import { hash } from "node:crypto";
import type { Sender } from "../../operations/exchange.js";
import type { Request } from "../../operations/operation.js";
import type { Verdict } from "../../operations/reply.js";
import { byValue } from "../../reference/sparql/literals.js";
import { selectRows } from "./client.js";
import type { TripleDigest } from "./workload.js";

const select = (text: string): Request => ({ dialect: "sparql", form: "select", text });

const PREDICATES = select("SELECT DISTINCT ?p WHERE { ?s ?p ?o }");
const COUNT = select("SELECT (COUNT(*) AS ?n) WHERE { ?s ?p ?o }");
const MOST_TRIPLES = 2_000_000;

async function sizeOf(sender: Sender, count = COUNT): Promise<number> {
  return Number((await selectRows(sender, count, { n: "integer" }))[0]?.n);
}

/** One predicate at a time, so that the check adds little to a store's peak of memory. The graphs have no blank nodes. */
async function digestOf(sender: Sender, predicate: string): Promise<{ triples: number; sum: bigint }> {
  const { variables, rows } = await sender.select(select(`SELECT ?s ?o WHERE { ?s ${predicate} ?o }`));
  const places = ["s", "o"].map((name) => variables.indexOf(name));
  let sum = 0n;
  for (const row of rows) sum += BigInt(`0x${hash("md5", places.map((at) => byValue(row[at] ?? "")).join(" "))}`);
  return { triples: rows.length, sum };
}

export async function stateOf(sender: Sender): Promise<TripleDigest | undefined> {
  if ((await sizeOf(sender)) > MOST_TRIPLES) return undefined;
  const predicates = (await sender.select(PREDICATES)).rows.flatMap(([predicate]) => predicate ?? []);
  const digests = [];
  for (const predicate of predicates) digests.push([predicate, await digestOf(sender, predicate)] as const);
  return new Map(digests);
}

/** Whether a store holds exactly these triples. Of a predicate whose answer it cuts off, it can show only their number. */
export async function stateVerdict(sender: Sender, expected: TripleDigest): Promise<Verdict> {
  const [held, due] = [await sizeOf(sender), [...expected.values()].reduce((sum, { triples }) => sum + triples, 0)];
  if (held !== due) return { outcome: "wrong", message: `it holds ${held} triples, and the reference has ${due}` };
  let outcome: "correct" | "unchecked" = "correct";
  for (const [predicate, { triples, sum }] of expected) {
    const shown = await digestOf(sender, predicate);
    if (shown.sum === sum) continue;
    const count = select(`SELECT (COUNT(*) AS ?n) WHERE { ?s ${predicate} ?o }`);
    if (shown.triples < triples && (await sizeOf(sender, count)) === triples) outcome = "unchecked";
    else return { outcome: "wrong", message: `its triples with the predicate ${predicate} are not the reference's` };
  }
  return { outcome, rows: held, deviations: [] };
}
