import type { Dataset } from "../datasets/dataset.js";
import type { RdfGenerator } from "../datasets/rdf-generator.js";
import { type GenerateOptions, writeGenerated } from "../datasets/write-generated.js";
import { type DatasetJson, datasetJson } from "../evidence/json.js";
import type { Ledger } from "../evidence/ledger.js";
import { type DatasetEvidence, generationEvidence } from "../evidence/records/dataset.js";
import type { RdfFile } from "../operations/session.js";
import type { Setting } from "../runner/trial.js";
import { rememberPath } from "./stored-datasets.js";
import type { Watch } from "./watch.js";

/** RDF that is in the ledger, and that stores can load. */
export interface TrialData {
  readonly evidence: DatasetEvidence;
  readonly json: DatasetJson;
  readonly file: RdfFile;
}

/** Generated data whose generation is in the ledger. */
export interface Generated extends Omit<TrialData, "file"> {
  readonly written: Dataset;
}

/** What to write, and where. By default that is plain N-Triples, into the ledger's cache. */
export type Output = Partial<Pick<GenerateOptions, "out" | "formats" | "gzip">>;

export async function recordGenerated(
  ledger: Ledger,
  generator: RdfGenerator,
  { out = ledger.path("cache", "data"), formats = ["ntriples"], gzip = false, ...watch }: Output & Watch = {},
): Promise<Generated> {
  await ledger.create();
  const started = new Date();
  const onProgress = (done: number, total: number): void => watch.onProgress?.("writing", done, total);
  const written = await writeGenerated(generator, { out, formats, gzip, signal: watch.signal, onProgress });
  const evidence = generationEvidence(written, started, new Date());
  await ledger.append(evidence);
  for (const file of written.files) await rememberPath(ledger, file);
  return { written, evidence, json: datasetJson(evidence.dataset.node, written) };
}

/** Of data that was written as plain N-Triples. */
export function rdfFileOf({ files, triples }: Dataset): RdfFile {
  return { path: files[0]?.path ?? "", format: "ntriples", triples };
}

/** A trial's data. It is generated afresh, which costs little more than checking a cached copy would. */
export async function generatedData(generator: RdfGenerator, setting: Setting): Promise<TrialData & Generated> {
  const { ledger, signal } = setting;
  const made = await setting.during("generating", (observer) =>
    recordGenerated(ledger, generator, { signal, onProgress: (_, done, all) => observer.step(done, all, "") }),
  );
  setting.say(`${made.written.title}: ${made.written.triples.toLocaleString("en")} triples`);
  return { ...made, file: rdfFileOf(made.written) };
}
