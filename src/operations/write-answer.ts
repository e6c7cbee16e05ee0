import { isTripleTerm, partsOf } from "../rdf12-terms.js";
import type { Term } from "../terms.js";
import type { Answer } from "./answer.js";
import { textOfTerm } from "./cell.js";
import type { Expectation, Row } from "./operation.js";

function jsonTerm(term: Term): Record<string, unknown> {
  if (isTripleTerm(term)) {
    const [subject, predicate, object] = partsOf(term).map(jsonTerm);
    return { type: "triple", value: { subject, predicate, object } };
  }
  if (term.startsWith("<")) return { type: "uri", value: term.slice(1, -1) };
  if (term.startsWith("_:")) return { type: "bnode", value: term.slice(2) };
  const literal = { type: "literal", value: textOfTerm(term) };
  const end = term.slice(term.lastIndexOf('"') + 1);
  if (end.startsWith("@")) {
    const [language, direction] = end.slice(1).split("--");
    return { ...literal, "xml:lang": language, ...(direction && { "its:dir": direction }) };
  }
  return end === "" ? literal : { ...literal, datatype: end.slice("^^<".length, -1) };
}

/** The answer that an expectation spells out. */
export function answerOf(expected: Expectation): Answer {
  if (expected.rule === "isomorphic") return { form: "graph", triples: expected.triples };
  if (expected.rule === "boolean") return { form: "ask", value: expected.value };
  return { form: "select", variables: expected.variables, rows: expected.rows };
}

export function extensionFor(form: string): "nt" | "srj" {
  return form === "graph" ? "nt" : "srj";
}

/**
 * An answer as a store would send it, piece by piece: N-Triples for a graph, and SPARQL JSON results for the rest.
 * @param gap what comes before each solution
 */
export function* answerText(answer: Answer, gap = "\n"): Generator<string> {
  if (answer.form === "graph") for (const triple of answer.triples) yield `${triple.join(" ")} .\n`;
  else if (answer.form === "ask") yield `{"head":{},"boolean":${answer.value}}\n`;
  else {
    const { variables, rows } = answer;
    const solution = (row: Row): object =>
      Object.fromEntries(row.flatMap((term, column) => (term === null ? [] : [[variables[column], jsonTerm(term)]])));
    yield `{"head":${JSON.stringify({ vars: variables })},"results":{"bindings":[`;
    for (const [index, row] of rows.entries()) yield `${index > 0 ? "," : ""}${gap}${JSON.stringify(solution(row))}`;
    yield `${gap}]}}\n`;
  }
}

export function writeAnswer(expected: Expectation): { readonly extension: "nt" | "srj"; readonly text: string } {
  const answer = answerOf(expected);
  return { extension: extensionFor(answer.form), text: [...answerText(answer, "")].join("") };
}
