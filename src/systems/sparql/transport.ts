import { createRequire } from "node:module";
import type { Readable } from "node:stream";
import type { Client, Dispatcher } from "undici";
import { HarnessFault, isShortage } from "../../errors.js";
import { afterSeconds, settlesWithin } from "../process/deadline.js";
import { type Content, Intake } from "./intake.js";
import type { HttpProxy } from "./proxy.js";
import { directRoute, type Route, routeThrough } from "./route.js";
import { WireClock } from "./wire-clock.js";

// undici's entry point also installs itself behind Node's own fetch, which then refuses a Content-Length header.
const HttpClient: typeof Client = createRequire(import.meta.url)("undici/lib/dispatcher/client.js");

export interface HttpRequest {
  readonly origin: string;
  readonly method: "GET" | "POST" | "PUT" | "DELETE";
  readonly path: string;
  /** Names and values in turn. */
  readonly headers: string[];
  readonly body: Buffer | Readable | null;
  /** Whether it may change the store. */
  readonly writes: boolean;
  /** Whether a long 2xx reply is kept as a `spill`, in place of being beyond our limit. */
  readonly spills?: boolean;
  readonly proxy?: HttpProxy;
  /** Whether a reply is to be the last on its connection. */
  readonly endsConnection?: (headers: Headers, bytes: number) => boolean;
}

export type Headers = Readonly<Record<string, string | string[] | undefined>>;

export interface HttpResponse extends Content {
  readonly status: number;
  readonly headers: Headers;
  readonly seconds: number;
  /** Of a body that came compressed. The seconds are our work, and no part of the round trip. */
  readonly inflation?: { readonly coding: string; readonly seconds: number };
}

/** How an exchange ended. `stale`: a kept connection proved closed at once, before a byte of the reply. */
export type Exchange =
  | { readonly end: "response"; readonly response: HttpResponse }
  | { readonly end: "timeout" }
  | { readonly end: "unreachable" | "stale" | "dropped"; readonly error: Error; readonly received: number };

/** A close that was already on its way arrives within one round trip. */
const STALE_WITHIN_MS = 500;
/** Below the 5 s after which common servers close an idle connection, so that we close first. */
const KEEP_ALIVE_MS = 3000;

/** One connection, carrying one request at a time. */
interface Lane {
  readonly origin: string;
  readonly client: Client;
  readonly route: Route;
  readonly clock: WireClock;
  readonly discarded: AbortController;
  /** Replies on the present socket. */
  replies: number;
  current?: { readonly writes: boolean; readonly ended: Promise<void> };
}

/** Timed HTTP over kept connections: as many as there are requests under way. */
export class Transport {
  readonly #lanes = new Set<Lane>();

  constructor(private readonly maxReplyBytes: number) {}

  /**
   * A request that times out stays open, since its end is the only sign that the server has stopped working on it.
   * @throws HarnessFault for a whole answer that is too long for us, and when this machine lacks the means to ask
   */
  exchange(request: HttpRequest, timeoutMs: number): Promise<Exchange> {
    const lane = this.#freeLane(request);
    return new Promise((resolve, reject) => {
      let release: () => void;
      lane.current = { writes: request.writes, ended: new Promise((done) => (release = done)) };
      const intake = new Intake(this.maxReplyBytes);
      let status = 0;
      let headers: Headers = {};
      let start: number | undefined;
      const answered = (): boolean => status >= 200 && status <= 299;
      const timer = afterSeconds(timeoutMs / 1000, () => {
        intake.discard();
        resolve({ end: "timeout" });
        if (start === undefined) void this.#discard(lane);
      });
      const finish = (exchange: Exchange | HarnessFault): void => {
        clearTimeout(timer);
        lane.current = undefined;
        release();
        if (exchange instanceof HarnessFault) reject(exchange);
        else resolve(exchange);
      };
      const handler: Dispatcher.DispatchHandler = {
        // Called once there is a connection, just before the first byte is written.
        onRequestStart: () => {
          start = lane.clock.begin();
        },
        onResponseStart: (_controller, statusCode, responseHeaders) => {
          status = statusCode;
          headers = responseHeaders;
        },
        onResponseData: (_controller, chunk) => intake.add(chunk, request.spills === true && answered()),
        onResponseEnd: () => {
          const { seconds } = lane.clock;
          lane.replies++;
          const fault = answered() ? intake.overflow() : undefined;
          const { body, spill, head, tail } = intake.content();
          finish(fault ?? { end: "response", response: { status, headers, seconds, body, spill, head, tail } });
          if (request.endsConnection?.(headers, intake.received) && this.#lanes.delete(lane))
            lane.client.close(() => {});
        },
        onResponseError: (_controller, error) => {
          const { received } = intake;
          intake.discard();
          // An error with a path is from the file that we were sending.
          if (isShortage(error) || "path" in error) return finish(new HarnessFault(error.message));
          if (start === undefined) return finish({ end: "unreachable", error, received });
          const stale = lane.replies > 0 && status === 0 && performance.now() - start < STALE_WITHIN_MS;
          finish({ end: stale ? "stale" : "dropped", error, received });
        },
      };
      const { method, body } = request;
      const [path, sent] = [lane.route.prefix + request.path, request.headers.concat(lane.route.headers)];
      lane.client.dispatch({ method, path, headers: sent, body, idempotent: false }, handler);
    });
  }

  /** Waits for the requests under way, or only those that write, and says whether all ended in time. */
  async drain(timeoutMs: number, which: "all" | "writes"): Promise<boolean> {
    const open = [...this.#lanes].flatMap(({ current }) =>
      current && (which === "all" || current.writes) ? [current.ended] : [],
    );
    return settlesWithin(timeoutMs / 1000, Promise.all(open));
  }

  /** Closes every connection, which ends the requests under way. Later requests connect again. */
  async disconnect(): Promise<void> {
    await Promise.all([...this.#lanes].map((lane) => this.#discard(lane)));
  }

  #discard(lane: Lane): Promise<void> {
    this.#lanes.delete(lane);
    const destroyed = lane.client.destroy();
    lane.discarded.abort();
    return destroyed;
  }

  #freeLane({ origin, proxy }: HttpRequest): Lane {
    for (const lane of this.#lanes) if (lane.origin === origin && !lane.current) return lane;
    const discarded = new AbortController();
    const route = proxy ? routeThrough(proxy, origin, discarded.signal) : directRoute();
    const timers = { headersTimeout: 0, bodyTimeout: 0, keepAliveTimeout: KEEP_ALIVE_MS };
    const clock = new WireClock();
    const connect: Route["connect"] = (options, done) =>
      route.connect(options, (...connected) => {
        if (connected[1]) clock.watch(connected[1]);
        done(...connected);
      });
    const client = new HttpClient(origin, { ...timers, connect });
    const lane: Lane = { origin, client, route, clock, discarded, replies: 0 };
    client.on("connect", () => {
      lane.replies = 0;
    });
    this.#lanes.add(lane);
    return lane;
  }
}
