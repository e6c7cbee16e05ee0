/* The parts of RDF4J's REST API that SPARQL's protocol lacks. */
import { createReadStream } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { messageOf } from "../../errors.js";
import { SystemFailure } from "../../operations/reply.js";
import { packageFile } from "../../package.js";
import { iri } from "../../terms.js";
import type { Input, Site } from "../commanded/description.js";
import { HttpFailure, quote } from "../sparql/response.js";

export const APPLICATION = "/rdf4j-server";
export const REPOSITORY = `${APPLICATION}/repositories/data`;
/** RDF4J's own default graph is the union of all its graphs. */
export const GRAPH = "urn:graph-assay:data";

/** Any other level holds the whole file back until the commit, and then spills it to a second store. */
const NO_ISOLATION = "transaction-setting__org.eclipse.rdf4j.common.transaction.IsolationLevel=NONE";
/** The longest wait of a timer. */
const MOST_MILLISECONDS = 2 ** 31 - 1;

/** Sends requests that share one time limit. Each resolves to its reply's Location. */
function sender(
  doing: string,
  seconds: number,
): (method: string, url: string, file?: { readonly path: string; readonly mediaType: string }) => Promise<string> {
  const signal = AbortSignal.timeout(Math.min(Math.ceil(seconds * 1000), MOST_MILLISECONDS));
  return async (method, url, file) => {
    const headers = file ? { "content-type": file.mediaType } : {};
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        const sent = request(url, { method, headers, signal, agent: false }, resolve).on("error", reject);
        if (file) createReadStream(file.path).on("error", reject).pipe(sent);
        else sent.end();
      });
      const [status, said] = [response.statusCode ?? 0, await text(response)];
      if (status > 299) throw new HttpFailure(status, `RDF4J answered ${status} to ${doing}: ${quote(said)}`, said);
      return response.headers.location ?? "";
    } catch (error) {
      if (error instanceof SystemFailure) throw error;
      if (signal.aborted) throw new SystemFailure("timeout", `${doing} took over ${seconds} s`, "unsettled");
      throw new SystemFailure("error", `${doing} broke off (${messageOf(error)})`, "unsettled");
    }
  };
}

export async function createRepository({ origin }: Site, timeoutSeconds: number): Promise<undefined> {
  const settings = { path: packageFile("src/systems/rdf4j/repository.ttl"), mediaType: "text/turtle" };
  await sender("making the repository", timeoutSeconds)("PUT", origin + REPOSITORY, settings);
}

export async function loadRepository({ origin }: Site, { apart }: Input, timeoutSeconds: number): Promise<number> {
  const [send, began] = [sender("the load", timeoutSeconds), performance.now()];
  const transaction = await send("POST", `${origin}${REPOSITORY}/transactions?${NO_ISOLATION}`);
  const add = `${transaction}?action=ADD&preserveNodeId=true`;
  const [triples, quads] = ["application/n-triples", "application/n-quads"];
  await send("PUT", `${add}&context=${encodeURIComponent(iri(GRAPH))}`, { path: apart.path, mediaType: triples });
  if (apart.named) await send("PUT", add, { path: apart.named.path, mediaType: quads });
  await send("PUT", `${transaction}?action=COMMIT`);
  return (performance.now() - began) / 1e3;
}
