import { setTimeout as sleep } from "node:timers/promises";
import { valueIn } from "../../grouped.js";
import { type Cells, showCell } from "../../operations/cell.js";
import type { Exchange } from "../../operations/exchange.js";
import type { Outcome } from "../../operations/operation.js";
import type { Verdict } from "../../operations/reply.js";
import type { Phase } from "../../operations/session.js";
import type { OperationLabel } from "../../operations/workload.js";
import type { Session } from "../../runner/session.js";
import { warmingSeconds, warmUntilSettled } from "../../runner/warming.js";
import { text } from "../../terms.js";
import type { Item } from "./agenda.js";
import { PackClient } from "./client.js";
import { judge } from "./judge.js";
import type { QueryPack } from "./queries.js";
import { keyOf, type Rulings, requestOf, type Transcript } from "./transcript.js";
import type { Call, LdbcOperation, Procedure, Timed } from "./workload.js";

export interface ReplayOptions {
  readonly labels: ReadonlyMap<LdbcOperation, OperationLabel>;
  readonly preloaded: boolean;
  readonly signal: AbortSignal;
  /** Real time for each unit of simulated time. Without it, nothing waits. */
  readonly timeCompression?: number;
  /** To check answers against, and to fill. */
  readonly oracle?: Transcript;
  readonly transcript?: Transcript;
}

/** The official driver's rule: a call is on time if it starts within a second of when it is due. */
const LATE_MILLISECONDS = 1000;
/** Longer than this, a timer would fire at once. */
const LONGEST_WAIT = 2 ** 31 - 1;
/** Of a parameter in the explanation of a failure. */
const SHOWN = 200;

const THEIRS = { name: "own-query", reason: "the query is from the folder that the user gave" };

/** Puts calls to a system, and keeps the account of them. */
export class Replay {
  /** Of the script's calls. */
  readonly timings: Timed[] = [];
  wallSeconds = 0;
  scheduled = 0;
  late = 0;
  written = 0;
  /** Expected answers that held after a write. */
  heldAfterWrites = 0;
  wrongAfterWrites = false;
  /** The rows that the writes should have added, unless some write does not say. */
  added: Record<string, number> | undefined = {};
  /** The writes that were executed, each with the tables that it should have changed. */
  readonly writers = new Map<LdbcOperation, Set<string>>();
  /** The number of each different request of an operation. */
  private readonly choices = new Map<LdbcOperation, Map<string, number>>();
  private began?: number;
  private origin?: { readonly due: number; readonly at: number };

  constructor(
    readonly pack: QueryPack,
    private readonly options: ReplayOptions,
    readonly rulings: Rulings,
  ) {}

  /** Puts the calls with one client. */
  async play(
    session: Session,
    items: () => AsyncIterable<Item>,
    procedures: ReadonlyMap<LdbcOperation, Procedure>,
  ): Promise<void> {
    await this.warm(session, items(), procedures);
    for await (const item of items()) {
      const procedure = procedures.get(item.operation);
      if (!session.alive) return;
      if (procedure) await this.put(session, item, procedure);
    }
  }

  /** Where a system needs it: gives each read that comes before any write its cold execution, and repeats those until times settle. */
  private async warm(
    session: Session,
    items: AsyncIterable<Item>,
    procedures: ReadonlyMap<LdbcOperation, Procedure>,
  ): Promise<void> {
    if (warmingSeconds(session) === 0) return;
    const exercises = [];
    for await (const item of items) {
      const { operation } = item;
      if (operation.kind === "write" || item.unwarmed) break;
      const procedure = procedures.get(operation);
      if (!procedure || this.choices.has(operation)) continue;
      const [plan, exchange] = [this.labelOf(item), this.exchange(item, procedure)];
      this.choices.set(operation, new Map([[requestOf(item), 0]]));
      await session.execute({ plan, choice: 0, phase: "cold-after-load", group: 0 }, exchange);
      exercises.push({ plan, choices: [0], draw: (): Exchange => exchange });
    }
    await warmUntilSettled([[session, exercises]]);
  }

  private async put(session: Session, item: Item, procedure: Procedure): Promise<void> {
    const { operation, stage } = item;
    const writes = operation.kind === "write";
    const first = !this.choices.has(operation);
    const [plan, choice, exchange] = [this.labelOf(item), this.choiceOf(item), this.exchange(item, procedure)];
    const execute = async (phase: Phase): Promise<number | undefined> =>
      (await session.execute({ plan, choice, phase, group: 0 }, exchange))?.roundTripSeconds;

    if (stage === "script") this.began ??= session.clock.now();
    await this.awaitTurn(item);
    if (first && !writes && !item.unwarmed) await execute(this.written === 0 ? "cold-after-load" : "warm-up");
    const measured = item.chosen && procedure !== operation.standIn;
    const seconds = measured ? await execute("timed") : void (await session.verify("other-writes", exchange));
    if (stage === "script") this.wallSeconds = (session.clock.now() - (this.began ?? 0)) / 1e3;
    if (seconds !== undefined && stage === "script") this.timed(item, this.written, procedure, seconds);
    if (writes) this.account(item);
  }

  labelOf({ operation }: Call): OperationLabel {
    return this.options.labels.get(operation) as OperationLabel;
  }

  /** The same for the same read, and for no two writes. */
  choiceOf(call: Call): number {
    const seen = valueIn(this.choices, call.operation, () => new Map<string, number>());
    if (call.operation.kind === "write") return this.written;
    return valueIn(seen, requestOf(call), () => seen.size);
  }

  timed(call: Call, written: number, { loop }: Procedure, seconds: number): void {
    const [{ operation, batch }, key] = [call, keyOf(written, call)];
    const checked = this.rulings.answers.has(key) || this.options.oracle?.answers.has(key);
    this.timings.push({ operation, batch, seconds, checked, clientLoop: loop !== undefined });
  }

  /** Notes how an answer that followed so many writes was judged. */
  heed(written: number, outcome: Outcome): void {
    this.wrongAfterWrites ||= written > 0 && outcome === "wrong";
    if (written > 0 && outcome === "correct") this.heldAfterWrites++;
  }

  account({ operation, parameters }: Item): void {
    this.written++;
    const tables = valueIn(this.writers, operation, () => new Set());
    if (!operation.adds) this.added = undefined;
    for (const [table, rows] of Object.entries(operation.adds?.(parameters) ?? {})) {
      if (rows !== 0) tables.add(table);
      if (this.added) this.added[table] = (this.added[table] ?? 0) + rows;
    }
  }

  async awaitTurn({ due }: Item): Promise<void> {
    const { timeCompression, signal } = this.options;
    if (due === undefined || timeCompression === undefined) return;
    this.origin ??= { due, at: performance.now() };
    const early = this.origin.at + (due - this.origin.due) * timeCompression - performance.now();
    if (early > 0) await sleep(Math.min(early, LONGEST_WAIT), undefined, { signal });
    this.scheduled++;
    if (-early > LATE_MILLISECONDS) this.late++;
  }

  /** A call, which is judged after the writes so far unless the caller does that. */
  exchange(item: Item, procedure: Procedure, decide?: (rows: readonly Cells[]) => Verdict): Exchange {
    const { operation, parameters } = item;
    const { pack, written } = this;
    const values = { ...parameters, ...operation.derive?.(parameters, pack.dialect) };
    const loop = procedure.loop && `${procedure.loop}; the time is the sum of the round trips`;
    return {
      writes: operation.kind === "write",
      parameters: Object.fromEntries(
        Object.entries(parameters).map(([name, cell]) => [
          name,
          text((typeof cell === "string" ? cell : showCell(cell)).slice(0, SHOWN)),
        ]),
      ),
      rewrites: [
        ...(loop ? [{ name: "client-side-loop", reason: loop }] : []),
        ...(procedure.files.some((file) => pack.isTheirs(file)) ? [THEIRS] : []),
      ],
      run: async (sender) => {
        const rows = await procedure.run(new PackClient(pack, sender, this.options.preloaded), values);
        if (decide) return decide(rows);
        const verdict = this.judge(item, written, rows);
        this.heed(written, verdict.outcome);
        return verdict;
      },
    };
  }

  judge(item: Item, written: number, rows: readonly Cells[]): Verdict {
    const [{ operation, expected }, key] = [item, keyOf(written, item)];
    const { oracle, transcript } = this.options;
    const { answers, refused, stopped = "it was not asked" } = this.rulings;
    if (!operation.result) return { outcome: "unchecked", rows: rows.length, deviations: [] };
    transcript?.answers.set(key, rows);
    // An oracle is refused for a wrong answer only where it would be the judge.
    if (transcript && (!expected || answers.has(key)))
      return { outcome: "unchecked", rows: rows.length, deviations: [] };
    const answered = oracle?.answers.get(key);
    const opinions = {
      expected,
      reference: answers.get(key) ?? refused.get(operation) ?? stopped,
      oracle: oracle && answered && { rows: answered, system: oracle.system },
    };
    return judge(rows, operation.result, opinions, written ? `, after ${written} writes` : "");
  }
}
