import { iri } from "../terms.js";
import { named, type Pointer } from "./rdf.js";
import type { LedgerRecord } from "./record.js";
import type { SelectResults } from "./results.js";
import type { Finding } from "./rule-finding.js";
import { PROLOGUE } from "./vocabulary.js";

/** The `sh:sparql` of a shape with one `sh:targetSubjectsOf`. Its query must find its own focus nodes. */
export interface SparqlConstraint {
  readonly rule: string;
  readonly message: string;
  readonly subjectsOf: string;
  readonly select: string;
}

export function sparqlConstraintsOf(shapes: Pointer): SparqlConstraint[] {
  return shapes
    .hasOut(named("sh:sparql"))
    .distinct()
    .all()
    .flatMap((shape) => {
      const subjectsOf = shape.at("sh:targetSubjectsOf");
      if (!subjectsOf) throw new Error(`${shape.iri} has sh:sparql, and so needs sh:targetSubjectsOf`);
      const [rule = "record-form", message = ""] = [shape.at("assay:rule"), shape.at("sh:message")];
      return shape.texts("sh:sparql", "sh:select").map((select) => ({ rule, message, subjectsOf, select }));
    });
}

/** Oxigraph is loaded only for a record that has a focus node. */
export async function sparqlViolations(record: LedgerRecord, all: readonly SparqlConstraint[]): Promise<Finding[]> {
  const constraints = all.filter(({ subjectsOf }) => record.text.includes(iri(subjectsOf)));
  if (constraints.length === 0) return [];
  const { EmbeddedStore } = await import("./embedded-store.js");
  const store = new EmbeddedStore();
  store.load(record.text, { format: "nt", lenient: true });
  return constraints.flatMap(({ rule, message, select }) => {
    const found: SelectResults = JSON.parse(store.query(PROLOGUE + select, { results_format: "json" }) as string);
    return found.results.bindings.map((row) => ({
      rule,
      severity: "violation",
      message,
      focus: row.this?.value ?? record.node,
    }));
  });
}
