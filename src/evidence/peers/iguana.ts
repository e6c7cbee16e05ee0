import type { Quad, Term } from "@rdfjs/types";
import { InputError } from "../../errors.js";
import { grouped } from "../../grouped.js";
import { fromRdfJs } from "../../terms.js";
import { expand } from "../vocabulary.js";
import { type Execution, type PeerOperation, type PeerRun, quoted } from "./peer-run.js";

const TOOL = { suite: "iguana", version: "4", clock: "assay:IguanaClock" } as const;

const PROPERTY = /^(?:http:\/\/iguana-benchmark\.eu|https:\/\/vocab\.dice-research\.org\/iguana)\/properties\//;

/** Values of iprop:code, from END_STATE in IGUANA's HttpWorker. The others are 111 (HTTP status) and 1 (exception). */
const [SUCCESS, TIMEOUT] = [0, 110];

const CAVEAT = "timed by IGUANA, which takes any HTTP 2xx for success; the file does not say whether it warmed up";

/** Each of the tables that IGUANA's CSVStorage writes has one of these sets of columns. */
const CSV_COLUMNS = [
  ["queryid", "success", "starttime"],
  ["queryid", "succeeded", "totaltime"],
  ["queryid", "qps"],
  ["workerid", "workertype"],
  ["taskid", "noofworkers"],
  ["taskid", "connection"],
];

/** @param columns in lower case */
export function isIguanaHeader(columns: readonly string[]): boolean {
  return CSV_COLUMNS.some((names) => names.every((name) => columns.includes(name)));
}

/** One of its tables holds one worker's share, or totals alone, and nothing in it says how many clients there were. */
export function iguanaCsvRefusal(source: string): InputError {
  return new InputError(
    `${source} is IGUANA's CSV, which spreads one task over several files`,
    'give its RDF file (.ttl or .nt), which a storage of type "rdf file" in the suite\'s configuration writes',
  );
}

export function isIguana(quads: readonly Quad[]): boolean {
  return quads.some(({ predicate }) => PROPERTY.test(predicate.value));
}

/** A result file's statements, by the local names of IGUANA's properties. */
class Results {
  readonly bySubject: ReadonlyMap<string, Quad[]>;

  constructor(
    quads: readonly Quad[],
    readonly source: string,
  ) {
    this.bySubject = grouped(quads, ({ subject }) => fromRdfJs(subject));
  }

  /** Each once: IGUANA appends every task to the file, and so repeats what they share. */
  all(subject: Term, name: string): Term[] {
    const found =
      this.bySubject
        .get(fromRdfJs(subject))
        ?.filter(({ predicate }) => predicate.value.replace(PROPERTY, "") === name) ?? [];
    return [...new Map(found.map(({ object }) => [object.value, object])).values()];
  }

  one(subject: Term, name: string): Term {
    const [value, other] = this.all(subject, name);
    if (value && !other) return value;
    throw this.refusal(subject, `has ${other ? "more than one" : "no"} iprop:${name}`);
  }

  count(subject: Term, name: string): number {
    const { value } = this.one(subject, name);
    if (/^\d{1,15}$/.test(value)) return Number(value);
    throw this.refusal(subject, `has "${value.slice(0, 60)}" for iprop:${name}, which is no count`);
  }

  seconds(subject: Term, name: string): number {
    const { value } = this.one(subject, name);
    const parts = /^PT(?=\d)(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,12}(?:\.\d+)?)S)?$/.exec(value);
    if (parts) return Number(parts[1] ?? 0) * 3600 + Number(parts[2] ?? 0) * 60 + Number(parts[3] ?? 0);
    throw this.refusal(subject, `has "${value.slice(0, 60)}" for iprop:${name}, which is no duration such as PT0.25S`);
  }

  time(subject: Term, name: string): Date {
    const { value } = this.one(subject, name);
    if (/T.*(Z|[+-]\d\d:\d\d)$/.test(value) && !Number.isNaN(Date.parse(value))) return new Date(value);
    throw this.refusal(subject, `has "${value.slice(0, 60)}" for iprop:${name}, which is no time with a zone`);
  }

  label(subject: Term): string {
    return this.all(subject, expand("rdfs:label"))[0]?.value ?? subject.value.replace(/.*\//, "");
  }

  refusal(subject: Term, cause: string): InputError {
    const fix = "give the whole file as IGUANA 4 wrote it; the results of IGUANA 3 cannot be read";
    return new InputError(`${this.source}: <${subject.value}> ${cause}`, fix);
  }
}

function sortedGroups(terms: readonly Term[], keyOf: (term: Term) => string): [string, Term[]][] {
  return [...grouped(terms, keyOf)].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
}

function executionOf(results: Results, node: Term): Execution & { start: number; node: string; message?: string } {
  const [code, seconds] = [results.count(node, "code"), results.seconds(node, "time")];
  if ((code === SUCCESS) !== (results.one(node, "success").value === "true")) {
    throw results.refusal(node, `has the code ${code}, which contradicts its iprop:success`);
  }
  const place = { start: results.time(node, "startTime").getTime(), node: node.value };
  if (code === SUCCESS) return { ...place, outcome: "unchecked", seconds };
  const [status] = results.all(node, "httpCode");
  const message = results.all(node, "exception")[0]?.value ?? (status && `HTTP status ${status.value}`);
  return { ...place, outcome: code === TIMEOUT ? "timeout" : "error", seconds: null, message };
}

/** One query, from what each worker did with it. A query whose turn never came gives nothing. */
function operationOf(results: Results, name: string, byWorker: readonly Term[]): PeerOperation[] {
  const executions = byWorker
    .flatMap((query) => results.all(query, "queryExecution"))
    .map((node) => executionOf(results, node))
    .sort((a, b) => a.start - b.start || a.node.localeCompare(b.node, "en", { numeric: true }));
  const summed = byWorker.every((query) => results.all(query, "succeeded").length > 0);
  const sum = (property: string): number => byWorker.reduce((all, query) => all + results.count(query, property), 0);
  const total = summed ? sum("succeeded") + sum("failed") : executions.length;
  if (total === 0 && executions.length === 0) return [];
  if (executions.length > 0 && executions.length !== total) {
    throw results.refusal(byWorker[0] as Term, `counts ${total} executions, but the file has ${executions.length}`);
  }

  const having = (outcome: string): number => executions.filter((each) => each.outcome === outcome).length;
  const listed = executions.length > 0;
  const [failed, timeouts] = listed
    ? [total - having("unchecked"), having("timeout")]
    : [sum("failed"), sum("timeOuts")];
  const known = listed ? { name, executions } : { name };
  if (failed > 0) {
    const outcome = failed > timeouts ? "error" : "timeout";
    const cause = executions.find((each) => each.outcome === outcome)?.message;
    const message = `${failed} of ${total} executions failed${cause ? `: ${quoted(cause)}` : ""}`;
    return [{ ...known, outcome, message }];
  }
  const seconds = listed
    ? executions.map((each) => each.seconds ?? 0)
    : byWorker.map((query) => results.seconds(query, "totalTime"));
  return [{ ...known, outcome: "unchecked", totals: { count: total, mean: seconds.reduce((a, b) => a + b) / total } }];
}

function runsOf(results: Results, task: Term): PeerRun[] {
  const everyWorker = results.all(task, "workerResult");
  return sortedGroups(everyWorker, (worker) => results.one(worker, "connection").value).map(([, workers]) => {
    const connection = results.one(workers[0] as Term, "connection");
    const listed = workers.flatMap((worker) => results.all(worker, "query"));
    const queries = sortedGroups(listed, (query) => results.one(query, "queryID").value.replace(/.*\//, ""));
    const operations = queries.flatMap(([name, byWorker]) => operationOf(results, name, byWorker));
    if (operations.length === 0) {
      const fix = "run IGUANA with its EachQuery or AES metric";
      throw new InputError(`${results.source}: <${task.value}> has no times of queries`, fix);
    }
    // A connection that several tasks describe differently is known by none of the descriptions.
    const sole = <Value>(values: Value[]): Value | undefined => (new Set(values).size === 1 ? values[0] : undefined);
    const dataset = sole(results.all(connection, "dataset"));
    const [others, idle] = [everyWorker.length - workers.length, queries.length - operations.length];
    return {
      tool: TOOL,
      batch: task.value.replace(/\/[^/]*$/, ""),
      source: task.value,
      started: results.time(task, "startDate"),
      ended: results.time(task, "endDate"),
      systemName: results.label(connection),
      systemVersion: sole(results.all(connection, "version"))?.value.trim() || undefined,
      dataTitle: dataset && results.label(dataset),
      clients: workers.length,
      timeoutSeconds: sole(workers.map((worker) => results.seconds(worker, "timeOut"))),
      operations,
      caveats: [
        CAVEAT,
        ...(others > 0 ? [`${others} of the task's ${everyWorker.length} workers used other connections`] : []),
        ...(idle > 0 ? [`${idle} of the task's ${queries.length} queries never ran, and are left out`] : []),
      ],
    };
  });
}

/** A run for each connection of each task in a result file of IGUANA 4. */
export function readIguana(quads: readonly Quad[], source: string): PeerRun[] {
  const results = new Results(quads, source);
  const subjects = [...results.bySubject.values()].flatMap(([first]) => first?.subject ?? []);
  const tasks = subjects.filter((subject) => results.all(subject, "workerResult").length > 0);
  if (tasks.length > 0) return tasks.flatMap((task) => runsOf(results, task));
  throw new InputError(`${source} uses IGUANA's terms, but has no task with workers`, "give a whole file of IGUANA 4");
}
