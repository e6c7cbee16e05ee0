import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import { InputError, messageOf } from "../../errors.js";
import type { Catalogue } from "../../evidence/catalogue.js";
import { oneOf } from "../../options/values.js";
import type { Answer } from "../../reporting/answer.js";
import { each, type GlobalOptions, storeOption } from "../options.js";
import { emit, emitTables, say } from "../output.js";

const FORMATS = ["table", "json", "csv", "tsv", "turtle"] as const;
type Format = (typeof FORMATS)[number];

interface Options extends GlobalOptions {
  readonly format?: Format;
  readonly store?: string;
  readonly source?: string[];
}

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
  const { answerFrom, answerText, checkFormat } = await import("../../reporting/answer.js");
  const { indexOf } = await import("../../reporting/local.js");
  const { reading } = await import("../reading.js");
  const { text, source } = await textOf(argument);
  const parsed = readQuery(text, source);
  const format = options.format ?? (options.json ? "json" : "table");
  checkFormat(parsed, format);
  async function print(answer: Answer): Promise<void> {
    if (format !== "table" || parsed.form !== "select") {
      return emit(await answerText(parsed, format === "table" ? "tsv" : format, answer));
    }
    const { list } = await import("../../reporting/views/list.js");
    await emitTables(list(JSON.parse(await answerText(parsed, "json", answer)), { title: "", notes: [] }));
  }
  const answer = async (catalogue: Catalogue): Promise<void> => {
    if (options.store !== undefined) {
      const { answerOwnQuery, ROUNDS_NUMBERS, roundsNumbers } = await import("../../reporting/store/own-query.js");
      return (await import("../storing.js")).withStore(options.store, catalogue, options, async (store) => {
        if (await roundsNumbers(store)) say(`warning: ${ROUNDS_NUMBERS}`);
        await print((mediaType) => answerOwnQuery(store, parsed.text, { format: mediaType }));
      });
    }
    (await import("../ticker.js")).startTicker();
    return print(await answerFrom(indexOf(catalogue), parsed, source, options.source));
  };
  await explaining(text, source, () => reading(options, answer));
}
