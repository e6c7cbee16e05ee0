import type { RowCounts } from "../../datasets/tables/schema.js";
import type { Exchange } from "../../operations/exchange.js";
import type { OperationLabel } from "../../operations/workload.js";
import type { Moment, Session } from "../../runner/session.js";
import { noAnswer } from "./judge.js";
import { type QueryPack, SETUP } from "./queries.js";
import { countRequests, countVerdict, miscounted, recount } from "./recount.js";
import type { Replay, ReplayOptions } from "./replay.js";
import { stateVerdict } from "./state.js";
import type { LdbcWorkload } from "./workload.js";

export interface HoldingOptions extends ReplayOptions {
  readonly workload: LdbcWorkload;
  /** Of the snapshot's files. */
  readonly counts: RowCounts;
}

/** Recounts, and fails the run if the counts are not the expected ones. */
export async function count(
  session: Session,
  moment: Moment,
  pack: QueryPack,
  options: HoldingOptions,
  expected?: RowCounts,
): Promise<RowCounts | undefined> {
  let counted: RowCounts | undefined;
  session.clock.turnTo("recount", "system");
  const run: Exchange["run"] = async (sender) => {
    counted = await recount(sender, options.workload.schema, pack);
    return countVerdict(expected ?? counted, counted);
  };
  await session.verify(`count-${moment}`, { run }, moment);
  return counted;
}

/** Whether a store was seen to hold the reference's triples. A user's setup may add others. */
async function holdsTriples(session: Session, pack: QueryPack, { rulings }: Replay): Promise<boolean | undefined> {
  const { state } = rulings;
  if (!state || pack.dialect !== "sparql" || pack.isTheirs(SETUP)) return undefined;
  let seen = false;
  const run: Exchange["run"] = async (sender) => {
    const verdict = await stateVerdict(sender, state);
    seen = verdict.outcome === "correct";
    return verdict;
  };
  const passed = await session.verify("state-after-updates", { run }, "after-updates");
  return passed ? seen || undefined : false;
}

/** A write has no answer. It is judged by the counts, the triples and the answers that follow it. */
export async function settleWrites(
  session: Session,
  pack: QueryPack,
  replay: Replay,
  options: HoldingOptions,
): Promise<void> {
  const { counts, oracle, transcript, labels } = options;
  const { schema } = options.workload;
  const { added, heldAfterWrites, rulings } = replay;
  const grown =
    added && Object.fromEntries(Object.entries(counts).map(([name, rows]) => [name, rows + (added[name] ?? 0)]));
  const expected = rulings.counts ?? grown ?? oracle?.counts;
  const source = rulings.counts ? "of the reference" : grown ? "that the writes imply" : `of ${oracle?.system}`;
  // An oracle is refused for wrong counts only where it would be the judge.
  const counted = await count(
    session,
    "after-updates",
    pack,
    options,
    transcript && rulings.counts ? undefined : expected,
  );
  if (transcript) transcript.counts = counted;
  if (!counted || transcript) return;
  const faulty = miscounted(expected ?? counted, counted);
  const held = faulty.length === 0 && (await holdsTriples(session, pack, replay));
  const misled = expected && oracle?.counts && miscounted(expected, oracle.counts).length > 0;
  const evidence = [
    ...(expected ? [`the tables' sizes after all writes are those ${source}`] : []),
    ...(held ? ["so are all the triples"] : []),
    ...(misled ? [`the sizes of the oracle ${oracle.system} are wrong`] : []),
    ...(heldAfterWrites > 0 && !replay.wrongAfterWrites ? [`${heldAfterWrites} answers after writes were right`] : []),
  ];
  for (const [operation, tables] of replay.writers) {
    const plan = labels.get(operation) as OperationLabel;
    // A write whose effect is not declared, such as a removal, may be the cause in any table.
    const own = added ? faulty.filter((table) => tables.has(table)) : [];
    const asked = schema.tables.flatMap((table) =>
      own.includes(table.name) ? countRequests(table, schema, pack) : [],
    );
    const settle = (outcome: "correct" | "unchecked" | "wrong", message: string): void =>
      session.tally.settle(plan, outcome, session.log.filedWith({ message }, asked));
    if (own.length > 0) settle("wrong", `after all writes, the sizes of ${own.join(" and ")} are wrong`);
    else if (held === false) settle("unchecked", "the data is wrong after all writes, and any may be the cause");
    else if (evidence.length > 0) settle("correct", evidence.join(", and "));
    else settle("unchecked", noAnswer(rulings.stopped ?? "it was not asked"));
  }
}
