import type { Catalogue } from "../evidence/catalogue.js";
import { type Qualifiers, qualifiersOf } from "../evidence/checking.js";
import { link, openAmong } from "../evidence/rdf.js";
import { idOf } from "../evidence/record.js";
import type { Solution } from "../evidence/results.js";
import type { ScaleEvidence } from "../evidence/scale/schema.js";
import { stepOfRecord } from "../evidence/scale/stored.js";
import type { Name } from "../evidence/vocabulary.js";
import { localReport } from "./local.js";
import { outcomeName } from "./table.js";
import { groupBy, numberOf, textOf } from "./views/view.js";

/** A run in the ledger, as `assay runs --json` prints it. The fields have the meanings that `assay run` gives them. */
export interface StoredRun {
  readonly id: string;
  /** The id of its experiment. */
  readonly experiment: string;
  readonly suite: string;
  readonly system: string;
  readonly version: string;
  /** Null for an imported run whose file does not say. */
  readonly started: string | null;
  readonly pass: boolean;
  readonly retracted: boolean;
  readonly dataset: { readonly id: string; readonly title: string; readonly contentHash: string | null };
  /** Of a step of the scale contract: its JSON object. */
  readonly evidence?: ScaleEvidence;
  /** Only for runs that were asked for by id. */
  readonly operations?: readonly StoredOperation[];
}

export interface StoredOperation extends Qualifiers {
  readonly name: string;
  readonly outcome: string;
  readonly samples: number;
  readonly medianSeconds: number | null;
  readonly deviations: readonly string[];
  readonly checking?: readonly string[];
}

function operationsOf(catalogue: Catalogue, run: string, rows: readonly Solution[]): StoredOperation[] {
  const record = openAmong(run, [catalogue.record(run) ?? []].flat());
  return rows
    .filter((row) => textOf(row, "run") === run)
    .map((row) => {
      const all = (name: Name): string[] => record.node(link(textOf(row, "m"))).texts(name);
      const checking = all("assay:checking");
      return {
        name: textOf(row, "operation"),
        outcome: outcomeName(textOf(row, "outcome")),
        samples: numberOf(row, "samples") ?? 0,
        medianSeconds: numberOf(row, "median") ?? null,
        deviations: all("assay:deviation"),
        checking: checking.length > 0 ? checking : undefined,
        ...qualifiersOf(checking, row.empty !== undefined, all("assay:message")[0]),
      };
    });
}

function evidenceOf(catalogue: Catalogue, node: string): ScaleEvidence | undefined {
  const record = catalogue.entry(node)?.track === undefined ? undefined : catalogue.record(node);
  return record && stepOfRecord(record)?.evidence;
}

/** The chosen runs with their operations, or else all runs without them, the latest first. */
export async function storedRuns(catalogue: Catalogue, nodes?: readonly string[]): Promise<StoredRun[]> {
  const [listed] = await localReport(catalogue, "runs", { run: nodes });
  const [detailed] = nodes ? await localReport(catalogue, "operations", { run: nodes }) : [];
  return groupBy(listed?.results.results.bindings ?? [], "run").map(([run]) => ({
    id: idOf(textOf(run, "run")),
    experiment: idOf(textOf(run, "experiment")),
    suite: textOf(run, "suite"),
    system: textOf(run, "system"),
    version: textOf(run, "version"),
    started: run?.started?.value ?? null,
    pass: textOf(run, "pass") === "true",
    retracted: textOf(run, "result") === "retracted",
    dataset: { id: idOf(textOf(run, "data")), title: textOf(run, "dataset"), contentHash: run?.hash?.value ?? null },
    evidence: evidenceOf(catalogue, textOf(run, "run")),
    operations: detailed && operationsOf(catalogue, textOf(run, "run"), detailed.results.results.bindings),
  }));
}
