import { compare } from "../check.js";
import { KEPT_ROWS } from "../expected.js";
import { unchecked, withNotes } from "../judge.js";
import type { Check, Operation, Read } from "../operation.js";
import type { Standard } from "../standard.js";
import type { RequestPlan } from "../workload.js";
import type { Reference } from "./client.js";
import { judgeByReference } from "./judging.js";

/** An answer that is not the one over the stored triples is held to their closure. */
function standardOf(
  { request, expected }: Pick<Read, "request" | "expected">,
  reference: Reference,
  after?: string,
): Standard {
  return async (read) => {
    const answer = await read({ keepRows: KEPT_ROWS.most });
    const stored = expected && answer.form !== "summary" ? compare(expected, answer) : undefined;
    if (stored?.outcome === "correct") return stored;
    const ruled = await judgeByReference(reference, { text: request.text, after, rdfs: true }, read);
    if ("refusal" in ruled)
      return unchecked(answer, `the reference has no answer on the RDFS closure: ${ruled.refusal}`);
    return withNotes(ruled, ["compared with the reference, on the RDFS closure"]);
  };
}

/** An operation whose expected answers are over the stored triples, as it is put to a store that always entails more. */
export function underEntailment(plan: RequestPlan, reference: Reference): RequestPlan {
  const entailed = (check: Check, after?: string): Check => ({
    ...check,
    standard: standardOf(check, reference, after),
  });
  const draw = (index: number): Operation => {
    const operation = plan.draw(index);
    if (operation.kind === "read") return { ...operation, standard: standardOf(operation, reference) };
    const applied = operation.applied.map((check) => entailed(check, operation.request.text));
    return { ...operation, applied, undone: operation.undone.map((check) => entailed(check)) };
  };
  return { ...plan, draw };
}
