/* What a walk's query is expected to give, from the model alone. */
import { expectedLinks } from "../../datasets/watdiv/generate.js";
import type { Association, Entities } from "../../datasets/watdiv/model.js";
import type { Population } from "../../datasets/watdiv/population.js";
import type { Step, Vertex } from "./walk.js";

export interface Estimate {
  /** The mean size of an answer. */
  readonly rows: number;
  /** That of the largest part of the query that holds its first constant, which a join may have to go through. */
  readonly work: number;
  /** Of an answer that is not empty. */
  readonly chance: number;
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** Close to the sum of 1/k^power for k from 1 to `size`. */
function harmonic(size: number, power: number): number {
  return power === 1 ? Math.log(size + 0.5) + 0.58 : 1 + 1 / (2 ** power - 2.5);
}

/** Of a branch that a `share` of the values have, with `degree` neighbours for each value on average. */
function branch(degree: number, share: number, beyond: Estimate): Estimate {
  const some = degree < share ? degree * beyond.chance : share * (1 - (1 - beyond.chance) ** (degree / share || 0));
  return { rows: degree * beyond.rows, work: Math.max(1, degree * beyond.work), chance: some };
}

const LEAF: Estimate = { rows: 1, work: 1, chance: 1 };

export class Estimator {
  /** @param unit at scale 1, which tells how common each class is */
  constructor(
    private readonly unit: Population,
    private readonly scale: number,
  ) {}

  readonly #sizeOf = (entities: Entities): number =>
    this.unit.members(entities).size * (entities.type.scales ? this.scale : 1);

  /** The chance that what a vertex stands for is among some entities. */
  #within({ entities: own }: Vertex, entities: Entities): number {
    if (own?.type !== entities.type) return 0;
    if (!entities.class) return 1;
    return own.class ? Number(own.class.iri === entities.class.iri) : this.#sizeOf(entities) / this.#sizeOf(own);
  }

  /** The associations that can make a step's triples, each with the chance that the subject and the object are theirs. */
  #makers({ subject, predicate, object }: Step): { association: Association; from: number; to: number }[] {
    return this.unit.model.associations
      .filter((association) => association.predicate.iri === predicate.iri)
      .map((association) => ({
        association,
        from: this.#within(subject, association.subjects),
        to: this.#within(object, association.objects),
      }))
      .filter(({ from, to }) => from * to > 0);
  }

  /** The triples that are expected for one subject and one object, or for one subject and any literal. */
  #density(step: Step): number {
    const { subject, predicate, object } = step;
    if (!object.entities) {
      const groups = subject.entities?.type.groups ?? [];
      const having = groups.filter(({ attributes }) => attributes.some((each) => each.predicate.iri === predicate.iri));
      return sum(having.map(({ subjects, probability }) => probability * this.#within(subject, subjects)));
    }
    const chances = this.#makers(step).map(({ association, from, to }) => {
      const pairs = this.#sizeOf(association.subjects) * this.#sizeOf(association.objects);
      return pairs && (expectedLinks(association, this.#sizeOf) / pairs) * from * to;
    });
    return Math.min(1, sum(chances));
  }

  /** The share of a vertex's values that can have the step at all. */
  #share(step: Step, near: Vertex): number {
    const out = near === step.subject;
    const shares = this.#makers(step).map(({ association, from, to }) => (out ? from * association.cover : to));
    return step.object.entities ? Math.min(1, sum(shares)) : 1;
  }

  /** How much more often Zipf's draws meet in one of a vertex's values than even ones do. */
  #skew(vertex: Vertex, steps: readonly Step[], size: number): number {
    const isSkewed = (step: Step): boolean => this.#makers(step).some((each) => each.association.spread === "zipfian");
    const power = steps.filter((step) => step.object === vertex && isSkewed(step)).length;
    return power < 2 || size < 2 ? 1 : (size ** (power - 1) * harmonic(size, power)) / harmonic(size, 1) ** power;
  }

  /** Takes the steps to be independent, and goes through them as a tree. One that closes a cycle is a filter. */
  of(steps: readonly Step[], constants: readonly Vertex[]): Estimate {
    const [left, seen] = [new Set(steps), new Set<Vertex>()];
    const valuesOf = (vertex: Vertex): number =>
      Math.min(vertex.entities ? this.#sizeOf(vertex.entities) : 1, constants.includes(vertex) ? 1 : Infinity);
    const from = (near: Vertex): Estimate => {
      seen.add(near);
      const skew = this.#skew(near, steps, valuesOf(near));
      let [rows, work, chance] = [skew, skew, 1];
      for (const step of left) {
        if (step.subject !== near && step.object !== near) continue;
        left.delete(step);
        const far = step.subject === near ? step.object : step.subject;
        const [values, beyond] = seen.has(far) ? [1, LEAF] : [valuesOf(far), from(far)];
        const one = branch(this.#density(step) * values, this.#share(step, near), beyond);
        [rows, work, chance] = [rows * one.rows, work * one.work, chance * one.chance];
      }
      return { rows, work, chance };
    };
    const root = constants[0] ?? (steps[0] as Step).subject;
    return branch(valuesOf(root), 1, from(root));
  }
}
