/* Holds an answer to those of several systems, by the digest of what all right answers share. */
import { counted } from "../../counted.js";
import { grouped } from "../../grouped.js";
import type { RdfFile } from "../session.js";
import type { Leeway, Reading, Standard } from "../standard.js";
import { type Latitude, latitudeOf } from "./latitude.js";
import { sensitivityOf } from "./sensitivity.js";
import { openStandard, wasCut } from "./standards.js";

export const LEAST_VOTERS = 3;

export interface Ballot {
  readonly voter: string;
  readonly digest: string;
  readonly rows: number;
}

/** With no right answer to measure a distance from, any computed float and any spelt value is left out. */
function votingLatitude(text: string): Latitude {
  const latitude = latitudeOf(text);
  const { computed = [], spelt = [], leeways } = latitude;
  const as = (names: readonly string[], leeway: Leeway): [string, Leeway][] => names.map((name) => [name, leeway]);
  return { ...latitude, leeways: new Map([...as(computed, "rounding"), ...leeways, ...as(spelt, "unknown")]) };
}

/** Undefined for an answer that breaks its own ORDER BY or LIMIT, and where right answers need share nothing. */
export async function ballotOf(voter: string, text: string, read: Reading): Promise<Ballot | undefined> {
  const verdict = await openStandard(votingLatitude(text), "")(read);
  return "rows" in verdict && verdict.digest ? { voter, digest: verdict.digest, rows: verdict.rows } : undefined;
}

/** Why a system may differ from all the others and be right, if it may. */
function excuseOf(text: string, { fewestTriples, triples }: RdfFile): string | undefined {
  const { extensible, compares, matchesLiterals, mergesLiterals } = sensitivityOf(text);
  // Only data that we generate is known to have one type for each property, and one spelling for each value.
  const foreign = fewestTriples !== undefined;
  if (extensible || (foreign && compares)) return "the query casts, rounds or uses an operator that a store may extend";
  const spelt = foreign && (fewestTriples < triples || matchesLiterals || mergesLiterals);
  return spelt ? "the answer may depend on which spellings of a value a store keeps apart" : undefined;
}

/** @param why there is no other oracle */
export function majorityStandard(text: string, ballots: readonly Ballot[], file: RdfFile, why: string): Standard {
  const latitude = votingLatitude(text);
  const majority = [...grouped(ballots, ({ digest }) => digest).values()].find(
    ({ length }) => ballots.length >= LEAST_VOTERS && 2 * length > ballots.length,
  );
  if (!majority) {
    const few = `a vote takes the answers of ${LEAST_VOTERS} distinct systems`;
    const besides = latitude.doubt ?? (ballots.length < LEAST_VOTERS ? few : "the systems' vote had no majority");
    return openStandard(latitude, `${why}; ${besides}`);
  }
  const [{ digest, rows }] = majority as [Ballot];
  const vote = `the vote of ${majority.map(({ voter }) => voter).join(", ")} (${majority.length} of ${ballots.length})`;
  const notes = [why, `compared with ${vote}`];
  const { leeways, shown, keys } = latitudeOf(text);
  const whole =
    !wasCut(latitude, rows) &&
    !latitude.spelt?.length &&
    leeways.size === 0 &&
    !sensitivityOf(text).calculates &&
    keys.every(({ variable }) => variable !== undefined && shown?.includes(variable));
  return async (read) => {
    const verdict = await openStandard(latitude, why)(read);
    if (!("rows" in verdict)) return verdict;
    const agrees = verdict.digest === digest;
    if (agrees && whole) return { ...verdict, outcome: "correct", notes };
    const chosen = wasCut(latitude, rows) && verdict.rows === rows;
    const doubt = agrees || chosen ? "ties, order and rounded values are beyond a vote" : excuseOf(text, file);
    if (doubt) return { ...verdict, notes: [...notes, `unchecked: it ${agrees ? "agrees" : "differs"}, but ${doubt}`] };
    const found = verdict.rows === rows ? "other rows than" : `${counted(verdict.rows, "row")}, against ${rows} by`;
    return { outcome: "wrong", message: `returned ${found} ${vote}`, notes };
  };
}
