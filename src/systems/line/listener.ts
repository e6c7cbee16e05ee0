import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { messageOf } from "../../errors.js";
import { queryFormOf } from "../../sparql-tokens.js";
import { mediaTypeOf, type SparqlEngine } from "./sparql-engine.js";

/**
 * Serves a kept engine over the SPARQL protocol on loopback, for profiling, and resolves to its URL.
 * The path is random, so that other users of the machine and web pages cannot reach the data.
 */
export async function listen(engine: SparqlEngine): Promise<string> {
  const path = `/${randomUUID()}/sparql`;

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? "/", "http://127.0.0.1");
    if (url.pathname !== path) return void response.writeHead(404).end();
    const fields = request.method === "POST" ? await postedFields(request) : url.searchParams;
    const update = fields.get("update");
    if (update !== null && request.method === "POST") {
      await engine.update(update);
      return void response.writeHead(204).end();
    }
    const query = fields.get("query") ?? "";
    const form = queryFormOf(query);
    if (!form) throw new Error("expected a query, or an update by POST");
    const body = await engine.query({ dialect: "sparql", form, text: query });
    response.writeHead(200, { "content-type": mediaTypeOf(form) });
    for (const piece of [body].flat()) response.write(piece);
    response.end();
  }

  const server = createServer((request, response) => {
    handle(request, response).catch((error: unknown) => {
      response.writeHead(400, { "content-type": "text/plain; charset=utf-8" }).end(`${messageOf(error)}\n`);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`;
}

async function postedFields(request: IncomingMessage): Promise<URLSearchParams> {
  const body = await text(request);
  const direct = /^application\/sparql-(query|update)/.exec(request.headers["content-type"] ?? "")?.[1];
  return new URLSearchParams(direct ? { [direct]: body } : body);
}
