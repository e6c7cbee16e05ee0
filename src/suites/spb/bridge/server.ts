import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Quad as RdfJsQuad } from "@rdfjs/types";
import { StreamParser } from "n3";
import { InputError, messageOf } from "../../../errors.js";
import type { Answer } from "../../../operations/answer.js";
import { BATCH_TRIPLES } from "../../../systems/sparql/batches.js";
import { fromRdfJs, iri, type RdfJsTerm, type Term } from "../../../terms.js";
import type { BridgedStore } from "./store.js";
import type { Quad } from "./update.js";
import { rdfXml, resultsXml } from "./xml.js";

/** RDF4J's names, as a driver that posts whole files to the update URL sends them. */
const UPLOADS: ReadonlyMap<string, "Turtle" | "N-Quads"> = new Map([
  ["application/x-turtle", "Turtle"],
  ["text/turtle", "Turtle"],
  ["text/x-nquads", "N-Quads"],
  ["application/n-quads", "N-Quads"],
]);

/** Half a batch, since what the triples entail comes on top. */
const UPLOAD_QUADS = BATCH_TRIPLES / 2;

interface Response {
  readonly mediaType: string;
  readonly body: string;
}

/** What the bridge tells whoever opened it. */
export interface BridgeListener {
  /** @param request the text of the query or update; absent for a file */
  failed(error: unknown, request?: string): void;
  /** @param sent what the store got for it */
  wrote(update: string, sent: readonly string[]): void;
  /** @returns what the driver is to get */
  answered<Given extends Answer>(query: string, answer: Given): Given;
}

/** A SPARQL endpoint on loopback, in front of any store. A driver never learns the store's address or credentials. */
export class Bridge {
  /** Random, so that other users of the machine and web pages cannot reach the store. */
  readonly key = randomUUID();
  private uploads = 0;
  private readonly underWay = new Set<Promise<void>>();
  private readonly server = createServer({ requestTimeout: 0 }, (request, response) => {
    if (request.method !== "POST" || request.url !== `/${this.key}`) return void response.writeHead(404).end();
    const work = this.answer(request).then((answer) => {
      if (answer) response.writeHead(200, { "content-type": `${answer.mediaType}; charset=utf-8` }).end(answer.body);
      else response.writeHead(500, { connection: "close" }).end();
      this.underWay.delete(work);
    });
    this.underWay.add(work);
  });

  constructor(
    private readonly store: BridgedStore,
    private readonly listener: BridgeListener,
  ) {}

  /** Resolves to its URL, for queries, updates and files alike. */
  async open(): Promise<string> {
    // Java sends a request again, unasked, if it finds an idle connection closed.
    this.server.keepAliveTimeout = 0;
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/${this.key}`;
  }

  /** Takes no more requests, and waits for those that are with the store. */
  async close(): Promise<void> {
    this.server.close();
    this.server.closeAllConnections();
    await Promise.all(this.underWay);
  }

  private async answer(request: IncomingMessage): Promise<Response | undefined> {
    const done = { mediaType: "text/plain", body: "" };
    const format = UPLOADS.get(request.headers["content-type"]?.replace(/;.*/, "") ?? "");
    let asked: string | undefined;
    try {
      if (format) return await this.upload(request, format).then(() => done);
      const fields = new URLSearchParams(await text(request));
      asked = fields.get("update") ?? fields.get("query") ?? "";
      if (!fields.has("update")) return await this.query(asked, request.headers.accept ?? "");
      this.listener.wrote(asked, await this.store.update(asked));
      return done;
    } catch (error) {
      this.listener.failed(error, asked);
      return undefined;
    }
  }

  /** The form is told from what the driver accepts, since parsing the text would be inside its clock. */
  private async query(query: string, accept: string): Promise<Response> {
    if (accept.includes("sparql-results")) {
      const form = /^\s*ASK\b/im.test(query) ? "ask" : "select";
      const answer = this.listener.answered(query, await this.store.query(form, query));
      return { mediaType: "application/sparql-results+xml", body: resultsXml(answer) };
    }
    const { triples } = this.listener.answered(query, await this.store.query("graph", query));
    if (accept.includes("rdf+xml")) return { mediaType: "application/rdf+xml", body: rdfXml(triples) };
    return { mediaType: "text/turtle", body: triples.map((triple) => `${triple.join(" ")} .\n`).join("") };
  }

  private async upload(request: IncomingMessage, format: "Turtle" | "N-Quads"): Promise<void> {
    const file = ++this.uploads;
    // A file goes in several updates, which could not share a blank node.
    const term = (node: RdfJsTerm): Term =>
      node.termType === "BlankNode" ? iri(`urn:graph-assay:blank:${file}:${node.value}`) : fromRdfJs(node);
    const parser = new StreamParser({ format, baseIRI: "urn:graph-assay:file/" });
    request.on("error", (error) => parser.destroy(error)).pipe(parser);
    async function* parsed(): AsyncGenerator<RdfJsQuad> {
      try {
        yield* parser;
      } catch (error) {
        throw new InputError(`file ${file} that the driver loads is not ${format}: ${messageOf(error)}`, "correct it");
      }
    }
    const batch: Quad[] = [];
    for await (const { subject, predicate, object, graph } of parsed()) {
      const triple = [term(subject), term(predicate), term(object)] as const;
      batch.push({ triple, graph: graph.termType === "DefaultGraph" ? undefined : term(graph) });
      if (batch.length === UPLOAD_QUADS) await this.store.insert(batch.splice(0));
    }
    await this.store.insert(batch);
    if (format === "Turtle") await this.store.readHierarchy();
  }
}
