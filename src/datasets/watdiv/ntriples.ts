/* The data as N-Triples: one subject after another, and each triple once. */
import { InputError } from "../../errors.js";
import { grouped } from "../../grouped.js";
import { Bytes } from "../bytes.js";
import type { Chunk } from "../rdf-generator.js";
import { Draws } from "./draws.js";
import type { Literals } from "./language.js";
import { LITERAL_BYTES, writeLiteral } from "./literals.js";
import type { Association, EntityType } from "./model.js";
import { Linker, type Members, type Population } from "./population.js";

const CHUNK_BYTES = 1 << 20;
const MAX_SUBJECT_BYTES = 48 << 20;

/** Two numbers of ten digits, and a line's punctuation. */
const LINE_BYTES = 40;

const [END_OF_IRI, END_OF_LITERAL] = [Bytes.of("> .\n"), Bytes.of('" .\n')];

interface Group {
  readonly subjects: Members;
  readonly probability: number;
  readonly attributes: readonly {
    /** What stands between the subject's number and the literal's text. */
    readonly middle: Bytes;
    readonly literals: Literals;
    /** Another attribute of the type has the same predicate, and may draw the same literal. */
    readonly shared: boolean;
  }[];
}

/** The associations that could draw the same triple. */
interface Links {
  /** What stands between the subject's number and the object's. */
  readonly middle: Bytes;
  readonly linkers: readonly Linker[];
}

/** Moves the first of each number to the front, in order, through a hash table that is a quarter full at most. */
function withoutRepeats(numbers: Int32Array, length: number, table: Int32Array): number {
  if (length < 2) return length;
  const shift = Math.clz32(length) - 2;
  const mask = -1 >>> shift;
  table.fill(-1, 0, mask + 1);
  let kept = 0;
  for (let at = 0; at < length; at++) {
    const number = numbers[at] as number;
    let slot = Math.imul(number, 0x9e3779b9) >>> shift;
    while (table[slot] !== -1 && table[slot] !== number) slot = (slot + 1) & mask;
    if (table[slot] === number) continue;
    table[slot] = number;
    numbers[kept++] = number;
  }
  return kept;
}

const associationsOf = (type: EntityType, { model }: Population): Association[] =>
  model.associations.filter(({ subjects }) => subjects.type === type);

/** The most that one entity's triples can take. */
export function subjectBytes(type: EntityType, population: Population): number {
  const line = (...iris: string[]): number => LINE_BYTES + Buffer.byteLength(type.iri + iris.join(""));
  const bytes = [
    ...type.groups.flatMap((group) => group.attributes.map(({ predicate }) => line(predicate.iri) + LITERAL_BYTES)),
    ...associationsOf(type, population).map((each) => each.count * line(each.predicate.iri, each.objects.type.iri)),
  ].reduce((sum, each) => sum + each, 0);
  if (bytes <= MAX_SUBJECT_BYTES) return bytes;
  const cause = `${population.model.source}: the triples of one ${type.name} could take more than 48 MB`;
  throw new InputError(cause, "give its associations fewer objects");
}

/** Writes the entities of one type, which it must be asked for in order. */
class SubjectWriter {
  readonly #start: Bytes;
  readonly #draws: Draws;
  readonly #groups: readonly Group[];
  readonly #links: readonly Links[];
  readonly #objects: Int32Array;
  readonly #table: Int32Array;
  readonly #lines = new Set<string>();

  constructor(type: EntityType, population: Population) {
    const associations = associationsOf(type, population);
    const byPredicate = grouped(
      type.groups.flatMap(({ attributes }) => attributes),
      ({ predicate }) => predicate.iri,
    );
    this.#start = Bytes.of(`<${type.iri}`);
    this.#draws = new Draws(population.seed, `attributes ${type.iri}`);
    this.#groups = type.groups.map(({ subjects, probability, attributes }) => ({
      subjects: population.members(subjects),
      probability,
      attributes: attributes.map(({ predicate, literals }) => ({
        middle: Bytes.of(`> <${predicate.iri}> "`),
        literals,
        shared: byPredicate.get(predicate.iri)?.length !== 1,
      })),
    }));
    this.#links = [...grouped(associations, (each) => `> <${each.predicate.iri}> <${each.objects.type.iri}`)].map(
      ([middle, alike]) => ({ middle: Bytes.of(middle), linkers: alike.map((each) => new Linker(each, population)) }),
    );
    this.#objects = new Int32Array(associations.reduce((sum, { count }) => sum + count, 0));
    this.#table = new Int32Array(8 * this.#objects.length);
  }

  #begin(out: Bytes, subject: number, middle: Bytes): void {
    out.append(this.#start);
    out.appendInteger(subject);
    out.append(middle);
  }

  /** @returns the number of triples */
  writeAttributes(out: Bytes, subject: number): number {
    let triples = 0;
    if (this.#lines.size > 0) this.#lines.clear();
    for (const { subjects, probability, attributes } of this.#groups) {
      if (!subjects.has(subject) || this.#draws.unit() >= probability) continue;
      for (const { middle, literals, shared } of attributes) {
        const start = out.length;
        this.#begin(out, subject, middle);
        writeLiteral(out, literals, this.#draws);
        out.append(END_OF_LITERAL);
        if (shared && this.#lines.size === this.#lines.add(out.buffer.toString("latin1", start, out.length)).size) {
          out.length = start;
        } else triples++;
      }
    }
    return triples;
  }

  /** @returns the number of triples */
  writeLinks(out: Bytes, subject: number): number {
    const objects = this.#objects;
    let triples = 0;
    for (const { middle, linkers } of this.#links) {
      let drawn = 0;
      for (const linker of linkers) drawn = linker.link(subject, objects, drawn);
      const count = withoutRepeats(objects, drawn, this.#table);
      if (count === 0) continue;
      const start = out.length;
      this.#begin(out, subject, middle);
      const length = out.length - start;
      for (let at = 0; at < count; at++) {
        if (at > 0) out.appendRange(out.view, start, length);
        out.appendInteger(objects[at] as number);
        out.append(END_OF_IRI);
      }
      triples += count;
    }
    return triples;
  }
}

/** A step is an entity. Two buffers take turns. */
export function* ntriplesChunks(population: Population): Generator<Chunk> {
  const { types } = population.model;
  const capacity = CHUNK_BYTES + types.reduce((most, type) => Math.max(most, subjectBytes(type, population)), 0);
  let [out, other] = [new Bytes(capacity), new Bytes(capacity)];
  let [triples, steps] = [0, 0];
  for (const type of types) {
    const [writer, count] = [new SubjectWriter(type, population), population.count(type)];
    for (let subject = 0; subject < count; subject++) {
      triples += writer.writeAttributes(out, subject) + writer.writeLinks(out, subject);
      // Entities without triples must not keep an interrupt waiting.
      if (++steps < CHUNK_BYTES && out.length < CHUNK_BYTES) continue;
      yield { bytes: out.contents(), triples, steps };
      [out, other, triples, steps] = [other, out, 0, 0];
      out.length = 0;
    }
  }
  yield { bytes: out.contents(), triples, steps };
}
