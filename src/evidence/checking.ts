/* The `checking` notes that a reader must not miss. Each kind is known by how it begins, here and in caveats.rq. */
import { isTimed } from "../operations/operation.js";
import type { OperationResult } from "./run.js";
import type { Sample } from "./samples.js";

const UNCHECKED = "unchecked: ";
const LACKING = "the data has no ";
const REFERENCE = "the reference ";

/** What qualifies an operation's outcome and time, as `--json` prints it. */
export interface Qualifiers {
  /** Every answer had no rows or triples, so the time may say little. */
  readonly empty: boolean;
  /** What the query names and the data lacks, if it is `empty`. */
  readonly emptyHint?: string;
  /** Why the outcome is `unchecked`. */
  readonly uncheckedReason?: string;
  /** Who was wrong, where an oracle or an expected file disagreed with the system. */
  readonly referenceFinding?: string;
}

/** Whether the operation is a query with a time, and all its answers were empty. An update's samples count no rows. */
export function isEmpty({ outcome }: OperationResult, samples: readonly Sample[]): boolean {
  return isTimed(outcome) && samples.length > 0 && samples.every(({ rows }) => rows === 0);
}

/** The share of an operation's timed answers that had no rows, if any had none. */
export function emptyShare({ outcome }: OperationResult, samples: readonly Sample[]): number | undefined {
  const timed = isTimed(outcome) ? samples.filter(({ phase, seconds }) => phase === "timed" && seconds !== null) : [];
  return timed.filter(({ rows }) => rows === 0).length / timed.length || undefined;
}

/** The notes that still hold. A later sample or a later look at the data may have settled an unchecked operation. */
export function standingNotes({ outcome, checking }: OperationResult): string[] | undefined {
  return checking?.filter((note) => outcome === "unchecked" || !note.startsWith(UNCHECKED));
}

/** @param message of a wrong answer, whose last clause may say whom the reference sides with */
export function qualifiersOf(checking: readonly string[], empty: boolean, message = ""): Qualifiers {
  const notes = [...checking, ...message.split("; ").filter((clause) => clause.startsWith(REFERENCE))];
  const said = (start: string, from = 0): string | undefined =>
    notes.flatMap((note) => (note.startsWith(start) ? note.slice(from) : [])).join("; ") || undefined;
  return {
    empty,
    emptyHint: empty ? said(LACKING) : undefined,
    uncheckedReason: said(UNCHECKED, UNCHECKED.length),
    referenceFinding: said(REFERENCE),
  };
}
