import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import { InputError, messageOf } from "../../errors.js";
import type { Catalogue } from "../../evidence/catalogue.js";
import { oneOf } from "../../options/values.js";
import { each, type GlobalOptions, storeOption } from "../options.js";
import { emit, emitTables, say } from "../output.js";

const FORMATS = ["table", "json", "csv", "tsv", "turtle"] as const;
type Format = (typeof FORMATS)[number];

interface Options extends GlobalOptions {
  readonly format?: Format;
  readonly store?: string;
  readonly source?: string[];
}

/** Answers the query in a media type. */
type Answer = (mediaType: string) => Promise<string>;

const JSON_RESULTS = "application/sparql-results+json";

export function query(parent: Command): void {
  const command = parent
    .command("query")
    .description("answer a SPARQL query over the ledger; the usual prefixes are predeclared")
    .argument("<query>", "the text of the query, a file that holds it, or - for standard input")
    .option("--format <format>", `${FORMATS.join(", ")} (default: table, or turtle for a graph)`, oneOf(...FORMATS))
    .option("--source <url...>", "query these services together with the ledger", each(String))
    .addOption(storeOption().conflicts("source"))
    .action((argument: string) => ask(argument, command.optsWithGlobals()));
}

async function textOf(argument: string): Promise<{ text: string; source: string }> {
  const decode = (bytes: Buffer): string => new TextDecoder().decode(bytes);
  if (argument === "-") return { text: decode(await buffer(process.stdin)), source: "standard input" };
  // Every query but the barest DESCRIBE has a brace.
  if (!existsSync(argument) && /[{<]|^\s*$|^\s*\w+\s/.test(argument)) return { text: argument, source: "the query" };
  const bytes = await readFile(argument).catch((error) => {
    throw new InputError(`cannot read ${argument}: ${messageOf(error)}`, "give a query file, or the query in quotes");
  });
  return { text: decode(bytes), source: argument };
}

async function ask(argument: string, options: Options): Promise<void> {
  const { explaining, readQuery } = await import("../../reporting/query.js");
  const { indexOf } = await import("../../reporting/local.js");
  const { reading } = await import("../reading.js");
  const { text, source } = await textOf(argument);
  const parsed = readQuery(text, source);
  const format = options.format ?? (options.json ? "json" : "table");
  if (parsed.form !== "graph" && format === "turtle") {
    throw new InputError("--format turtle is for CONSTRUCT and DESCRIBE", "use table, json, csv or tsv");
  }
  if (parsed.form === "graph" && (format === "csv" || format === "tsv")) {
    throw new InputError(`--format ${format} is for SELECT and ASK`, "use turtle, or json for JSON-LD");
  }
  const answer = async (catalogue: Catalogue): Promise<void> => {
    if (options.store !== undefined) {
      const { answerOwnQuery, ROUNDS_NUMBERS, roundsNumbers } = await import("../../reporting/store/own-query.js");
      return (await import("../storing.js")).withStore(options.store, catalogue, options, async (store) => {
        if (await roundsNumbers(store)) say(`warning: ${ROUNDS_NUMBERS}`);
        await print(parsed.form, format, (mediaType) => answerOwnQuery(store, parsed.text, { format: mediaType }));
      });
    }
    const index = indexOf(catalogue);
    if (options.source) {
      const { federate } = await import("../../reporting/federation.js");
      return print(parsed.form, format, await federate(parsed, index.select, options.source));
    }
    const dataset = parsed.namesDataset ? "from-query" : undefined;
    return print(parsed.form, format, async (mediaType) => {
      try {
        return index.query(parsed.text, { format: mediaType, dataset });
      } catch (error) {
        throw new InputError(`${source} cannot be answered: ${messageOf(error)}`, "correct or simplify the query");
      }
    });
  };
  await explaining(text, source, () => reading(options, answer));
}

async function print(form: "select" | "ask" | "graph", format: Format, answer: Answer): Promise<void> {
  if (format === "json") return emit(`${await answer(form === "graph" ? "application/ld+json" : JSON_RESULTS)}\n`);
  if (form === "graph") return emit(await answer("text/turtle"));
  if (form === "ask") return emit(`${JSON.parse(await answer(JSON_RESULTS)).boolean}\n`);
  if (format === "tsv") return emit(await answer("text/tab-separated-values"));
  const results = JSON.parse(await answer(JSON_RESULTS));
  if (format === "csv") return emit((await import("../../reporting/render/csv.js")).csvRows(results));
  const { list } = await import("../../reporting/views/list.js");
  await emitTables(list(results, { title: "", notes: [] }));
}
