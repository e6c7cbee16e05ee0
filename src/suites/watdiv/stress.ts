/* The stress workload: random templates, which depend on the model and the seed, and not on the scale. */
import { Draws } from "../../datasets/watdiv/draws.js";
import type { Entities, Model } from "../../datasets/watdiv/model.js";
import { Population } from "../../datasets/watdiv/population.js";
import { InputError } from "../../errors.js";
import { iri } from "../../terms.js";
import { Estimator } from "./estimate.js";
import type { Template } from "./instances.js";
import { SHAPES, shapeOf } from "./shape.js";
import { type Step, type Vertex, walk, waysOf } from "./walk.js";

export interface Stress {
  readonly count: number;
  readonly maxPatterns: number;
  readonly constants: number;
}

/** For each unit of the scale, the most that is expected of a template, so that its answers can be checked. */
const [MAX_ROWS, MAX_WORK] = [10_000, 100_000];

/** A template must keep to that at both these scales. */
const SCALES = [1, 100];

/** The least chance of an answer that is not empty, at both. */
const MIN_CHANCE = 0.25;

/** Walks of one size, before a size is drawn anew, and all the walks for one template. */
const [WALKS_OF_A_SIZE, MAX_WALKS] = [100, 3000];

function templateOf(name: string, steps: readonly Step[], constants: readonly Vertex[]): Template {
  const vertices = [...new Set(steps.flatMap(({ subject, object }) => [subject, object]))];
  const nameOf = (vertex: Vertex): string => `v${vertices.indexOf(vertex)}`;
  const termOf = (vertex: Vertex): string =>
    constants.includes(vertex) ? `%${nameOf(vertex)}%` : `?${nameOf(vertex)}`;
  const lines = steps.map(
    ({ subject, predicate, object }) => `  ${termOf(subject)} ${iri(predicate.iri)} ${termOf(object)} .\n`,
  );
  const variables = vertices.filter((vertex) => !constants.includes(vertex)).map(termOf);
  const placeholders = vertices.filter((vertex) => constants.includes(vertex));
  return {
    name,
    shape: shapeOf(steps.map(({ subject, object }) => [nameOf(subject), nameOf(object)])),
    patterns: steps.length,
    text: `SELECT ${variables.join(" ")} WHERE {\n${lines.join("")}}`,
    mappings: new Map(
      placeholders.map((each) => [nameOf(each), { entities: each.entities as Entities, spread: "uniform" }]),
    ),
  };
}

/** Entities at the ends of the graph: a constant in its midst would cut the query in two. One variable must be left. */
function constantsOf(steps: readonly Step[], wanted: number, draws: Draws): Vertex[] | undefined {
  const all = steps.flatMap(({ subject, object }) => [subject, object]);
  const ends = all.filter((vertex) => vertex.entities && all.indexOf(vertex) === all.lastIndexOf(vertex));
  if (ends.length < wanted || new Set(all).size === wanted) return undefined;
  return Array.from({ length: wanted }, () => ends.splice(draws.below(ends.length), 1)).flat();
}

function isFit(steps: readonly Step[], constants: readonly Vertex[], unit: Population, scale: number): boolean {
  const { rows, work, chance } = new Estimator(unit, scale).of(steps, constants);
  return rows <= MAX_ROWS * scale && work <= MAX_WORK * scale && chance >= MIN_CHANCE;
}

/** Different templates, named T1, T2 and so on. Fewer are the first of more. */
export function stressTemplates(model: Model, seed: string, { count, maxPatterns, constants }: Stress): Template[] {
  const [ways, unit, draws] = [waysOf(model), new Population(model, 1, seed), new Draws(seed, "stress")];
  const templates = new Map<string, Template>();
  for (let walks = 0, size = 0; templates.size < count; walks++) {
    if (walks === MAX_WALKS) {
      throw new InputError(
        `${model.source} gives only ${templates.size} templates with --max-patterns ${maxPatterns} and --constants ${constants}`,
        "ask for fewer with --stress, raise --max-patterns, or change --constants",
      );
    }
    if (walks % WALKS_OF_A_SIZE === 0) size = 1 + draws.below(maxPatterns);
    const steps = walk(ways, size, draws);
    const fixed = steps.length === size && constantsOf(steps, constants, draws);
    if (!fixed) continue;
    const template = templateOf(`T${templates.size + 1}`, steps, fixed);
    // The classes take turns, as far as the model and the size allow.
    if (walks < MAX_WALKS / 2 && template.shape !== SHAPES[templates.size % SHAPES.length]) continue;
    if (templates.has(template.text) || !SCALES.every((scale) => isFit(steps, fixed, unit, scale))) continue;
    templates.set(template.text, template);
    walks = -1;
  }
  return [...templates.values()];
}
