import { summariseLoad } from "../load-summary.js";
import { loadFigures } from "../records/load.js";
import type { Finding } from "../rule-finding.js";
import type { Sample } from "../samples.js";
import { type Name, named } from "../vocabulary.js";
import { violation } from "./finding.js";
import { type Statements, tripleOf } from "./statements.js";

const RULE = "samples-agree";

/** Derives the counts, throughput and latencies of a run under load again. Any other run may state none of them. */
export function checkLoad(run: string, statements: Statements, samples: readonly Sample[]): Finding[] {
  const window = statements.value(run, "assay:windowSeconds");
  const loaded = window !== undefined || samples.some(({ startSeconds }) => typeof startSeconds === "number");
  // A shorter window would raise the throughput, but it must hold the start of every timed request.
  const outside = ({ phase, startSeconds }: Sample): boolean =>
    phase === "timed" && (startSeconds ?? Number.POSITIVE_INFINITY) > Number(window);
  if (loaded && (!(Number(window) > 0) || samples.some(outside))) {
    return [{ ...violation(RULE, run, "The stated window does not hold its samples."), path: "assay:windowSeconds" }];
  }
  const stated = statements.about(run).map(tripleOf);
  const shown = (terms: string): string => terms.replace(/\^\^<[^>]*>|"/g, "") || "nothing";
  return Object.entries(loadFigures(summariseLoad(loaded ? samples : [], Number(window)))).flatMap(([path, term]) => {
    const ours = loaded && term ? String(term) : "";
    const theirs = stated
      .flatMap(([, predicate, object]) => (predicate === named(path as Name) ? object : []))
      .join(", ");
    const message = `The record states ${shown(theirs)}, but its samples give ${shown(ours)}.`;
    return ours === theirs ? [] : [{ ...violation(RULE, run, message), path }];
  });
}
