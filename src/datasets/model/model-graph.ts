import type { Quad, Term as RdfTerm } from "@rdfjs/types";
import { Parser } from "n3";
import { InputError, messageOf } from "../../errors.js";
import { grouped } from "../../grouped.js";

export const MODEL = "https://w3id.org/graph-assay/model#";
export const RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";

const ATTRIBUTE_KINDS: ReadonlyMap<string, string> = new Map([
  [`${MODEL}nodeAttribute`, "node attribute"],
  [`${MODEL}linkAttribute`, "link attribute"],
]);

export function localName(iri: string): string {
  return iri.replace(/^.*[#/:]/, "");
}

function keyOf(term: RdfTerm): string {
  return `${term.termType} ${term.value}`;
}

/** The statements of a model file. It notes which have been read, so that none is silently ignored. */
export class ModelGraph {
  readonly quads: readonly Quad[];
  private readonly prefixes = new Map<string, string>();
  private readonly bySubject: ReadonlyMap<string, Quad[]>;
  private readonly read = new Set<Quad>();

  constructor(
    readonly turtle: string,
    readonly source: string,
  ) {
    try {
      const parser = new Parser({ format: "text/turtle", baseIRI: "http://example.org/model" });
      this.quads = parser.parse(turtle, null, (prefix, namespace) => this.prefixes.set(prefix, namespace.value));
    } catch (error) {
      throw new InputError(
        `${source} is not valid Turtle: ${messageOf(error).slice(0, 300)}`,
        "correct that line or the end of the one before it, and save the file as UTF-8",
      );
    }
    this.bySubject = grouped(this.quads, ({ subject }) => keyOf(subject));
  }

  /** Without repeats, as RDF has it. */
  objects(subject: RdfTerm, predicate: string): RdfTerm[] {
    const quads = this.about(subject).filter((quad) => quad.predicate.value === predicate);
    for (const quad of quads) this.read.add(quad);
    return [...new Map(quads.map(({ object }) => [keyOf(object), object])).values()];
  }

  /** The objects of a model term, given by its local name. */
  all(subject: RdfTerm, name: string): RdfTerm[] {
    return this.objects(subject, MODEL + name);
  }

  one(subject: RdfTerm, name: string): RdfTerm | undefined {
    return this.all(subject, name)[0];
  }

  number(subject: RdfTerm, name: string): number | undefined {
    const term = this.one(subject, name);
    return term && Number(term.value);
  }

  flag(subject: RdfTerm, name: string): boolean | undefined {
    const term = this.one(subject, name);
    return term && (term.value === "true" || term.value === "1");
  }

  /** The local name of a node's type in the model vocabulary. */
  typeOf(subject: RdfTerm): string | undefined {
    const type = this.objects(subject, `${RDF}type`).find(({ value }) => value.startsWith(MODEL));
    return type && localName(type.value);
  }

  instancesOf(name: string): RdfTerm[] {
    const typings = this.quads.filter((q) => q.predicate.value === `${RDF}type` && q.object.value === MODEL + name);
    return [...new Map(typings.map(({ subject }) => [keyOf(subject), subject])).values()];
  }

  /** The members of an RDF list, or undefined if it is not one. */
  list(head: RdfTerm): RdfTerm[] | undefined {
    const members: RdfTerm[] = [];
    for (let cell: RdfTerm | undefined = head; cell && members.length <= this.quads.length; ) {
      if (cell.value === `${RDF}nil`) return members;
      members.push(...this.objects(cell, `${RDF}first`));
      cell = members.length > 0 ? this.objects(cell, `${RDF}rest`)[0] : undefined;
    }
    return undefined;
  }

  /** Refuses the first statement in the model vocabulary that nothing has read. `page` is the manual's on this model. */
  refuseUnread(page: string): void {
    const unread = this.quads.find((quad) => quad.predicate.value.startsWith(MODEL) && !this.read.has(quad));
    if (!unread) return;
    throw this.fault(
      unread.subject,
      `${this.short(unread.predicate.value)} has no effect here`,
      `remove it, or see in ${page} where it belongs and which terms exclude it`,
    );
  }

  /** An IRI as the file would write it. */
  short(iri: string): string {
    for (const [prefix, namespace] of this.prefixes) {
      if (iri === namespace + localName(iri)) return `${prefix}:${localName(iri)}`;
    }
    return `<${iri}>`;
  }

  /** An error that names the file, and the class and property, or the attribute, that a node belongs to. */
  fault(node: RdfTerm, cause: string, fix: string): InputError {
    const steps: string[] = [];
    const seen = new Set<string>();
    for (let at: RdfTerm | undefined = node; at && !seen.has(keyOf(at)); ) {
      const here: RdfTerm = at;
      seen.add(keyOf(here));
      const predicate = this.about(here).find((quad) => quad.predicate.value === `${MODEL}predicate`);
      if (predicate) steps.unshift(`property ${this.short(predicate.object.value)}`);
      const parent: Quad | undefined = this.quads.find((quad) => quad.object.equals(here));
      const kind = parent && ATTRIBUTE_KINDS.get(parent.predicate.value);
      const name = this.about(here).find((quad) => quad.predicate.value === `${MODEL}name`);
      if (kind) steps.unshift(name ? `${kind} "${name.object.value}"` : `a ${kind}`);
      if (here.termType === "NamedNode") {
        steps.unshift(this.short(here.value));
        break;
      }
      at = parent?.subject;
    }
    return new InputError(`${[this.source, ...steps].join(", ")}: ${cause}`, fix);
  }

  private about(subject: RdfTerm): readonly Quad[] {
    return this.bySubject.get(keyOf(subject)) ?? [];
  }
}
