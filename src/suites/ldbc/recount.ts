import type { RowCounts, Schema, Table } from "../../datasets/tables/schema.js";
import type { Sender } from "../../operations/exchange.js";
import type { Dialect, Request } from "../../operations/operation.js";
import type { Verdict } from "../../operations/reply.js";
import { selectRows } from "./client.js";
import { requestsOf } from "./placeholders.js";
import type { QueryPack } from "./queries.js";

function countQuery({ name, ends }: Table, dialect: Dialect, namespace?: string): string {
  if (dialect === "sql") return `SELECT count(*) AS n FROM "${name}"`;
  // A system may take parallel edges for one, unless the query uses the edge.
  if (dialect !== "sparql" && ends) return `MATCH ()-[e:\`${name}\`]->() RETURN count(e) AS n`;
  if (dialect !== "sparql") return `MATCH (:\`${name}\`) RETURN count(*) AS n`;
  return `SELECT (COUNT(*) AS ?n) WHERE { ?s ${ends ? `<${namespace}#${name}> ?o` : `a <${namespace}#${name}>`} }`;
}

/** A file `count-TABLE` counts a table which the setup has reshaped. */
export function countRequests(table: Table, { namespace }: Schema, pack: QueryPack): Request[] {
  const text = pack.text(`count-${table.name}`) ?? countQuery(table, pack.dialect, namespace);
  return requestsOf(text, pack.dialect, "select", {});
}

/** Counts each table's rows. */
export async function recount(sender: Sender, schema: Schema, pack: QueryPack): Promise<RowCounts> {
  const { dialect } = pack;
  const counts: Record<string, number> = {};
  for (const table of schema.tables) {
    const own = pack.text(`count-${table.name}`);
    for (const request of countRequests(table, schema, pack)) {
      const [row] = await selectRows(sender, request, { n: "integer" });
      counts[table.name] = Number(row?.n ?? 0) / (table.symmetric && dialect === "sparql" && !own ? 2 : 1);
    }
  }
  return counts;
}

/** The tables whose counts differ. */
export function miscounted(expected: RowCounts, counted: RowCounts): string[] {
  return Object.keys(expected).filter((name) => expected[name] !== counted[name]);
}

export function countVerdict(expected: RowCounts, counted: RowCounts): Verdict {
  const faults = miscounted(expected, counted).map(
    (name) => `${name} has ${counted[name]} rows, not ${expected[name]}`,
  );
  return faults.length > 0
    ? { outcome: "wrong", message: faults.join("; ") }
    : { outcome: "correct", rows: 0, deviations: [] };
}
