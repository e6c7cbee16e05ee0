/* What one answer is held to. */
import { isDeepStrictEqual } from "node:util";
import { unchecked } from "../../operations/judge.js";
import type { Question } from "../../operations/reference/question.js";
import type { Verdict } from "../../operations/reply.js";
import type { Standard } from "../../operations/standard.js";
import type { View } from "./history.js";

/** Of the states that a read may have seen, so many are tried at most. */
const MOST_STATES = 64;

const HALF_DONE =
  "the answer fits no state of whole updates, but some that change it were under way, and SPARQL lets a store show those half done";
const TOO_MANY = "too many updates were under way to try every state that it may have seen";

export type Oracle = (question: Question) => Standard;

/** As `Reading` in operations.ts, with the parameters in place. */
export interface Alternative {
  readonly text: string;
  readonly doubt?: string;
  readonly negates?: boolean;
}

/** The subsets of some items, each in their order, the smallest first. */
function* subsetsOf<Item>(items: readonly Item[]): Generator<Item[]> {
  function* ofSize(size: number, start: number): Generator<Item[]> {
    if (size === 0) return yield [];
    for (let at = start; at + size <= items.length; at++)
      for (const rest of ofSize(size - 1, at + 1)) yield [items[at] as Item, ...rest];
  }
  for (let size = 0; size <= items.length; size++) yield* ofSize(size, 0);
}

const expectedIn = (verdict: Verdict): unknown => "message" in verdict && [verdict.message, verdict.answers?.expected];

/** An answer is right if it is so in some state that the read may have seen, and wrong if it is wrong in all alike. */
function inSomeState(oracle: Oracle, { text, negates }: Alternative, { state, open }: View): Standard {
  return async (read) => {
    const verdicts: Verdict[] = [];
    for (const seen of subsetsOf(open)) {
      if (verdicts.length === MOST_STATES) return unchecked(await read({ keepRows: 0 }), TOO_MANY);
      const verdict = await oracle({ text, state, after: seen.join(" ;\n") || undefined })(read);
      if (verdict.outcome === "correct") return verdict;
      verdicts.push(verdict);
    }
    const first = verdicts[0] as Verdict;
    const alike = verdicts.every((verdict) => isDeepStrictEqual(expectedIn(verdict), expectedIn(first)));
    if (alike && !(negates && open.length > 0)) return first;
    return verdicts.find((verdict) => "rows" in verdict) ?? unchecked(await read({ keepRows: 0 }), HALF_DONE);
  };
}

/** An answer gets the best verdict that any alternative gives it. A wrong one is explained by the first. */
export function standardOf(oracle: Oracle, [usual, ...others]: readonly Alternative[], view: View): Standard {
  return async (read) => {
    const first = await inSomeState(oracle, usual as Alternative, view)(read);
    for (const { text, doubt } of others) {
      if (first.outcome === "correct" || (doubt && first.outcome === "unchecked")) continue;
      const { outcome, ...verdict } = await inSomeState(oracle, { text }, view)(read);
      if (doubt && "rows" in verdict) return unchecked(await read({ keepRows: 0 }), doubt);
      if (outcome === "correct" && "rows" in verdict) return { ...verdict, outcome };
    }
    return first;
  };
}
