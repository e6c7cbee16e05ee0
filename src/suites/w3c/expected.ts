/* The files of expected results. */
import { orInputError } from "../../errors.js";
import type { Result } from "../../operations/judge-exactly.js";
import { RDF_12 } from "../../operations/rdf12.js";
import type { Answer } from "../../operations/request.js";
import { readJsonResults } from "../../operations/results-json.js";
import { readXmlResults } from "../../operations/results-xml.js";
import { lexicalOf } from "../../reference/sparql/literals.js";
import { fromRdfJs, type Term } from "../../terms.js";
import { TurtleParser } from "../../turtle-parser.js";
import type { Checkout } from "./checkout.js";
import { Description, tripleOf } from "./description.js";

function readTsv(text: string): Answer {
  const [head = "", ...lines] = text.replace(/\n$/, "").split("\n");
  const termOf = (cell: string): Term | null => {
    const [quad] = cell ? new TurtleParser({ blankNodePrefix: "" }).parse(`<a:s> <a:p> ${cell} .`) : [];
    return quad ? fromRdfJs(quad.object) : null;
  };
  const variables = head.split("\t").map((name) => name.slice(1));
  return { form: "select", variables, rows: lines.map((line) => line.split("\t").map(termOf)) };
}

const READERS = new Map<string, (text: string) => Answer>([
  [".srx>", (text) => readXmlResults(text, RDF_12.xml)],
  [".srj>", (text) => readJsonResults(text, RDF_12.json)],
  [".tsv>", readTsv],
]);

/** A table that is written as RDF, in the vocabulary of result sets. */
function tableIn(results: Description): Result {
  const variables = results.all(undefined, "rs:resultVariable").map(lexicalOf);
  const place = (solution: Term): number => Number(results.all(solution, "rs:index").map(lexicalOf)[0] ?? 0);
  const rows = results
    .all(undefined, "rs:solution")
    .sort((a, b) => place(a) - place(b))
    .map((solution) => {
      const bindings = results.all(solution, "rs:binding");
      const bound = new Map(
        bindings.map((one) => [lexicalOf(results.one(one, "rs:variable")), results.one(one, "rs:value")]),
      );
      return variables.map((name) => bound.get(name) ?? null);
    });
  return { form: "select", variables, rows, ordered: results.all(undefined, "rs:index").length > 0 };
}

/** @param form the query's, which says whether RDF is a graph to compare or describes an answer */
export async function resultOf(checkout: Checkout, file: Term, form: Answer["form"]): Promise<Result> {
  const read = READERS.get(file.slice(file.lastIndexOf(".")));
  if (read) {
    const text = checkout.textOf(file);
    return orInputError(`${checkout.pathOf(file)} cannot be read`, "correct the file", () => read(text));
  }
  const quads = await checkout.quadsOf(file);
  if (form === "graph") return { form, triples: quads.map(tripleOf) };
  const results = new Description(file, quads);
  return form === "ask"
    ? { form, value: lexicalOf(results.one(undefined, "rs:boolean")) === "true" }
    : tableIn(results);
}
