import { request as http } from "node:http";
import { request as https } from "node:https";
import { SystemFailure } from "../../operations/reply.js";
import { publicUrl } from "../../secrets/urls.js";
import { runToEnd } from "../process/child.js";
import type { Supervisor } from "../process/supervisor.js";
import type { SparqlClient } from "../sparql/client.js";
import { HttpFailure } from "../sparql/response.js";
import { fill, type Values } from "./placeholders.js";
import type { Recipe } from "./recipe.js";

/** A server may accept a connection while it starts, and never answer on it. */
const REQUEST_SECONDS = 10;

/** One try of the entry's readiness check. It resolves to why the server is not ready, or to nothing if it is. */
export async function whyNotReady(
  server: { readonly recipe: Recipe; readonly values: Values; readonly client: SparqlClient },
  supervisor: Supervisor,
  seconds: number,
): Promise<string | undefined> {
  const { recipe, values, client } = server;
  const requestSeconds = Math.min(seconds, REQUEST_SECONDS);
  if (recipe.readyUrl) return whyNotOk(fill(recipe.readyUrl, values), requestSeconds);
  try {
    if (!recipe.entry.ready) await client.noop(requestSeconds);
    else {
      const child = await supervisor.spawn(recipe.command(recipe.entry.ready, values), (spawned) => spawned);
      await runToEnd(child, "the ready command", seconds);
    }
    return undefined;
  } catch (error) {
    // Waiting does not mend credentials.
    if (!(error instanceof SystemFailure) || (error instanceof HttpFailure && error.status === 401)) throw error;
    return error.message;
  }
}

function whyNotOk(url: string, seconds: number): Promise<string | undefined> {
  const request = /^https/i.test(url) ? https : http;
  const shown = publicUrl(url);
  return new Promise((resolve) => {
    const options = { agent: false, signal: AbortSignal.timeout(Math.ceil(seconds * 1000)) };
    request(url, options, (response) => {
      const status = response.statusCode ?? 0;
      response.destroy();
      resolve(status >= 200 && status < 300 ? undefined : `${shown} answered ${status}`);
    })
      .on("error", (error: Error) => resolve(`${shown} gave no answer (${error.message})`))
      .end();
  });
}
