import { counted } from "../counted.js";
import {
  answersInWords,
  failsGate,
  type GateResult,
  type Judgement,
  judgedNothing,
  judgementsIn,
  WHOLE,
} from "./gate.js";

type Judged = Pick<GateResult, "verdict" | "overall" | "operations" | "figures">;

const MOST_NAMED = 3;

/** Rounded away from 1, so that a bound stays true. */
function within(high: number): string {
  return high < 3 ? `${Math.max(Math.ceil(100 * (high - 1) - 1e-9), 1)}%` : `${Math.ceil(high)} times`;
}

function change({ name, verdict, ratio, answers, message }: Judgement): string {
  const subject = name === WHOLE ? "the whole workload" : name;
  if (ratio === null)
    return answers && answers !== "differ"
      ? `${subject} is ${answersInWords(answers)}`
      : `${subject}: ${message?.split("\n")[0]}`;
  const [worse, better] = name.endsWith("memory") ? ["larger", "smaller"] : ["slower", "faster"];
  const factor = verdict === "improvement" ? 1 / ratio : ratio;
  const size = factor < 1.95 ? `${Math.round(100 * (factor - 1))}%` : `${factor.toFixed(1)} times`;
  return `${subject} is ${size} ${verdict === "improvement" ? better : worse}`;
}

/** The gravest first: outcomes, then the whole, then the largest changes. */
function changes(found: readonly Judgement[]): string[] {
  const weight = ({ name, ratio }: Judgement): number =>
    ratio === null ? 2e3 : name === WHOLE ? 1e3 : Math.abs(Math.log(ratio));
  const named = found.toSorted((a, b) => weight(b) - weight(a)).slice(0, MOST_NAMED);
  const more = found.length - named.length;
  return named.length > 0 ? [[...named.map(change), ...(more > 0 ? [`and ${more} more`] : [])].join(", ")] : [];
}

/** The upper bounds of what has not regressed. They hold for an operation's typical request, and not for its slowest. */
function ruledOut({ overall, operations }: Judged): string[] {
  const rest = operations.filter(({ verdict }) => verdict !== "regression");
  const highs = rest.flatMap(({ high }) => high ?? []);
  if (highs.length === 0) return [];
  const unbounded = rest.some(({ verdict, high }) => verdict === "inconclusive" && high === null);
  const which = unbounded
    ? "no operation that was compared"
    : rest.length < operations.length
      ? "no other operation"
      : "no operation";
  const worst = Math.max(...highs);
  const each = worst <= 1 ? `${which} is typically slower` : `${which} is typically more than ${within(worst)} slower`;
  if (overall.high === null || overall.verdict === "regression") return [each];
  const left = unbounded || operations.some(({ verdict, high }) => verdict === "regression" && high === null);
  return [
    `${left ? "what was timed" : "the whole"} is ${overall.high <= 1 ? "no slower" : `within ${within(overall.high)}`}, and ${each}`,
  ];
}

/** One sentence on what a gate found, what it left open, and what it ruled out. */
export function summaryOf(judged: Judged): string {
  const all = judgementsIn(judged);
  const failing = all.filter(failsGate);
  const open = all.filter(
    (one) => one.verdict === "inconclusive" && !failsGate(one) && (one.name !== WHOLE || one.ratio !== null),
  );
  const names =
    open.length > MOST_NAMED
      ? counted(open.length, "measure")
      : open.map(({ name }) => (name === WHOLE ? "the whole" : name)).join(", ");
  const parts = [
    ...changes(failing.length > 0 ? failing : all.filter(({ verdict }) => verdict === "improvement")),
    ...(judgedNothing(judged) ? ["no operation could be compared"] : ruledOut(judged)),
    ...(judged.verdict === "inconclusive" && open.length > 0 && !judgedNothing(judged)
      ? [`${names} could not be decided`]
      : []),
  ];
  return parts.join("; ") || "no answer that was right has changed";
}
