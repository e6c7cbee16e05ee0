/* A query's graph, grown by a random walk over the model. */
import type { Draws } from "../../datasets/watdiv/draws.js";
import type { Entities, Model, Name } from "../../datasets/watdiv/model.js";
import { grouped } from "../../grouped.js";

/** A variable or a placeholder. One without entities stands for a literal. */
export interface Vertex {
  entities?: Entities;
}

export interface Step {
  readonly subject: Vertex;
  readonly predicate: Name;
  readonly object: Vertex;
}

/** A kind of triple that the model makes. */
interface Way {
  readonly subjects: Entities;
  readonly predicate: Name;
  readonly objects?: Entities;
}

/** How often a step leads to a vertex that is there already, where one fits, and so closes a cycle. */
const CLOSING = 0.1;

/** The entities that several limits admit together, as far as one class can say. */
function joined(limits: readonly Entities[]): Entities {
  const first = limits[0] as Entities;
  return limits.every((each) => each.class?.iri === first.class?.iri) ? first : { type: first.type };
}

/** One for each predicate between two types. It has a class only if the predicate implies it, since no query names it. */
export function waysOf({ types, associations }: Model): Way[] {
  const groups = types.flatMap((type) => type.groups);
  const attributes = groups.flatMap(({ subjects, attributes }) =>
    attributes.map(({ predicate }) => ({ subjects, predicate })),
  );
  const keyOf = ({ subjects, predicate, objects }: Way): string =>
    `${subjects.type.iri} ${predicate.iri} ${objects?.type.iri}`;
  return [...grouped<Way, string>([...attributes, ...associations], keyOf).values()].map((alike) => {
    const { predicate, objects } = alike[0] as Way;
    const subjects = joined(alike.map((way) => way.subjects));
    return { subjects, predicate, objects: objects && joined(alike.flatMap((way) => way.objects ?? [])) };
  });
}

/** Whether a vertex can stand for these entities without being given a second class. */
function fits({ entities: own }: Vertex, entities: Entities | undefined): boolean {
  if (!own || own.type !== entities?.type) return false;
  return !own.class || !entities.class || own.class.iri === entities.class.iri;
}

/** A connected graph of `size` steps, or of fewer if the walk is stuck. No vertex has a predicate twice on one side. */
export function walk(ways: readonly Way[], size: number, draws: Draws): Step[] {
  const steps: Step[] = [];
  const vertices: Vertex[] = [{ entities: draws.pick(ways).subjects }];
  // A restless walk makes chains, and a settled one stars.
  const restlessness = Math.min(1, 1.5 * draws.unit() ** 2);
  const isFree = (vertex: Vertex, side: "subject" | "object", { predicate }: Way): boolean =>
    !steps.some((step) => step[side] === vertex && step.predicate.iri === predicate.iri);
  let here = vertices[0] as Vertex;
  for (let tries = 0; steps.length < size && tries < 4 * size; tries++) {
    const moves = [
      ...ways
        .filter((way) => fits(here, way.subjects) && isFree(here, "subject", way))
        .map((way) => ({ way, out: true })),
      ...ways
        .filter((way) => fits(here, way.objects) && isFree(here, "object", way))
        .map((way) => ({ way, out: false })),
    ];
    const moving = draws.unit() < restlessness;
    const onward = moving ? moves.filter(({ way }) => way.objects) : [];
    if (moves.length === 0) {
      here = draws.pick(vertices);
      continue;
    }
    const { way, out } = draws.pick(onward.length > 0 ? onward : moves);
    const [near, far] = out ? [way.subjects, way.objects] : [way.objects, way.subjects];
    const known = vertices.filter(
      (each) => each !== here && fits(each, far) && isFree(each, out ? "object" : "subject", way),
    );
    const closes = known.length > 0 && draws.unit() < CLOSING;
    const there: Vertex = closes ? draws.pick(known) : { entities: far };
    if (near?.class) here.entities = near;
    if (far?.class) there.entities = far;
    if (far && !closes) vertices.push(there);
    steps.push({ subject: out ? here : there, predicate: way.predicate, object: out ? there : here });
    if (moving && far) here = there;
  }
  return steps;
}
