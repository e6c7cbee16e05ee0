import type { Term as RdfTerm } from "@rdfjs/types";
import { scrubRecorded } from "../../secrets/scrub.js";
import { XSD } from "../../terms.js";
import { contentRecord, type Part, type Value } from "../build.js";
import type { GateVerdict } from "../gate.js";
import { address, plain, ranked } from "../mapping.js";
import { link, named, type Pointer, rdf } from "../rdf.js";
import { type LedgerRecord, niUri } from "../record.js";
import { keyOf, type Name } from "../vocabulary.js";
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
  return keyOf(EXPERIMENT_VERDICT_NAMES, value);
}

/** Texts, numbers and switches are literals that a query can compare. Lists and objects are JSON. */
function literalOf(value: unknown): Value {
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number" && Number.isFinite(value)) return Number.isSafeInteger(value) ? BigInt(value) : value;
  const scrubbed = (_: string, each: unknown): unknown =>
    typeof each === "string" ? scrubRecorded("rdf:value", each) : each;
  return rdf.literal(JSON.stringify(value, scrubbed), named("rdf:JSON"));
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
      is: { "dcterms:identifier": name, "rdf:value": literalOf(value) },
    }));
}

const ENTRANT = plain<RecordedRecipe["systems"][number]>({
  name: "dcterms:title",
  label: "assay:label",
  commit: "assay:commit",
});

const INPUT = plain<Omit<RecordedRecipe["inputs"][number], "sha256" | "kept">>({
  option: "assay:forOption",
  name: "dcterms:identifier",
  bytes: "dcat:byteSize",
});

const RECIPE = plain<Omit<RecordedRecipe, "systems" | "options" | "methodOptions" | "inputs">>({
  suite: "assay:suite",
  suiteVersion: "assay:suiteVersion",
  method: "assay:method",
  report: "assay:report",
  reproduces: ["assay:reproducesExperiment", address],
  started: "dcterms:created",
});

/** An experiment's first record. One that is resumed gets a further recipe, and the latest counts. */
export function recipeRecord(experiment: string, recipe: RecordedRecipe): LedgerRecord {
  return contentRecord("recipe", {
    "rdf:type": named("assay:Recipe"),
    "assay:experiment": link(experiment),
    ...RECIPE.describe(recipe),
    "assay:entrant": ranked("entrant", recipe.systems, ENTRANT.describe),
    "assay:option": optionParts("option", recipe.options),
    "assay:methodOption": optionParts("method-option", recipe.methodOptions),
    "assay:input": ranked("input", recipe.inputs, (input, path) => ({
      ...INPUT.describe(input),
      "spdx:checksum": checksumPart(path.replace("input/", ""), input.sha256),
      "assay:keptAs": input.kept ? link(niUri(input.sha256)) : undefined,
    })),
  });
}

/** @throws SyntaxError if an option's value is not as `recipeRecord` writes it */
export function recipeOf(recipe: Pointer): RecordedRecipe {
  const options = (path: Name): Record<string, unknown> =>
    Object.fromEntries(
      recipe.all(path).map((part) => [part.at("dcterms:identifier"), jsonOf(part.to("rdf:value").terms[0])]),
    );
  return {
    ...RECIPE.recover(recipe),
    systems: recipe.ranked("assay:entrant").map(ENTRANT.recover),
    options: options("assay:option"),
    methodOptions: options("assay:methodOption"),
    inputs: recipe.ranked("assay:input").map((part) => ({
      ...INPUT.recover(part),
      sha256: part.at("spdx:checksum", "spdx:checksumValue") ?? "",
      kept: part.at("assay:keptAs") !== undefined,
    })),
  };
}

/** An experiment's last record. It names its runs and does not link to them, so a bundle may hold only some. */
export function verdictRecord(recipe: LedgerRecord, experiment: string, ending: Ending): LedgerRecord {
  return contentRecord("verdict", {
    "rdf:type": named("assay:ExperimentVerdict"),
    "assay:experiment": link(experiment),
    "assay:recipe": recipe,
    "assay:verdict": named(EXPERIMENT_VERDICT_NAMES[ending.verdict]),
    "assay:accepted": ending.pass,
    "assay:method": ending.method,
    "assay:restsOn": ending.runs.map((node) => link(node)),
    "dcterms:created": ending.ended,
  });
}

/** Holds, in a bundle, data that an experiment's recipe names by its checksum. */
export function enclosureRecord(experiment: string, checksums: readonly string[]): LedgerRecord {
  return contentRecord("enclosure", {
    "rdf:type": named("assay:Enclosure"),
    "assay:experiment": link(experiment),
    "assay:keptAs": checksums.map((sha256) => link(niUri(sha256))),
  });
}
