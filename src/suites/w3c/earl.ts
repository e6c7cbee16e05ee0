/* Runs in the Evaluation and Report Language, https://www.w3.org/TR/EARL10-Schema/, which the W3C's groups take as Turtle. */
import type { OperationJson, RunJson } from "../../evidence/json.js";
import { isFailure } from "../../operations/operation.js";
import { packageVersion } from "../../package.js";
import { type Term, text, typed, XSD } from "../../terms.js";
import { OPTIONAL } from "./evaluation.js";

const PREFIXES = `@prefix dc: <http://purl.org/dc/terms/> .
@prefix doap: <http://usefulinc.com/ns/doap#> .
@prefix earl: <http://www.w3.org/ns/earl#> .
`;

function outcomeOf({ outcome, message, request }: OperationJson): string {
  if (outcome === "correct") return "passed";
  if (outcome === "unchecked") return "cantTell";
  // Without a request, the system was lost before the test's turn.
  if (isFailure(outcome) && request !== undefined) return "failed";
  return message?.startsWith(OPTIONAL) ? "inapplicable" : "untested";
}

const software = (name: string, version: string): string =>
  `a earl:Software, doap:Project ; doap:name ${text(name)} ; doap:release [ doap:revision ${text(version)} ]`;

/** @param tests the IRI of each test, by its name */
export function earlOf(runs: readonly RunJson[], tests: ReadonlyMap<string, Term>, date: Date): string {
  const when = typed(date.toISOString(), `${XSD}dateTime`);
  const parts = runs.flatMap(({ system, version, dataset, operations }, at) => [
    `_:system${at} ${software(system, version)} ; a earl:TestSubject .\n`,
    ...operations.map((operation) => {
      const { name, message, deviations, checking = [] } = operation;
      const info = [message ?? [], deviations, checking].flat().map((note) => ` ; earl:info ${text(note)}`);
      return `[] a earl:Assertion ; earl:assertedBy _:assay ; earl:subject _:system${at} ; earl:mode earl:automatic ;
  earl:test ${tests.get(name)} ; dc:source ${text(dataset.title ?? "")} ;
  earl:result [ a earl:TestResult ; earl:outcome earl:${outcomeOf(operation)} ; dc:date ${when}${info.join("")} ] .\n`;
    }),
  ]);
  return [PREFIXES, `_:assay ${software("graph-assay", packageVersion)} ; a earl:Assertor .\n`, ...parts].join("\n");
}
