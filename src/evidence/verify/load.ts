import { describe } from "../build.js";
import { summariseLoad } from "../load-summary.js";
import type { Pointer } from "../rdf.js";
import { loadFigures } from "../records/load.js";
import type { Finding } from "../rule-finding.js";
import type { Sample } from "../samples.js";
import { abbreviate } from "../vocabulary.js";
import { disagreements } from "./agree.js";
import { violation } from "./finding.js";

/** Derives the counts, throughput and latencies of a run under load again. Any other run may state none of them. */
export function checkLoad(run: Pointer, samples: readonly Sample[]): Finding[] {
  const window = run.at("assay:windowSeconds");
  const inWindow = ({ startSeconds, mix }: Sample): boolean => typeof startSeconds === "number" && mix == null;
  const loaded = window !== undefined || samples.some(inWindow);
  // A shorter window would raise the throughput, but it must hold the start of every timed request.
  const outside = ({ phase, startSeconds }: Sample): boolean =>
    phase === "timed" && (startSeconds ?? Number.POSITIVE_INFINITY) > Number(window);
  if (loaded && (!(Number(window) > 0) || samples.some(outside))) {
    return [
      {
        ...violation("samples-agree", run.iri, "The stated window does not hold its samples."),
        path: "assay:windowSeconds",
      },
    ];
  }
  const figures = loadFigures(summariseLoad(loaded ? samples : [], Number(window)));
  const stated = run.statements.filter(({ predicate }) => abbreviate(predicate.value) in figures);
  return disagreements(stated, describe(run.iri, loaded ? figures : {}).statements);
}
