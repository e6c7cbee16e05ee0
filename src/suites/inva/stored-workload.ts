/* INVA's workloads in the ledger: each step is an operation, and its expected answer a blob. */

import { setImmediate as yieldToSignals } from "node:timers/promises";
import type { GraphData } from "../../curation/graph-data.js";
import type { Watch } from "../../curation/watch.js";
import { InputError, messageOf } from "../../errors.js";
import type { Catalogue } from "../../evidence/catalogue.js";
import { DamagedFile, type Ledger } from "../../evidence/ledger.js";
import { link, openAmong, type Pointer } from "../../evidence/rdf.js";
import { hashOfNiUri, idOf, sha256 } from "../../evidence/record.js";
import { type WorkloadChoice, workloadRecords } from "../../evidence/records/things.js";
import { isScope } from "../../operations/inva/model.js";
import type { Network } from "../../operations/inva/network.js";
import type { InvaStep } from "../../operations/inva/step.js";
import { decodeExpected, decodeRequest, encodeExpected } from "../../operations/inva/stored.js";
import { aboutStep } from "./evidence.js";
import { manifest } from "./manifest.js";
import { drawSteps, type Recipe, stepOf } from "./workload.js";

/** A workload that is in the ledger. Its node ends in its hash, which covers the dataset, the steps and their answers. */
export interface InvaWorkload {
  readonly node: string;
  readonly dataset: string;
  readonly choice: WorkloadChoice<InvaStep>;
}

/** The operations that it was drawn from. */
export function allowedIn({ choice }: InvaWorkload): string[] {
  return choice.parameters?.operations?.split(" ") ?? [];
}

/** Each step once in a pass. The number of passes is the run's, so that a replay may have another. */
const SAMPLING = { warmUp: { small: 0, large: 0 }, timed: { small: 1, large: 1 } };

function workloadOf(
  dataset: string,
  seed: string,
  parameters: Readonly<Record<string, string>>,
  answerHashes: ReadonlyMap<InvaStep, string>,
): InvaWorkload {
  const operations = [...answerHashes.keys()];
  const choice: WorkloadChoice<InvaStep> = {
    workload: { suite: "inva", suiteVersion: manifest.version, operations },
    operations,
    seed,
    sampling: SAMPLING,
    quick: false,
    parameters,
    also: { "assay:drawnOn": link(dataset) },
    alsoOfOperation: new Map([...answerHashes].map(([step, hash]) => [step.name, aboutStep(step, hash)])),
  };
  return { node: workloadRecords(choice).workload.node, dataset, choice };
}

/** Draws a workload with its answers, and records it. `notices` say how the network differs from the dataset. */
export async function recordWorkload(
  ledger: Ledger,
  data: GraphData,
  { network, notices }: { readonly network: Network; readonly notices: readonly string[] },
  recipe: Recipe,
  { signal, onProgress }: Watch = {},
): Promise<InvaWorkload> {
  const answerHashes = new Map<InvaStep, string>();
  for (const step of drawSteps(network, recipe)) {
    const blob = encodeExpected(step.expected);
    await ledger.append({ records: [], blobs: [blob] });
    answerHashes.set(step, sha256(blob));
    onProgress?.(step.name, step.workflow - 1, recipe.workflows);
    await yieldToSignals();
    signal?.throwIfAborted();
  }
  const parameters = {
    workflows: String(recipe.workflows),
    operations: recipe.operations.join(" "),
    matrix: JSON.stringify(recipe.matrix),
    "all-pairs-limit": String(recipe.limits.allPairsWork),
    "link-rows-limit": String(recipe.limits.linkRows),
    ...(notices.length > 0 && { notices: notices.join("; ") }),
  };
  const recorded = workloadOf(data.evidence.dataset.node, recipe.seed, parameters, answerHashes);
  const { workload, operations } = workloadRecords(recorded.choice);
  await ledger.append({ records: [...operations.values(), workload] });
  return recorded;
}

/** A recorded workload, by its own id or that of a run of it. */
export function storedWorkload(catalogue: Catalogue, id: string): InvaWorkload {
  const found = catalogue.resolve(id);
  const entry = found.kind === "Run" ? catalogue.entry(found.workload ?? "") : found;
  if (entry?.kind !== "Workload" || entry.suite !== "inva") {
    throw new InputError(
      `--workload: ${id} is neither a workload of INVA nor a run of one`,
      "`assay runs` lists the runs",
    );
  }
  const cannot = (cause: string, fix: string): InputError =>
    new InputError(`workload ${idOf(entry.node).slice(0, 8)} cannot be replayed: ${cause}`, fix);
  const recorded = openAmong(entry.node, catalogue.closure([entry.node]));
  const version = recorded.at("assay:suiteVersion");
  if (version !== manifest.version) {
    throw cannot(
      `its suite's version is ${version}, and this release has ${manifest.version}`,
      "use the release that drew it",
    );
  }
  try {
    const workload = rebuilt(catalogue.ledger, recorded);
    if (workload.node !== entry.node) throw new Error("its steps do not give its hash");
    return workload;
  } catch (error) {
    const cause = error instanceof DamagedFile ? error.message : `it is damaged (${messageOf(error).slice(0, 200)})`;
    throw cannot(cause, "import the bundle that holds it; `assay verify` lists all the damage");
  }
}

function rebuilt(ledger: Ledger, workload: Pointer): InvaWorkload {
  const answerHashes = new Map<InvaStep, string>();
  let place = 0;
  for (const operation of workload.ranked("assay:includes")) {
    const request = decodeRequest(operation.at("assay:template") ?? "");
    const hash = hashOfNiUri(operation.at("assay:expectedAnswer") ?? "") ?? "unnamed";
    place = isScope(request) ? 0 : place + 1;
    const step = stepOf(place, {
      workflow: Number(operation.at("assay:workflow")),
      request,
      expected: decodeExpected(ledger.readBlob(hash)),
      scopeNodes: Number(operation.at("assay:scopeNodes")),
      scopeLinks: Number(operation.at("assay:scopeLinks")),
    });
    answerHashes.set(step, hash);
  }
  const [dataset = "", seed = ""] = [workload.at("assay:drawnOn"), workload.at("assay:seed")];
  return workloadOf(dataset, seed, workload.settings("assay:parameter"), answerHashes);
}
