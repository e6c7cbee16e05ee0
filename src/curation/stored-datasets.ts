import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import type { DatasetFile } from "../datasets/dataset.js";
import { InputError } from "../errors.js";
import type { Catalogue, Entry } from "../evidence/catalogue.js";
import type { DatasetJson } from "../evidence/json.js";
import type { Ledger } from "../evidence/ledger.js";
import { open, openAmong, type Pointer } from "../evidence/rdf.js";
import { idOf } from "../evidence/record.js";
import type { Annotation } from "../evidence/records/annotation.js";
import { formatOfMediaType } from "../evidence/records/dataset.js";
import { abbreviate, type Name } from "../evidence/vocabulary.js";
import { iri } from "../terms.js";
import { originsOf, storedGraph } from "./stored-graphs.js";

/** A file that the ledger knows of. Its path is null where it is not known to lie on this machine. */
export interface StoredFile extends Pick<DatasetFile, "bytes" | "sha256" | "compression"> {
  readonly name: string;
  readonly format?: DatasetFile["format"];
  readonly path: string | null;
}

/** A dataset in the ledger, as `assay dataset show --json` prints it. */
export interface StoredDataset
  extends Omit<DatasetJson, "files">,
    Pick<Annotation, "license" | "source" | "domain" | "citation"> {
  readonly dois: readonly string[];
  readonly files: readonly StoredFile[];
}

/** Where a file with a checksum lay when it was last read, or else an empty text. */
export function rememberedPath(ledger: Ledger, sha256: string): Promise<string> {
  return readFile(ledger.path("cache", "paths", basename(sha256)), "utf8").catch(() => "");
}

/** Where a file lay is no part of the evidence, so it is kept in the cache. */
export async function rememberPath(
  ledger: Ledger,
  { path, sha256 }: Pick<DatasetFile, "path" | "sha256">,
): Promise<void> {
  const note = ledger.path("cache", "paths", sha256);
  if (!existsSync(note) || (await rememberedPath(ledger, sha256)) !== path) ledger.jot(note, path);
}

async function located(ledger: Ledger, file: Omit<StoredFile, "path">): Promise<StoredFile> {
  const remembered = await rememberedPath(ledger, file.sha256);
  for (const path of [remembered, ledger.path("cache", "data", basename(file.name))]) {
    if ((await stat(path).catch(() => undefined))?.size === file.bytes) return { ...file, path };
  }
  return { ...file, path: null };
}

function filesOf(origin: Pointer): Omit<StoredFile, "path">[] {
  return origin.all("assay:file").map((file) => ({
    name: file.at("dcterms:title") ?? "",
    format: formatOfMediaType(file.at("dcat:mediaType") ?? "", file.at("dcterms:format")),
    compression: file.at("dcat:compressFormat") ? "gzip" : undefined,
    bytes: Number(file.at("dcat:byteSize")),
    sha256: file.at("spdx:checksum", "spdx:checksumValue") ?? "",
  }));
}

export function contentHashOf(catalogue: Catalogue, { node }: Entry): string {
  return openAmong(node, [catalogue.record(node) ?? []].flat()).at("assay:contentHash") ?? "";
}

/**
 * @param id the start of an id, or of a content hash with its scheme
 * @param orFile whether the user could also have meant a file
 */
export function findDataset(catalogue: Catalogue, id: string, orFile = false): Entry {
  const byHash = /^(graph|rdf)\d+:./i.test(id);
  const prefix = (byHash ? id : idOf(id)).toLowerCase();
  const [found, other] = catalogue.entries.filter(
    (entry) =>
      ["Dataset", "UnverifiedData"].includes(entry.kind) &&
      prefix !== "" &&
      (byHash ? contentHashOf(catalogue, entry) : idOf(entry.node)).startsWith(prefix),
  );
  if (found && other) {
    const examples = `${idOf(found.node)} and ${idOf(other.node)}`;
    throw new InputError(`the id "${id}" fits more than one dataset, such as ${examples}`, "type more of it");
  }
  if (found) return found;
  const message = `no dataset in ${catalogue.ledger.directory} has the id "${id}"`;
  throw new InputError(
    `${message}${orFile ? ", and there is no such file" : ""}`,
    `\`assay dataset list\` lists the ids${orFile ? ", and with --published the names of well-known graphs" : ""}`,
  );
}

/** A graph's counts and steps are those of the first activity that gave it. */
export async function storedDataset(catalogue: Catalogue, node: string): Promise<StoredDataset> {
  const { indexOf } = await import("../reporting/local.js");
  const { results } = await indexOf(catalogue, [node]).select(`SELECT ?p ?o { ${iri(node)} ?p ?o } ORDER BY ?o`);
  const all = (name: Name): string[] =>
    results.bindings.flatMap(({ p, o }) => (p && o && abbreviate(p.value) === name ? o.value : []));
  const origins = originsOf(catalogue, node)
    .flatMap((entry) => catalogue.read(entry) ?? [])
    .map((record) => open(record));
  // An import that merged the graphs took a triple in two of them for a duplicate.
  const keeping = origins.filter((origin) => origin.at("assay:namedGraphTriples"));
  const counting = [...keeping, ...origins];
  const count = (name: Name): number | undefined => {
    const [value] = [...all(name), ...counting.flatMap((origin) => origin.at(name) ?? [])];
    return value === undefined ? undefined : Number(value);
  };
  const files = new Map(origins.flatMap(filesOf).map((file) => [`${file.name} ${file.sha256}`, file]));
  return {
    id: idOf(node),
    title: all("dcterms:title")[0],
    contentHash: all("assay:contentHash")[0] ?? null,
    triples: count("void:triples"),
    fewestTriples: count("assay:fewestTriples"),
    duplicates: count("assay:duplicatesRemoved"),
    namedGraphs: count("assay:namedGraphs") ?? count("assay:graphsMerged"),
    defaultGraphTriples: count("assay:defaultGraphTriples"),
    namedGraphTriples: count("assay:namedGraphTriples"),
    distinctSubjects: count("void:distinctSubjects"),
    distinctObjects: count("void:distinctObjects"),
    properties: count("void:properties"),
    classes: count("void:classes"),
    entities: count("void:entities"),
    ...storedGraph(catalogue, originsOf(catalogue, node)[0])?.json,
    files: await Promise.all([...files.values()].map((file) => located(catalogue.ledger, file))),
    dois: all("assay:doi"),
    license: all("dcterms:license")[0],
    source: all("dcterms:source")[0],
    domain: all("assay:domain")[0],
    citation: all("dcterms:bibliographicCitation")[0],
  };
}
