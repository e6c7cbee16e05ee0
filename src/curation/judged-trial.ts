import { sha256 } from "../evidence/record.js";
import type { WorkloadChoice } from "../evidence/records/things.js";
import type { Parameters, Read, Request } from "../operations/operation.js";
import { Reference } from "../operations/reference/client.js";
import { referenceStandard } from "../operations/reference/judging.js";
import { latitudeOf } from "../operations/reference/latitude.js";
import type { Ruling } from "../operations/reference/question.js";
import { openStandard } from "../operations/reference/standards.js";
import type { Standard } from "../operations/standard.js";
import {
  chooseOperations,
  type OperationLabel,
  type OperationPlan,
  type RequestPlan,
  type Sampling,
} from "../operations/workload.js";
import { sizeOf } from "../reference/sparql/allowed.js";
import { type QueryTrial, rdfTrial } from "../runner/query-trial.js";
import type { Setting } from "../runner/trial.js";
import { queryFormOf } from "../sparql-tokens.js";
import type { TrialData } from "./generated-data.js";
import { type Electorate, votedStandards } from "./vote.js";

/** A SPARQL query with its different requests, in the order in which they are used. */
export interface TemplatedRead extends OperationLabel, Pick<OperationPlan, "unavailable"> {
  /** A `large` one is sampled less often. */
  readonly size?: "small" | "large";
  readonly requests: readonly { readonly parameters?: Parameters; readonly text: string }[];
}

export interface JudgedReads
  extends Partial<Pick<WorkloadChoice, "parameters" | "also" | "alsoOfOperation" | "sampling">> {
  readonly suite: { readonly name: string; readonly version: string };
  readonly data: TrialData;
  readonly reads: readonly TemplatedRead[];
  readonly seed: string;
  readonly scale?: number;
  /** One sentence for each way in which this differs from the benchmark's official procedure. */
  readonly departures?: readonly string[];
}

export interface JudgedTrial extends QueryTrial {
  /** By chosen operation, the size of the right answer to each request that is used, where it is known. */
  readonly expectedRows: ReadonlyMap<string, readonly (number | undefined)[]>;
}

export interface Measuring {
  readonly only?: readonly string[];
  readonly samples?: number;
  readonly timeout: number;
  readonly quick?: boolean;
}

/** Few, since such a query may take seconds, and each request needs an answer of the reference. */
export function samplingOf({ quick, samples }: Pick<Measuring, "quick" | "samples">): Sampling {
  return {
    warmUp: { small: Math.min(quick ? 2 : 5, samples ?? Number.POSITIVE_INFINITY), large: 0 },
    timed: { small: samples ?? (quick ? 6 : 30), large: samples ?? 6 },
  };
}

/** The different requests of one operation that a run can use: the cold ones too. */
export function requestsUsed({ warmUp, timed }: Sampling, size: "small" | "large" = "small"): number {
  return warmUp[size] + timed[size] + 2;
}

/** Stop it when it has been asked what can be asked beforehand. */
export function referenceFor(
  { file, json }: Pick<TrialData, "file" | "json">,
  timeoutSeconds: number,
  { ledger, signal }: Pick<Setting, "ledger" | "signal">,
): Reference {
  const cache = ledger.path("cache", "answers");
  return new Reference({ file, hash: String(json.contentHash) }, { cache, timeoutSeconds, signal });
}

/** A reply to it may be of any size. */
export function readRequest(text: string): Request {
  return { dialect: "sparql", form: queryFormOf(text) ?? "select", text, user: "confined" };
}

export function readPlan(read: TemplatedRead, standardOf: (text: string, index: number) => Standard): RequestPlan {
  const { requests, size = "small", ...label } = read;
  const reads = requests.map(
    ({ parameters = {}, text }, index): Read => ({
      kind: "read",
      parameters,
      request: readRequest(text),
      standard: standardOf(text, index),
    }),
  );
  const draw = (index: number): Read => reads[index % reads.length] as Read;
  return { ...label, kind: "read", size, needs: ["sparql"], choices: reads.length, draw };
}

/** The size of each answer, or why the reference has none. After one overrun the others would most likely overrun too. */
async function sizesOf({ requests }: TemplatedRead, reference: Reference): Promise<(number | string)[]> {
  const sizes = [];
  let overrun: Ruling | undefined;
  for (const { text } of requests) {
    const { size } = reference.overruns;
    const ruling: Ruling = overrun ?? (await reference.ask({ text }));
    if (reference.overruns.size > size) overrun = ruling;
    if ("refusal" in ruling) sizes.push(ruling.refusal);
    else sizes.push(ruling.expected.form === "digest" ? ruling.expected.summary.size : sizeOf(ruling.expected));
  }
  return sizes;
}

/** The trial of some reads, judged by the reference evaluator or, on more data than that holds, by the systems' vote. */
export async function judgedTrial(given: JudgedReads, options: Measuring, context: Electorate): Promise<JudgedTrial> {
  const { suite, data, seed, scale, departures, alsoOfOperation, sampling = samplingOf(options) } = given;
  const { timeout, quick = false } = options;
  const reads = given.reads.map((read) => ({
    ...read,
    requests: read.requests.slice(0, requestsUsed(sampling, read.size)),
  }));
  const chosen = chooseOperations({ suite: suite.name, suiteVersion: suite.version, operations: reads }, options.only);
  const reference = referenceFor(data, timeout, context);
  const { tooLarge } = reference;
  const sizes = new Map<string, (number | string)[]>();
  await context
    .during("working out the answers", async (observer) => {
      for (const [index, read] of chosen.entries()) {
        observer.step(index, chosen.length, read.name);
        sizes.set(read.name, await sizesOf(read, reference));
      }
    })
    .finally(() => reference.stop());
  const motions = chosen.flatMap(({ name, requests }) =>
    requests.map(({ text }) => ({ name, request: readRequest(text) })),
  );
  const voted = tooLarge ? await votedStandards(motions, data, tooLarge, timeout, context) : undefined;

  const planOf = (read: TemplatedRead, rdfs: boolean): RequestPlan => {
    const own = sizes.get(read.name) ?? [];
    return readPlan(read, (text, index) => {
      const refusal = own[index];
      return typeof refusal === "string"
        ? (!rdfs && voted?.get(text)) || openStandard(latitudeOf(text), `the reference has no answer: ${refusal}`)
        : referenceStandard(reference, { text, rdfs });
    });
  };
  const all = reads.map((read) => planOf(read, false));
  const operations = all.filter(({ name }) => sizes.has(name));
  const drawn = chosen.map(({ name, requests }) => [name, requests.map(({ text }) => text)]);
  const trial = rdfTrial({
    data: data.evidence,
    dataset: data.json,
    file: data.file,
    scale,
    timeoutSeconds: timeout,
    choice: {
      workload: { suite: suite.name, suiteVersion: suite.version, operations: all },
      operations,
      seed,
      sampling,
      quick,
      parameters: { "parameters-sha256": sha256(Buffer.from(JSON.stringify(drawn))), ...given.parameters },
      also: { "assay:departure": departures, ...given.also },
      alsoOfOperation,
    },
    plansFor: ({ entails }) => (entails ? chosen.map((read) => planOf(read, true)) : operations),
  });
  const known = (own: (number | string)[]): (number | undefined)[] =>
    own.map((size) => (typeof size === "number" ? size : undefined));
  return { ...trial, expectedRows: new Map([...sizes].map(([name, own]) => [name, known(own)])) };
}
