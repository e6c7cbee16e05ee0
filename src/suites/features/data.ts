import { existsSync } from "node:fs";
import { type RdfData, recordRdfData } from "../../curation/rdf-data.js";
import { findDataset, storedDataset } from "../../curation/stored-datasets.js";
import { InputError } from "../../errors.js";
import { Catalogue } from "../../evidence/catalogue.js";
import { shortId } from "../../reporting/table.js";
import type { Setting } from "../../runner/trial.js";
import { sourcesOf } from "../given-rdf.js";
import type { Repeat } from "../suite.js";

const ID = /^((rdf|graph)\d+:)?[\da-f]+$/i;

async function filesOfId(id: string, { ledger, signal }: Setting): Promise<string[]> {
  await ledger.create();
  const catalogue = await Catalogue.open(ledger);
  const { node } = findDataset(catalogue, id, true);
  if (!(await storedDataset(catalogue, node)).contentHash?.startsWith("rdf")) {
    const fix = "give RDF; `assay dataset write ID --format ntriples` writes a graph as such";
    throw new InputError(`dataset ${shortId(node)} is not RDF that the ledger has seen`, fix);
  }
  const sources = await sourcesOf(catalogue, node, signal);
  if (sources) return sources.files.map(({ file }) => file.path);
  const cause = `no RDF file of dataset ${shortId(node)} is at hand and unchanged`;
  throw new InputError(cause, "give its files with --data, or generate it again as N-Triples");
}

/** Reads and records what `--data` names. */
export async function givenData(values: readonly string[], setting: Setting): Promise<RdfData> {
  const paths: string[] = [];
  for (const value of values) {
    paths.push(...(ID.test(value) && !existsSync(value) ? await filesOfId(value, setting) : [value]));
  }
  return recordRdfData(setting.ledger, paths, { signal: setting.signal });
}

/** An id means nothing in another ledger, so the files that it stood for are looked for by their hashes. */
export const repeat: Repeat = async ([run], recorded) => {
  const values = [recorded?.options.data ?? []].flat().map(String);
  const isId = (value: string): boolean =>
    ID.test(value) && !recorded?.inputs.some(({ name }) => `${name}/`.startsWith(`${value}/`));
  if (!run || !recorded || !values.some(isId)) return recorded;
  const inputs = run.all("prov:wasInformedBy", "assay:file").map((file, at, { length }) => ({
    option: "data",
    name: `${length > 1 ? `${at + 1}/` : ""}${file.at("dcterms:title")}`,
    bytes: Number(file.at("dcat:byteSize")),
    sha256: file.at("spdx:checksum", "spdx:checksumValue") ?? "",
    kept: false,
  }));
  return { options: { ...recorded.options, data: inputs.map(({ name }) => name) }, inputs };
};
