import type { Quad, Quad_Object, Quad_Subject } from "@rdfjs/types";
import { closest } from "fastest-levenshtein";
import { DataFactory } from "n3";
import { InputError } from "../../errors.js";
import { isFailure } from "../../operations/operation.js";
import { fromRdfJs } from "../../terms.js";
import { ontology } from "../ontology.js";
import { named, type Pointer, pointerIn, rdf } from "../rdf.js";
import { outcomeNamed } from "../verify/recompute.js";
import { recordClassOf } from "../verify/schema.js";
import { abbreviate, expand, type Name, PREFIXES } from "../vocabulary.js";
import { BASE } from "./parse.js";

const NUMERIC = /^xsd:(double|float|decimal|integer|int|long|nonNegativeInteger|positiveInteger)$/;

/** Links whose object can only be of the link's range. */
const TYPING: readonly Name[] = [
  "assay:system",
  "assay:machine",
  "assay:workload",
  "assay:operation",
  "assay:includes",
  "assay:measurement",
  "assay:check",
];

/** A dataset's record holds its content alone. These are said of it by annotations. */
const ANNOTATING = new Map<string, Name>([
  ["dcterms:title", "assay:givesTitle"],
  ["dcterms:license", "assay:givesLicense"],
  ["assay:doi", "assay:givesDoi"],
]);

/** A subject as its author would know it. */
export function labelOf(subject: Pointer): string {
  if (subject.terms[0]?.termType === "NamedNode") return `<${subject.iri.replace(BASE, "")}>`;
  const [first] = subject.statements;
  return first ? `[ ${abbreviate(first.predicate.value)} ${abbreviate(first.object.value).slice(0, 60)} … ]` : "[]";
}

function checkTerms({ subject, predicate, object }: Quad, source: string): void {
  for (const { termType, value } of [subject, predicate, object]) {
    if (termType === "Quad") throw new InputError(`${source} holds a triple term`, "write it in RDF 1.1");
    if (termType !== "NamedNode" || !value.startsWith(PREFIXES.assay) || ontology().terms.has(abbreviate(value)))
      continue;
    const name = abbreviate(value).slice(0, 100);
    throw new InputError(
      `${source}: the ontology has no ${name}`,
      `did you mean ${closest(name, [...ontology().terms])}?`,
    );
  }
}

/** Turtle and JSON spell one number in several ways. The record gets the ontology's. */
function normalised(statement: Quad, document: Pointer, source: string): Quad {
  const { subject, predicate, object } = statement;
  const range = ontology().ranges.get(abbreviate(predicate.value));
  if (range !== "xsd:double" && range !== "xsd:integer") return statement;
  const numeric = object.termType === "Literal" && NUMERIC.test(abbreviate(object.datatype.value));
  const value = numeric && object.value.trim() !== "" ? Number(object.value) : Number.NaN;
  if (range === "xsd:double" ? Number.isFinite(value) : Number.isSafeInteger(value)) {
    return rdf.quad(subject, predicate, rdf.literal(String(value), named(range)));
  }
  throw new InputError(
    `${source}: the ${abbreviate(predicate.value)} of ${labelOf(document.node(subject))} is ${fromRdfJs(object).slice(0, 80)}`,
    `give ${range === "xsd:double" ? "a number" : "a whole number"}, without quotes or a unit`,
  );
}

function stating(subject: Quad_Subject, predicate: Name, object: Quad_Object): Quad {
  return rdf.quad(subject, named(predicate), object);
}

function impliedType({ predicate, object }: Quad, document: Pointer): Quad[] {
  const name = abbreviate(predicate.value) as Name;
  if (object.termType === "Literal" || !TYPING.includes(name)) return [];
  if (recordClassOf(document.node(object)) || document.node(object).statements.length === 0) return [];
  return [stating(object, "rdf:type", named(ontology().ranges.get(name) as Name))];
}

function impliedOfRun({ subject, predicate, object }: Quad, document: Pointer): Quad[] {
  if (predicate.value !== expand("rdf:type") || object.value !== expand("assay:Run")) return [];
  const run = document.node(subject);
  const outcomes = [...run.all("assay:measurement"), ...run.all("assay:check")].map((step) =>
    outcomeNamed(step.at("assay:outcome")),
  );
  const pass = outcomes.every((outcome) => outcome && !isFailure(outcome));

  return [
    stating(subject, "assay:pass", rdf.literal(String(pass), named("xsd:boolean"))),
    ...run
      .to("assay:workload", "assay:suite")
      .terms.map((suite) => stating(subject, "assay:suite", suite as Quad_Object)),
  ].filter((implied) => run.at(abbreviate(implied.predicate.value) as Name) === undefined);
}

function annotating(statement: Quad, document: Pointer): Quad[] {
  const { subject, predicate, object } = statement;
  const gives = ANNOTATING.get(abbreviate(predicate.value));
  if (!gives || recordClassOf(document.node(subject)) !== "assay:Dataset") return [statement];
  const annotation = DataFactory.blankNode();
  return [
    stating(annotation, "rdf:type", named("assay:Annotation")),
    stating(annotation, "assay:about", subject),
    stating(annotation, gives, object),
  ];
}

/** Someone's results, with what follows from them. What is a record already is left exactly as it is. */
export function completed(quads: readonly Quad[], source: string): Quad[] {
  for (const statement of quads) checkTerms(statement, source);
  const document = pointerIn(quads);
  const records = new Set(document.hasOut(named("assay:shapesVersion")).values);
  return quads.flatMap((statement) =>
    records.has(statement.subject.value.replace(/#.*/, ""))
      ? [statement]
      : [
          ...annotating(normalised(statement, document, source), document),
          ...impliedType(statement, document),
          ...impliedOfRun(statement, document),
        ],
  );
}
