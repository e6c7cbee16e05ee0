import { createHash, randomUUID } from "node:crypto";
import { expand } from "./vocabulary.js";

/** The folder of shapes/ that new records must meet. A released version is never edited. */
export const SHAPES_VERSION = "2";

/** An immutable record. All its subjects are its node or parts of it (`node#part`), so no two nodes share a triple. */
export interface LedgerRecord {
  readonly node: string;
  /** Sorted N-Triples without blank nodes. */
  readonly text: string;
  /** The SHA-256 of `text`, in hexadecimal. */
  readonly hash: string;
}

export function sha256(bytes: string | Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

/** The RFC 6920 name of a record or blob. A record's named graph has this name. */
export function niUri(hash: string): string {
  return `ni:///sha-256;${Buffer.from(hash, "hex").toString("base64url")}`;
}

export function hashOfNiUri(uri: string): string | undefined {
  const digest = /^ni:\/\/\/sha-256;([\w-]{43})$/.exec(uri)?.[1];
  return digest && Buffer.from(digest, "base64url").toString("hex");
}

export function newUuid(): string {
  return `urn:uuid:${randomUUID()}`;
}

/** The id of a node on the command line: the UUID or hash that ends its IRI. */
export function idOf(node: string): string {
  return node.slice(node.lastIndexOf(":") + 1);
}

/** The node of a record: the subject that names the version of the shapes. */
export function nodeOf(recordText: string): string | undefined {
  const end = recordText.lastIndexOf(`> <${expand("assay:shapesVersion")}> "`);
  return end < 0 ? undefined : recordText.slice(recordText.lastIndexOf("\n", end) + 2, end);
}

/** A record's hash, and those that its statements would have under each version of the shapes. */
export function hashesUnderAnyShapes({ hash, text: whole }: LedgerRecord): string[] {
  const stated = new RegExp(`(?<=> <${expand("assay:shapesVersion")}> ")\\d+(?=" \\.$)`, "m");
  const versions = Array.from({ length: Number(SHAPES_VERSION) }, (_, at) => String(at + 1));
  return [hash, ...versions.map((version) => sha256(whole.replace(stated, version)))];
}

/** These only name a node: an experiment has no record, and a bundle may hold some of a verdict's runs and not all. */
const NAMING: ReadonlySet<string | undefined> = new Set(
  (["assay:batch", "assay:experiment", "assay:reproducesExperiment", "assay:restsOn"] as const).map(expand),
);

/** The other nodes that a record links to. */
export function linksOf(record: LedgerRecord): string[] {
  const links = new Set<string>();
  for (const [, predicate, object] of record.text.matchAll(
    / <([^>\n]*)> <(urn:(?:uuid|graph-assay):[^>#\n]*)> \.\n/g,
  )) {
    if (object && object !== record.node && !NAMING.has(predicate)) links.add(object);
  }
  return [...links];
}

/** The hashes of the blobs that a record holds. */
export function blobsOf(record: LedgerRecord): string[] {
  const uris = [...record.text.matchAll(/ <(ni:[^>\n]*)> \.\n/g)].map((match) => match[1] ?? "");
  return [...new Set(uris.flatMap((uri) => hashOfNiUri(uri) ?? []))];
}

export function isRun({ node, text }: LedgerRecord): boolean {
  return text.includes(`<${node}> <${expand("rdf:type")}> <${expand("assay:Run")}> .\n`);
}
