import { messageOf } from "../../errors.js";
import type { Triple } from "../../terms.js";
import { contentNode, type LedgerRecord, SELF, sha256 } from "../record.js";
import type { Finding } from "../rule-finding.js";
import { named } from "../vocabulary.js";
import { violation } from "./finding.js";
import { isActivity, recordClassOf } from "./schema.js";
import { Statements, tripleOf } from "./statements.js";

const UUID_NODE = /^urn:uuid:[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const CONTENT_NODE = /^urn:graph-assay:([a-z-]+):[0-9a-f]{64}$/;

export function isContentNode(node: string): boolean {
  return CONTENT_NODE.test(node);
}

/** The same triples, about another node and its parts. */
export function renamed(triples: readonly Triple[], from: string, to: string): Triple[] {
  const rename = (term: string): string =>
    term === `<${from}>` || term.startsWith(`<${from}#`) ? `<${to}${term.slice(from.length + 1)}` : term;
  return triples.map(([subject, predicate, object]) => [rename(subject), predicate, rename(object)]);
}

/** A record of exactly these triples, whichever version of the shapes they name. */
export function canonicalRecord(node: string, triples: readonly Triple[]): LedgerRecord {
  const text = [...new Set(triples.map((triple) => `${triple.join(" ")} .\n`))].sort().join("");
  return { node, text, hash: sha256(text) };
}

/** A record's statements, or why it is not written as a record must be. */
export function parseCanonical(record: LedgerRecord): Statements | Finding {
  const { node } = record;
  if (!node) return violation("record-form", node, "This is not a record: it names no version of the shapes.");
  try {
    const statements = Statements.of(record);
    if (canonicalRecord(node, statements.quads.map(tripleOf)).hash === record.hash) return statements;
    return violation("record-form", node, "A record is canonical N-Triples in UTF-8: sorted, and without repeats.");
  } catch (error) {
    return violation("record-form", node, `A record is N-Triples. ${messageOf(error)}`);
  }
}

/** Checks that a record holds one node, and that the node has the IRI that its kind must have. */
export function checkIdentity({ node }: LedgerRecord, statements: Statements): Finding[] {
  const nested = statements.quads.find(({ subject }) => subject.value !== node && recordClassOf(statements, subject));
  if (nested) return [violation("record-form", nested.subject.value, "This part needs a record of its own.")];
  const type = recordClassOf(statements, node);
  if (!type) return [];
  if (isActivity(type) || (type === "assay:UnverifiedData" && !isContentNode(node))) {
    return UUID_NODE.test(node) ? [] : [violation("node-identity", node, `An ${type} is named by a urn:uuid:.`)];
  }
  const fields = statements.quads.map(tripleOf).filter(([, predicate]) => predicate !== named("assay:shapesVersion"));
  if (contentNode(CONTENT_NODE.exec(node)?.[1] ?? "", renamed(fields, node, SELF)) === node) return [];
  return [violation("node-identity", node, `The IRI of this ${type} is not the hash of its fields.`)];
}
