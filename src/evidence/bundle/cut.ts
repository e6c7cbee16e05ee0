import type { Quad, Quad_Object, Quad_Subject, Term } from "@rdfjs/types";
import { InputError } from "../../errors.js";
import { grouped, valueIn } from "../../grouped.js";
import { fromRdfJs } from "../../terms.js";
import { canonicalRecord, contentNode, recordOf, SELF } from "../build.js";
import type { Evidence } from "../ledger.js";
import { uuidOf } from "../named-activities.js";
import { ontology } from "../ontology.js";
import { link, named, type Pointer, pointerIn, rdf } from "../rdf.js";
import { hashOfNiUri, type LedgerRecord, sha256 } from "../record.js";
import { recordClassOf } from "../verify/schema.js";
import { abbreviate, expand, type Name, PREFIXES } from "../vocabulary.js";
import { completed, labelOf } from "./complete.js";
import { BASE } from "./parse.js";

/** Records that were cut from one document. */
export interface CutEvidence extends Evidence {
  /** What the document called each record's node. */
  readonly labels: ReadonlyMap<string, string>;
  /** What did not come through as it was written. */
  readonly notes: readonly string[];
}

export interface CutOptions {
  readonly source: string;
  /** Tells the unnamed nodes of this document from those of others. */
  readonly digest: string;
  /** Whether a blob that the document names is at hand. */
  readonly holdsBlob: (hash: string) => boolean;
}

const MAX_DEPTH = 50;

/** The record that is being put together, with `SELF` for its node. */
interface Draft {
  readonly owner: Quad_Subject;
  readonly self: Pointer;
  readonly parts: Map<string, Term>;
  /** The document's own triples for it. */
  readonly written: Quad[];
  /** Whether it says anything other than those. */
  changed: boolean;
}

class Cutter {
  private readonly records = new Map<string, LedgerRecord>();
  private readonly labels = new Map<string, string>();
  private readonly notes: string[] = [];
  private readonly reached = new Set<string>();
  private readonly trail: string[] = [];
  /** In the order of the document, which the names of unnamed data depend on. */
  private readonly bySubject: ReadonlyMap<string, Quad[]>;
  private readonly document: Pointer;

  constructor(
    quads: readonly Quad[],
    private readonly options: CutOptions,
  ) {
    this.bySubject = grouped(quads, ({ subject }) => fromRdfJs(subject));
    this.document = pointerIn(quads);
  }

  cut(): CutEvidence {
    const { document, options, labels, notes } = this;
    const subjects = [...this.bySubject.values()].flatMap(([first]) => first?.subject ?? []);
    for (const subject of subjects) if (recordClassOf(document.node(subject))) this.record(subject);
    if (this.records.size === 0) {
      throw new InputError(`${options.source} describes no assay:Run`, `use the terms of ${PREFIXES.assay}`);
    }
    const stray = subjects.find((subject) => !this.reached.has(fromRdfJs(subject)));
    if (stray) {
      throw new InputError(
        `${options.source}: ${labelOf(document.node(stray))} belongs to no run, system, machine, dataset or workload`,
        "link to it from one, give it its class, or remove it",
      );
    }
    const records = new Map([...this.records.values()].map((record) => [record.hash, record]));
    return { records: [...records.values()], labels, notes };
  }

  private record(owner: Quad_Subject): LedgerRecord {
    const done = this.records.get(fromRdfJs(owner));
    if (done) return done;
    const draft: Draft = { owner, self: pointerIn([], SELF), parts: new Map(), written: [], changed: false };
    for (const [predicate, object] of this.fields(owner, draft)) draft.self.addOut(predicate, object);
    const asWritten = !draft.changed && this.document.node(owner).at("assay:shapesVersion") !== undefined;
    const record = asWritten ? canonicalRecord(owner.value, draft.written) : this.mint(draft);
    this.records.set(fromRdfJs(owner), record);
    this.labels.set(record.node, labelOf(this.document.node(owner)));
    return record;
  }

  private mint({ owner, self }: Draft): LedgerRecord {
    const type = recordClassOf(this.document.node(owner)) as Name;
    if (!ontology().activities.has(type) && type !== "assay:UnverifiedData") {
      return recordOf(self.rebase(link(contentNode(type.replace("assay:", "").toLowerCase(), self))));
    }
    if (type === "assay:Run") self.addOut(named("assay:imported"), rdf.literal("true", named("xsd:boolean")));
    if (isGlobal(owner)) self.addOut(named("dcterms:source"), rdf.literal(owner.value));
    // Data that nobody hashed is the same as other data only if its author gives both one IRI.
    const unnamed = type === "assay:UnverifiedData" && !isGlobal(owner);
    const name = contentNode(unnamed ? `${this.options.digest}-${this.records.size}` : "import", self);
    return recordOf(self.rebase(link(uuidOf(name))));
  }

  /** A subject's predicates and objects, as its record will have them. */
  private fields(subject: Quad_Subject, draft: Draft): [Term, Term][] {
    const key = fromRdfJs(subject);
    if (this.trail.includes(key) || this.trail.length > MAX_DEPTH) {
      throw new InputError(
        `${this.options.source}: the links from ${labelOf(this.document.node(subject))} go round in a circle, or too deep`,
        "let links lead one way, from a run to what it used",
      );
    }
    this.trail.push(key);
    this.reached.add(key);
    const fields = (this.bySubject.get(key) ?? []).flatMap((statement): [Term, Term][] => {
      const { predicate, object } = statement;
      draft.written.push(statement);
      if (["assay:shapesVersion", "assay:imported"].includes(abbreviate(predicate.value))) return [];
      const blob = object.termType === "NamedNode" ? hashOfNiUri(object.value) : undefined;
      if (!blob || this.options.holdsBlob(blob)) return [[predicate, this.object(statement, draft)]];
      draft.changed = true;
      const owner = labelOf(this.document.node(draft.owner));
      this.notes.push(
        `${owner} comes without its ${abbreviate(predicate.value)}, so it is kept as a copy with a new id`,
      );
      return [[named("dcterms:source"), rdf.literal(object.value)]];
    });
    this.trail.pop();
    return fields;
  }

  private object({ predicate, object }: Quad, draft: Draft): Term {
    const key = fromRdfJs(object);
    if (!this.isDescribed(object)) return object;
    if (object.equals(draft.owner)) return link(SELF);
    if (recordClassOf(this.document.node(object))) {
      const { node } = this.record(object);
      draft.changed ||= node !== object.value;
      return link(node);
    }
    return valueIn(draft.parts, key, () => this.part(object, predicate.value, draft));
  }

  private isDescribed(object: Quad_Object): object is Quad_Subject {
    return object.termType === "BlankNode" || this.bySubject.has(fromRdfJs(object));
  }

  /** A part is named by its content. Settings and parameters are named as ours are, so that equal things are one node. */
  private part(subject: Quad_Subject, predicate: string, draft: Draft): Term {
    const fields = this.fields(subject, draft);
    const foreign = isGlobal(subject) && !predicate.startsWith(PREFIXES.assay);
    if (foreign && !subject.value.startsWith(`${draft.owner.value}#`))
      fields.push([named("owl:sameAs"), link(subject.value)]);
    const kind = ["setting", "parameter"].find((name) => predicate === expand(`assay:${name}`));
    const name = kind && this.document.node(subject).at("dcterms:identifier");
    const content = [...new Set(fields.map((field) => field.map(fromRdfJs).join(" ")))].sort().join("\n");
    // The round trip through UTF-8 replaces lone surrogates, which cannot be percent-encoded.
    const path = name
      ? `${kind}/${encodeURIComponent(Buffer.from(name).toString())}`
      : `part/${sha256(content).slice(0, 24)}`;
    const part = link(`${SELF}#${path}`);
    for (const [property, object] of fields) draft.self.node(part).addOut(property, object);
    return part;
  }
}

function isGlobal({ termType, value }: Quad_Subject): boolean {
  return termType === "NamedNode" && !value.startsWith(BASE);
}

/** Cuts results in the reporting ontology into records, whose IRIs depend on what they say and on nothing else. */
export function cutIntoRecords(quads: readonly Quad[], options: CutOptions): CutEvidence {
  return new Cutter(completed(quads, options.source), options).cut();
}
