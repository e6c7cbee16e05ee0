import { messageOf } from "../../errors.js";
import { canonicalRecord, contentNode, SELF } from "../build.js";
import { ontology } from "../ontology.js";
import { link, named, open, type Pointer, pointerIn } from "../rdf.js";
import type { LedgerRecord } from "../record.js";
import type { Finding } from "../rule-finding.js";
import { violation } from "./finding.js";
import { recordClassOf } from "./schema.js";

const UUID_NODE = /^urn:uuid:[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const CONTENT_NODE = /^urn:graph-assay:([a-z-]+):[0-9a-f]{64}$/;

export function isContentNode(node: string): boolean {
  return CONTENT_NODE.test(node);
}

/** A record's statements, or why it is not written as a record must be. */
export function parseCanonical(record: LedgerRecord): Pointer | Finding {
  const { node } = record;
  if (!node) return violation("record-form", node, "This is not a record: it names no version of the shapes.");
  try {
    const opened = open(record);
    if (canonicalRecord(node, opened.dataset).hash === record.hash) return opened;
    return violation("record-form", node, "A record is canonical N-Triples in UTF-8: sorted, and without repeats.");
  } catch (error) {
    return violation("record-form", node, `A record is N-Triples. ${messageOf(error)}`);
  }
}

/** Checks that a record holds one node, and that the node has the IRI that its kind must have. */
export function checkIdentity(record: Pointer): Finding[] {
  const node = record.iri;
  const nested = record
    .node()
    .hasOut(named("rdf:type"))
    .all()
    .find((part) => part.iri !== node && recordClassOf(part));
  if (nested) return [violation("record-form", nested.iri, "This part needs a record of its own.")];
  const type = recordClassOf(record);
  if (!type) return [];
  if (ontology().activities.has(type) || (type === "assay:UnverifiedData" && !isContentNode(node))) {
    return UUID_NODE.test(node) ? [] : [violation("node-identity", node, `An ${type} is named by a urn:uuid:.`)];
  }
  const self = pointerIn(record.dataset, node).deleteOut(named("assay:shapesVersion")).rebase(link(SELF));
  if (contentNode(CONTENT_NODE.exec(node)?.[1] ?? "", self) === node) return [];
  return [violation("node-identity", node, `The IRI of this ${type} is not the hash of its fields.`)];
}
