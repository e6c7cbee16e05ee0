import { groupAt, MAX_REQUESTS, requestsAt } from "../load-summary.js";
import type { Pointer } from "../rdf.js";
import type { Finding } from "../rule-finding.js";
import type { Sample } from "../samples.js";
import type { Name } from "../vocabulary.js";
import { violation } from "./finding.js";
import type { Sources } from "./links.js";

/** A start and a time are each rounded, so their sum may pass the start that followed them by this much. */
const ROUNDING_SECONDS = 1e-6;

/** The workload's parameter for each statement of a level. */
const PARAMETERS = {
  "assay:clients": "clients",
  "assay:offeredRate": "rate",
  "assay:durationSeconds": "duration-seconds",
  "assay:writeShare": "write-share",
} as const;

type Fault = readonly [path: Name, message: string];

interface Stated {
  readonly window: number;
  readonly duration: number;
  readonly writeShare: number;
}

const startOf = ({ startSeconds }: Sample): number => startSeconds ?? 0;
const endOf = (sample: Sample): number => startOf(sample) + (sample.seconds ?? 0) - ROUNDING_SECONDS;
const ascending = (timed: readonly Sample[], of: typeof startOf): Float64Array => Float64Array.from(timed, of).sort();

function mostAtOnce(timed: readonly Sample[]): number {
  const ends = ascending(timed, endOf);
  let [ended, most] = [0, 0];
  for (const [index, start] of ascending(timed, startOf).entries()) {
    while (ended < ends.length && (ends[ended] as number) <= start) ended++;
    most = Math.max(most, index + 1 - ended);
  }
  return most;
}

function rateFault(rate: number, { window, duration }: Stated, timed: readonly Sample[]): Fault | undefined {
  if (window !== duration) return ["assay:windowSeconds", "At a rate, the window is the level's duration."];
  const onTime = ascending(timed, startOf).every((start, index) => Math.abs(start - index / rate) < ROUNDING_SECONDS);
  if (onTime && timed.length === requestsAt(rate, duration)) return undefined;
  return ["assay:offeredRate", `Its ${timed.length} samples are not those that fall due at ${rate} a second.`];
}

function clientsFault(clients: number, stated: Stated, timed: readonly Sample[]): Fault | undefined {
  // All clients send their first request before an answer is read. A request that failed has no end to go by.
  const most = mostAtOnce(timed);
  const whole = timed.every(({ seconds }) => seconds !== null);
  if (most > clients || (whole && most < Math.min(clients, timed.length))) {
    return ["assay:clients", `The record states ${clients} clients, but its samples give ${most}.`];
  }
  // A window ends early only when a client that has had its answer finds no request left.
  const { window, duration, writeShare } = stated;
  const mayRunOut = writeShare > 0 || timed.length === MAX_REQUESTS;
  const ranOut = mayRunOut && timed.filter((sample) => endOf(sample) > window).length < clients;
  if (window === duration || (window < duration && ranOut)) return undefined;
  return ["assay:windowSeconds", "The window is not the level's duration, and the requests did not run out."];
}

function workloadFaults(run: Pointer, sources: Sources): Fault[] {
  const planned = sources.open(run.at("assay:workload") ?? "").settings("assay:parameter");
  return Object.entries(PARAMETERS).flatMap(([path, name]): Fault[] => {
    const [stated, given] = [run.at(path as Name), planned[name]];
    if (Object.is(Number(stated), Number(given))) return [];
    return [[path as Name, `The record states ${stated ?? "nothing"}, but its workload has ${given ?? "nothing"}.`]];
  });
}

/** Holds the clients or rate, the duration and the window of a run under load to its workload and its samples' starts. */
export function checkLevel(run: Pointer, samples: readonly Sample[], sources: Sources): Finding[] {
  if (run.at("assay:windowSeconds") === undefined) return [];
  const number = (path: Name): number => Number(run.at(path));
  const stated = {
    window: number("assay:windowSeconds"),
    duration: number("assay:durationSeconds"),
    writeShare: number("assay:writeShare"),
  };
  const timed = samples.filter(({ phase }) => phase === "timed");
  const sampleFault = (): Fault | undefined => {
    if (timed.some((sample) => sample.group !== groupAt(startOf(sample), stated.duration))) {
      return ["assay:durationSeconds", "The groups of its samples are those of another duration."];
    }
    return run.at("assay:offeredRate") === undefined
      ? clientsFault(number("assay:clients"), stated, timed)
      : rateFault(number("assay:offeredRate"), stated, timed);
  };
  const fault = timed.length > 0 ? sampleFault() : undefined;
  return (fault ? [fault] : workloadFaults(run, sources)).map(([path, message]) => ({
    ...violation("samples-agree", run.iri, message),
    path,
  }));
}
