import { z } from "zod";
import { attempt } from "../../errors.js";
import { SystemFailure } from "../../operations/reply.js";
import { scrub } from "../../secrets/scrub.js";
import { type HttpRequest, Transport } from "../sparql/transport.js";

/** Below the longest string that V8 can parse. */
const MOST_REPLY_BYTES = 500e6;
const QUOTED_LENGTH = 300;
const HEADERS = ["accept", "application/json", "content-type", "application/json"];

const commandReply = z.object({ data: z.unknown(), errors: z.array(z.unknown()).default([]) });

/** The requests of one operation, which share its time limit and its clock. */
export interface Rest {
  /** Their round trips so far. */
  seconds: number;
  readonly sent: string[];
  /** @param path after /v1 */
  call<Reply>(method: HttpRequest["method"], path: string, reply: z.ZodType<Reply>, body?: unknown): Promise<Reply>;
  /** @param name such as `network/create` */
  command<Reply>(name: string, reply: z.ZodType<Reply>, parameters: Record<string, string>): Promise<Reply>;
}

/** For a reply that says nothing we need, and may be empty. */
export const IGNORED = z.unknown();

function parsed<Reply>(schema: z.ZodType<Reply>, value: unknown, asked: string): Reply {
  const { success, data } = schema.safeParse(value);
  if (success) return data;
  throw new SystemFailure("error", `${asked} got a reply that is not CyREST's: ${quoted(value)}`);
}

function quoted(value: unknown): string {
  return scrub(typeof value === "string" ? value : (JSON.stringify(value) ?? ""), "echo").slice(0, QUOTED_LENGTH);
}

export class CyRestClient {
  readonly #transport = new Transport(MOST_REPLY_BYTES);
  readonly #origin: string;
  #closed = false;

  constructor(restUrl: string) {
    this.#origin = new URL(restUrl).origin;
  }

  within(timeoutSeconds: number): Rest {
    const rest: Rest = {
      seconds: 0,
      sent: [],
      call: async (method, path, reply, body) => {
        const [asked, text] = [`${method} /v1${path}`, JSON.stringify(body)];
        if (this.#closed) throw new SystemFailure("error", "the connection has been closed", "unsettled");
        rest.sent.push(text ? `${asked} ${quoted(text)}` : asked);
        const request = { origin: this.#origin, method, path: `/v1${path}`, headers: HEADERS, writes: true };
        const exchange = await this.#transport.exchange(
          { ...request, body: text ? Buffer.from(text) : null },
          Math.max(timeoutSeconds - rest.seconds, 0) * 1000,
        );
        if (exchange.end === "timeout") {
          throw new SystemFailure("timeout", `no answer within ${timeoutSeconds} s, at ${asked}`, "unsettled");
        }
        if (exchange.end !== "response") {
          const cause = exchange.error.message;
          throw new SystemFailure("error", `${asked} at ${this.#origin} failed: ${cause}`, "unsettled");
        }
        const { status, seconds, body: bytes } = exchange.response;
        rest.seconds += seconds;
        if (status >= 300) throw new SystemFailure("error", `${asked} got HTTP ${status}: ${quoted(String(bytes))}`);
        const [json = String(bytes)] = [attempt(() => JSON.parse(String(bytes)))];
        return parsed(reply, json, asked);
      },
      async command(name, reply, parameters) {
        const { data, errors } = await rest.call("POST", `/commands/${name}`, commandReply, parameters);
        if (errors.length > 0) throw new SystemFailure("error", `the command ${name} failed: ${quoted(errors)}`);
        return parsed(reply, data, `the command ${name}`);
      },
    };
    return rest;
  }

  /** CyREST cannot cancel, so only its late reply shows that a request has ended. */
  settle(seconds: number): Promise<boolean> {
    return this.#transport.drain(seconds * 1000, "all");
  }

  /** @returns whether the requests under way ended in time */
  async close(graceSeconds = 0): Promise<boolean> {
    this.#closed = true;
    const ended = await this.settle(graceSeconds);
    await this.#transport.disconnect();
    return ended;
  }
}
