import type { Request } from "../../operations/operation.js";
import { SystemFailure } from "../../operations/reply.js";
import { publicUrl } from "../../secrets/urls.js";
import { iri } from "../../terms.js";
import { scratchGraph } from "../leftovers.js";
import type { SparqlClient } from "./client.js";
import { dropGraph, isEmpty } from "./own-graph.js";
import { HttpFailure } from "./response.js";
import { type ScopeOptions, scopeRequest } from "./scope.js";

const WRITE_ADVICE: Readonly<Record<number, string>> = {
  401: "give credentials, in the URL or as auth in assay.yaml",
  403: "give credentials that may write, in the URL or as auth in assay.yaml",
  404: "give the store's update URL as updateUrl in assay.yaml",
  405: "give the store's update URL as updateUrl in assay.yaml",
};

/** The store refused the first write, so that it holds nothing of ours. */
export class WriteRefused extends SystemFailure {
  constructor(cause: HttpFailure) {
    const advice = WRITE_ADVICE[cause.status] ?? "give updateUrl and auth in assay.yaml";
    const fix = `${advice}, or load the data yourself and use --preloaded`;
    super("error", `the first write was refused: ${cause.message}; ${fix}`);
  }
}

/** What a store needs of the requests that are scoped to one of its graphs. */
export type Ways = Pick<ScopeOptions, "insertWhere" | "byProtocol">;

/** The harness's own queries name the graph in their text, and so does one that goes to the URL for entailment. */
export function waysFor(request: Request, ways: Ways = {}): Ways {
  return request.user && !request.entailment ? ways : { insertWhere: ways.insertWhere };
}

/** Tries writing in an empty graph, and leaves it empty. */
export async function probeWrites(client: SparqlClient, graph: string, timeoutSeconds: number): Promise<Ways> {
  const insert = async (object: string, insertWhere: boolean): Promise<HttpFailure | undefined> => {
    const text = `INSERT DATA { <urn:graph-assay:probe> <urn:graph-assay:probe> ${object} }`;
    try {
      await client.send(
        scopeRequest({ dialect: "sparql", form: "update", text }, graph, { insertWhere }),
        timeoutSeconds,
      );
      return undefined;
    } catch (error) {
      if (error instanceof HttpFailure && error.state === "ready") return error;
      throw error;
    }
  };
  const refusal = await insert('"probe"', false);
  if (refusal) {
    // Virtuoso refuses with 500, a status that can also follow a write that took effect.
    const applied = refusal.status >= 500 && !(await isEmpty(client, graph, timeoutSeconds));
    throw applied ? refusal : new WriteRefused(refusal);
  }
  await confirmUpdateUrl(client, graph, timeoutSeconds);
  const byProtocol = await heedsProtocol(client, graph, timeoutSeconds);
  const insertWhere = (await insert("_:probe", false)) !== undefined && (await insert("_:probe", true)) === undefined;
  await dropGraph(client, graph, timeoutSeconds);
  return { insertWhere, byProtocol };
}

/** An update URL that we found ourselves could be another dataset's. So one triple goes there, into a graph of ours. */
export async function confirmUpdateUrl(client: SparqlClient, graph: string, seconds: number): Promise<void> {
  const { updateUrl } = client.detours;
  if (!updateUrl) return;
  const quad = `GRAPH ${iri(graph)} { ${iri(graph)} <urn:graph-assay:probe> ${iri(graph)} }`;
  await client.send({ form: "update", text: `INSERT DATA { ${quad} }` }, seconds);
  const seen = await client.finds(quad, seconds);
  await client.send({ form: "update", text: `DELETE DATA { ${quad} }` }, seconds);
  if (seen) return;
  const cause = `the query URL takes no updates, and does not show what is written at ${publicUrl(updateUrl)}`;
  throw new SystemFailure("error", `${cause}; ${WRITE_ADVICE[404]}`);
}

/** Nothing if the store refuses, or its answer cannot be read. */
async function attempt<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof SystemFailure && error.state === "ready") return undefined;
    throw error;
  }
}

/** Whether the store heeds `default-graph-uri`, going by a graph that is not empty. */
export async function heedsProtocol(client: SparqlClient, graph: string, seconds: number): Promise<boolean> {
  const sees = (name: string): Promise<boolean> => client.finds("?s ?p ?o", seconds, { default: [name], named: [] });
  return (await attempt(async () => (await sees(graph)) && !(await sees(scratchGraph())))) ?? false;
}

/** Why a store that we started cannot keep named graphs apart from its default graph, if it cannot. */
export async function obstacleToGraphs(client: SparqlClient, seconds: number): Promise<string | undefined> {
  const graph = scratchGraph();
  const [name, pattern] = [iri(graph), `${iri(graph)} ${iri(graph)} ?o`];
  const found = await attempt(async () => {
    await client.send({ form: "update", text: `INSERT DATA { GRAPH ${name} { ${name} ${name} 1 } }` }, seconds);
    const kept = await client.finds(`GRAPH ${name} { ${pattern} }`, seconds);
    const united = await client.finds(pattern, seconds);
    await dropGraph(client, graph, seconds);
    return { kept, united };
  });
  if (!found?.kept) return "the store does not keep a graph that INSERT DATA names";
  return found.united ? "the store's default graph is the union of its graphs; give its entry a graph" : undefined;
}
