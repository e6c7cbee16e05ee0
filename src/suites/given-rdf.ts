/* The RDF that a user gives a suite: which files it stands for, and where those of a recorded run are. */
import { fileOf } from "../curation/rdf-data.js";
import { storedDataset } from "../curation/stored-datasets.js";
import { writeCopy } from "../datasets/rdf/copy.js";
import { filesBelow, hashSources, isFolder, type Sources } from "../datasets/rdf/files.js";
import { InputError } from "../errors.js";
import type { Catalogue } from "../evidence/catalogue.js";
import type { RdfFile } from "../operations/session.js";
import { byValue } from "../reference/sparql/literals.js";
import { shortId } from "../reporting/table.js";
import type { RdfOf } from "./suite.js";

export async function rdfFiles(path: string, ledger: string): Promise<string[] | undefined> {
  return (await isFolder(path)) ? (await filesBelow(path, [ledger])).rdf : undefined;
}

/** The RDF files that hold a dataset of the ledger, if they are at hand and unchanged. @param data where to look instead */
export async function sourcesOf(
  catalogue: Catalogue,
  node: string,
  signal: AbortSignal,
  data?: readonly string[],
): Promise<Sources | undefined> {
  const { contentHash, files } = await storedDataset(catalogue, node);
  const known = files.flatMap(({ path, format }) => (path && format !== "parquet" ? path : []));
  // Each file may be a copy of the whole, or a part of it.
  for (const paths of data ? [data] : [...known.map((path) => [path]), ...(known.length > 1 ? [known] : [])]) {
    const sources = await hashSources(paths, { signal, apart: [catalogue.ledger.directory] });
    if (`rdf1:${sources.sha256}` === contentHash) return sources;
  }
  return undefined;
}

/** RDF that the user says a run had, where the record has no hash to hold it to. */
export async function vouchedRdf(data: readonly string[], out: string, signal: AbortSignal): Promise<RdfFile> {
  return fileOf(await writeCopy(await hashSources(data, { signal }), { out, byValue, signal, rdf12: true }));
}

export const rdfOf: RdfOf = async (run, catalogue, { out, signal, data }) => {
  const node = run.at("assay:dataset") ?? "";
  const sources = await sourcesOf(catalogue, node, signal, data);
  if (sources) return fileOf(await writeCopy(sources, { out, byValue, signal }));
  if (data === undefined) return "name it with --data";
  const { files } = await storedDataset(catalogue, node);
  const names = files.map(({ name, sha256 }) => `${name} (SHA-256 ${sha256})`).join(", ");
  throw new InputError(`${data.join(", ")} is not the data of run ${shortId(run.iri)}`, `give ${names}`);
};
