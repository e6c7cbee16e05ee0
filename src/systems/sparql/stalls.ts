/* Virtuoso writes 32 KiB at a time, with Nagle's algorithm on. Over loopback, the second part of a reply then waits 40 ms for
 * an acknowledgement that Linux delays on a used connection, and sends at once on a new one. */
import { isLoopback } from "./proxy.js";
import { headerOf } from "./response.js";
import type { HttpRequest } from "./transport.js";

/** Half of what can stall, since another request of the same kind may have a longer reply. */
const LONG_BYTES = 16 * 1024;
/** Connecting is outside the clock, but costs throughput under load. So a workload of short replies alone is spared it. */
const TRIAL_REPLIES = 200;

/** Decides for one client when a connection is to be replaced. */
export function againstStalls(url: string): HttpRequest["endsConnection"] {
  if (process.platform !== "linux" || !isLoopback(new URL(url))) return undefined;
  let left = TRIAL_REPLIES;
  return (headers, bytes) => {
    if (!headerOf(headers, "server")?.startsWith("Virtuoso")) return false;
    if (bytes >= LONG_BYTES) left = Number.POSITIVE_INFINITY;
    return left-- > 0;
  };
}
