import type { Request } from "../../operations/operation.js";
import { SystemFailure } from "../../operations/reply.js";
import { datasetPlace } from "../../sparql-tokens.js";
import { iri, type Term } from "../../terms.js";
import type { Rewrite } from "../system.js";
import { Draft } from "./draft.js";
import { NO_GRAPH, type Place, refuse, visibleGraphs } from "./place.js";
import { checkUpdate } from "./update-guard.js";
import { placeUpdate } from "./update-scope.js";

export const NAMED_GRAPH: Rewrite = {
  name: "named-graph",
  reason: "the default graph's data is in a named graph, which queries name with FROM and updates with GRAPH and USING",
};

export const INSERT_WHERE: Rewrite = {
  name: "insert-where",
  reason: "the store refuses blank nodes in INSERT DATA, so they are sent as INSERT { … } WHERE { }",
};

export const PROTOCOL_GRAPH: Rewrite = {
  name: "default-graph-uri",
  reason: "the text is sent as it stands, so only the protocol's default-graph-uri names the graph that holds the data",
};

export interface ScopeOptions extends Omit<Place, "graph"> {
  /** The store heeds the protocol's dataset, so a query can keep its text. */
  readonly byProtocol?: boolean;
  /** We chose `graph`, as the store's default graph is the union of its graphs. An `unconfined` query gets that union. */
  readonly unites?: boolean;
}

/** The `default-graph-uri`s and `named-graph-uri`s of a query. */
export interface ProtocolDataset {
  readonly default: readonly string[];
  readonly named: readonly string[];
}

export interface ScopedRequest extends Request {
  readonly rewrites: readonly Rewrite[];
  /** In place of the client's default graph. */
  readonly dataset?: ProtocolDataset;
}

export const NO_DATASET: ProtocolDataset = { default: [], named: [] };

/** Virtuoso repeats each graph in a header of its reply, and Node reads 16 KiB of headers. */
const PROTOCOL_BYTES = 8000;
const HEADER_BYTES = 32;

/**
 * Turns a request on the default graph into the same request on one named graph. The text is only added to. What
 * cannot be sent so is refused with an `unsupported` SystemFailure, except that an `unconfined` request goes as it stands.
 */
export function scopeRequest(request: Request, graph: string, options: ScopeOptions = {}): ScopedRequest {
  if (request.verbatim && options.named) return { ...request, rewrites: [] };
  const unconfined = request.user === "unconfined";
  if (unconfined && options.unites && request.form !== "update")
    return { ...request, rewrites: [], dataset: NO_DATASET };
  const place = { ...options, graph, named: unconfined ? undefined : options.named };
  try {
    const draft = new Draft(request.text);
    if (!place.named && (draft.namesGraphs || draft.has("SERVICE"))) {
      refuse("it names a graph or a service, and we may use only one graph of this store");
    }
    const reserved = draft.graphs().find((name) => name === iri(graph) || place.named?.reserved.has(name));
    if (reserved) refuse(`the store has its own use for the graph ${reserved}`);
    return request.form === "update" ? scopeUpdate(request, draft, place) : scopeQuery(request, draft, place);
  } catch (error) {
    if (!unconfined || !(error instanceof SystemFailure)) throw error;
    return { ...request, rewrites: request.form === "update" ? [] : [PROTOCOL_GRAPH] };
  }
}

function scopeUpdate(request: Request, draft: Draft, place: Place): ScopedRequest {
  const insertedWhere = placeUpdate(draft, place);
  const text = String(draft);
  checkUpdate(text, place);
  return {
    ...request,
    text,
    rewrites: [text !== request.text ? [NAMED_GRAPH] : [], insertedWhere ? [INSERT_WHERE] : []].flat(),
  };
}

function scopeQuery(request: Request, draft: Draft, place: Place & ScopeOptions): ScopedRequest {
  const form = draft.find(["SELECT", "ASK", "CONSTRUCT", "DESCRIBE"]);
  if (form === draft.tokens.length || draft.has("INSERT", "DELETE", "LOAD", "CLEAR", "DROP")) {
    refuse(`its text is not of the form ${request.form}`);
  }
  const own = draft.has("FROM");
  // Given no named graph, Virtuoso lets GRAPH see all that it has.
  const none = draft.has("GRAPH") && !draft.has("NAMED") ? [NO_GRAPH] : [];
  const named = own || !draft.has("GRAPH") ? none : visibleGraphs(draft, place, draft.ranges());
  const unnamed = own ? [] : [iri(place.graph)];
  if (unnamed.length + named.length === 0) return { ...request, rewrites: [], dataset: NO_DATASET };
  // The protocol's dataset would take the place of the query's own.
  if (place.byProtocol && !own && fitsProtocol(named)) {
    const dataset = { default: [place.graph], named: named.map((name) => name.slice(1, -1)) };
    return { ...request, rewrites: [PROTOCOL_GRAPH], dataset };
  }
  draft.before(
    datasetPlace(draft.tokens),
    [...unnamed.map((name) => `FROM ${name}`), ...named.map((name) => `FROM NAMED ${name}`)].join(" "),
  );
  return {
    ...request,
    text: String(draft),
    rewrites: [NAMED_GRAPH],
    dataset: named.length > 0 ? NO_DATASET : undefined,
  };
}

function fitsProtocol(named: readonly Term[]): boolean {
  const bytes = named.reduce((sum, name) => sum + Buffer.byteLength(name) + HEADER_BYTES, 0);
  return bytes <= PROTOCOL_BYTES && named.every((name) => /^<[a-z][a-z\d+.-]*:/i.test(name));
}
