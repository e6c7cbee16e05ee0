import type { Term as RdfTerm } from "@rdfjs/types";
import { scrubRecorded } from "../../secrets/scrub.js";
import { integer, iri, type Term, text, typed, XSD } from "../../terms.js";
import type { GateVerdict } from "../gate.js";
import { contentRecord, type LedgerRecord, linkTo, niUri } from "../record.js";
import { Statements } from "../verify/statements.js";
import { boolean, dateTime, double, expand, type Name, named, optional, type Part } from "../vocabulary.js";
import { checksumPart } from "./dataset.js";
import { VERDICT_NAMES } from "./gate.js";

/** What an experiment was asked to do. It holds names and hashes, never commands or credentials. */
export interface RecordedRecipe {
  readonly suite: string;
  readonly suiteVersion: string;
  readonly method: string;
  /** The named report that shows the experiment. */
  readonly report: string;
  /** In the order given. */
  readonly systems: readonly { readonly name: string; readonly label?: string; readonly commit?: string }[];
  /** The suite's, as JSON values. Those that are undefined are left out. */
  readonly options: Readonly<Record<string, unknown>>;
  readonly methodOptions: Readonly<Record<string, unknown>>;
  readonly inputs: readonly {
    readonly option: string;
    /** Relative, with `/`. */
    readonly name: string;
    readonly sha256: string;
    readonly bytes: number;
    /** Whether its bytes are a blob, to be appended with the record. `verify` reads none above `MAX_FILE_BYTES`. */
    readonly kept: boolean;
  }[];
  /** The IRI of an experiment, which need not be in this ledger. */
  readonly reproduces?: string;
  readonly started: Date;
}

export type ExperimentVerdict = "pass" | "fail" | GateVerdict;

export interface Ending {
  /** A gate's verdict, or else `pass` only if no run `countsAsFailure`. A known failure is still a `fail`. */
  readonly verdict: ExperimentVerdict;
  /** Whether the command exits with 0. This is what known failures and `--strict` change. */
  readonly pass: boolean;
  /** The nodes of the runs that the verdict rests on. */
  readonly runs: readonly string[];
  /** The method that was really used, if the recipe's could not be. */
  readonly method?: string;
  readonly ended: Date;
}

export const EXPERIMENT_VERDICT_NAMES: Readonly<Record<ExperimentVerdict, Name>> = {
  pass: "assay:Pass",
  fail: "assay:Fail",
  ...VERDICT_NAMES,
};

/** Whether a run keeps its experiment from passing. A step that was skipped did not pass, and is no failure. */
export function countsAsFailure(run: {
  readonly pass?: boolean | string;
  readonly errorClass?: string | null;
}): boolean {
  return String(run.pass) !== "true" && run.errorClass !== "out_of_envelope_skip";
}

export function verdictNamed(value: string | undefined): ExperimentVerdict | undefined {
  const verdicts = Object.keys(EXPERIMENT_VERDICT_NAMES) as ExperimentVerdict[];
  return verdicts.find((verdict) => expand(EXPERIMENT_VERDICT_NAMES[verdict]) === value);
}

/** Texts, numbers and switches are literals that a query can compare. Lists and objects are JSON. */
function literalOf(value: unknown): Term {
  if (typeof value === "string") return text(value);
  if (typeof value === "boolean") return boolean(value);
  if (typeof value === "number" && Number.isFinite(value)) {
    return Number.isSafeInteger(value) ? integer(value) : double(value);
  }
  const scrubbed = (_: string, each: unknown): unknown =>
    typeof each === "string" ? scrubRecorded("rdf:value", each) : each;
  return typed(JSON.stringify(value, scrubbed), expand("rdf:JSON"));
}

function jsonOf(literal: RdfTerm | undefined): unknown {
  if (literal?.termType !== "Literal" || literal.datatype.value === `${XSD}string`) return literal?.value;
  return JSON.parse(literal.value);
}

function optionParts(kind: string, options: RecordedRecipe["options"]): Part[] {
  return Object.entries(options)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ({
      part: `${kind}/${name}`,
      is: { "dcterms:identifier": text(name), "rdf:value": literalOf(value) },
    }));
}

/** An experiment's first record. One that is resumed gets a further recipe, and the latest counts. */
export function recipeRecord(experiment: string, recipe: RecordedRecipe): LedgerRecord {
  return contentRecord("recipe", {
    "rdf:type": named("assay:Recipe"),
    "assay:experiment": iri(experiment),
    "assay:suite": text(recipe.suite),
    "assay:suiteVersion": text(recipe.suiteVersion),
    "assay:method": text(recipe.method),
    "assay:report": text(recipe.report),
    "assay:entrant": recipe.systems.map(({ name, label, commit }, at) => ({
      part: `entrant/${at + 1}`,
      is: {
        "assay:rank": integer(at + 1),
        "dcterms:title": text(name),
        "assay:label": optional(text, label),
        "assay:commit": optional(text, commit),
      },
    })),
    "assay:option": optionParts("option", recipe.options),
    "assay:methodOption": optionParts("method-option", recipe.methodOptions),
    "assay:input": recipe.inputs.map(({ option, name, sha256, bytes, kept }, at) => ({
      part: `input/${at + 1}`,
      is: {
        "assay:rank": integer(at + 1),
        "assay:forOption": text(option),
        "dcterms:identifier": text(name),
        "dcat:byteSize": integer(bytes),
        "spdx:checksum": checksumPart(String(at + 1), sha256),
        "assay:keptAs": kept ? iri(niUri(sha256)) : undefined,
      },
    })),
    "assay:reproducesExperiment": optional(iri, recipe.reproduces),
    "dcterms:created": dateTime(recipe.started),
  });
}

/** @throws SyntaxError if an option's value is not as `recipeRecord` writes it */
export function recipeOf(record: LedgerRecord, statements = Statements.of(record)): RecordedRecipe {
  const { node } = record;
  const said = (subject: string | RdfTerm, path: Name): string => statements.value(subject, path) ?? "";
  const ranked = (path: Name): RdfTerm[] =>
    statements.objects(node, path).sort((a, b) => Number(said(a, "assay:rank")) - Number(said(b, "assay:rank")));
  const options = (path: Name): Record<string, unknown> =>
    Object.fromEntries(
      statements
        .objects(node, path)
        .map((part) => [said(part, "dcterms:identifier"), jsonOf(statements.objects(part, "rdf:value")[0])]),
    );
  return {
    suite: said(node, "assay:suite"),
    suiteVersion: said(node, "assay:suiteVersion"),
    method: said(node, "assay:method"),
    report: said(node, "assay:report"),
    systems: ranked("assay:entrant").map((part) => ({
      name: said(part, "dcterms:title"),
      label: statements.value(part, "assay:label"),
      commit: statements.value(part, "assay:commit"),
    })),
    options: options("assay:option"),
    methodOptions: options("assay:methodOption"),
    inputs: ranked("assay:input").map((part) => ({
      option: said(part, "assay:forOption"),
      name: said(part, "dcterms:identifier"),
      sha256: said(said(part, "spdx:checksum"), "spdx:checksumValue"),
      bytes: Number(said(part, "dcat:byteSize")),
      kept: statements.value(part, "assay:keptAs") !== undefined,
    })),
    reproduces: statements.value(node, "assay:reproducesExperiment"),
    started: new Date(said(node, "dcterms:created")),
  };
}

/** An experiment's last record. It names its runs and does not link to them, so a bundle may hold only some. */
export function verdictRecord(recipe: LedgerRecord, experiment: string, ending: Ending): LedgerRecord {
  return contentRecord("verdict", {
    "rdf:type": named("assay:ExperimentVerdict"),
    "assay:experiment": iri(experiment),
    "assay:recipe": linkTo(recipe),
    "assay:verdict": named(EXPERIMENT_VERDICT_NAMES[ending.verdict]),
    "assay:accepted": boolean(ending.pass),
    "assay:method": optional(text, ending.method),
    "assay:restsOn": ending.runs.map(iri),
    "dcterms:created": dateTime(ending.ended),
  });
}

/** Holds, in a bundle, data that an experiment's recipe names by its checksum. */
export function enclosureRecord(experiment: string, checksums: readonly string[]): LedgerRecord {
  return contentRecord("enclosure", {
    "rdf:type": named("assay:Enclosure"),
    "assay:experiment": iri(experiment),
    "assay:keptAs": checksums.map((sha256) => iri(niUri(sha256))),
  });
}
