import type { Outcome } from "../operations/operation.js";
import type { Pointer } from "./rdf.js";
import { hashOfNiUri } from "./record.js";
import { FILED, type FiledPart } from "./records/filing.js";
import type { Explanation } from "./run.js";
import { outcomeNamed, warmMeasurements } from "./verify/recompute.js";
import { expand, type Name } from "./vocabulary.js";

/** A wrong answer, or another failure that has data of its own, as its run's record tells it. */
export interface Finding extends Pick<Explanation, "message" | "fix" | "request" | "diff" | "detour" | "sameFaultAs"> {
  /** Of the operation or check. */
  readonly name: string;
  readonly step: "operation" | "check";
  readonly outcome: Outcome;
  readonly bindings: readonly string[];
  readonly notes: readonly string[];
  readonly decidedBy: readonly string[];
  readonly witnesses: readonly string[];
  readonly form: string;
  /** The hash of each part that was kept whole. */
  readonly blobs: Readonly<Partial<Record<FiledPart, string>>>;
  readonly tooLarge: readonly string[];
}

/** How each operation of a run ended, by name. */
export function endingsOf(run: Pointer): Map<string, { outcome: Outcome; medianSeconds: number | null }> {
  return new Map(
    warmMeasurements(run).map(({ part, outcome }) => [
      part.at("assay:operation", "dcterms:identifier") ?? "",
      { outcome, medianSeconds: part.number("assay:medianSeconds") || null },
    ]),
  );
}

function findingOf(part: Pointer, step: Finding["step"]): Finding {
  const blobs = Object.entries(FILED).map(([role, name]) => [role, hashOfNiUri(part.at(name) ?? "")]);
  return {
    name: part.at("assay:operation", "dcterms:identifier") ?? part.at("dcterms:identifier") ?? "",
    step,
    outcome: outcomeNamed(part.at("assay:outcome")) ?? "wrong",
    message: part.at("assay:message") ?? "",
    fix: part.at("assay:fix"),
    request: part.at("assay:request"),
    diff: part.at("assay:diff"),
    bindings: part.texts("assay:binding"),
    notes: part.texts("assay:checking"),
    decidedBy: part.texts("assay:decidedBy"),
    witnesses: part.texts("assay:witness"),
    detour: part.at("assay:detour"),
    sameFaultAs: part.at("assay:sameFaultAs"),
    form: part.at("assay:answerForm") ?? "select",
    blobs: Object.fromEntries(blobs),
    tooLarge: part.texts("assay:tooLargeToFile"),
  };
}

/** The checks and then the operations that a run answered wrongly, each by name. */
export function findingsOf(run: Pointer): Finding[] {
  const wrong = (link: Name, step: Finding["step"]): Finding[] =>
    run
      .all(link)
      .filter((part) => part.at("assay:outcome") === expand("assay:Wrong") || part.at(FILED.data))
      .map((part) => findingOf(part, step))
      .sort((one, other) => (one.name < other.name ? -1 : 1));
  return [...wrong("assay:check", "check"), ...wrong("assay:measurement", "operation")];
}

/** The distinct numbers that some runs have at the end of a path of properties, in rising order. */
export function numbersAt(runs: readonly Pointer[], ...path: Name[]): number[] {
  return [...new Set(runs.flatMap((run) => run.at(...path) ?? []).map(Number))].sort((a, b) => a - b);
}
