import type { Quad } from "@rdfjs/types";
import { iri } from "../terms.js";
import type { LedgerRecord } from "./record.js";
import type { SelectResults } from "./results.js";
import type { Finding } from "./rule-finding.js";
import { Statements } from "./verify/statements.js";
import { expand, PROLOGUE } from "./vocabulary.js";

/** The `sh:sparql` of a shape with one `sh:targetSubjectsOf`. Its query must find its own focus nodes. */
export interface SparqlConstraint {
  readonly rule: string;
  readonly message: string;
  readonly subjectsOf: string;
  readonly select: string;
}

export function sparqlConstraintsOf(shapes: readonly Quad[]): SparqlConstraint[] {
  const statements = new Statements(shapes);
  return shapes
    .filter(({ predicate }) => predicate.value === expand("sh:sparql"))
    .map(({ subject, object }) => {
      const subjectsOf = statements.value(subject, "sh:targetSubjectsOf");
      if (!subjectsOf) throw new Error(`${subject.value} has sh:sparql, and so needs sh:targetSubjectsOf`);
      return {
        rule: statements.value(subject, "assay:rule") ?? "record-form",
        message: statements.value(subject, "sh:message") ?? "",
        subjectsOf,
        select: statements.value(object, "sh:select") ?? "",
      };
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
