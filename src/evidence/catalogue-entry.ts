/* A catalogue's entry for one record: what it holds, how it is read from the record, and how it is kept on disk. */
import { eachTriple } from "./index/columns.js";
import type { LedgerRecord } from "./record.js";
import { expand, type Name } from "./vocabulary.js";

/** The few statements about a record's node that are needed to find it without loading the ledger. */
export const FACTS = {
  time: "prov:startedAtTime",
  created: "dcterms:created",
  batch: "assay:batch",
  experiment: "assay:experiment",
  recipe: "assay:recipe",
  method: "assay:method",
  verdict: "assay:verdict",
  pass: "assay:pass",
  errorClass: "assay:errorClass",
  window: "assay:windowSeconds",
  suite: "assay:suite",
  systemName: "assay:systemName",
  clock: "assay:clock",
  imported: "assay:imported",
  track: "assay:track",
  ladderKey: "assay:ladderKey",
  cellKey: "assay:cellKey",
  system: "assay:system",
  machine: "assay:machine",
  dataset: "assay:dataset",
  sourceDataset: "assay:sourceDataset",
  ordering: "assay:ordering",
  workload: "assay:workload",
  generated: "prov:generated",
  parent: "assay:parent",
  product: "assay:product",
  about: "assay:about",
  candidate: "assay:candidate",
  compares: "assay:compares",
  against: "assay:against",
  version: "assay:version",
  label: "assay:label",
  commit: "assay:commit",
  doi: "assay:givesDoi",
  withdrawnDoi: "assay:withdrawsDoi",
  title: "assay:givesTitle",
  retraction: "assay:retractionReason",
} as const satisfies Record<string, Name>;

export type Entry = {
  readonly hash: string;
  readonly node: string;
  /** The local name of its class in the reporting ontology, such as `Run`. */
  readonly kind: string;
} & { readonly [fact in keyof typeof FACTS]?: string };

/** The IRI or lexical form that a line's object begins with. */
function plainValue(object: string): string | undefined {
  const [, address, literal] = /^(?:<([^>]*)>|"((?:[^"\\]|\\.)*)")/.exec(object) ?? [];
  const UNESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r" };
  return address ?? literal?.replace(/\\(.)/g, (_, escaped: string) => UNESCAPED[escaped] ?? escaped);
}

const FACT_OF = new Map(Object.entries(FACTS).map(([fact, predicate]) => [`<${expand(predicate)}>`, fact]));
const [TYPE, OUR_TERM] = [`<${expand("rdf:type")}>`, `<${expand("assay:")}`];

export function entryOf({ hash, node, text }: LedgerRecord): Entry {
  const own = `<${node}>`;
  const entry: Record<string, string> = { hash, node, kind: "" };
  // The lines are sorted, so the node's own come after those of its parts, which are most of a run.
  const lines = text.startsWith(`${own} `) ? text : text.slice(text.indexOf(`\n${own} `) + 1);
  eachTriple(lines, (subject, predicate, object) => {
    if (subject !== own) return;
    if (predicate === TYPE && object.startsWith(OUR_TERM)) entry.kind = object.slice(OUR_TERM.length, -1);
    const fact = FACT_OF.get(predicate);
    const value = fact && plainValue(object);
    if (fact && value !== undefined) entry[fact] = value;
  });
  // A slice of a string keeps the whole record in memory; a copy does not.
  return JSON.parse(JSON.stringify(entry));
}

const FIELDS = ["hash", "node", "kind", ...Object.keys(FACTS)] as (keyof Entry)[];

/** Entries as they are kept on disk: each text once, and each entry as pairs of a field's number and a text's. */
export interface Packed {
  readonly texts: readonly string[];
  readonly entries: readonly (readonly number[])[];
}

export function packed(all: readonly Entry[]): Packed {
  const texts = new Map<string, number>();
  const entries = all.map((entry) => {
    const pairs: number[] = [];
    for (const [field, text] of Object.entries(entry)) {
      if (!texts.has(text)) texts.set(text, texts.size);
      pairs.push(FIELDS.indexOf(field as keyof Entry), texts.get(text) as number);
    }
    return pairs;
  });
  return { texts: [...texts.keys()], entries };
}

export function unpacked({ texts, entries }: Packed): Entry[] {
  return entries.map((pairs) => {
    const entry: Record<string, string | undefined> = {};
    for (let at = 0; at < pairs.length; at += 2) entry[FIELDS[pairs[at] ?? 0] ?? ""] = texts[pairs[at + 1] ?? 0];
    return entry as Entry;
  });
}
