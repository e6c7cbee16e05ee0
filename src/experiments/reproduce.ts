import { z } from "zod";
import { GENERATOR_VERSION } from "../datasets/remark/generate.js";
import { loadModel, parseModel, type RemarkModel } from "../datasets/remark/model.js";
import { remarkData } from "../datasets/remark/remark-data.js";
import { InputError } from "../errors.js";
import type { Catalogue } from "../evidence/catalogue.js";
import type { RunJson } from "../evidence/json.js";
import { DamagedFile } from "../evidence/ledger.js";
import { hashOfNiUri, idOf } from "../evidence/record.js";
import { workloadRecords } from "../evidence/records/things.js";
import { warmMeasurements } from "../evidence/verify/recompute.js";
import { Statements } from "../evidence/verify/statements.js";
import type { Outcome } from "../operations/operation.js";
import type { Given } from "../options/schema.js";
import { samplingOf } from "../suites/remark/conduct.js";
import { remarkWorkload } from "../suites/remark/workload.js";
import type { Config } from "../systems/config.js";
import { listSystems, resolveSystem } from "../systems/registry.js";
import type { System } from "../systems/system.js";

/** How one operation ended in one run. */
export interface Ending {
  readonly outcome: Outcome;
  readonly medianSeconds: number | null;
}

/** All that is needed to repeat a run. It is data: nothing in it is executed or contacted. */
export interface Reproduction {
  readonly contentHash: string;
  readonly options: Given;
  readonly systemName: string;
  readonly timeoutSeconds: number;
  /** Of the original run, by operation. */
  readonly endings: ReadonlyMap<string, Ending>;
}

/** The bounds of `assay run`'s own options. */
const samplesSchema = z.coerce.number().int().min(1).max(100_000).optional().catch(undefined);
const timeoutSchema = z.coerce.number().min(0.001).max(86_400).catch(30);

function cannot(run: string, cause: string, fix: string): InputError {
  return new InputError(`run ${idOf(run).slice(0, 8)} cannot be reproduced: ${cause}`, fix);
}

function parameter(statements: Statements, node: string, name: string): string | undefined {
  const part = statements
    .objects(node, "assay:parameter")
    .find((p) => statements.value(p, "dcterms:identifier") === name);
  return part && statements.value(part, "rdf:value");
}

export async function modelOf(
  catalogue: Catalogue,
  statements: Statements,
  run: string,
  origin: string,
): Promise<RemarkModel> {
  const standard = await loadModel();
  const hash = hashOfNiUri(statements.value(origin, "assay:model") ?? "");
  if ((hash ?? statements.value(origin, "assay:modelHash")) === standard.sha256) return standard;
  const fix = "import the bundle that holds the run";
  if (!hash) throw cannot(run, "its data model is not in the ledger", fix);
  try {
    return await parseModel(catalogue.ledger.readBlob(hash).toString(), catalogue.ledger.blobPath(hash));
  } catch (error) {
    throw error instanceof DamagedFile ? cannot(run, `its data model ${error.message}`, fix) : error;
  }
}

/** Reads a run's recipe, and makes sure that this release would build the same data and ask the same of it. */
export async function planReproduction(catalogue: Catalogue, run: string): Promise<Reproduction> {
  const records = catalogue.closure([run]);
  const [damaged] = catalogue.damaged;
  if (damaged) throw cannot(run, damaged.message, "`assay verify` lists all the damage");
  const statements = new Statements(records.flatMap((record) => Statements.of(record).quads));
  const value: Statements["value"] = (subject, predicate) => statements.value(subject, predicate);
  const release = `use the release that made it, graph-assay ${value(run, "assay:harnessVersion") ?? "(unknown)"}`;
  const demand = (what: string, recorded: string | undefined, ours: string): void => {
    if (recorded !== ours) throw cannot(run, `its ${what} is ${recorded}, and this release has ${ours}`, release);
  };

  const [dataset = "", workloadNode = ""] = [value(run, "assay:dataset"), value(run, "assay:workload")];
  const origin = statements
    .objects(run, "prov:wasInformedBy")
    .find((o) => value(o, "prov:generated") === dataset)?.value;
  if (value(run, "assay:suite") === "inva") {
    const fix = `replay it with \`assay run inva --workload ${idOf(run).slice(0, 8)} --system NAME\``;
    throw cannot(run, "it is a run of INVA", fix);
  }
  if (!origin || value(origin, "assay:generator") !== "remark" || value(run, "assay:suite") !== "remark") {
    throw cannot(run, "it is not a ReMark run with a recipe for its data", "repeat it with the tool that made it");
  }
  if (value(run, "assay:windowSeconds")) {
    const rate = value(run, "assay:offeredRate");
    const level = rate ? `--rate ${Number(rate)}` : `--clients ${Number(value(run, "assay:clients"))}`;
    const [duration, writes] = [value(run, "assay:durationSeconds"), value(run, "assay:writeShare")].map(Number);
    const fix = `repeat it with \`assay run remark ${level} --duration ${duration} --write-share ${writes}\` and its scale and seed`;
    throw cannot(run, "it is a run under load", fix);
  }
  demand("generator's version", value(origin, "assay:generatorVersion"), GENERATOR_VERSION);
  const model = await modelOf(catalogue, statements, run, origin);
  const kept = hashOfNiUri(value(origin, "assay:model") ?? "");
  const path = kept && model.sha256 !== (await loadModel()).sha256 ? catalogue.ledger.blobPath(kept) : undefined;
  const scale = Number(parameter(statements, origin, "scale"));
  const data = remarkData(model, { scale, seed: value(origin, "assay:seed") ?? "" });
  const workload = remarkWorkload(data);
  demand("suite's version", value(workloadNode, "assay:suiteVersion"), workload.suiteVersion);

  const endings = new Map(
    warmMeasurements(run, statements).map(({ part, operation, outcome }) => [
      value(operation, "dcterms:identifier") ?? "",
      { outcome, medianSeconds: Number(value(part, "assay:medianSeconds")) || null },
    ]),
  );
  // Only --samples gives small and large operations the same number.
  const [small, large] = ["small", "large"].map((size) => parameter(statements, workloadNode, `samples-${size}`));
  const quick = value(workloadNode, "assay:quick") === "true";
  const sampling = { quick, samples: small === large ? samplesSchema.parse(small) : undefined };
  const operations = workload.operations.filter(({ name }) => endings.has(name));
  const ours = workloadRecords({ workload, operations, seed: data.seed, sampling: samplingOf(sampling), quick });
  if (ours.workload.node !== workloadNode) {
    throw cannot(run, "`assay run remark` in this release would differ in operations, queries or sampling", release);
  }
  return {
    contentHash: value(dataset, "assay:contentHash") ?? "",
    options: {
      ...sampling,
      scale,
      seed: data.seed,
      model: path,
      only: [...endings.keys()],
      preloaded: value(run, "assay:preloaded") === "true",
    },
    systemName: value(run, "assay:systemName") ?? "",
    timeoutSeconds: timeoutSchema.parse(value(run, "assay:timeoutSeconds")),
    endings,
  };
}

/** The system of a recorded name, if it is built in or configured here. A record never says what to start or contact. */
export async function recordedSystem(name: string, config: Config): Promise<System> {
  const isLocal = config.systems.has(name) || (await listSystems({ systems: new Map() })).some((s) => s.name === name);
  if (isLocal) return resolveSystem(name, config);
  throw new InputError(
    `the run was made on "${name}", which is neither built in nor defined in your assay.yaml`,
    "say which system to use with --system",
  );
}

export interface Repeated {
  readonly name: string;
  readonly original?: Ending;
  readonly again: Ending;
  readonly sameOutcome: boolean;
}

export function repeatedOperations({ endings }: Reproduction, again: RunJson): Repeated[] {
  return again.operations.map(({ name, outcome, medianSeconds }) => {
    const original = endings.get(name);
    return { name, original, again: { outcome, medianSeconds }, sameOutcome: original?.outcome === outcome };
  });
}
