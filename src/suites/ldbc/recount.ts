import type { RowCounts, Schema, Table } from "../../datasets/tables/schema.js";
import type { Sender } from "../../operations/exchange.js";
import type { Dialect } from "../../operations/operation.js";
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

/** Counts each table's rows. A file `count-TABLE` does that for a table which the setup has reshaped. */
export async function recount(sender: Sender, { tables, namespace }: Schema, pack: QueryPack): Promise<RowCounts> {
  const { dialect } = pack;
  const counts: Record<string, number> = {};
  for (const table of tables) {
    const own = pack.text(`count-${table.name}`);
    for (const request of requestsOf(own ?? countQuery(table, dialect, namespace), dialect, "select", {})) {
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
