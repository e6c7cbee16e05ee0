import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { z } from "zod";
import { sha256 } from "../evidence/record.js";
import type { Expectation, Parameters, Read } from "../operations/operation.js";
import { chooseOperations, type RequestPlan } from "../operations/workload.js";
import type { measuring } from "../options/shared.js";
import { type QueryTrial, rdfTrial } from "../runner/query-trial.js";
import type { Setting } from "../runner/trial.js";
import { writeWhole } from "../write-whole.js";
import { recordRdfData } from "./rdf-data.js";

/** A SPARQL query with its right answers. */
export interface KnownQuery {
  readonly name: string;
  readonly description: string;
  /** `$name` stands for a parameter. */
  readonly template: string;
  /** Its different requests, in the order in which they are used. */
  readonly cases: readonly { readonly parameters?: Parameters; readonly expected: Expectation }[];
}

/** A benchmark that is small enough to be written out in memory. */
export interface Benchmark {
  readonly suite: { readonly name: string; readonly version: string };
  /** In Turtle or N-Triples. */
  readonly data: string;
  readonly queries: readonly KnownQuery[];
}

const FORMS = { multiset: "select", sequence: "select", boolean: "ask", isomorphic: "graph" } as const;

function planOf({ cases, ...label }: KnownQuery): RequestPlan {
  const reads = cases.map(({ parameters = {}, expected }): Read => {
    const terms = new Map(Object.entries(parameters));
    const text = label.template.replace(/\$(\w+)/g, (variable, name: string) => terms.get(name) ?? variable);
    return { kind: "read", parameters, expected, request: { dialect: "sparql", form: FORMS[expected.rule], text } };
  });
  const draw = (index: number): Read => reads[index % reads.length] as Read;
  return { ...label, group: "queries", kind: "read", size: "small", needs: ["sparql"], choices: reads.length, draw };
}

/** Records a benchmark's data, and gives its trial. */
export async function textTrial(
  { suite, data, queries }: Benchmark,
  { only, samples = 30, timeout }: z.output<z.ZodObject<typeof measuring>>,
  { ledger, signal }: Setting,
): Promise<QueryTrial> {
  const workload = { suite: suite.name, suiteVersion: suite.version, operations: queries.map(planOf) };
  const operations = chooseOperations(workload, only);
  await ledger.create();
  const folder = ledger.path("cache", "data", sha256(Buffer.from(data)));
  await mkdir(folder, { recursive: true });
  const path = join(folder, `${suite.name}.ttl`);
  writeWhole(path, data, false);
  const { evidence, json, file } = await recordRdfData(ledger, path, { signal });

  const sampling = { warmUp: { small: Math.min(5, samples), large: 0 }, timed: { small: samples, large: 0 } };
  const drawn = queries.map(({ name, cases }) => [name, cases.map(({ parameters }) => parameters)]);
  const parameters = { "parameters-sha256": sha256(Buffer.from(JSON.stringify(drawn))) };
  const choice = { workload, operations, seed: "1", sampling, quick: false, parameters };
  return rdfTrial({ data: evidence, dataset: json, file, choice, timeoutSeconds: timeout });
}
