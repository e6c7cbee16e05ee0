/* Requests whose answers are checked after the run, so that checking takes nothing from the system or the clients. */
import { closeSync, readSync, writeFileSync } from "node:fs";
import { HarnessFault, messageOf } from "../errors.js";
import type { Operation } from "../operations/operation.js";
import type { Reply } from "../operations/reply.js";
import type { Step } from "../operations/session.js";
import { temporaryFile } from "../operations/spill.js";
import type { OperationLabel } from "../operations/workload.js";
import { metered } from "../systems/process/cpu-meter.js";
import type { Asked, PreparedRequest } from "../systems/system.js";
import { failureOf, preparedOrFailing } from "./attempt.js";
import type { OwnOperation } from "./session.js";

/** A request in its place in a run. */
export interface Call extends Pick<Operation, "kind" | "parameters" | "request"> {
  readonly step: Step<OperationLabel>;
}

/** A call that a system has had. It took effect between two instants of `performance.now()`. */
export interface Sent<Own extends Call = Call> extends Pick<PreparedRequest, "text" | "rewrites"> {
  readonly call: Own;
  readonly from: number;
  /** Infinite if it failed, since the system may carry it out at any time, or never. */
  readonly to: number;
  /** Absent if it failed. */
  reply?(): Reply;
}

/** A call that is ready to be sent. Its attempt is `unchecked` unless it fails. */
export interface Ready extends OwnOperation, Pick<Call, "parameters"> {
  readonly writes: boolean;
}

/** What one system was sent and has answered. The replies lie in a file until it is closed. */
export class Transcript<Own extends Call = Call> {
  /** In the order in which they ended. */
  readonly sent: Sent<Own>[] = [];
  #file?: number;
  #bytes = 0;

  constructor(private readonly connection: Asked) {}

  ready(call: Own): Ready {
    const prepared = preparedOrFailing(this.connection, call.request);
    const { text, rewrites } = prepared;
    return {
      parameters: call.parameters,
      writes: call.kind === "write",
      attempt: async (timeoutSeconds, meter) => {
        const sent = { call, text, rewrites, from: performance.now() };
        try {
          const [received, cpuSeconds] = await metered(meter, () => prepared.send(timeoutSeconds));
          const reply = { ...received, cpuSeconds };
          this.sent.push({ ...sent, to: performance.now(), reply: this.#keep(reply) });
          return { outcome: "unchecked", reply, rows: null, deviations: [], rewrites };
        } catch (error) {
          this.sent.push({ ...sent, to: Number.POSITIVE_INFINITY });
          return failureOf(error, text, rewrites);
        }
      },
    };
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #keep({ body, ...rest }: Reply): () => Reply {
    const [position, { length }] = [this.#bytes, body];
    try {
      this.#file ??= temporaryFile();
      writeFileSync(this.#file, body);
    } catch (error) {
      throw new HarnessFault(`a reply could not be kept: ${messageOf(error)}`, "set TMPDIR to a disk with room");
    }
    this.#bytes += length;
    return () => {
      const kept = Buffer.allocUnsafe(length);
      readSync(this.#file as number, kept, 0, length, position);
      return { ...rest, body: kept };
    };
  }
}
