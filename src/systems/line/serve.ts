import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../errors.js";
import { SystemFailure } from "../../operations/reply.js";
import { isOurFault } from "../blame.js";
import type { GraphFiles, RdfFile } from "../system.js";
import { cpuClock, type Engine } from "./engine.js";
import { answerToWire } from "./inva-answers.js";
// Types only: the schemas' library would count towards the engine's memory.
import type { Greeting, PROTOCOL, Question } from "./messages.js";
import { partSender, sendVector } from "./parts.js";

const VERSION: typeof PROTOCOL = 1;
/** Characters. A longer result goes as a part, which spares escaping it. */
const INLINE_LIMIT = 16_384;
/** V8 gives freed pages back from a background thread. */
const UNMAP_MILLISECONDS = 50;

type Message = Question & { readonly id: number };

/**
 * The adapter's side of the line protocol. It answers one request at a time, in order.
 * @param open makes the engine, on whatever data the greeting's folder holds
 */
export async function serve<Data extends RdfFile | GraphFiles>(
  open: (greeting: Greeting) => Engine<Data> | Promise<Engine<Data>>,
): Promise<void> {
  let engine: Engine | undefined;

  async function reply(message: Message): Promise<object> {
    if (message.op !== "hello") return engine ? answer(engine, message) : unsupported("no hello yet");
    engine = await open(message);
    return { ...engine.introduction, protocol: VERSION };
  }

  async function refusal(error: unknown): Promise<object> {
    if (error instanceof SystemFailure && error.outcome === "unsupported") return unsupported(error.message);
    const diagnosis = await engine?.diagnose?.(error);
    if (!diagnosis && isOurFault(error)) return { error: { message: (error as Error).stack, harness: true } };
    // Without an engine nothing more can be done, and a fatal error is quoted with the log.
    return { error: diagnosis ? { ...diagnosis, fatal: true } : { message: messageOf(error), fatal: !engine } };
  }

  async function respond(message: Message): Promise<void> {
    process.stdout.write(`${JSON.stringify({ id: message.id, ...(await reply(message).catch(refusal)) })}\n`);
  }

  const underWay = new Set<Promise<unknown>>();
  for await (const line of createInterface({ input: process.stdin })) {
    let message: Message = JSON.parse(line);
    if ("parameters" in message) {
      // JSON.parse rounds long integers, and does not tell 2 from 2.0.
      const { parseValue } = await import("../../operations/rows.js");
      message = { ...message, parameters: Object(parseValue(line)).parameters };
    }
    if (engine?.concurrent && (message.op === "query" || message.op === "update")) {
      const responded: Promise<unknown> = respond(message).then(() => underWay.delete(responded));
      underWay.add(responded);
      continue;
    }
    if (underWay.size > 0) await Promise.all(underWay);
    // A reply goes out in one write with its parts.
    process.stdout.cork();
    await respond(message);
    process.stdout.uncork();
  }
  await Promise.all(underWay);
  await engine?.close?.();
}

function unsupported(message: string): object {
  return { error: { message, unsupported: true } };
}

async function answer(engine: Engine, message: Message): Promise<object> {
  if ("dialect" in message && !engine.introduction.capabilities.includes(message.dialect)) {
    return unsupported(`it does not speak ${message.dialect}`);
  }
  const send = partSender(message.id);
  const start = performance.now();
  const seconds = (): number => (performance.now() - start) / 1000;
  switch (message.op) {
    case "noop":
      return {};
    case "load":
      return { ...(await engine.load(message)), seconds: seconds() };
    case "update":
      if (!engine.update) break;
      await engine.update(message);
      return { seconds: seconds() };
    case "query": {
      if (!engine.query) break;
      const { mediaType, body } = await engine.query(message);
      const reply = { seconds: seconds(), mediaType };
      if (typeof body === "string" && body.length <= INLINE_LIMIT) return { ...reply, body };
      for (const piece of [body].flat()) send("body", typeof piece === "string" ? Buffer.from(piece) : piece);
      return { ...reply, bodyFile: "body" };
    }
    case "task": {
      if (!engine.task) break;
      const cpuSeconds = cpuClock();
      const { values, parents, ...rest } = await engine.task(message.task);
      return {
        ...(rest.seconds === undefined && { cpuSeconds: cpuSeconds() }),
        ...rest,
        seconds: rest.seconds ?? seconds(),
        values: values && sendVector(send, "values", values),
        parents: parents && sendVector(send, "parents", parents),
      };
    }
    case "load-network":
      if (!engine.loadNetwork) break;
      return { ...(await engine.loadNetwork(message)), seconds: seconds() };
    case "interact": {
      if (!engine.interact) break;
      const { conversions, text, ...answered } = await engine.interact(message.request);
      return { seconds: seconds(), conversions, text, answer: answerToWire(answered, send) };
    }
    case "footprint":
      globalThis.gc?.();
      await sleep(UNMAP_MILLISECONDS);
      return { residentBytes: process.memoryUsage.rss(), peakResidentBytes: process.resourceUsage().maxRSS * 1024 };
    case "keep":
      if (!engine.keep) break;
      return { message: await engine.keep() };
  }
  return unsupported(`it has no ${message.op}`);
}
