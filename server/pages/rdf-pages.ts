import type { Quad, Term } from "@rdfjs/types";
import { link, named, type Pointer, pointerIn } from "../../src/evidence/rdf.js";
import { hashOfNiUri, type LedgerRecord } from "../../src/evidence/record.js";
import { abbreviate, type Name, PREFIXES } from "../../src/evidence/vocabulary.js";
import { type Content, html } from "../../src/reporting/html/markup.js";
import { nodeLink } from "../../src/reporting/html/medium.js";
import { panel, scrollingTable } from "../../src/reporting/html/tables.js";
import { shortId } from "../../src/reporting/table.js";
import { layout } from "./layout.js";
import type { Visit } from "./visit.js";

const OTHER_FORMATS = html`<a href="?format=turtle">Turtle</a> · <a href="?format=ntriples">N-Triples</a> ·
  <a href="?format=jsonld">JSON-LD</a>`;

function headings(...labels: string[]): Content {
  return labels.map((label) => html`<th scope="col">${label}</th>`);
}

/** The values of some properties of a subject, as text. */
function valuesOf(subject: Pointer, ...properties: Name[]): string {
  const objects = properties.flatMap((property) => subject.to(property).terms);
  return objects.map(({ termType, value }) => (termType === "NamedNode" ? abbreviate(value) : value)).join(", ");
}

/** A record's statements: those about its node, then those about each of its parts. */
export function recordPage(visit: Visit, { node, hash }: LedgerRecord, quads: readonly Quad[]): string {
  const record = pointerIn(quads);
  const term = ({ termType, value }: Term): Content => {
    if (termType === "Literal") return value;
    if (value.startsWith(`${node}#`))
      return html`<a href="${value.slice(node.length)}">${value.slice(node.length)}</a>`;
    const ours = value.startsWith("urn:") || value.startsWith(PREFIXES.assay) || hashOfNiUri(value);
    return nodeLink(visit, ours || abbreviate(value) === value ? value : undefined, abbreviate(value));
  };
  const subjects = [...new Set([node, ...quads.map(({ subject }) => subject.value)])].map((subject) => {
    const statements = record
      .node(link(subject))
      .statements.map(({ predicate, object }) => html`<dt>${term(predicate)}</dt><dd>${term(object)}</dd>`);
    const part = subject.slice(node.length);
    return html`<article class="statements" id="${part.slice(1) || "node"}">
      <h2>${part || node}</h2><dl>${statements}</dl></article>`;
  });
  return layout({
    title: `Record of ${visit.catalogue.entry(node)?.kind.toLowerCase()} ${shortId(node)}`,
    lead: html`The SHA-256 of its N-Triples is ${hash}. ${OTHER_FORMATS}`,
    body: subjects,
  });
}

export function ontologyPage(quads: readonly Quad[]): string {
  const rows = pointerIn(quads)
    .hasOut(named("rdf:type"))
    .distinct()
    .all()
    .filter(({ iri }) => iri.startsWith(PREFIXES.assay))
    .map(
      (term) => html`<tr id="${term.iri.slice(PREFIXES.assay.length)}">
        <td><b>${abbreviate(term.iri)}</b><br><small>${valuesOf(term, "rdf:type")}</small></td>
        <td class="long">${valuesOf(term, "rdfs:comment")}</td>
        <td>${valuesOf(term, "rdfs:range", "qudt:hasUnit")}</td></tr>`,
    );
  return layout({
    title: "The reporting ontology",
    lead: html`assay: stands for ${PREFIXES.assay}. ${OTHER_FORMATS}`,
    body: scrollingTable("Terms", headings("term", "meaning", "range and unit"), rows),
  });
}

/** A Turtle file of the package. */
export interface TurtleFile {
  readonly name: string;
  readonly text: string;
  readonly quads: readonly Quad[];
}

export function shapesPage(files: readonly TurtleFile[]): string {
  const panels = files.map(({ name, text, quads }) => {
    const rows = pointerIn(quads)
      .hasOut(named("sh:message"))
      .map((shape) => {
        const severity = valuesOf(shape, "sh:severity") || "sh:Violation";
        return html`<tr><td>${valuesOf(shape, "assay:rule")}</td><td>${severity.slice(3).toLowerCase()}</td>
        <td class="long">${valuesOf(shape, "sh:message")}</td></tr>`;
      });
    return panel(
      name,
      scrollingTable(name, headings("rule", "severity", "message"), rows),
      html`<details class="source"><summary>Turtle</summary><pre>${text}</pre></details>`,
    );
  });
  return layout({
    title: "Shapes",
    lead: html`A violation keeps a record out of the ledger, and a warning is an audit finding. ${OTHER_FORMATS}`,
    body: panels,
  });
}
