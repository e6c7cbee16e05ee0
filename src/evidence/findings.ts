import type { Outcome } from "../operations/operation.js";
import { hashOfNiUri, type LedgerRecord } from "./record.js";
import { FILED, type FiledPart } from "./records/filing.js";
import { warmMeasurements } from "./verify/recompute.js";
import { Statements } from "./verify/statements.js";
import { expand, type Name } from "./vocabulary.js";

/** A wrong answer, as its run's record tells it. */
export interface Finding {
  /** Of the operation or check. */
  readonly name: string;
  readonly step: "operation" | "check";
  readonly message: string;
  readonly fix?: string;
  readonly request?: string;
  readonly diff?: string;
  readonly bindings: readonly string[];
  readonly notes: readonly string[];
  readonly form: string;
  /** The hash of each part that was kept whole. */
  readonly blobs: Readonly<Partial<Record<FiledPart, string>>>;
  readonly tooLarge: readonly string[];
}

/** A run's statements, with those of all that it links to. */
export class RecordedFacts {
  readonly statements: Statements;

  constructor(
    readonly run: string,
    records: readonly LedgerRecord[],
  ) {
    this.statements = new Statements(records.flatMap((record) => Statements.of(record).quads));
  }

  /** The value at the end of a path of properties from the run. */
  at(...path: Name[]): string | undefined {
    return path.reduce<string | undefined>((node, name) => node && this.statements.value(node, name), this.run);
  }

  /** A parameter of the workload, or of the activity that gave the data. */
  parameter(of: "assay:workload" | "prov:wasInformedBy", name: string): string | undefined {
    const { statements } = this;
    const part = statements
      .objects(this.at(of) ?? "", "assay:parameter")
      .find((one) => statements.value(one, "dcterms:identifier") === name);
    return part && statements.value(part, "rdf:value");
  }

  /** How each operation ended, by name. */
  endings(): Map<string, { outcome: Outcome; medianSeconds: number | null }> {
    const { statements } = this;
    return new Map(
      warmMeasurements(this.run, statements).map(({ part, operation, outcome }) => [
        statements.value(operation, "dcterms:identifier") ?? "",
        { outcome, medianSeconds: Number(statements.value(part, "assay:medianSeconds")) || null },
      ]),
    );
  }

  /** The checks and then the operations that were answered wrongly, each by name. */
  findings(): Finding[] {
    const wrong = (link: Name, step: Finding["step"]): Finding[] =>
      this.statements
        .objects(this.run, link)
        .filter((part) => this.statements.value(part, "assay:outcome") === expand("assay:Wrong"))
        .map(({ value }) => this.#finding(value, step))
        .sort((one, other) => (one.name < other.name ? -1 : 1));
    return [...wrong("assay:check", "check"), ...wrong("assay:measurement", "operation")];
  }

  #finding(part: string, step: Finding["step"]): Finding {
    const one = (name: Name): string | undefined => this.statements.value(part, name);
    const all = (name: Name): string[] => this.statements.objects(part, name).map(({ value }) => value);
    const blobs = Object.entries(FILED).map(([role, name]) => [role, hashOfNiUri(one(name) ?? "")]);
    return {
      name: this.statements.value(one("assay:operation") ?? part, "dcterms:identifier") ?? "",
      step,
      message: one("assay:message") ?? "",
      fix: one("assay:fix"),
      request: one("assay:request"),
      diff: one("assay:diff"),
      bindings: all("assay:binding"),
      notes: all("assay:checking"),
      form: one("assay:answerForm") ?? "select",
      blobs: Object.fromEntries(blobs),
      tooLarge: all("assay:tooLargeToFile"),
    };
  }
}

/** The distinct numbers that some runs have at the end of a path of properties, in rising order. */
export function numbersAt(runs: readonly RecordedFacts[], ...path: Name[]): number[] {
  return [...new Set(runs.flatMap((run) => run.at(...path) ?? []).map(Number))].sort((a, b) => a - b);
}
