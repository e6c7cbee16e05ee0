/* LUBM's triples as bytes. With `closure`, each comes with those that follow from it under the ontology. */
import { Bytes } from "../bytes.js";
import type { Chunk } from "../rdf-generator.js";
import { rdf, ub } from "./ontology.js";

/** A department has at most 18,000 triples with their closure, and none takes 300 bytes. */
const CAPACITY = 6 << 20;

const END = Bytes.of(" .\n");
const TEXT_END = Bytes.of('" .\n');
const [ANGLE, QUOTE, SLASH] = [62, 34, 47];

export const predicate = (name: string): Bytes => Bytes.of(` ${ub(name)} `);

/** A class, with what follows a subject in each line that types it. */
export interface Kind {
  readonly name: Bytes;
  readonly typed: Bytes;
  readonly entailed: readonly Bytes[];
}

/** @param entailed the further classes of each instance that the generator makes */
export function kind(name: string, entailed = ""): Kind {
  const typed = (one: string): Bytes => Bytes.of(` ${rdf("type")} ${ub(one)} .\n`);
  return { name: Bytes.of(name), typed: typed(name), entailed: entailed ? entailed.split(" ").map(typed) : [] };
}

/** Spells into `name` the IRI of a numbered thing under another. */
export function under(name: Bytes, parent: Bytes, own: Kind, number: number): Bytes {
  name.length = 0;
  name.appendRange(parent.view, 0, parent.length - 1);
  name.appendByte(SLASH);
  name.append(own.name);
  name.appendInteger(number);
  name.appendByte(ANGLE);
  return name;
}

export class Lines {
  #out = new Bytes(CAPACITY);
  #spare = new Bytes(CAPACITY);
  #triples = 0;

  constructor(readonly closure: boolean) {}

  type(subject: Bytes, { typed, entailed }: Kind): void {
    this.#line(subject, typed);
    if (this.closure) for (const rest of entailed) this.#line(subject, rest);
  }

  link(subject: Bytes, property: Bytes, object: Bytes): void {
    this.#line(subject, property);
    this.#out.append(object);
    this.#out.append(END);
  }

  /** A link that only the closure has. */
  infer(subject: Bytes, property: Bytes, object: Bytes): void {
    if (this.closure) this.link(subject, property, object);
  }

  /** A word and a number, as in "Course7", and perhaps more. */
  text(subject: Bytes, property: Bytes, word: Bytes, number: number, more?: Bytes): void {
    const out = this.#out;
    this.#line(subject, property);
    out.appendByte(QUOTE);
    out.append(word);
    out.appendInteger(number);
    if (more) out.append(more);
    out.append(TEXT_END);
  }

  /** What has been written since the last one. */
  take(steps: number): Chunk {
    const chunk = { bytes: this.#out.contents(), triples: this.#triples, steps };
    [this.#out, this.#spare] = [this.#spare, this.#out];
    this.#out.length = 0;
    this.#triples = 0;
    return chunk;
  }

  #line(subject: Bytes, next: Bytes): void {
    this.#out.append(subject);
    this.#out.append(next);
    this.#triples++;
  }
}
