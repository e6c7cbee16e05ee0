import { type Finding, findingsOf } from "../../evidence/findings.js";
import type { Pointer } from "../../evidence/rdf.js";
import { idOf } from "../../evidence/record.js";
import { fenced, markdownText } from "../../reporting/render/markdown.js";

export interface Listed {
  readonly name: string;
  readonly holds: string;
}

function systemOf(facts: Pointer): string {
  const build = (["assay:label", "assay:commit"] as const).flatMap((name) => facts.at("assay:system", name) ?? []);
  const version = [facts.at("assay:system", "assay:version"), ...build].join(", ");
  return `${facts.at("assay:system", "dcterms:title")}, version ${version}`;
}

/** A bug report in Markdown. It holds only what the record does, and so no secret and no path of this machine. */
export function readmeOf(
  facts: Pointer,
  finding: Finding,
  { files, replay, remarks }: { files: readonly Listed[]; replay: string; remarks: readonly string[] },
): string {
  const hash = facts.at("assay:dataset", "assay:contentHash");
  const title = facts.at("prov:wasInformedBy", "assay:file", "dcterms:title");
  const made = `graph-assay ${facts.at("assay:harnessVersion")}, suite ${facts.at("assay:suite")}, run ${idOf(facts.iri)}`;
  const facets = [
    `System: ${systemOf(facts)}`,
    `Data: ${finding.blobs.data ? "as in this folder" : hash ? [title, hash].filter(Boolean).join(", ") : "what the endpoint held"}`,
    `Found by: ${made}`,
    ...finding.bindings.map((binding) => `Parameter: ${binding}`),
    ...finding.notes.map((note) => `Checking: ${note}`),
    ...finding.decidedBy.map((part) => `Decided by: ${part}`),
    ...finding.witnesses.map((witness) => `Second opinion: ${witness}`),
    ...(finding.detour ? [`Detour: ${finding.detour}`] : []),
    ...(finding.sameFaultAs ? [`Likely the same fault as: ${finding.sameFaultAs}`] : []),
    ...(finding.fix ? [`Possible fix: ${finding.fix}`] : []),
  ];
  const block = (heading: string, text: string | undefined, language: string): string[] =>
    text ? [`## ${heading}`, fenced(text, language)] : [];
  // Only a shrunk finding says what decides it, and only those have other forms.
  const others = finding.decidedBy.length > 0 ? findingsOf(facts) : [];
  const twins = others.filter(({ sameFaultAs }) => sameFaultAs === finding.name);
  const parts = [
    `# ${markdownText(`${finding.outcome === "wrong" ? "Wrong answer" : "No answer"}: ${finding.name} on ${facts.at("assay:systemName")}`)}`,
    markdownText(`${finding.message}.`),
    facets.map((facet) => `- ${markdownText(facet)}`).join("\n"),
    ...block("Request, as sent", finding.request, "text"),
    ...block("First differences (- expected, + received)", finding.diff, "diff"),
    ...block("Replay, from this folder", replay, "sh"),
    ...remarks.map(markdownText),
    ...twins.flatMap(({ name, request }) => block(`Likely the same fault: ${markdownText(name)}`, request, "text")),
    ...(files.length > 0 ? ["## Files", files.map(({ name, holds }) => `- \`${name}\`: ${holds}`).join("\n")] : []),
  ];
  return `${parts.join("\n\n")}\n`;
}
