import { contentRecord } from "../evidence/build.js";
import type { Catalogue } from "../evidence/catalogue.js";
import { practiceShapes } from "../evidence/derive.js";
import { LedgerIndex } from "../evidence/ledger-index.js";
import { named } from "../evidence/rdf.js";
import { idOf, isRun, type LedgerRecord, linksOf } from "../evidence/record.js";
import type { Select } from "../evidence/results.js";
import { validateRecord } from "../evidence/validate.js";
import { PROLOGUE } from "../evidence/vocabulary.js";
import { grouped } from "../grouped.js";
import { builtInReports, findReport } from "./definition.js";
import { indexOf, scopeOf } from "./local.js";
import { planReport } from "./report.js";
import { textOf } from "./views/view.js";

export interface AuditFinding {
  /** The id of the run concerned; null for a record that no run links to, and for a publication as a whole. */
  readonly run: string | null;
  readonly rule: string;
  readonly severity: "violation" | "warning";
  readonly message: string;
}

/** What the shapes of good practice find. */
async function lapses(select: Select, query: string): Promise<AuditFinding[]> {
  return (await select(query)).results.bindings.map((row) => ({
    run: row.run ? idOf(row.run.value) : null,
    rule: textOf(row, "rule"),
    severity: practiceShapes().find(({ message }) => message === textOf(row, "message"))?.severity ?? "warning",
    message: textOf(row, "message"),
  }));
}

/** The rules that some records break. A thing's violation is put down to each run that links to it. */
async function violations(records: readonly LedgerRecord[]): Promise<AuditFinding[]> {
  const links = records
    .filter(isRun)
    .flatMap((run) => [...new Set([run.node, ...linksOf(run)])].map((to) => ({ run, to })));
  const linksTo = grouped(links, ({ to }) => to);
  const found = new Map<string, AuditFinding>();
  for (const record of records) {
    for (const { rule, severity, message, path } of await validateRecord(record)) {
      for (const run of linksTo.get(record.node)?.map((link) => idOf(link.run.node)) ?? [null]) {
        const finding = { run, rule, severity, message: path ? `${path}: ${message}` : message };
        found.set(JSON.stringify(finding), finding);
      }
    }
  }
  return [...found.values()];
}

/** Audits runs in a ledger, or all of them. Only chosen runs are validated again: `assay verify` does that for all. */
export async function auditLedger(catalogue: Catalogue, ids: readonly string[]): Promise<AuditFinding[]> {
  if (ids.length === 0) return lapsesOfAll(catalogue);
  const { reports, scope } = planReport(builtInReports(), "audit", { run: ids }, catalogue);
  const chosen = ids.map((id) => catalogue.resolve(id, "Run").node);
  const { select } = indexOf(catalogue, scope);
  return [...(await violations(catalogue.closure(chosen))), ...(await lapses(select, reports[0]?.query ?? ""))];
}

/** The rules read a quarter of each run, so the embedded store takes a large ledger in parts. */
const RUNS_AT_ONCE = 5000;

async function lapsesOfAll(catalogue: Catalogue): Promise<AuditFinding[]> {
  const runs = catalogue.runs().map(({ node }) => node);
  const found: AuditFinding[][] = [];
  for (let at = 0; at < runs.length; at += RUNS_AT_ONCE) {
    const run = runs.slice(at, at + RUNS_AT_ONCE);
    const { reports, scope = [] } = planReport(builtInReports(), "audit", { run }, catalogue, true);
    const index = indexOf(runs.length > RUNS_AT_ONCE ? catalogue.only(scopeOf(catalogue, scope)) : catalogue);
    found.push(await lapses(index.select, reports[0]?.query ?? "").finally(() => index.free()));
  }
  return found.flat();
}

const OF_PUBLICATION = `${PROLOGUE}
  SELECT ?rule ?message { [] a assay:Publication ; assay:finding [ assay:rule ?rule ; assay:message ?message ] }
  ORDER BY ?rule ?message`;

/** Audits records that are in no ledger, and may not be fit for one. Together they are one publication. */
export async function auditRecords(records: readonly LedgerRecord[]): Promise<AuditFinding[]> {
  const { query } = findReport(builtInReports(), "audit");
  const publication = contentRecord("publication", { "rdf:type": named("assay:Publication") });
  const { select } = LedgerIndex.of([...records, publication]);
  return [...(await violations(records)), ...(await lapses(select, query)), ...(await lapses(select, OF_PUBLICATION))];
}
