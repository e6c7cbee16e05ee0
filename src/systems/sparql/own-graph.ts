import { checkReply } from "../../operations/check.js";
import { SystemFailure } from "../../operations/reply.js";
import { iri } from "../../terms.js";
import { isScratchGraph } from "../leftovers.js";
import { SparqlClient } from "./client.js";
import type { Endpoint } from "./endpoint.js";
import { removeProbe } from "./graph-store-probe.js";

/** Dropping millions of triples takes far longer than any one query should. */
const DROP_SECONDS = 300;
const ALIVE_SECONDS = 30;

/** SILENT, since some stores know a graph only while it has triples, or only after CREATE. */
export async function dropGraph(client: SparqlClient, graph: string, timeoutSeconds: number): Promise<void> {
  if (!isScratchGraph(graph)) throw new TypeError(`${iri(graph)} is not a graph that graph-assay made`);
  await client.send({ form: "update", text: `DROP SILENT GRAPH ${iri(graph)}` }, timeoutSeconds);
}

/** Whether the store says in so many words that the graph holds no triple. */
export async function isEmpty(client: SparqlClient, graph: string, timeoutSeconds: number): Promise<boolean> {
  const reply = await client.send({ form: "ask", text: `ASK { GRAPH ${iri(graph)} { ?s ?p ?o } }` }, timeoutSeconds);
  return checkReply(reply, "ask", { rule: "boolean", value: false }).outcome === "correct";
}

/**
 * Drops a graph of ours over a new connection, and makes sure that it is gone, with any probe that went astray.
 * @param aliveSeconds how long the store may take to show that it still answers
 */
export async function removeGraph(
  endpoint: Endpoint,
  graph: string,
  timeoutSeconds: number,
  aliveSeconds = ALIVE_SECONDS,
): Promise<void> {
  const client = new SparqlClient({ ...endpoint, proxied: true });
  try {
    // A store that answers nothing is not worth the long wait.
    await client.noop(Math.min(timeoutSeconds, aliveSeconds));
    await dropGraph(client, graph, Math.max(timeoutSeconds, DROP_SECONDS));
    if (!(await isEmpty(client, graph, timeoutSeconds))) {
      throw new SystemFailure("error", "the store accepted the DROP, but does not say that the graph is empty");
    }
    await removeProbe(client, graph, timeoutSeconds);
  } finally {
    await client.close();
  }
}
