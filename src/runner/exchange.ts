import type { Rewrite } from "../evidence/run.js";
import { readAnswer } from "../operations/answer.js";
import { withHint } from "../operations/check.js";
import type { Exchange } from "../operations/exchange.js";
import type { Request } from "../operations/operation.js";
import { type Reply, SystemFailure } from "../operations/reply.js";
import { type CpuMeter, metered } from "../systems/process/cpu-meter.js";
import type { Asked } from "../systems/system.js";
import { type Attempt, attemptOf, failureOf, uncounted } from "./attempt.js";
import { UpdateLog } from "./update-log.js";

/** The last few requests say what failed. A loop may have sent thousands. */
const KEPT_REQUESTS = 4;

/**
 * Carries out an exchange. The timeout holds for all its requests together, which also bounds a loop.
 * @param log has the updates before it, which are filed with a wrong answer, and gets its own
 */
export async function carryOut(
  connection: Asked,
  exchange: Exchange,
  timeoutSeconds: number,
  log = new UpdateLog(),
  meter?: CpuMeter,
): Promise<Attempt> {
  const texts: string[] = [];
  const sparql: Request[] = [];
  const rewrites = new Map<string, Rewrite>(exchange.rewrites?.map((rewrite) => [rewrite.name, rewrite]));
  let total: Reply = { seconds: 0, ownSeconds: 0, mediaType: "", body: Buffer.alloc(0) };

  async function send(request: Request): Promise<Reply> {
    if (total.seconds >= timeoutSeconds) {
      throw new SystemFailure("timeout", `its requests together took more than ${timeoutSeconds} s`, "unsettled");
    }
    if (texts.push(request.text) > KEPT_REQUESTS) texts.shift();
    if (request.dialect === "sparql") sparql.push(request);
    const prepared = connection.prepare(request);
    texts[texts.length - 1] = prepared.text;
    for (const rewrite of prepared.rewrites) rewrites.set(rewrite.name, rewrite);
    const reply = await prepared.send(timeoutSeconds - total.seconds);
    const own =
      total.ownSeconds === undefined || reply.ownSeconds === undefined
        ? undefined
        : total.ownSeconds + reply.ownSeconds;
    total = {
      ...total,
      seconds: total.seconds + reply.seconds,
      ownSeconds: own,
      hint: reply.hint ?? total.hint,
      deviations: reply.deviations ?? total.deviations,
    };
    return reply;
  }

  try {
    const run = (): ReturnType<Exchange["run"]> =>
      exchange.run({
        select: async (request) => readAnswer(await send(request), "select"),
        update: async (request) => void (await send(request)),
      });
    const [verdict, cpuSeconds] = await metered(meter, run);
    const sent = { text: texts.join("\n\n"), rewrites: [...rewrites.values()] };
    const tried = attemptOf(withHint(verdict, total), { ...total, cpuSeconds }, sent);
    const ended =
      tried.outcome === "wrong" ? { ...tried, explanation: log.filedWith(tried.explanation, sparql) } : tried;
    log.add(sparql);
    return exchange.writes ? uncounted(ended) : ended;
  } catch (error) {
    return failureOf(error, texts.join("\n\n"), [...rewrites.values()]);
  }
}
