import { finished, pipeline } from "node:stream/promises";
import type * as Comunica from "@comunica/query-sparql-rdfjs";
import { type Quad, Store } from "n3";
import { joined } from "../../datasets/rdf/joined.js";
import type { Request } from "../../operations/operation.js";
import { queryFormOf } from "../../sparql-tokens.js";
import { quadStream } from "../../turtle-parser.js";
import type { Body } from "../line/engine.js";
import { serveSparql } from "../line/serve-sparql.js";
import { mediaTypeOf, type SparqlEngine } from "../line/sparql-engine.js";
import { packageIn, requirePackage } from "../packages.js";
import { comunicaDisclosure } from "./disclosure.js";

/** A whole answer may be longer than the longest string. */
const PIECE_CHARACTERS = 2 ** 20;

const { folder, version } = packageIn(process.argv[2] ?? "");
const comunica = new (requirePackage<typeof Comunica>(folder).QueryEngine)();

function engineOver(store: Store): SparqlEngine {
  return {
    async load(paths): Promise<void> {
      const parser = quadStream({ format: paths.length > 1 ? "N-Quads" : "N-Triples" });
      parser.on("data", (quad: Quad) => store.addQuad(quad));
      await Promise.all([pipeline(joined(paths), parser), finished(parser)]);
    },

    async query({ form, text }): Promise<Body> {
      const result = await comunica.query(text, { sources: [store] });
      const { data } = await comunica.resultToString(result, mediaTypeOf(form));
      const pieces: Uint8Array[] = [];
      let body = "";
      data.setEncoding("utf8").on("data", (chunk: string) => {
        body += chunk;
        if (body.length < PIECE_CHARACTERS) return;
        pieces.push(Buffer.from(body));
        body = "";
      });
      await finished(data, { writable: false });
      return pieces.length > 0 ? [...pieces, Buffer.from(body)] : body;
    },

    async update(text): Promise<void> {
      const result = await comunica.query(text, { sources: [store] });
      // Comunica takes an update without any operation for a query.
      if (result.resultType === "void") await result.execute();
      else if (queryFormOf(text)) throw new Error("the text is a query, not an update");
    },
  };
}

/** Comunica builds its parsers and actors on first use. That is start-up, and no part of the first query's time. */
async function prime(): Promise<void> {
  const engine = engineOver(new Store());
  const queries: [Request["form"], string][] = [
    ["select", "SELECT * WHERE { ?s ?p ?o }"],
    ["ask", "ASK { ?s ?p ?o }"],
    ["graph", "CONSTRUCT WHERE { ?s ?p ?o }"],
  ];
  for (const [form, text] of queries) await engine.query({ dialect: "sparql", form, text });
  await engine.update("DELETE WHERE { ?s ?p ?o }");
}

await prime();
await serveSparql(comunicaDisclosure(version), engineOver(new Store()));
