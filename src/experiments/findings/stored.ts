import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileOf } from "../../curation/rdf-data.js";
import { storedDataset } from "../../curation/stored-datasets.js";
import { writeCopy } from "../../datasets/rdf/copy.js";
import { hashSources } from "../../datasets/rdf/files.js";
import { generateRemark } from "../../datasets/remark/generate.js";
import { remarkData } from "../../datasets/remark/remark-data.js";
import { InputError } from "../../errors.js";
import type { Catalogue } from "../../evidence/catalogue.js";
import { RecordedFacts } from "../../evidence/findings.js";
import { DamagedFile } from "../../evidence/ledger.js";
import type { RdfFile } from "../../operations/session.js";
import { byValue } from "../../reference/sparql/literals.js";
import { shortId } from "../../reporting/table.js";
import { modelOf } from "../reproduce.js";
import { type FiledFinding, type FolderOptions, writeFindings } from "./folders.js";

export interface StoredOptions extends Pick<FolderOptions, "out" | "config"> {
  /** The RDF that the run loaded, where the ledger does not know where it lies. */
  readonly data?: readonly string[];
  readonly signal: AbortSignal;
  warn(message: string): void;
}

async function regenerated(
  catalogue: Catalogue,
  facts: RecordedFacts,
  out: string,
  signal: AbortSignal,
): Promise<RdfFile | undefined> {
  const model = await modelOf(catalogue, facts.statements, facts.run, facts.at("prov:wasInformedBy") ?? "");
  const scale = Number(facts.parameter("prov:wasInformedBy", "scale"));
  const data = remarkData(model, { scale, seed: facts.at("prov:wasInformedBy", "assay:seed") ?? "" });
  const { contentHash, files, triples } = await generateRemark(data, model, {
    formats: ["ntriples"],
    gzip: false,
    out,
    signal,
  });
  const same = contentHash === facts.at("assay:dataset", "assay:contentHash");
  return same ? { path: files[0]?.path ?? "", format: "ntriples", triples } : undefined;
}

async function reread(
  catalogue: Catalogue,
  facts: RecordedFacts,
  out: string,
  options: StoredOptions,
): Promise<RdfFile | undefined> {
  const { signal, data } = options;
  const { contentHash, files } = await storedDataset(catalogue, facts.at("assay:dataset") ?? "");
  const known = files.flatMap((file) => file.path ?? []);
  // Each file may be a copy of the whole, or a part of it.
  for (const paths of data ? [data] : [...known.map((path) => [path]), ...(known.length > 1 ? [known] : [])]) {
    const sources = await hashSources(paths, { signal, apart: [catalogue.ledger.directory] });
    if (`rdf1:${sources.sha256}` === contentHash) return fileOf(await writeCopy(sources, { out, byValue, signal }));
  }
  if (data === undefined) return undefined;
  const names = files.map(({ name, sha256 }) => `${name} (SHA-256 ${sha256})`).join(", ");
  throw new InputError(`${data.join(", ")} is not the data of run ${shortId(facts.run)}`, `give ${names}`);
}

/** A ledger holds no data. ReMark's is generated again, and a user's is read from where it lay. */
async function dataOf(
  catalogue: Catalogue,
  facts: RecordedFacts,
  out: string,
  options: StoredOptions,
): Promise<RdfFile | undefined> {
  const suite = facts.at("assay:suite");
  if (!facts.at("assay:dataset", "assay:contentHash") || (suite !== "remark" && suite !== "queries")) return undefined;
  const file = await (suite === "remark"
    ? regenerated(catalogue, facts, out, options.signal)
    : reread(catalogue, facts, out, options));
  const fix =
    suite === "remark" ? `graph-assay ${facts.at("assay:harnessVersion")} generates it` : "name it with --data";
  if (!file) options.warn(`the data of run ${shortId(facts.run)} is not at hand, and is left out; ${fix}`);
  return file;
}

/** Writes the folders of a run's wrong answers again, from the ledger. */
export async function storedFindings(
  catalogue: Catalogue,
  run: string,
  options: StoredOptions,
): Promise<(FiledFinding & { readonly triples: number | null })[]> {
  const facts = new RecordedFacts(run, catalogue.closure([run]));
  if (facts.findings().length === 0) return [];
  const scratch = await mkdtemp(join(tmpdir(), "assay-findings-"));
  try {
    const file = await dataOf(catalogue, facts, scratch, options);
    const triples = file ? file.triples + (file.named?.quads ?? 0) : null;
    return (await writeFindings(catalogue.ledger, facts, { ...options, file })).map((filed) => ({ ...filed, triples }));
  } catch (error) {
    if (!(error instanceof DamagedFile)) throw error;
    throw new InputError(error.message, "`assay verify` lists all the damage");
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
