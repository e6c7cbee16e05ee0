import type { Quad, Term } from "@rdfjs/types";
import { scrubRecorded } from "../secrets/scrub.js";
import { fromRdfJs } from "../terms.js";
import { ontology } from "./ontology.js";
import { link, named, type Pointer, pointerIn, rdf } from "./rdf.js";
import { type LedgerRecord, newUuid, niUri, SHAPES_VERSION, sha256 } from "./record.js";
import type { Name } from "./vocabulary.js";

/** The statements about one node. What is null or undefined is unknown, and is left out. */
export type Description = { readonly [predicate: Name]: Value | readonly Value[] | null | undefined };

/** A number has the datatype that the ontology gives its property. A record or a blob stands for the link to it. */
export type Value = string | number | bigint | boolean | Date | Term | LedgerRecord | Uint8Array | Part;

/** A nested description, which gets the IRI `node#part`. */
export interface Part {
  /** Unique within the record. */
  readonly part: string;
  readonly is: Description;
}

/** The whole numbers among the properties that we borrow. */
const COUNTS: readonly Name[] = ["dcat:byteSize", "void:entities", "void:triples"];

/** Every text of a new record is scrubbed here. A number is the shortest text that reads back the same, so nothing is lost. */
function termOf(predicate: Name, value: Exclude<Value, Part>): Term {
  if (typeof value === "string") return rdf.literal(scrubRecorded(predicate, value));
  if (typeof value === "boolean") return rdf.literal(String(value), named("xsd:boolean"));
  if (typeof value !== "object") {
    const whole =
      typeof value === "bigint" || COUNTS.includes(predicate) || ontology().ranges.get(predicate) === "xsd:integer";
    return rdf.literal(String(value), named(whole ? "xsd:integer" : "xsd:double"));
  }
  if (value instanceof Date) return rdf.literal(value.toISOString(), named("xsd:dateTime"));
  if (value instanceof Uint8Array) return link(niUri(sha256(value)));
  return "termType" in value ? value : link(value.node);
}

/** A node in a new dataset, which holds its description. */
export function describe(node: string, description: Description): Pointer {
  const add = (subject: Pointer, statements: Description): Pointer => {
    for (const [predicate, values] of Object.entries(statements) as [Name, Description[Name]][]) {
      for (const value of [values ?? []].flat()) {
        if (typeof value === "object" && "part" in value) {
          const part = link(`${node}#${value.part.split("/").map(encodeURIComponent).join("/")}`);
          add(subject.addOut(named(predicate), part).node(part), value.is);
        } else subject.addOut(named(predicate), termOf(predicate, value));
      }
    }
    return subject;
  };
  return add(pointerIn([], node), description);
}

/** A record of exactly these statements, whichever version of the shapes they name. */
export function canonicalRecord(node: string, quads: Iterable<Quad>): LedgerRecord {
  const lines = Array.from(quads, (one) => `${[one.subject, one.predicate, one.object].map(fromRdfJs).join(" ")} .\n`);
  // A lone surrogate in a store's message would otherwise hash differently once written as UTF-8 and read back.
  const text = Buffer.from([...new Set(lines)].sort().join("")).toString();
  return { node, text, hash: sha256(text) };
}

export function recordOf(node: Pointer): LedgerRecord {
  return canonicalRecord(node.iri, node.addOut(named("assay:shapesVersion"), rdf.literal(SHAPES_VERSION)).dataset);
}

/** The stand-in for a thing's own IRI while that is being computed. */
export const SELF = "urn:graph-assay:self";

/** The IRI of a thing or annotation, from its statements as they stand with `SELF` for its node. */
export function contentNode(kind: string, self: Pointer): string {
  return `urn:graph-assay:${kind}:${canonicalRecord(SELF, self.dataset).hash}`;
}

/** The record of a thing or an annotation. Its IRI is a hash of its fields, and so the same in every ledger. */
export function contentRecord(kind: string, description: Description): LedgerRecord {
  return recordOf(describe(contentNode(kind, describe(SELF, description)), description));
}

export function activityRecord(description: Description): LedgerRecord {
  return recordOf(describe(newUuid(), description));
}
