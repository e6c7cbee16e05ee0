/* The entities of a model at one scale and seed: how many there are, their classes, and whom each is linked to. */
import { InputError } from "../../errors.js";
import { RandomStream } from "../random.js";
import { Draws, type Spread } from "./draws.js";
import { type Association, type Entities, type EntityType, givesClasses, MAX_ENTITIES, type Model } from "./model.js";

/** An object that may be used once is given up after so many draws, as officially. */
const DRAWS_FOR_UNUSED = 49;

/** Of a class's members, each 16th is noted, and the others are found from there. */
const STRIDE = 16;

class BitSet {
  readonly words: Int32Array;

  constructor(size: number) {
    this.words = new Int32Array(Math.ceil(size / 32));
  }

  has(index: number): boolean {
    return (((this.words[index >> 5] as number) >>> index) & 1) === 1;
  }

  add(index: number): void {
    this.words[index >> 5] = (this.words[index >> 5] as number) | (1 << index);
  }
}

/** Some entities of one type. A class takes three bits for each entity of the type. */
export class Members {
  readonly size: number;
  readonly #noted: Int32Array;

  /** @param order decides which members of a class are the popular ones */
  constructor(
    total: number,
    private readonly order: RandomStream,
    private readonly set?: BitSet,
  ) {
    let size = set ? 0 : total;
    this.#noted = new Int32Array(set ? Math.ceil(total / STRIDE) : 0);
    for (let index = 0; set && index < total; index++) {
      if (!set.has(index)) continue;
      if (size % STRIDE === 0) this.#noted[size / STRIDE] = index;
      size++;
    }
    this.size = size;
  }

  has(index: number): boolean {
    return this.set === undefined || this.set.has(index);
  }

  /** There must be a member. Those of a class are ranked in no particular order, as officially. */
  draw(draws: Draws, spread: Spread): number {
    const position = draws.position(this.size, spread);
    if (!this.set) return position;
    const rank = spread === "uniform" ? position : this.order.shuffled(this.size, position);
    const { words } = this.set;
    const noted = this.#noted[(rank / STRIDE) | 0] as number;
    let at = noted >> 5;
    let word = (words[at] as number) & (-1 << noted);
    for (let skip = rank % STRIDE; skip > 0; skip--) {
      word &= word - 1;
      while (word === 0) word = words[++at] as number;
    }
    return 32 * at + 31 - Math.clz32(word & -word);
  }
}

/** Draws one association's objects. It must be asked for each subject once, in order. */
export class Linker {
  readonly #draws: Draws;
  readonly #subjects: Members;
  readonly #objects: Members;
  readonly #used?: BitSet;
  #unused: number;

  constructor(
    private readonly association: Association,
    population: Population,
  ) {
    this.#draws = new Draws(population.seed, `association ${population.model.associations.indexOf(association)}`);
    this.#subjects = population.members(association.subjects);
    this.#objects = population.members(association.objects);
    this.#used = association.once ? new BitSet(population.count(association.objects.type)) : undefined;
    this.#unused = this.#objects.size;
  }

  /** Puts a subject's objects, which may repeat, in `into` from `start` on, and gives their end. */
  link(subject: number, into: Int32Array, start: number): number {
    const { count, countSpread, cover, spread } = this.association;
    const [draws, used] = [this.#draws, this.#used];
    if (this.#unused === 0 || !this.#subjects.has(subject) || draws.unit() >= cover) return start;
    let end = start;
    for (let left = countSpread ? draws.upTo(count, countSpread) : count; left > 0 && this.#unused > 0; left--) {
      let object = this.#objects.draw(draws, spread);
      if (used) {
        for (let n = 1; n < DRAWS_FOR_UNUSED && used.has(object); n++) object = this.#objects.draw(draws, spread);
        if (used.has(object)) continue;
        used.add(object);
        this.#unused--;
      }
      into[end++] = object;
    }
    return end;
  }
}

export class Population {
  readonly #members = new Map<string, Members>();

  constructor(
    readonly model: Model,
    readonly scale: number,
    readonly seed: string,
  ) {
    const large = model.types.find((type) => this.count(type) > MAX_ENTITIES);
    if (!large) return;
    const fix = `give a --scale of at most ${Math.floor(MAX_ENTITIES / large.count)}`;
    throw new InputError(`at scale ${scale}, ${large.name} would have 2^31 entities or more`, fix);
  }

  count(type: EntityType): number {
    return type.scales ? type.count * this.scale : type.count;
  }

  /** A class's members are found by drawing the `rdf:type` triples beforehand. */
  members({ type, class: wanted }: Entities): Members {
    const key = `${type.iri} ${wanted?.iri ?? ""}`;
    const known = this.#members.get(key);
    if (known) return known;
    const total = this.count(type);
    const set = wanted && new BitSet(total);
    for (const association of this.model.associations.filter(givesClasses)) {
      if (!set || association.subjects.type !== type || association.objects.type !== wanted?.type) continue;
      const [linker, classes] = [new Linker(association, this), new Int32Array(association.count)];
      for (let subject = 0; subject < total; subject++) {
        const end = linker.link(subject, classes, 0);
        for (let at = 0; at < end; at++) if (classes[at] === wanted.index) set.add(subject);
      }
    }
    const members = new Members(total, new RandomStream(this.seed, `watdiv order ${key}`), set);
    this.#members.set(key, members);
    return members;
  }
}
