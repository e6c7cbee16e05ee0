import type { Explorer } from "./explorer.js";
import type { Connection } from "./system.js";

/** Undefined for a system that has no part in INVA. It is called once for a connection. */
export async function explorerOf(connection: Connection): Promise<Explorer | undefined> {
  if (connection.explorer || !connection.capabilities.includes("sparql-update")) return connection.explorer;
  return (await import("./sparql/inva/explorer.js")).sparqlExplorer(connection);
}
