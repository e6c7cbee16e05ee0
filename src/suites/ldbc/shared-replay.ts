import { counted } from "../../counted.js";
import type { Strain } from "../../evidence/run.js";
import type { Cells } from "../../operations/cell.js";
import type { OperationLabel } from "../../operations/workload.js";
import { type Attempt, type Failure, failed, failureOf } from "../../runner/attempt.js";
import { carryOut } from "../../runner/exchange.js";
import type { Session } from "../../runner/session.js";
import { strainSince } from "../../runner/strain.js";
import { type Exercise, warmUntilSettled } from "../../runner/warming.js";
import { type Agenda, type Item, itemsOf } from "./agenda.js";
import { Dispatch, type Span } from "./dispatch.js";
import { type Doubt, findingOn, statesBehind } from "./overlap.js";
import type { Consult } from "./reference.js";
import type { Replay } from "./replay.js";
import { keyOf } from "./transcript.js";
import type { LdbcOperation, Procedure } from "./workload.js";

export interface Sharing {
  readonly agenda: Agenda;
  readonly clients: number;
  readonly consult: Consult;
  readonly procedures: ReadonlyMap<LdbcOperation, Procedure>;
  /** The script's calls that will be sent. */
  readonly total: number;
}

interface Held extends Doubt {
  readonly attempt: Failure;
  /** Whether the reference has the answer at the call's own place. */
  readonly ruled: boolean;
  note(attempt: Attempt): void;
}

/** Several clients that share a script. Cases are checked before and after it by one client, and are not timed. */
export class SharedReplay {
  private readonly held: Held[] = [];
  private sent = 0;

  constructor(
    private readonly session: Session,
    private readonly replay: Replay,
    private readonly sharing: Sharing,
  ) {}

  async play(): Promise<Strain> {
    const { session, replay } = this;
    const { clock, tally } = session;
    await this.checkCases("before");
    await this.warm();
    const [before, began] = [performance.eventLoopUtilization(), clock.now()];
    // The envelope's guard allows one wait at a time, so the whole script is one.
    await clock.guard
      .spend(() => this.share())
      .catch((error: unknown) => (error === clock.guard.breach ? this.breach(error) : Promise.reject(error)));
    replay.wallSeconds = (clock.now() - began) / 1e3;
    const strain = strainSince(before);
    await this.settleDoubts();
    if (tally.firstFailure) tally.taint("all", "some requests failed, so the others did not meet the full load");
    await this.checkCases("after");
    return strain;
  }

  private breach(error: unknown): void {
    this.session.tally.check("envelope", failureOf(error));
    this.session.lose("the mix", failureOf(error));
  }

  private async *items(stage: Item["stage"]): AsyncGenerator<[Item, Procedure, OperationLabel]> {
    const { agenda, procedures } = this.sharing;
    if (stage !== "script" && agenda[stage].length === 0) return;
    for await (const item of itemsOf(agenda, agenda.writes)) {
      const procedure = procedures.get(item.operation);
      if (!this.session.alive) return;
      if (procedure && item.stage === stage) yield [item, procedure, this.replay.labelOf(item)];
    }
  }

  private async checkCases(stage: "before" | "after"): Promise<void> {
    for await (const [item, procedure, plan] of this.items(stage)) {
      const step = { plan, choice: this.replay.choiceOf(item), phase: "warm-up", group: 0 } as const;
      await this.session.execute(step, this.replay.exchange(item, procedure));
    }
  }

  /** Each read runs once on the snapshot, and where a system needs it, until its times settle. */
  private async warm(): Promise<void> {
    const { session, replay, sharing } = this;
    const exercises = new Map<LdbcOperation, Exercise>();
    for await (const call of sharing.agenda.script.calls(false)) {
      const [procedure, plan] = [sharing.procedures.get(call.operation), replay.labelOf(call)];
      if (!procedure || exercises.has(call.operation) || !sharing.agenda.chosen.includes(call.operation)) continue;
      if (!session.alive || session.tally.hasEnded(plan)) continue;
      const exchange = replay.exchange({ ...call, stage: "before", chosen: true }, procedure);
      await session.rehearse({ plan, choice: 0, phase: "warm-up", group: 0 }, exchange);
      exercises.set(call.operation, { plan, choices: [0], draw: () => exchange });
    }
    await warmUntilSettled([[session, [...exercises.values()]]]);
  }

  private async share(): Promise<void> {
    const { session, replay } = this;
    const { clients, procedures, total } = this.sharing;
    const { signal, observer } = session.options;
    // The clients may have one connection, on which a read would see half of a write.
    const piecemeal = [...procedures].flatMap(([operation, procedure]) =>
      operation.kind === "write" && replay.pack.statementsOf(procedure) > 1 ? operation : [],
    );
    const dispatch = new Dispatch(clients, ({ operation }) => piecemeal.includes(operation));
    try {
      for await (const [item, procedure, plan] of this.items("script")) {
        await dispatch.admit(item);
        await replay.awaitTurn(item);
        signal.throwIfAborted();
        observer?.step(++this.sent, total, counted(clients, "client"));
        if (session.alive && (item.operation.kind === "write" || !session.tally.hasEnded(plan)))
          dispatch.start(item, (span) => this.send(item, procedure, span));
      }
    } finally {
      await dispatch.end();
    }
    signal.throwIfAborted();
  }

  private async send(item: Item, procedure: Procedure, span: () => Span): Promise<void> {
    const { session, replay } = this;
    const { tally, connection, clock, options } = session;
    const [plan, writes, { written }] = [replay.labelOf(item), item.operation.kind === "write", replay];
    const step = { plan, choice: replay.choiceOf(item), phase: "timed", group: 0 } as const;
    const position = this.sent;
    let rows: readonly Cells[] = [];
    const exchange = replay.exchange(item, procedure, (given) => {
      rows = given;
      return replay.judge(item, written, given);
    });
    if (writes) replay.account(item);
    session.written ||= writes;

    const tried = await carryOut(connection.unguarded ?? connection, exchange, options.timeoutSeconds, session.log);
    const attempt = clock.guard.breach ? failureOf(clock.guard.breach) : tried;
    const note = (final: Attempt): void => {
      if (!item.chosen) session.noteCheck("other-writes", failed(final) ? final : undefined);
      else if (!tally.hasEnded(plan)) tally.add(step, position, exchange.parameters ?? {}, final);
      if (!failed(final) && item.chosen) replay.timed(item, written, procedure, final.reply.seconds);
      if (!writes) replay.heed(written, final.outcome);
    };
    const { from, to } = span();
    if (attempt.outcome === "wrong" && !writes && from < to) {
      const ruled = replay.rulings.answers.has(keyOf(written, item));
      this.held.push({ call: item, rows, from, to, attempt, ruled, note });
    } else note(attempt);
    if (failed(attempt) && (attempt.unsettled || writes)) session.lose(plan.name, attempt);
  }

  private async settleDoubts(): Promise<void> {
    const { session, replay, sharing } = this;
    const open = this.held.filter(({ call }) => !session.tally.hasEnded(replay.labelOf(call)));
    session.clock.turnTo("plan", "harness");
    session.options.observer?.status("checking the answers that overlapped writes");
    const ruled = open.filter((doubt) => doubt.ruled);
    const answers = await statesBehind(ruled, itemsOf(sharing.agenda, true), sharing.consult);
    session.clock.turnTo("workload", "system");
    for (const doubt of open) {
      const [{ reply, rewrites }, { outcome, note }] = [doubt.attempt, findingOn(doubt, answers)];
      if (outcome === "wrong" || !reply) doubt.note(doubt.attempt);
      else doubt.note({ outcome, reply, rewrites, rows: doubt.rows.length, deviations: [], notes: [note] });
    }
  }
}
