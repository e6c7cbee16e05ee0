import { isTripleTerm, mapLeaves } from "../../rdf12-terms.js";
import type { Term } from "../../terms.js";
import { grown } from "../grow.js";
import { KeyTable } from "./key-table.js";
import { TermTable } from "./term-table.js";

const RDF_TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>";

/** Of classes, and of properties, the largest this many have a partition. */
export const MAX_PARTITIONS = 100;

/** An IRI as a term, and its instances or triples. */
export type Partition = readonly [term: Term, count: number];

/** The statistics of VoID (https://www.w3.org/TR/void/), over distinct triples. */
export interface VoidCounts {
  readonly distinctSubjects: number;
  readonly distinctObjects: number;
  readonly properties: number;
  readonly classes: number;
  /** Subjects that have a class. */
  readonly entities: number;
  readonly classPartitions: readonly Partition[];
  readonly propertyPartitions: readonly Partition[];
}

/** A set of numbers, a byte each. */
class Marks {
  size = 0;
  private marked = new Uint8Array(1024);

  /** Whether the number is new. */
  add(number: number): boolean {
    if (number >= this.marked.length) this.marked = grown(this.marked, number + 1);
    if (this.marked[number]) return false;
    this.marked[number] = 1;
    this.size++;
    return true;
  }
}

/** Distinct statements, and what is left of them if literals of equal value are one term. */
export class Statements {
  all = 0;
  fewest = 0;

  note(valueIsNew: boolean): void {
    this.all++;
    if (valueIsNew) this.fewest++;
  }
}

function spelt(term: Term, number: number): Term {
  return term[0] === "_" ? `_:b${number}` : term;
}

/** Counts by term. */
class Tally extends Map<number, [term: Term, count: number]> {
  count(number: number, term: Term): void {
    const entry = this.get(number);
    if (entry) entry[1]++;
    else this.set(number, [term, 1]);
  }
}

function largest(counts: Tally): Partition[] {
  return [...counts.values()]
    .filter(([term]) => term.startsWith("<"))
    .sort(([a, many], [b, more]) => more - many || (a < b ? -1 : 1))
    .slice(0, MAX_PARTITIONS);
}

/** Tells new statements from repeats, and counts them. */
export class Census {
  /** A triple that is in several graphs counts once here, as in the statistics. */
  readonly union = new Statements();
  readonly unnamed = new Statements();
  readonly named = new Statements();
  /** The names of the graphs, as the copy spells them. */
  readonly graphs = new Set<Term>();
  private readonly terms = new TermTable();
  private readonly seen = new KeyTable();
  private readonly seenByValue = new KeyTable();
  /** These three hold the numbers that the two tables above gave. */
  private readonly inDefault = new Marks();
  private readonly inDefaultByValue = new Marks();
  private readonly inNamed = new KeyTable();
  private readonly subjects = new Marks();
  private readonly objects = new Marks();
  private readonly entities = new Marks();
  private readonly classes = new Tally();
  private readonly properties = new Tally();
  /** For a literal with a datatype, by its number: that of its value, plus one. */
  private values = new Int32Array(1024);
  /** Most statements have the subject of the one before. */
  private readonly last = { subject: "", number: 0 };

  /** @param byValue gives one term for all the spellings of a value */
  constructor(private readonly byValue: (term: Term) => Term) {}

  /**
   * The line of N-Quads for a new statement, with blank nodes numbered as they appear; nothing for a repeat.
   * @param written the object as the line is to spell it
   */
  add(subject: Term, predicate: Term, object: Term, graph?: Term, written = object): string {
    const { terms, last } = this;
    if (subject !== last.subject) [last.subject, last.number] = [subject, terms.numberOf(subject)];
    const [s, p, o] = [last.number, terms.numberOf(predicate), terms.numberOf(object)];
    const [triples, values] = [this.seen.size, this.seenByValue.size];
    const triple = this.seen.numberOf(s, p, o);
    const value = this.valueNumberOf(s, p, o, object);
    if (triple === triples) {
      this.union.note(value === undefined || value === values);
      this.describe(s, p, predicate, o, object);
    }
    const end = isTripleTerm(written)
      ? mapLeaves(written, (leaf) => spelt(leaf, terms.numberOf(leaf)))
      : spelt(written, o);
    const line = `${spelt(subject, s)} ${predicate} ${end}`;
    if (graph === undefined) {
      if (!this.inDefault.add(triple)) return "";
      this.unnamed.note(value === undefined || this.inDefaultByValue.add(value));
      return `${line} .\n`;
    }
    const g = terms.numberOf(graph);
    if (!this.inNamed.add(g, triple, 0)) return "";
    this.named.note(value === undefined || this.inNamed.add(g, value, 1));
    this.graphs.add(spelt(graph, g));
    return `${line} ${spelt(graph, g)} .\n`;
  }

  counts(): VoidCounts {
    return {
      distinctSubjects: this.subjects.size,
      distinctObjects: this.objects.size,
      properties: this.properties.size,
      classes: this.classes.size,
      entities: this.entities.size,
      classPartitions: largest(this.classes),
      propertyPartitions: largest(this.properties),
    };
  }

  private describe(s: number, p: number, predicate: Term, o: number, object: Term): void {
    this.subjects.add(s);
    this.objects.add(o);
    this.properties.count(p, predicate);
    if (predicate !== RDF_TYPE) return;
    this.entities.add(s);
    this.classes.count(o, object);
  }

  /** One number for the triples that differ only in how a literal is spelt; nothing if the object has no datatype. */
  private valueNumberOf(s: number, p: number, o: number, object: Term): number | undefined {
    if (object[0] !== '"' || object[object.length - 1] !== ">") return undefined;
    if (o >= this.values.length) this.values = grown(this.values, o + 1);
    this.values[o] ||= 1 + this.terms.numberOf(this.byValue(object));
    return this.seenByValue.numberOf(s, p, (this.values[o] as number) - 1);
  }
}
