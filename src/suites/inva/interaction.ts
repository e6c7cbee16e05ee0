import { checkAnswer, type Judgement, readBackOf } from "../../operations/inva/check.js";
import { isEdit } from "../../operations/inva/model.js";
import type { InvaStep } from "../../operations/inva/step.js";
import type { Reply, Verdict } from "../../operations/reply.js";
import { type Attempt, attemptOf, failureOf, uncounted } from "../../runner/attempt.js";
import type { Explorer } from "../../systems/explorer.js";
import { type CpuMeter, metered } from "../../systems/process/cpu-meter.js";

export interface Tried {
  readonly attempt: Attempt;
  /** Of an answer that was compared with the right one. */
  readonly accuracy?: number;
}

export interface AttemptOptions {
  readonly meter?: CpuMeter;
  readonly directed: boolean;
  readonly timeoutSeconds: number;
  /** For the read-back, which is not measured. */
  readonly patienceSeconds: number;
  readonly judged: boolean;
}

/** Sends a step. Its answer, or for an edit the read-back, is checked outside the clock. */
export async function interact(
  explorer: Explorer,
  { request, expected }: Pick<InvaStep, "request" | "expected">,
  { directed, timeoutSeconds, patienceSeconds, judged, meter }: AttemptOptions,
): Promise<Tried> {
  const asked = JSON.stringify(request);
  try {
    const [sent, cpuSeconds] = await metered(meter, () => explorer.send(request, timeoutSeconds));
    const { answer, seconds, ownSeconds, conversions = [], text } = sent;
    let judgement: Judgement = { outcome: "unchecked", rows: 0 };
    if (judged) {
      const question = isEdit(request) ? readBackOf(request) : request;
      const given = isEdit(request) ? (await explorer.send(question, patienceSeconds)).answer : answer;
      judgement = checkAnswer(question, expected, given, directed);
    }
    const reason = judged ? "no one answer is right, so only its form was checked" : "it followed a wrong scope";
    const notes = judgement.outcome === "unchecked" ? [`unchecked: ${reason}`] : [];
    const verdict: Verdict =
      judgement.outcome === "wrong"
        ? { outcome: "wrong", message: (isEdit(request) ? "after the edit, " : "") + judgement.message }
        : { outcome: judgement.outcome, rows: judgement.rows, deviations: [], notes };
    const reply: Reply = { seconds, ownSeconds, cpuSeconds, mediaType: "", body: Buffer.alloc(0) };
    const tried = attemptOf(verdict, reply, { text: text ? `${asked}\n${text}` : asked, rewrites: conversions });
    return {
      attempt: judged && !isEdit(request) ? tried : uncounted(tried),
      accuracy: "accuracy" in judgement ? judgement.accuracy : undefined,
    };
  } catch (error) {
    return { attempt: failureOf(error, asked) };
  }
}
