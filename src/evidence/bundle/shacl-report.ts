import { iri, text } from "../../terms.js";
import type { Finding } from "../rule-finding.js";
import { expand, type Name, PREFIXES } from "../vocabulary.js";

function result(finding: Finding & { readonly file?: string }): string {
  const { rule, severity, message, focus, path, file } = finding;
  const prefixed = path !== undefined && Object.hasOwn(PREFIXES, path.replace(/:.*/, ""));
  const fields = [
    "a sh:ValidationResult",
    // The focus of a finding about a whole file is that file's name.
    `sh:focusNode ${/^(urn|https?):/.test(focus) ? iri(focus) : text(focus)}`,
    `sh:resultSeverity ${severity === "violation" ? "sh:Violation" : "sh:Warning"}`,
    `sh:resultMessage ${text(message)}`,
    // A rule is reported as one constraint on its focus node, however many shapes and checks it is made of.
    "sh:sourceConstraintComponent sh:NodeConstraintComponent",
    `assay:rule ${text(rule)}`,
    ...(path === undefined ? [] : [`sh:resultPath ${iri(prefixed ? expand(path as Name) : path)}`]),
    ...(file === undefined ? [] : [`dcterms:source ${text(file)}`]),
  ];
  return ` ;\n  sh:result [\n    ${fields.join(" ;\n    ")}\n  ]`;
}

/** Findings as a `sh:ValidationReport` in Turtle. */
export function shaclReport(findings: readonly Finding[]): string {
  const prefixes = (["assay", "dcterms", "sh"] as const).map((name) => `@prefix ${name}: <${PREFIXES[name]}> .\n`);
  const report = `[] a sh:ValidationReport ;\n  sh:conforms ${findings.length === 0}`;
  return `${prefixes.join("")}\n${report}${findings.map(result).join("")} .\n`;
}
