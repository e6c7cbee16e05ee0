import type { Term } from "@rdfjs/types";
import { type Description, describe } from "../build.js";
import { type MixedRun, summariseMixes } from "../mix-summary.js";
import type { Pointer } from "../rdf.js";
import { mixedFigures, mixFigures } from "../records/mixes.js";
import type { Finding } from "../rule-finding.js";
import type { Sample } from "../samples.js";
import { abbreviate } from "../vocabulary.js";
import { disagreements, isNear } from "./agree.js";
import { mismatch } from "./finding.js";
import type { Sources } from "./links.js";

type Measured = MixedRun["operations"][number] & { readonly part: Pointer };

function against(node: Pointer, figures: Description): Finding[] {
  const stated = node.statements.filter(({ predicate }) => abbreviate(predicate.value) in figures);
  const alike = (one: Term, other: Term): boolean => isNear(Number(one.value), Number(other.value));
  return disagreements(stated, describe(node.iri, figures).statements, alike);
}

/** Derives the figures of a run of query mixes again. Any other run may state none of them. */
export function checkMixes(
  run: Pointer,
  samples: readonly Sample[],
  operations: readonly Measured[],
  sources: Sources,
): Finding[] {
  const count = run.at("assay:mixCount");
  if (count === undefined) return against(run, mixFigures({}));
  const mixes = { count: Number(count), size: Number(run.at("assay:mixSize")) };
  const summary = summariseMixes({ mixes, pass: run.at("assay:pass") === "true", operations, samples });
  const planned = sources.open(run.at("assay:workload") ?? "").settings("assay:parameter");
  const asked = [
    ["assay:mixCount", planned.mixes],
    ["assay:mixSize", planned["mix-size"]],
    ["assay:clients", planned.clients ?? "1"],
  ] as const;
  return [
    ...asked.flatMap(([path, given]) => (run.at(path) === given ? [] : mismatch(run.iri, path, run.at(path), given))),
    ...against(run, mixFigures(summary)),
    ...operations.flatMap(({ part }, at) => against(part, mixedFigures(summary.operations[at]))),
  ];
}
