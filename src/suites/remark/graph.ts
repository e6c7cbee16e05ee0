import type { RemarkClass, RemarkData, RemarkProperty } from "../../datasets/remark/data.js";
import { valueIn } from "../../grouped.js";
import type { Term, Triple } from "../../terms.js";
import { hashOf, KeyIndex } from "./key-index.js";
import { type Nesting, surveyNesting } from "./nesting.js";

/** An instance, numbered across all classes. */
export type Node = number;

/** A class, with the number of its first instance. */
export interface Extent {
  readonly members: RemarkClass;
  readonly first: Node;
}

export function propertyOf(members: RemarkClass, predicate: Term): RemarkProperty | undefined {
  return members.properties.find((property) => property.predicate === predicate);
}

/**
 * The oracle's view of the data: one graph over all classes, because a query matches a predicate whichever class has it.
 * Forward steps are computed from the model. Backward steps use an index of numbers, built when first needed.
 */
export class Graph {
  readonly extents: readonly Extent[];
  readonly size: number = 0;
  readonly #indexes = new Map<string, KeyIndex>();
  readonly #nestings = new Map<Extent, Nesting>();

  constructor(readonly data: RemarkData) {
    const extents: Extent[] = [];
    for (const members of data.classes.values()) {
      extents.push({ members, first: this.size });
      this.size += members.count;
    }
    this.extents = extents;
  }

  extent(name: string | undefined): Extent {
    const extent = this.extents.find(({ members }) => members.name === name);
    if (extent === undefined) throw new RangeError(`the data has no class ${name}`);
    return extent;
  }

  extentOf(node: Node): Extent {
    const extent = this.extents.find(({ members, first }) => node < first + members.count);
    if (extent === undefined) throw new RangeError(`the data has no instance ${node}`);
    return extent;
  }

  term(node: Node): Term {
    const { members, first } = this.extentOf(node);
    return members.instance(node - first);
  }

  describe(node: Node): Triple[] {
    const { members, first } = this.extentOf(node);
    return members.describe(node - first);
  }

  values(node: Node, predicate: Term): Term[] {
    const { members, first } = this.extentOf(node);
    return propertyOf(members, predicate) ? members.values(node - first, predicate) : [];
  }

  /** The instances that a node refers to. */
  targets(node: Node, predicate: Term): Node[] {
    const { members, first } = this.extentOf(node);
    const property = propertyOf(members, predicate);
    if (property?.range !== "reference") return [];
    const offset = this.extent(property.target).first;
    return members.references(node - first, predicate).map((index) => offset + index);
  }

  /** The instances that refer to a node, or the first `limit` of them. */
  sources(predicate: Term, node: Node, limit?: number): Node[] {
    return this.#inverse(predicate).members(node, node, limit);
  }

  inDegree(predicate: Term, node: Node): number {
    return this.#inverse(predicate).count(node);
  }

  /** The predicates by which anything can refer to an instance of a class. */
  linksTo({ members }: Extent): Term[] {
    const properties = this.extents.flatMap((extent) => extent.members.properties);
    const inbound = properties.filter(({ range, target }) => range === "reference" && target === members.name);
    return [...new Set(inbound.map(({ predicate }) => predicate))];
  }

  nesting(extent: Extent): Nesting {
    return valueIn(this.#nestings, extent, () => surveyNesting(extent.members));
  }

  /** The instances whose nested nodes refer to a node. */
  nestedSources(node: Node): Node[] {
    const term = this.term(node);
    const candidates = this.extents.flatMap((extent) => {
      const indexes = this.nesting(extent).mentions.members(hashOf(term));
      return indexes.map((index) => extent.first + index);
    });
    return [...new Set(candidates)].filter((owner) =>
      this.describe(owner).some(([subject, , object]) => object === term && subject !== this.term(owner)),
    );
  }

  /** The instances that have a value. */
  holders(predicate: Term, value: Term): Node[] {
    const candidates = this.#byValue(predicate).members(hashOf(value));
    return [...new Set(candidates)].filter((node) => this.values(node, predicate).includes(value));
  }

  /** The different values of a predicate, by number. Of two with the same hash, only one is offered. */
  distinctValues(predicate: Term): { readonly count: number; at(number: number): Term[] } {
    const index = this.#byValue(predicate);
    const cuts = index.cuts(1);
    const at = (number: number): Term[] => {
      const position = cuts[number] ?? 0;
      const values = this.values(index.memberAt(position), predicate);
      return values.filter((value) => hashOf(value) === index.keyAt(position)).slice(0, 1);
    };
    return { count: cuts.length, at };
  }

  /** An index of the instances that may have a predicate, under 32-bit keys. It is built once for each `purpose`. */
  index(purpose: string, predicate: Term, keysOf: (node: Node) => number[]): KeyIndex {
    const name = purpose + predicate;
    const index =
      this.#indexes.get(name) ??
      new KeyIndex((add) => {
        for (const { members, first } of this.extents.filter((extent) => propertyOf(extent.members, predicate))) {
          for (let node = first; node < first + members.count; node++) for (const key of keysOf(node)) add(key, node);
        }
      });
    this.#indexes.set(name, index);
    return index;
  }

  #inverse(predicate: Term): KeyIndex {
    return this.index("target", predicate, (node) => this.targets(node, predicate));
  }

  #byValue(predicate: Term): KeyIndex {
    return this.index("value", predicate, (node) => this.values(node, predicate).map(hashOf));
  }
}

/** What one step reaches from any of the nodes, each once. */
export function step<Item>(items: readonly Item[], next: (item: Item) => readonly Item[]): Item[] {
  const reached = new Set<Item>();
  for (const item of items) for (const neighbour of next(item)) reached.add(neighbour);
  return [...reached];
}

/** The starting points and all that any number of steps reaches, each once. Cycles do no harm. */
export function closure<Item>(starts: readonly Item[], next: (item: Item) => readonly Item[]): Item[] {
  const reached = new Set(starts);
  for (const item of reached) for (const neighbour of next(item)) reached.add(neighbour);
  return [...reached];
}
