/* Any release of Oxigraph's npm package, whose folder is the argument, through the calls that all of them have. */
import { readFileSync } from "node:fs";
import { Parser } from "n3";
import type * as Oxigraph from "oxigraph";
import type { Answer } from "../src/operations/answer.js";
import { answerText } from "../src/operations/write-answer.js";
import { serveSparql } from "../src/systems/line/serve-sparql.js";
import { packageIn, requirePackage } from "../src/systems/packages.js";
import { fromRdfJs } from "../src/terms.js";

const { folder, version } = packageIn(process.argv[2] ?? "");
const store = new (requirePackage<typeof Oxigraph>(folder).Store)();

function answerOf(form: string, text: string): Answer {
  const result = store.query(text);
  if (form === "ask") return { form, value: result === true };
  if (form === "graph") {
    return {
      form,
      triples: (result as Oxigraph.Quad[]).map(({ subject, predicate, object }) => [
        fromRdfJs(subject),
        fromRdfJs(predicate),
        fromRdfJs(object),
      ]),
    };
  }
  const rows = result as Map<string, Oxigraph.Term>[];
  // These calls give no head, so the variables are those that the text selects, or else those that are bound.
  const selected = /SELECT([^{]*)/
    .exec(text)?.[1]
    ?.replace(/\((?:[^()]|\([^()]*\))*AS (\?\w+)\)/g, "$1")
    .match(/(?<=\?)\w+/g);
  const variables = [...new Set([...(selected ?? []), ...rows.flatMap((row) => [...row.keys()])])];
  const termOf = (term?: Oxigraph.Term): string | null => (term ? fromRdfJs(term) : null);
  return { form: "select", variables, rows: rows.map((row) => variables.map((name) => termOf(row.get(name)))) };
}

await serveSparql(
  {
    name: "oxigraph",
    title: "Oxigraph",
    version,
    transport: "line-protocol",
    configuration: {},
    storage: "in memory",
    indexes: "its own",
  },
  {
    load(paths) {
      const text = paths.map((path) => readFileSync(path, "utf8")).join("");
      for (const quad of new Parser({ format: "N-Quads" }).parse(text)) store.add(quad as unknown as Oxigraph.Quad);
    },
    query: ({ form, text }) => [...answerText(answerOf(form, text))].join(""),
    update: (text) => store.update(text),
    diagnose: (error) =>
      error instanceof Error && error.name === "RuntimeError" ? { message: error.message } : undefined,
  },
);
