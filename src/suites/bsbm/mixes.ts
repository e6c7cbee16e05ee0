import type { BsbmModel } from "../../datasets/bsbm/model.js";
import type { Call } from "../../runner/transcript.js";
import { Draws } from "./draws.js";
import type { UseCase } from "./manifest.js";
import { type BsbmOperation, filled, operationsOf } from "./operations.js";

/** A run's timed mixes are cut into this many groups, whose medians widen the intervals when a store's speed drifts. */
const GROUPS = 10;

export interface BsbmCall extends Call {
  readonly operation: BsbmOperation;
}

export interface Agenda {
  readonly useCase: UseCase;
  readonly seed: bigint;
  readonly warmUp: number;
  readonly mixes: number;
}

/**
 * The requests of each mix. The warm-up uses the same streams, so the timed requests depend on its length. It has no updates,
 * and draws nothing for them.
 * @param transactions the triples of each insert, in order
 */
export function drawMixes(
  model: BsbmModel,
  { useCase, seed, warmUp, mixes }: Agenda,
  transactions: readonly string[] = [],
): Record<"warmUp" | "timed", BsbmCall[][]> {
  const draws = new Draws(model, seed);
  const { operations, mix: whole } = operationsOf(useCase);
  const seen = new Map(operations.map((operation) => [operation, new Map<string, number>()]));
  let inserts = 0;

  function callOf(operation: BsbmOperation, phase: "warm-up" | "timed", mix: number): BsbmCall {
    const { name, form, template } = operation;
    const parameters = operation.draw(draws);
    const text = filled(template, name === "U1" ? { triples: transactions[inserts++] as string } : parameters);
    const choices = seen.get(operation) as Map<string, number>;
    const choice = choices.get(text) ?? choices.size;
    choices.set(text, choice);
    const group = phase === "timed" ? Math.floor((mix * GROUPS) / mixes) : 0;
    const step = { plan: operation, choice, phase, group, mix };
    const kind = form === "update" ? "write" : "read";
    return { operation, step, kind, parameters, request: { dialect: "sparql", form, text } };
  }
  const reads = whole.filter(({ form }) => form !== "update");
  return {
    warmUp: Array.from({ length: warmUp }, (_, mix) => reads.map((operation) => callOf(operation, "warm-up", mix))),
    timed: Array.from({ length: mixes }, (_, mix) => whole.map((operation) => callOf(operation, "timed", mix))),
  };
}
