import { extname } from "node:path";
import type { Quad } from "@rdfjs/types";
import { InputError } from "../../errors.js";
import type { Evidence } from "../ledger.js";
import { readBsbmXml } from "../peers/bsbm.js";
import { iguanaCsvRefusal, isIguana, readIguana } from "../peers/iguana.js";
import { ldbcBeside, ldbcInFiles, ldbcInText } from "../peers/ldbc-folder.js";
import type { Stated } from "../peers/peer-run.js";
import { peerEvidence } from "../peers/records.js";
import { readRunnerCsv } from "../peers/runner.js";
import { sha256 } from "../record.js";
import { importedSteps } from "../scale/imported.js";
import { stepsInFiles, stepsInText } from "../scale/read.js";
import { CRATE_FILE, type Files, folderFiles } from "../verify/files.js";
import { violationsIn } from "../verify/finding.js";
import { takeInventory } from "../verify/inventory.js";
import { openPath } from "../verify/open.js";
import { zipFiles } from "../verify/zip.js";
import { type CutEvidence, type CutOptions, cutIntoRecords } from "./cut.js";
import { decodeText, parseJsonLd, parseReport, parseTurtle } from "./parse.js";

/** The files of a ledger or bundle, or the records of one document. */
export type Incoming = Files | CutEvidence;

export type ReadOptions = Omit<CutOptions, "digest"> & { readonly stated?: Stated };

interface Reader {
  readonly mediaTypes: readonly string[];
  readonly extensions: readonly string[];
  read(bytes: Uint8Array, options: ReadOptions): Promise<Incoming>;
}

/** A reader of any text that can be turned into triples of the reporting ontology, or of IGUANA's. */
function cutting(parse: (text: string, source: string) => Quad[] | Promise<Quad[]>): Reader["read"] {
  return async (bytes, options) => {
    const text = decodeText(bytes, options.source);
    const quads = await parse(text, options.source);
    if (isIguana(quads)) return peerEvidence(readIguana(quads, options.source), options.source, options.stated);
    return cutIntoRecords(quads, { ...options, digest: sha256(text.replace(/\s+/g, "")) });
  };
}

/** JSON is the scale contract's if it has that contract's fields. */
function scaleJson(otherwise: Reader["read"]): Reader["read"] {
  return async (bytes, options) => {
    const { source, stated } = options;
    const steps = stepsInText(decodeText(bytes, source), source);
    return steps ? importedSteps({ steps, notes: [] }, source, stated) : otherwise(bytes, options);
  };
}

/** A file is that of one of LDBC's drivers if it has their fields. */
function ldbcResults(otherwise: Reader["read"]): Reader["read"] {
  return (bytes, options) =>
    ldbcInText(decodeText(bytes, options.source), options.source, options.stated) ?? otherwise(bytes, options);
}

async function noSteps(_: Uint8Array, { source }: ReadOptions): Promise<never> {
  throw new InputError(`${source} holds no scale evidence`, "give an object of the scale contract on each line");
}

/** A ledger or a bundle as it is. Any other folder or archive may hold another harness's steps or LDBC's results, at any depth. */
async function unlessSteps(
  files: Files,
  stated: Stated | undefined,
  everyFile: () => Files = () => files,
): Promise<Incoming> {
  if (files.names.some((name) => [CRATE_FILE, "FORMAT"].includes(name) || /^records\/.*\.nt$/.test(name))) return files;
  if (files.names.includes("suite-summary.csv")) throw iguanaCsvRefusal(files.source);
  const found = stepsInFiles(everyFile());
  return found.steps.length > 0
    ? importedSteps(found, files.source, stated)
    : ((await ldbcInFiles(everyFile(), stated)) ?? files);
}

const READERS: readonly Reader[] = [
  {
    mediaTypes: ["application/zip"],
    extensions: [".zip"],
    read: async (bytes, { source, stated }) => unlessSteps(await zipFiles(bytes, source), stated),
  },
  { mediaTypes: ["text/turtle", "application/n-triples"], extensions: [".ttl", ".nt"], read: cutting(parseTurtle) },
  { mediaTypes: ["application/ld+json"], extensions: [".jsonld"], read: cutting(parseJsonLd) },
  { mediaTypes: ["application/json"], extensions: [".json"], read: ldbcResults(scaleJson(cutting(parseJsonLd))) },
  {
    mediaTypes: ["application/jsonl", "application/x-ndjson"],
    extensions: [".jsonl", ".ndjson"],
    read: scaleJson(noSteps),
  },
  { mediaTypes: ["text/html"], extensions: [".html"], read: cutting(parseReport) },
  {
    mediaTypes: ["text/csv"],
    extensions: [".csv"],
    read: ldbcResults((bytes, { source, stated }) =>
      peerEvidence([readRunnerCsv(decodeText(bytes, source), source)], source, stated),
    ),
  },
  {
    mediaTypes: ["application/xml", "text/xml"],
    extensions: [".xml"],
    read: async (bytes, { source, stated }) =>
      peerEvidence([readBsbmXml(decodeText(bytes, source), source)], source, stated),
  },
];

/** @param format a media type, or a file name's extension */
export async function readBytes(bytes: Uint8Array, format: string, options: ReadOptions): Promise<Incoming> {
  const key = format.replace(/;.*/, "").trim().toLowerCase();
  const reader = READERS.find(({ mediaTypes, extensions }) => [...mediaTypes, ...extensions].includes(key));
  if (reader) return reader.read(bytes, options);
  const known = READERS.flatMap(({ mediaTypes, extensions }) => (key.includes("/") ? mediaTypes : extensions));
  throw new InputError(`${options.source} is in no format that can be read`, `give one of ${known.join(", ")}`);
}

export async function readPath(path: string, holdsBlob: ReadOptions["holdsBlob"], stated?: Stated): Promise<Incoming> {
  const opened = await openPath(path);
  if (Buffer.isBuffer(opened)) {
    return (await ldbcBeside(path, stated)) ?? readBytes(opened, extname(path), { source: path, holdsBlob, stated });
  }
  return unlessSteps(opened, stated, () => folderFiles(path, (name) => !/(^|\/)(\.|node_modules$)/.test(name)));
}

/** The records of a bundle, a ledger or a file of results. Their hashes are checked, but they are not validated. */
export async function readEvidence(path: string): Promise<Evidence> {
  const incoming = await readPath(path, () => true);
  if ("records" in incoming) return incoming;
  const { records, blobs, findings } = takeInventory(incoming);
  const [damaged] = violationsIn(findings);
  if (damaged) throw new InputError(`${damaged.file}: ${damaged.message}`, "`assay verify` lists all the damage");
  return { records: records.map(({ record }) => record()), blobs: [...blobs.values()].map((read) => read()) };
}
