import { readdirSync, readFileSync } from "node:fs";
import type { DatasetCore, Term } from "@rdfjs/types";
import { Parser } from "n3";
import SHACLValidator from "rdf-validate-shacl";
import { messageOf } from "../errors.js";
import { packageFile } from "../package.js";
import { datasetOf, objectsOf, rdf, subjectsOf } from "./rdf.js";
import type { LedgerRecord } from "./record.js";
import type { Finding } from "./rule-finding.js";
import { type SparqlConstraint, sparqlConstraintsOf, sparqlViolations } from "./sparql-constraints.js";
import { abbreviate, expand, type Name } from "./vocabulary.js";

/** Building a validator costs more than validating a small record, so each version's is kept. */
const validators = new Map<string, SHACLValidator>();

const SH_SPARQL = expand("sh:sparql");

/** The library knows SHACL Core alone, which cannot add. A version's SHACL-SPARQL constraints are run apart. */
const sparqlConstraints = new Map<string, SparqlConstraint[]>();

function objectOf(dataset: DatasetCore, subject: Term, predicate: Name): string | undefined {
  return objectsOf(dataset, subject, predicate)[0]?.value;
}

/** The Turtle files of one version of the shapes; none if this release does not know it. */
export function shapeFiles(version: string): string[] {
  if (!readdirSync(packageFile("shapes")).includes(`v${version}`)) return [];
  const folder = packageFile("shapes", `v${version}`);
  return readdirSync(folder)
    .filter((name) => name.endsWith(".ttl"))
    .map((name) => packageFile("shapes", `v${version}`, name));
}

function validatorOf(version: string): SHACLValidator | undefined {
  if (!validators.has(version)) {
    const quads = shapeFiles(version).flatMap((file) => new Parser().parse(readFileSync(file, "utf8")));
    const core = quads.filter(({ predicate }) => predicate.value !== SH_SPARQL);
    if (quads.length === 0) return undefined;
    validators.set(version, new SHACLValidator(datasetOf(core)));
    sparqlConstraints.set(version, sparqlConstraintsOf(quads));
  }
  return validators.get(version);
}

/** A property shape takes its rule, and its message if it has none, from the node shape that holds it. */
function inherited(shapes: DatasetCore, shape: Term, predicate: Name): string | undefined {
  const [holder] = subjectsOf(shapes, "sh:property", shape);
  return objectOf(shapes, shape, predicate) ?? (holder && objectOf(shapes, holder, predicate));
}

function formFinding(record: LedgerRecord, message: string): Finding[] {
  return [{ rule: "record-form", severity: "violation", message, focus: record.node }];
}

/** Checks a record's form, and validates it against the version of the shapes that it names. */
export async function validateRecord(record: LedgerRecord): Promise<Finding[]> {
  let data: DatasetCore;
  try {
    data = datasetOf(new Parser({ format: "N-Triples" }).parse(record.text));
  } catch (error) {
    return formFinding(record, `A record is N-Triples. ${messageOf(error)}`);
  }
  for (const { subject, object } of data) {
    if (subject.termType === "BlankNode" || object.termType === "BlankNode") {
      return formFinding(record, "A record holds no blank nodes. Name each part as node#part.");
    }
    if (subject.value !== record.node && !subject.value.startsWith(`${record.node}#`)) {
      return formFinding(record, `A record speaks only of its node and its parts, not of ${subject.value}.`);
    }
  }
  const version = objectOf(data, rdf.namedNode(record.node), "assay:shapesVersion") ?? "";
  const validator = validatorOf(version);
  if (!validator) return formFinding(record, `This release does not know shapes version "${version}". Upgrade it.`);

  // An engine keeps the results of all that it has validated, so each record gets one of its own.
  const engine = validator.validationEngine.clone();
  validator.$data = validator.factory.clownface({ dataset: data });
  engine.validateAll(validator.$data);
  const shapes = validator.$shapes.dataset;
  const findings = engine.getReport().results.map(
    (result): Finding => ({
      rule: inherited(shapes, result.sourceShape, "assay:rule") ?? "record-form",
      severity: result.severity.value === expand("sh:Violation") ? "violation" : "warning",
      message: inherited(shapes, result.sourceShape, "sh:message") ?? result.message[0]?.value ?? "",
      focus: result.focusNode.value,
      ...(result.path?.termType === "NamedNode" && { path: abbreviate(result.path.value) }),
    }),
  );
  return [...findings, ...(await sparqlViolations(record, sparqlConstraints.get(version) ?? []))];
}

/** A record broke a rule of violation severity, and nothing was written. */
export class RecordRefused extends Error {
  override readonly name = "RecordRefused";

  constructor(readonly findings: readonly Finding[]) {
    const lines = findings.map(({ rule, focus, path, message }) => `${rule}: ${focus} ${path ?? ""}: ${message}`);
    super(`the shapes refuse the record\n  ${lines.join("\n  ")}`);
  }
}
