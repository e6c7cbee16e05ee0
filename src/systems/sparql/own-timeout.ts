/* How stores say that they gave a request up at their own time limit. A status alone does not: 503 and 429 also mean
 * overload and a rate limit. */
import type { HttpResponse } from "./transport.js";

/** Of a refusal. */
export const READ_BYTES = 65_536;

/** Blazegraph prints the exception with its stack, as a refusal or after the rows that it has sent. */
const BLAZEGRAPH = /(Query deadline is expired\.|java\.util\.concurrent\.TimeoutException)\r?\n\tat /;
const BLAZEGRAPH_TRAILER = new RegExp(`${BLAZEGRAPH.source}[^]*(\\)|more)\\s*$`);
/** Oxigraph's server cancels a query only for its `--timeout-s`. */
const OXIGRAPH = /The SPARQL operation has been cancelled\s*$/;

const REFUSALS: Readonly<Record<number, readonly RegExp[]>> = {
  // QLever's JSON also repeats the query, and has the same status for one that was cancelled by hand.
  429: [/"exception":\s*"[^"]*timed out/],
  500: [/^Virtuoso S1T(00|AT) Error/, BLAZEGRAPH, OXIGRAPH],
  // Fuseki, then RDF4J and GraphDB.
  503: [/query timed out/i, /Query evaluation took too long/],
};

/** What follows the rows when the status has gone out already. A whole answer cannot end in one of these. */
const TRAILERS: readonly RegExp[] = [
  // Fuseki, then QLever.
  /\n## +Query cancelled due to timeout during execution +##\r?\n.*\s*$/,
  /\n !!!!>># An error has occurred.*\n.*timed out.*\s*$/,
  BLAZEGRAPH_TRAILER,
  OXIGRAPH,
];

/** The store's own words, if it says that it ran out of time. */
export function ownTimeoutIn({ status, headers, body, tail }: HttpResponse): string | undefined {
  // Virtuoso's "anytime" query gives what it has found so far, with 200 or 206.
  if (headers["x-sql-state"] === "S1TAT") return "X-SQL-State: S1TAT";
  const answered = status >= 200 && status <= 299;
  const text = answered ? tail.toString() : body.toString("utf8", 0, READ_BYTES);
  for (const sign of answered ? TRAILERS : (REFUSALS[status] ?? [])) {
    const at = text.search(sign);
    if (at >= 0) return text.slice(at);
  }
  return undefined;
}
