import { escapeUTF8 } from "entities";
import { HarnessFault } from "../../../errors.js";
import type { Answer } from "../../../operations/answer.js";
import { textOfTerm } from "../../../operations/cell.js";
import type { Term, Triple } from "../../../terms.js";

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';

/** A parser would turn a bare carriage return into a line feed. SPB's driver looks for apostrophes as they are. */
const escaped = (text: string): string => escapeUTF8(text).replaceAll("&apos;", "'").replaceAll("\r", "&#13;");
const iriOf = (term: Term): string => escaped(term.slice(1, -1));
/** A label that is an XML name, whatever the store chose. */
const labelOf = (term: Term): string => `b${Buffer.from(term.slice(2)).toString("hex")}`;

/** A literal's attribute, if it has one, and its content. */
function literalOf(term: Term, datatypeAttribute: string): string {
  const value = textOfTerm(term) ?? "";
  const suffix = term.slice(term.lastIndexOf('"') + 1);
  if (suffix.startsWith("@")) return ` xml:lang="${escaped(suffix.slice(1))}">${escaped(value)}`;
  return `${suffix && ` ${datatypeAttribute}="${iriOf(suffix.slice(2))}"`}>${escaped(value)}`;
}

function bound(term: Term): string {
  if (term.startsWith("<")) return `<uri>${iriOf(term)}</uri>`;
  return term.startsWith("_") ? `<bnode>${labelOf(term)}</bnode>` : `<literal${literalOf(term, "datatype")}</literal>`;
}

/** Writes https://www.w3.org/TR/rdf-sparql-XMLres/. */
export function resultsXml(answer: Exclude<Answer, { form: "graph" }>): string {
  const document = (content: string): string =>
    `${DECLARATION}<sparql xmlns="http://www.w3.org/2005/sparql-results#">\n${content}\n</sparql>\n`;
  if (answer.form === "ask") return document(`<head/>\n<boolean>${answer.value}</boolean>`);
  const names = answer.variables.map(escaped);
  const results = answer.rows.map((row) => {
    const bindings = row.map((term, at) =>
      term === null ? "" : `<binding name="${names[at]}">${bound(term)}</binding>`,
    );
    return `<result>${bindings.join("")}</result>\n`;
  });
  const head = names.map((name) => `<variable name="${name}"/>`).join("");
  return document(`<head>${head}</head>\n<results>\n${results.join("")}</results>`);
}

function description([subject, predicate, object]: Triple): string {
  const [, namespace, name] = /^<(.*?)([\p{L}_][\p{L}\d_.-]*)>$/u.exec(predicate) ?? [];
  if (!namespace)
    throw new HarnessFault(`the answer has the property ${predicate}, which RDF/XML for the driver cannot write`);
  const node = (term: Term, attribute: string): string =>
    term.startsWith("<") ? `rdf:${attribute}="${iriOf(term)}"` : `rdf:nodeID="${labelOf(term)}"`;
  const rest = object.startsWith('"')
    ? `${literalOf(object, "rdf:datatype")}</p:${name}>`
    : ` ${node(object, "resource")}/>`;
  return `<rdf:Description ${node(subject, "about")}><p:${name} xmlns:p="${escaped(namespace)}"${rest}</rdf:Description>\n`;
}

export function rdfXml(triples: readonly Triple[]): string {
  const root = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">';
  return `${DECLARATION}${root}\n${triples.map(description).join("")}</rdf:RDF>\n`;
}
