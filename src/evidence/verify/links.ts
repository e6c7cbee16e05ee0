import type { Pointer } from "../rdf.js";
import { type LedgerRecord, linksOf } from "../record.js";
import type { Finding } from "../rule-finding.js";
import { abbreviate, type Name } from "../vocabulary.js";
import { violation } from "./finding.js";
import { targetsOf } from "./schema.js";

/** What the checks of one record need to know of the others. */
export interface Known {
  /** A prefixed name. */
  readonly type: string;
  /** An operation's name. */
  readonly name?: string;
  /** A workload's operations. */
  readonly includes: readonly string[];
  /** The experiment of a run or recipe. */
  readonly experiment?: string;
  /** Whether a run keeps its experiment from passing. */
  readonly failed: boolean;
}

export type Lookup = (node: string) => Known | undefined;

/** The rest of the evidence, for a check that reads beyond one record. */
export interface Sources {
  readonly lookup: Lookup;
  /** It has no statements if it has no record. */
  open(node: string): Pointer;
  /** @param link its `ni:` URI */
  blob(link: string | undefined): Buffer | undefined;
}

/** Checks that every link leads to a record, of the class that its predicate calls for. */
export function checkLinks(record: LedgerRecord, { dataset }: Pointer, lookup: Lookup): Finding[] {
  const links = new Set(linksOf(record));
  const findings = new Map<string, Finding>();
  for (const { subject, predicate, object } of dataset) {
    const path = abbreviate(predicate.value) as Name;
    const targets = targetsOf(path);
    const isIri = object.termType === "NamedNode";
    if (targets.length === 0 && !(isIri && links.has(object.value))) continue;
    const type = isIri ? lookup(object.value)?.type : undefined;
    if (type !== undefined && (targets.length === 0 || targets.includes(type))) continue;
    const wanted = targets.length > 0 && targets.length < 3 ? `an ${targets.join(" or ")}` : "a record";
    const message = `It must lead to ${wanted}, but ${object.value} ${type ? `is an ${type}` : "has no sound record"}.`;
    findings.set(`${path} ${object.value}`, { ...violation("link-resolves", subject.value, message), path });
  }
  return [...findings.values()];
}
