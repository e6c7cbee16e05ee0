import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type * as Comunica from "@comunica/query-sparql-rdfjs";
import type { Quad, Stream, Term } from "@rdfjs/types";
import { DataFactory, Store } from "n3";
import { InputError, messageOf } from "../errors.js";
import type { Binding, Select } from "../evidence/results.js";
import { COMUNICA, ENGINE } from "../systems/comunica/packaging.js";
import { locatePackage, requirePackage } from "../systems/packages.js";
import { iri } from "../terms.js";
import type { LedgerQuery } from "./query.js";

const JSON_RESULTS = "application/sparql-results+json";
const REQUEST_SECONDS = 60;

function endpointOf(source: string): URL {
  const url = URL.canParse(source) ? new URL(source) : undefined;
  if (url?.username || url?.password) {
    throw new InputError(`the source at ${url.host} has a user name or password in its URL`, "leave them out");
  }
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError(`the source "${source}" is not an HTTP URL`, "give the URL that `assay serve` prints");
  }
  if (url.pathname === "/") url.pathname = "/sparql";
  return url;
}

function remoteSelect(endpoint: URL): Select {
  const name = `the source ${endpoint.origin}${endpoint.pathname}`;
  return async (query) => {
    let [status, body] = [0, ""];
    try {
      const response = await fetch(endpoint, {
        method: "POST",
        headers: { accept: JSON_RESULTS },
        body: new URLSearchParams({ query }),
        signal: AbortSignal.timeout(REQUEST_SECONDS * 1000),
      });
      [status, body] = [response.status, await response.text()];
    } catch (error) {
      const cause = messageOf((error as Error).cause ?? error) || messageOf(error);
      throw new InputError(`${name} cannot be reached: ${cause}`, "check the URL, and that the service is running");
    }
    try {
      const answer = JSON.parse(body);
      if (status === 200 && Array.isArray(answer.results.bindings)) return answer;
    } catch {
      // What it sent instead is quoted below.
    }
    const fix = "check that it is a SPARQL endpoint; if it refuses for size, name the predicate of each pattern";
    throw new InputError(`${name} sent no SPARQL results (status ${status}): ${body.slice(0, 200).trim()}`, fix);
  };
}

/** @param source keeps the blank nodes of different sources apart */
function termOf({ type, value, datatype, "xml:lang": language }: Binding, source: number): Term {
  if (type === "uri") return DataFactory.namedNode(value);
  if (type === "bnode") return DataFactory.blankNode(`s${source}_${value}`);
  return DataFactory.literal(value, language ?? (datatype ? DataFactory.namedNode(datatype) : undefined));
}

type Pattern = (Term | null | undefined)[];

/**
 * The set union of several stores, as an RDF/JS source. Given the stores themselves, Comunica would count a triple once
 * for each that holds it, and send a request for each row of a join. Here each predicate is fetched once.
 */
class Union {
  private readonly slices = new Map<string, Promise<Store>>();

  constructor(private readonly stores: readonly Select[]) {}

  match(...pattern: Pattern): Stream {
    const [s = null, p = null, o = null, g = null] = pattern;
    return Readable.from([this.slice(pattern)]).flatMap((store: Store) => store.readQuads(s, p, o, g));
  }

  async countQuads(...pattern: Pattern): Promise<number> {
    const [s = null, p = null, o = null, g = null] = pattern;
    return (await this.slice(pattern)).countQuads(s, p, o, g);
  }

  /** All triples with the pattern's predicate, or else with its subject, graph or object. */
  private slice([s, p, o, g]: Pattern): Promise<Store> {
    const [name, term] = Object.entries({ p, s, g, o }).find(([, term]) => term?.termType === "NamedNode") ?? [];
    const at = (variable: string): string => (term && variable === name ? iri(term.value) : `?${variable}`);
    const triple = `${at("s")} ${at("p")} ${at("o")}`;
    const query = `SELECT * { ${g?.termType === "DefaultGraph" ? triple : `GRAPH ${at("g")} { ${triple} }`} }`;
    const slice = this.slices.get(query) ?? this.fetch(query, name && term ? { [name]: term } : {});
    this.slices.set(query, slice);
    return slice;
  }

  private async fetch(query: string, fixed: Readonly<Record<string, Term>>): Promise<Store> {
    const store = new Store();
    const answers = await Promise.all(this.stores.map((select) => select(query)));
    for (const [source, { results }] of answers.entries()) {
      for (const row of results.bindings) {
        const [subject, predicate, object, graph = DataFactory.defaultGraph()] = ["s", "p", "o", "g"].map((name) =>
          row[name] ? termOf(row[name], source) : fixed[name],
        );
        store.addQuad({ subject, predicate, object, graph } as Quad);
      }
    }
    return store;
  }
}

/** Prepares a query over the local ledger and other services. The function returned answers it in a media type. */
export async function federate(
  query: LedgerQuery,
  local: Select,
  sources: readonly string[],
): Promise<(mediaType: string) => Promise<string>> {
  if (query.usesService) throw new InputError("the query uses SERVICE", "name each service with --source instead");
  const { folder } = locatePackage(ENGINE, COMUNICA);
  const remotes = sources.map(endpointOf).map(remoteSelect);
  await Promise.all(remotes.map((select) => select("SELECT ?s { ?s ?p ?o } LIMIT 1")));
  const engine = new (requirePackage<typeof Comunica>(folder).QueryEngine)();
  const union = new Union([local, ...remotes]);
  return async (mediaType) => {
    try {
      const result = await engine.query(query.text, { sources: [union], distinctConstruct: true });
      return await text((await engine.resultToString(result, mediaType)).data);
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw new InputError(`the query cannot be answered: ${messageOf(error)}`, "correct or simplify the query");
    }
  };
}
