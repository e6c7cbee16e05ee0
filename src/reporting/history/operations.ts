/* The steps of all operations and of their whole. What the operations have in common tells a build's step from the machine's. */
import { median } from "simple-statistics";
import { WHOLE } from "../../evidence/gate.js";
import { countWhile, valueIn } from "../../grouped.js";
import { LEAST_BUILDS } from "./partition.js";
import { type Found, LEAST_RATIO, logsOf, type Series, type Step, searcher, type Times } from "./steps.js";

/** Fewer operations do not tell what is the machine's. */
const LEAST_OTHERS = 5;
/** How many operations each is held against. */
const PEERS = 8;
/** A virtual machine's idle core has been seen to take 10 µs longer to wake, for several runs on end. */
const WAKE_UP_SECONDS = 20e-6;

const isSlower = ({ before, after }: Step): boolean => after > before;

/** A series' logarithms in a step's two stretches. */
function sidesOf(series: Series, { span, at }: Found): number[][] {
  return [series.slice(span[0], at), series.slice(at, span[1] + 1)].map(logsOf);
}

/** How far a series goes a step's way between the step's two stretches, as a logarithm. None if it has no times there. */
function moveOf(series: Series, step: Found): number | undefined {
  const [before = [], after = []] = sidesOf(series, step);
  if (before.length === 0 || after.length === 0) return undefined;
  return (isSlower(step) ? 1 : -1) * (median(after) - median(before));
}

/** Narrower or wider intervals alone move their lower ends, so the medians must have gone the same way. */
const showsIn = (series: Series, step: Found): boolean => (moveOf(series, step) ?? 0) >= Math.log(LEAST_RATIO);

/** Where a machine drifts, all operations move, and the steadiest would be blamed. Its step must go beyond the middle other's. */
function ownSteps(operations: readonly Times[]): (step: Found, own: Times) => boolean {
  const known = new Map<string, number[]>();
  return (step, own) => {
    const all = valueIn(known, [step.of, step.at, step.span, isSlower(step)].join(), () =>
      operations.flatMap((one) => moveOf(one[step.of], step) ?? []).sort((a, b) => a - b),
    );
    const [move = 0, others] = [moveOf(own[step.of], step), all.length - 1];
    const place = countWhile(all.length, (at) => (all[at] ?? 0) < move);
    const other = (at: number): number => all[at < place ? at : at + 1] ?? 0;
    const shared = others < LEAST_OTHERS ? 0 : (other((others - 1) >> 1) + other(others >> 1)) / 2;
    return Math.abs(Math.log(step.after / step.before)) - shared >= Math.log(LEAST_RATIO);
  };
}

/**
 * Whether a step of the whole may be a change in how long a process takes to wake: the longest operations lack it, and the
 * shortest moved by no more than that can.
 * @param operations from the shortest to the longest
 */
function isWakeUp(step: Found, operations: readonly Times[]): boolean {
  const all = operations.map((own) => own[step.of]).filter((series) => moveOf(series, step) !== undefined);
  if (all.length <= LEAST_OTHERS) return false;
  const quarter = Math.ceil(all.length / 4);
  const shifts = all.slice(0, quarter).map((series) => levelled(step, series));
  const moves = all.slice(-quarter).flatMap((series) => moveOf(series, step) ?? []);
  return (
    median(shifts.map(({ before, after }) => Math.abs(after - before))) <= WAKE_UP_SECONDS &&
    median(moves) < Math.abs(Math.log(step.after / step.before)) / 2
  );
}

/** A series without the moves that it shares with some others. */
function besides(series: Series, others: readonly Series[]): Series {
  const levels = others.map((other) => median(logsOf(other)));
  return series.map((time, at) => {
    const moves = others.flatMap((other, index) => (other[at] ? Math.log(other[at]) - (levels[index] ?? 0) : []));
    return time && moves.length >= LEAST_OTHERS ? time / Math.exp(median(moves)) : undefined;
  });
}

/** A step with the levels that a series has on its two sides. */
function levelled(step: Found, series: Series): Found {
  const [before = 0, after = 0] = sidesOf(series, step).map((logs) => Math.exp(median(logs)));
  return { ...step, before, after };
}

/** A step that two searches find counts once: as the first has it, unless the second puts it elsewhere and is surer. */
function merged(first: readonly Found[], second: readonly Found[]): Found[] {
  const twins = (one: Found, other: Found): boolean =>
    isSlower(one) === isSlower(other) && one.span[0] < other.at && other.at <= one.span[1];
  const beats = (one: Found, usual: Found): boolean => one.at !== usual.at && one.strength > usual.strength;
  const kept = second.filter((one) => first.every((usual) => !twins(one, usual) || beats(one, usual)));
  return [...first.filter((usual) => !kept.some((one) => twins(one, usual))), ...kept].sort((a, b) => a.at - b.at);
}

/** Operations of about the same length suffer alike from the machine, so each is held against its neighbours in length. */
function steadiedOf(medians: readonly Series[]): Series[] {
  return medians.map((own, at) => {
    const first = Math.max(0, Math.min(at - PEERS / 2, medians.length - PEERS - 1));
    return besides(own, medians.slice(first, first + PEERS + 1).toSpliced(at - first, 1));
  });
}

/** The steps of the whole and of each operation, in the order of their builds. */
export function stepsOfAll(times: ReadonlyMap<string, Times>): Map<string, Step[]> {
  const operations = [...times]
    .flatMap(([name, own]) => (name !== WHOLE && own.median.some(Boolean) ? own : []))
    .map((own) => ({ own, level: median(logsOf(own.median)) }))
    .sort((a, b) => a.level - b.level)
    .map(({ own }) => own);
  const [medians, lows] = [operations.map((own) => own.median), operations.map((own) => own.low)];
  const steadied = steadiedOf(medians);
  const search = {
    medians: searcher(medians, "median"),
    lows: searcher(lows, "low"),
    steadied: searcher(steadied, "median"),
  };
  const found = (own: Times, counts: (step: Found) => boolean, isWhole = false): Found[] => {
    const inLows = search.lows(own.low, isWhole).filter((step) => showsIn(own.median, step));
    return merged(search.medians(own.median, isWhole).filter(counts), inLows.filter(counts));
  };

  const whole = times.get(WHOLE);
  const general = whole ? found(whole, (step) => !isWakeUp(step, operations), true) : [];
  const isGeneral = (step: Found): boolean =>
    general.some((one) => isSlower(one) === isSlower(step) && Math.abs(one.at - step.at) <= LEAST_BUILDS);
  const isOwn = ownSteps(operations);
  const steps = new Map<Times | undefined, Found[]>([[whole, general]]);
  for (const [at, own] of operations.entries()) {
    const plain = found(own, (step) => isGeneral(step) || isOwn(step, own));
    const shown = search.steadied(steadied[at] ?? []).filter((step) => showsIn(own.median, step));
    const fine = shown.map((step) => levelled(step, own.median));
    steps.set(own, merged(plain, fine));
  }
  const bare = ({ span: _, strength: __, ...step }: Found): Step => step;
  return new Map([...times].map(([name, own]) => [name, steps.get(own)?.map(bare) ?? []]));
}
