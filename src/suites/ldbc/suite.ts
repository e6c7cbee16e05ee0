import type { RowCounts } from "../../datasets/tables/schema.js";
import type { Strain } from "../../evidence/run.js";
import type { Dialect } from "../../operations/operation.js";
import type { GraphFiles } from "../../operations/session.js";
import type { OperationLabel } from "../../operations/workload.js";
import type { Session } from "../../runner/session.js";
import { itemsOf } from "./agenda.js";
import { count, type HoldingOptions, settleWrites } from "./holdings.js";
import { requestsOf } from "./placeholders.js";
import type { LdbcPlan } from "./plan.js";
import { type QueryPack, type QueryPacks, SETUP } from "./queries.js";
import { Replay } from "./replay.js";
import { SharedReplay } from "./shared-replay.js";
import type { LdbcOperation, Procedure } from "./workload.js";

export interface SuiteOptions extends HoldingOptions, Pick<LdbcPlan, "agenda" | "consult" | "rulings"> {
  /** Present if they share the script. */
  readonly clients?: number;
  readonly packs: QueryPacks;
  files(format: "tables" | "ntriples"): Promise<GraphFiles>;
}

/** What a run showed besides its outcomes and samples. What it never reached is absent. */
export interface Findings {
  /** Of the snapshot, as the system counted it. */
  counted?: RowCounts;
  replay?: Replay;
  /** Whether the writes were applied. */
  writes?: boolean;
  strain?: Strain;
}

const NOOP_SAMPLES = 20;

export const NEVER_CALLED = "no parameters, cases or updates for it came up in this run";

/** Why a system can take no part at all, if so. */
export function unfit(dialect: Dialect | undefined, { workload }: SuiteOptions): string | undefined {
  if (!dialect) return "the system has no query language";
  return dialect === "sparql" && !workload.schema.namespace ? "this graph has no RDF form" : undefined;
}

/** The procedures of the operations that can run. The chosen others are marked unsupported. */
function proceduresOf(session: Session, pack: QueryPack, options: SuiteOptions): Map<LdbcOperation, Procedure> {
  const { workload, agenda, labels } = options;
  const writes = workload.operations.filter(({ kind }) => kind === "write");
  const lacking = writes.find((operation) => typeof pack.procedure(operation) === "string" && !pack.standIn(operation));
  const readOnly = pack.dialect === "sparql" && !session.supports("sparql-update");
  const noWrites = readOnly
    ? "the system takes no updates"
    : lacking && `the writes depend on each other, and ${lacking.name} is unsupported`;
  const noTables = pack.dialect === "sparql" || session.supports("tables") ? undefined : "the system loads no tables";
  const procedures = new Map<LdbcOperation, Procedure>();
  for (const operation of workload.operations) {
    const own = unfit(session.dialect, options) ?? noTables ?? pack.procedure(operation);
    const procedure = typeof own !== "string" && operation.kind === "write" ? (noWrites ?? own) : own;
    if (typeof procedure !== "string") procedures.set(operation, procedure);
    else if (agenda.chosen.includes(operation)) session.unsupported(labels.get(operation) as OperationLabel, procedure);
    if (typeof procedure === "string" && operation.standIn && !noWrites) procedures.set(operation, operation.standIn);
  }
  return procedures;
}

/** @returns the rows that the system counts */
export async function loadSnapshot(
  session: Session,
  pack: QueryPack,
  options: SuiteOptions,
): Promise<RowCounts | undefined> {
  session.clock.turnTo("convert", "harness");
  const files = await options.files(pack.dialect === "sparql" ? "ntriples" : "tables");
  const setup = pack.text(SETUP);
  session.clock.turnTo("ingest", "system");
  await session.load(files, setup ? requestsOf(setup, pack.dialect, "update", {}) : []);
  return count(session, "after-load", pack, options, options.counts);
}

/** Loads the snapshot, recounts it, and goes through the agenda. */
export async function runLdbcSuite(session: Session, options: SuiteOptions, findings: Findings): Promise<void> {
  const { agenda, preloaded, labels, clients, consult } = options;
  const pack = options.packs[session.dialect ?? "sparql"];
  const procedures = proceduresOf(session, pack, options);
  const runnable = agenda.chosen.filter((each) => procedures.has(each) && procedures.get(each) !== each.standIn);
  if (runnable.length === 0) return;
  const writes = agenda.writes && [...procedures.keys()].some(({ kind }) => kind === "write");
  findings.writes = writes;

  session.clock.turnTo("plan", "harness");
  const asked = new Set<LdbcOperation>();
  let steps = 0;
  for await (const { operation, unwarmed, stage } of itemsOf(agenda, writes)) {
    if (clients && stage !== "script") continue;
    const once = clients || unwarmed || asked.has(operation) || operation.kind === "write";
    if (clients ? procedures.has(operation) : runnable.includes(operation)) steps += once ? 1 : 2;
    asked.add(operation);
  }
  for (const operation of runnable) {
    if (!asked.has(operation)) session.unsupported(labels.get(operation) as OperationLabel, NEVER_CALLED);
  }

  const rulings = await options.rulings(writes, session.options.observer);

  if (!preloaded) findings.counted = await loadSnapshot(session, pack, options);
  session.clock.turnTo("workload", "system");
  await session.measureNoop(NOOP_SAMPLES);
  session.announce(steps);
  const replay = new Replay(pack, options, rulings);
  findings.replay = replay;
  if (clients) {
    const sharing = { agenda: { ...agenda, writes }, clients, consult, procedures, total: steps };
    findings.strain = await new SharedReplay(session, replay, sharing).play();
  } else await replay.play(session, () => itemsOf(agenda, writes), procedures);
  if (session.alive && replay.written > 0) await settleWrites(session, pack, replay, options);
}
