import type { Quad, Term } from "@rdfjs/types";
import { grouped } from "../../grouped.js";
import type { Finding } from "../rule-finding.js";
import { abbreviate } from "../vocabulary.js";
import { mismatch } from "./finding.js";

/** Logarithms and quantiles may differ in their last digits from one JavaScript engine to the next. */
const RELATIVE_ERROR = 1e-9;

export function isNear(stated: number, derived: number): boolean {
  return Math.abs(stated - derived) <= RELATIVE_ERROR * Math.abs(derived);
}

/** Where the statements of a record differ from those that were derived again about the same nodes. */
export function disagreements(
  stated: readonly Quad[],
  derived: readonly Quad[],
  alike = (stated: Term, derived: Term): boolean => stated.equals(derived),
): Finding[] {
  const fieldOf = ({ subject, predicate }: Quad): string => `${subject.value} ${predicate.value}`;
  const [theirs, ours] = [grouped(stated, fieldOf), grouped(derived, fieldOf)];
  const shown = (quads: readonly Quad[]): string | undefined =>
    quads.map(({ object }) => abbreviate(object.value)).join(", ") || undefined;
  return [...new Set([...ours.keys(), ...theirs.keys()])].flatMap((field) => {
    const [said = [], due = []] = [theirs.get(field), ours.get(field)];
    if (said.length === due.length && said.every(({ object }, at) => alike(object, (due[at] as Quad).object)))
      return [];
    const [focus = "", predicate = ""] = field.split(" ");
    return mismatch(focus, abbreviate(predicate), shown(said), shown(due));
  });
}
