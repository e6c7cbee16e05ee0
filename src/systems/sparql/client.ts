import { setMaxListeners } from "node:events";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { codeOf } from "../../errors.js";
import { valueIn } from "../../grouped.js";
import { readAnswer } from "../../operations/answer.js";
import type { Request } from "../../operations/operation.js";
import { type Reply, SystemFailure } from "../../operations/reply.js";
import { packageVersion } from "../../package.js";
import { withhold } from "../../secrets/scrub.js";
import { publicUrl, secretsInUrl } from "../../secrets/urls.js";
import { Address, QUERY_RULES, type Target, UPDATE_RULES } from "./address.js";
import { Authenticator, type Credentials, secretsOf } from "./auth.js";
import { inflated } from "./inflate.js";
import { type HttpProxy, proxyFor } from "./proxy.js";
import { headerOf, quote, replyOf } from "./response.js";
import { adviceOn } from "./route.js";
import { NO_DATASET, type ProtocolDataset, type ScopedRequest } from "./scope.js";
import { againstStalls } from "./stalls.js";
import { type Exchange, type HttpRequest, type HttpResponse, Transport } from "./transport.js";

export interface SparqlClientOptions {
  readonly queryUrl: string;
  /** By default the query URL or, if that takes no updates, the usual one beside it. */
  readonly updateUrl?: string;
  readonly graphStoreUrl?: string;
  /** Where queries go that need entailment; the query URL by default. */
  readonly entailmentUrl?: string;
  readonly credentials?: Credentials;
  /** Sent with each query that has no `dataset`, as `default-graph-uri`. */
  readonly defaultGraph?: string;
  readonly maxReplyBytes?: number;
  /** Whether the proxy variables apply: to somebody else's endpoint, and never to a server that we started. */
  readonly proxied?: boolean;
}

/** Just under the longest string that V8 can hold, and so under the longest reply that can be checked. */
export const MAX_REPLY_BYTES = 500 * 2 ** 20;

const RESULTS = "application/sparql-results+json, application/sparql-results+xml;q=0.9";
const ACCEPT = { select: RESULTS, ask: RESULTS, graph: "application/n-triples, text/turtle;q=0.9", update: "*/*" };
/** Servlet containers read a form as Latin-1 unless it says otherwise. */
const FORM = "application/x-www-form-urlencoded; charset=UTF-8";
/** The first challenge, and one more for a nonce that has gone stale. */
const MAX_CHALLENGES = 2;

/** An HTTP request less its Authorization header, with a body that can be had again. */
interface Call extends Omit<HttpRequest, "body"> {
  readonly url: string;
  body(): HttpRequest["body"];
}

/**
 * A client of the SPARQL 1.1 protocol and the Graph Store protocol. It sends text as it is given, opens a connection
 * for each request that is under way at once, and throws whatever is the server's fault as a `SystemFailure`.
 */
export class SparqlClient {
  readonly #transport: Transport;
  readonly #endsConnection: HttpRequest["endsConnection"];
  readonly #authenticators = new Map<string, Authenticator>();
  readonly #addresses: Readonly<Record<"query" | "update" | "entailment", Address>>;
  /** By origin. */
  readonly #proxies = new Map<string, HttpProxy | undefined>();
  #server: string | undefined;
  /** Requests whose end we did not see, so that the server may still be at work on them. */
  readonly #lost = { sinceSettled: false, write: false };
  readonly #closed = new AbortController();

  constructor(private readonly options: SparqlClientOptions) {
    const { queryUrl, updateUrl, graphStoreUrl, entailmentUrl, credentials } = options;
    this.#transport = new Transport(options.maxReplyBytes ?? MAX_REPLY_BYTES);
    this.#endsConnection = againstStalls(queryUrl);
    const query = new Address(queryUrl, QUERY_RULES);
    this.#addresses = {
      query,
      update: updateUrl ? new Address(updateUrl) : new Address(queryUrl, UPDATE_RULES),
      entailment: entailmentUrl ? new Address(entailmentUrl) : query,
    };
    setMaxListeners(0, this.#closed.signal);
    const urls = [queryUrl, updateUrl, graphStoreUrl, entailmentUrl].flatMap((url) => url || []);
    if (options.proxied) for (const url of urls) this.#proxies.set(new URL(url).origin, proxyFor(url));
    const logins = [credentials, ...[...this.#proxies.values()].map((proxy) => proxy?.credentials)];
    withhold(...urls.flatMap(secretsInUrl), ...logins.flatMap((login) => (login ? secretsOf(login) : [])));
  }

  /** The Server header of the last response. */
  get server(): string | undefined {
    return this.#server === undefined ? undefined : quote(this.#server);
  }

  /** The URLs that have turned out to take queries and updates, where those are not the ones that were given. */
  get detours(): Pick<Partial<SparqlClientOptions>, "queryUrl" | "updateUrl"> {
    const [queryUrl, updateUrl] = [this.#addresses.query.detour, this.#addresses.update.detour];
    return { ...(queryUrl && { queryUrl }), ...(updateUrl && { updateUrl }) };
  }

  /** Encodes a request, so that sending it costs nothing more. Forms work everywhere; direct POST does not. */
  prepare({
    form,
    text,
    entailment,
    user,
    dataset,
  }: Omit<ScopedRequest, "dialect" | "rewrites">): (timeoutSeconds: number) => Promise<Reply> {
    const { defaultGraph } = this.options;
    const writes = form === "update";
    const address = this.#addresses[writes ? "update" : entailment ? "entailment" : "query"];
    let fields = field(writes ? "update" : "query", text);
    if (!writes) {
      for (const graph of dataset?.default ?? [defaultGraph])
        if (graph) fields += `&${field("default-graph-uri", graph)}`;
      for (const graph of dataset?.named ?? []) fields += `&${field("named-graph-uri", graph)}`;
    }
    const callFor = ({ url, inForm }: Target): Call => {
      const { origin, method, path, headers } = callTo(url, ["accept", ACCEPT[form], "content-type", FORM]);
      const moved = inForm ? new URL(url) : undefined;
      const body = Buffer.from(moved ? `${moved.searchParams}&${fields}` : fields);
      const spills = !writes && !!user;
      return { url, origin, method, path: moved?.pathname ?? path, headers, writes, spills, body: () => body };
    };
    const { target: likely } = address;
    const ready = callFor(likely);
    return (timeoutSeconds) =>
      address.send(async (target) => {
        const call = target === likely ? ready : callFor(target);
        return replyOf(await this.#send(call, timeoutSeconds), call.url, form);
      });
  }

  send(request: Pick<Request, "form" | "text">, timeoutSeconds: number): Promise<Reply> {
    return this.prepare(request)(timeoutSeconds);
  }

  /** Whether a pattern matches, by default in the store's own dataset. */
  async finds(pattern: string, timeoutSeconds: number, dataset: ProtocolDataset = NO_DATASET): Promise<boolean> {
    const reply = await this.prepare({ form: "ask", text: `ASK { ${pattern} }`, dataset })(timeoutSeconds);
    return readAnswer(reply, "ask").value;
  }

  /** The round trip of `ASK {}`, in seconds. */
  async noop(timeoutSeconds: number): Promise<number> {
    return (await this.send({ form: "ask", text: "ASK {}" }, timeoutSeconds)).seconds;
  }

  /** Posts N-Triples, or a file of them, to a graph or the default graph at the Graph Store URL, and gives the seconds. */
  async upload(source: Buffer | string, graph: string | undefined, timeoutSeconds: number): Promise<number> {
    if (this.options.graphStoreUrl === undefined) throw new TypeError("this client has no Graph Store URL");
    const url = new URL(this.options.graphStoreUrl);
    url.search += (url.search && "&") + (graph === undefined ? "default" : `graph=${encodeURIComponent(graph)}`);
    if (this.#authenticator(url.href)?.awaitsChallenge) {
      // Draw the challenge with an empty request, rather than send the file twice.
      const empty = callTo(url.href, ["content-type", "application/n-triples"]);
      await this.#send({ ...empty, writes: true, body: () => Buffer.alloc(0) }, timeoutSeconds);
    }
    const bytes = typeof source === "string" ? (await stat(source)).size : source.length;
    const headers = ["content-type", "application/n-triples", "content-length", String(bytes)];
    const body: Call["body"] = () => (typeof source === "string" ? createReadStream(source) : source);
    const call = { ...callTo(url.href, headers), writes: true, body };
    return replyOf(await this.#send(call, timeoutSeconds), call.url).seconds;
  }

  /** Waits for requests that timed out, then aborts what is left. True if the server was seen to end every one. */
  async settle(timeoutSeconds: number): Promise<boolean> {
    const ended = await this.#transport.drain(timeoutSeconds * 1000, "all");
    if (!ended) await this.#abort();
    const settled = ended && !this.#lost.sinceSettled;
    this.#lost.sinceSettled = false;
    return settled;
  }

  /**
   * Refuses new requests, gives updates under way some time to end, and closes every connection.
   * False if an update was ever cut off, since the server may yet apply it.
   */
  async close(graceSeconds = 0): Promise<boolean> {
    this.#closed.abort();
    await this.#transport.drain(graceSeconds * 1000, "writes");
    await this.#abort();
    return !this.#lost.write;
  }

  async #abort(): Promise<void> {
    if (!(await this.#transport.drain(0, "writes"))) this.#lost.write = true;
    await this.#transport.disconnect();
  }

  #authenticator(url: string): Authenticator | undefined {
    const { credentials } = this.options;
    if (!credentials) return undefined;
    return valueIn(this.#authenticators, url, () => new Authenticator(credentials));
  }

  /** Only the attempt that is answered is timed; all of them share one timeout. */
  async #send(call: Call, timeoutSeconds: number): Promise<HttpResponse> {
    const deadline = performance.now() + timeoutSeconds * 1000;
    const authenticator = this.#authenticator(call.url);
    const [proxy, { signal }] = [this.#proxies.get(call.origin), this.#closed];
    let challenges = 0;
    let reconnected = false;
    for (;;) {
      if (signal.aborted) throw new SystemFailure("error", `the connection to ${publicUrl(call.url)} was closed`);
      const authorization = authenticator?.header(call.method, call.path);
      const headers = authorization ? [...call.headers, "authorization", authorization] : call.headers;
      // Spreading `call` would take several microseconds of every request.
      const { origin, method, path, writes, spills } = call;
      const endsConnection = this.#endsConnection;
      const request = { origin, method, path, headers, body: call.body(), writes, spills, proxy, endsConnection };
      const exchange = await this.#transport.exchange(request, Math.max(1, deadline - performance.now()));
      if (exchange.end === "stale" && !call.writes && !reconnected) {
        reconnected = true;
        continue;
      }
      if (exchange.end !== "response") throw this.#failure(exchange, call, timeoutSeconds);
      const { status, headers: received } = exchange.response;
      this.#server = headerOf(received, "server") ?? this.#server;
      if (status === 504) this.#lose(call);
      const refused = (status === 401 || status === 403) && challenges++ < MAX_CHALLENGES;
      if (!refused || !authenticator?.challenged(headerOf(received, "www-authenticate") ?? "")) {
        const mostBytes = this.options.maxReplyBytes ?? MAX_REPLY_BYTES;
        return inflated(exchange.response, { mostBytes, spills: call.spills === true, signal });
      }
    }
  }

  #lose(call: Call): void {
    this.#lost.sinceSettled = true;
    this.#lost.write ||= call.writes;
  }

  #failure(exchange: Exclude<Exchange, { end: "response" }>, call: Call, timeoutSeconds: number): SystemFailure {
    const proxy = this.#proxies.get(call.origin);
    const url = publicUrl(call.url) + (proxy ? ` (through the proxy ${proxy.origin})` : "");
    if ("error" in exchange) {
      const cause = quote(exchange.error.message || (codeOf(exchange.error) ?? "no cause given"));
      const advice = adviceOn(exchange.error, proxy);
      const message =
        exchange.end === "unreachable"
          ? `cannot connect to ${url} (${advice.cause}${cause}); ${advice.fix}`
          : `${url} broke off its reply after ${exchange.received} bytes (${cause})`;
      return new SystemFailure("error", message, "unsettled");
    }
    const seconds = Number(timeoutSeconds.toPrecision(3));
    return new SystemFailure("timeout", `${url} gave no complete reply within ${seconds} s`, "unsettled");
  }
}

/** A field of a form, as URLSearchParams writes it in several times as long. */
function field(name: string, value: string): string {
  const encoded = encodeURIComponent(value.replace(/\p{Surrogate}/gu, "\uFFFD")).replaceAll("%20", "+");
  return `${name}=${encoded.replace(/[!'()~]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`)}`;
}

function callTo(url: string, headers: string[]): Omit<Call, "writes" | "body"> {
  const { origin, pathname, search } = new URL(url);
  const agent = ["user-agent", `graph-assay/${packageVersion}`];
  return { url, origin, method: "POST", path: pathname + search, headers: [...headers, ...agent] };
}
