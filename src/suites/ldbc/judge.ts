import type { Cells } from "../../operations/cell.js";
import { uncheckedRows, type Verdict } from "../../operations/reply.js";
import { compareRows, type ResultRule } from "../../operations/typed-rows.js";

type Rows = readonly Cells[];

/** All that is known of the right answer to one call. */
export interface Opinions {
  readonly expected?: { readonly rows: Rows; readonly note: string };
  /** Its rows, or why it has none. */
  readonly reference: Rows | string;
  readonly oracle?: { readonly rows: Rows; readonly system: string };
}

export const noAnswer = (reason: string): string => `the reference has no answer: ${reason}`;

/** A file of the user's decides, or else the reference, or else a second system. Where they differ, it says who is wrong. */
export function judge(rows: Rows, rule: ResultRule, { expected, reference, oracle }: Opinions, when: string): Verdict {
  const agree = (right: Rows, other: Rows): boolean => compareRows(right, other, rule).outcome === "correct";
  const by = (right: Rows, source: string, ifWrong?: string, ifCorrect?: string): Verdict => {
    const verdict = compareRows(right, rows, rule);
    if ("rows" in verdict) return { ...verdict, notes: [source, ifCorrect ?? [], verdict.notes ?? []].flat() };
    return { ...verdict, message: `${verdict.message} (${source}${when})${ifWrong ? `; ${ifWrong}` : ""}` };
  };

  if (typeof reference === "string") {
    const right = expected ?? (oracle && { ...oracle, note: `checked against ${oracle.system}` });
    if (right) return by(right.rows, right.note, `either may be at fault, since ${noAnswer(reference)}`);
    return uncheckedRows(rows.length, noAnswer(reference));
  }
  if (expected) {
    if (agree(reference, expected.rows)) return by(expected.rows, expected.note, "the reference sides with the file");
    const ifWrong = agree(reference, rows)
      ? "the reference sides with the system, so the file needs correcting"
      : "the reference differs from both, so the file needs correcting too";
    return by(expected.rows, expected.note, ifWrong, "the reference differs from both the file and the system");
  }
  const source = "checked against the reference";
  if (!oracle) return by(reference, source);
  if (agree(reference, oracle.rows))
    return by(reference, source, `the oracle ${oracle.system} sides with the reference`);
  const fault = `the oracle ${oracle.system} is wrong`;
  return by(reference, source, `${fault} too`, `the reference sides with the system, and ${fault}`);
}
