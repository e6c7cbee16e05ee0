/* Which files the options stand for, and where those of a recorded run are. */
import { fileOf } from "../../curation/rdf-data.js";
import { storedDataset } from "../../curation/stored-datasets.js";
import { writeCopy } from "../../datasets/rdf/copy.js";
import { filesBelow, hashSources, isFolder } from "../../datasets/rdf/files.js";
import { InputError } from "../../errors.js";
import { byValue } from "../../reference/sparql/literals.js";
import { shortId } from "../../reporting/table.js";
import { hasKeyword } from "../../sparql-tokens.js";
import type { RdfOf } from "../suite.js";
import { readQueries } from "./folder.js";

export async function rdfFiles(path: string, ledger: string): Promise<string[] | undefined> {
  return (await isFolder(path)) ? (await filesBelow(path, [ledger])).rdf : undefined;
}

/** The files with a query that makes a store fetch an address. */
export function reachingFiles(path: string): string[] {
  const { entries, used } = readQueries(path);
  const reaching = entries
    .flatMap((entry) => [entry, entry.parameterQuery ?? [], entry.check ?? []].flat())
    .filter(({ text }) => hasKeyword(text, "SERVICE") || hasKeyword(text, "LOAD"));
  // The path of one of a file's several queries goes on with its place there.
  return used.filter((file) => reaching.some((query) => query.path.startsWith(file)));
}

export const rdfOf: RdfOf = async (run, catalogue, { out, signal, data }) => {
  const { contentHash, files } = await storedDataset(catalogue, run.at("assay:dataset") ?? "");
  const known = files.flatMap((file) => file.path ?? []);
  // Each file may be a copy of the whole, or a part of it.
  for (const paths of data ? [data] : [...known.map((path) => [path]), ...(known.length > 1 ? [known] : [])]) {
    const sources = await hashSources(paths, { signal, apart: [catalogue.ledger.directory] });
    if (`rdf1:${sources.sha256}` === contentHash) return fileOf(await writeCopy(sources, { out, byValue, signal }));
  }
  if (data === undefined) return "name it with --data";
  const names = files.map(({ name, sha256 }) => `${name} (SHA-256 ${sha256})`).join(", ");
  throw new InputError(`${data.join(", ")} is not the data of run ${shortId(run.iri)}`, `give ${names}`);
};
