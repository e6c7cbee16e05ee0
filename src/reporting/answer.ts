import { InputError, messageOf } from "../errors.js";
import type { LedgerIndex } from "../evidence/ledger-index.js";
import type { LedgerQuery } from "./query.js";

/** Answers a query in a media type. */
export type Answer = (mediaType: string) => Promise<string>;

export type TextFormat = "json" | "csv" | "tsv" | "turtle";

export function checkFormat({ form }: LedgerQuery, format: string): void {
  if (form !== "graph" && format === "turtle") {
    throw new InputError("--format turtle is for CONSTRUCT and DESCRIBE", "use table, json, csv or tsv");
  }
  if (form === "graph" && (format === "csv" || format === "tsv")) {
    throw new InputError(`--format ${format} is for SELECT and ASK`, "use turtle, or json for JSON-LD");
  }
}

/**
 * @param source names the query in messages
 * @param services are queried together with the index
 */
export async function answerFrom(
  index: LedgerIndex,
  query: LedgerQuery,
  source: string,
  services?: readonly string[],
): Promise<Answer> {
  if (services) return (await import("./federation.js")).federate(query, index.select, services);
  const dataset = query.namesDataset ? "from-query" : undefined;
  return async (mediaType) => {
    try {
      return index.query(query.text, { format: mediaType, dataset });
    } catch (error) {
      throw new InputError(`${source} cannot be answered: ${messageOf(error)}`, "correct or simplify the query");
    }
  };
}

export async function answerText({ form }: LedgerQuery, format: TextFormat, answer: Answer): Promise<string> {
  if (form === "graph") return format === "json" ? `${await answer("application/ld+json")}\n` : answer("text/turtle");
  if (form === "select" && format === "tsv") return answer("text/tab-separated-values");
  const json = await answer("application/sparql-results+json");
  if (format === "json") return `${json}\n`;
  return form === "ask" ? `${JSON.parse(json).boolean}\n` : (await import("./render/csv.js")).csvRows(JSON.parse(json));
}
