// What can be known of a store's state from the updates that it acknowledged, some of them at the same time.
import type { Request } from "../../operations/operation.js";
import type { Acknowledged } from "../../runner/concurrent.js";
import type { Term } from "../../terms.js";
import { conflict, type Footprint, meet, type Region, writesOf } from "./footprint.js";

/** An update with its parameters in place. */
export interface Change extends Footprint {
  readonly name: string;
  readonly request: Request;
}

export interface Applied extends Pick<Acknowledged, "from" | "to"> {
  readonly change: Change;
}

export interface History {
  /** Why the effect of some changes is not known. */
  readonly doubts: ReadonlyMap<Change, string>;
  /** The predicates that those may have written, with undefined for any. */
  readonly open: ReadonlySet<Term | undefined>;
  /** In this order, these give the state of all other predicates. */
  readonly replay: readonly Change[];
}

const VOLATILE = "what it writes depends on the clock or on chance";
const ENTAILED = "its WHERE may or may not see entailed triples";
const raced = ({ name }: Change): string => `it was under way together with ${name}, and their order may matter`;
const SPREAD = "it touches a predicate whose triples another update has left open";

/** An update that was acknowledged before another was sent comes first. Of two under way together, either may. */
function racesIn(applied: readonly Applied[], doubts: Map<Change, string>): void {
  let underWay: Applied[] = [];
  for (const next of applied) {
    underWay = underWay.filter(({ to }) => to > next.from);
    for (const { change } of underWay) {
      if ((doubts.has(change) && doubts.has(next.change)) || !conflict(change, next.change)) continue;
      doubts.set(change, raced(next.change)).set(next.change, raced(change));
    }
    underWay.push(next);
  }
}

/** Doubt passes from an update to the predicates that it writes, and from those to every update that touches them. */
function spread(changes: readonly Change[], doubts: Map<Change, string>): Set<Term | undefined> {
  for (;;) {
    const open = new Set([...doubts.keys()].flatMap((change) => writesOf(change).map(([, predicate]) => predicate)));
    const regions = [...open].map((predicate): Region => [undefined, predicate]);
    const more = changes.filter((one) => !doubts.has(one) && meet(regions, [...one.reads, ...writesOf(one)]));
    if (more.length === 0) return open;
    for (const change of more) doubts.set(change, SPREAD);
  }
}

/**
 * @param applied in the order of `from`
 * @param entails whether the store reasons
 */
export function historyOf(applied: readonly Applied[], entails: boolean): History {
  const changes = [...new Set(applied.map(({ change }) => change))];
  const doubts = new Map<Change, string>();
  for (const change of changes) {
    if (change.volatile) doubts.set(change, VOLATILE);
    else if (entails && change.reads.length > 0) doubts.set(change, ENTAILED);
  }
  racesIn(applied, doubts);
  const open = spread(changes, doubts);
  // A triple of one predicate entails those of others.
  if (entails && open.size > 0) open.add(undefined);

  // A repeat that cannot change anything is not replayed. Two that only insert never conflict.
  const active = changes.filter(({ reads, deletes }) => reads.length + deletes.length > 0);
  const idle = new Map<Change, boolean | undefined>();
  const replay = applied.flatMap(({ change }) => {
    if (doubts.has(change)) return [];
    const rivals = change.reads.length + change.deletes.length > 0 ? changes : active;
    if (!idle.has(change)) idle.set(change, undefined);
    else idle.set(change, idle.get(change) ?? (!change.mints && !rivals.some((rival) => conflict(change, rival))));
    return idle.get(change) ? [] : change;
  });
  return { doubts, open, replay };
}
