import { Draws, type Spread } from "../../datasets/watdiv/draws.js";
import type { Literals } from "../../datasets/watdiv/language.js";
import { drawLiteral } from "../../datasets/watdiv/literals.js";
import type { Entities } from "../../datasets/watdiv/model.js";
import type { Population } from "../../datasets/watdiv/population.js";
import type { Parameters } from "../../operations/operation.js";
import { iri, text } from "../../terms.js";
import type { Shape } from "./shape.js";

/** What a placeholder stands for. */
export type Mapping = { readonly entities: Entities; readonly spread: Spread } | { readonly literals: Literals };

export interface Template {
  readonly name: string;
  readonly shape: Shape;
  /** Its triple patterns, if it is one basic graph pattern. */
  readonly patterns?: number;
  /** SPARQL, in which `%name%` is a placeholder. */
  readonly text: string;
  readonly mappings: ReadonlyMap<string, Mapping>;
}

export interface Instance {
  readonly parameters: Parameters;
  readonly text: string;
}

/** So many repeats in a row show that little else can be drawn. */
const MAX_REPEATS = 1000;

/** A literal goes in bare, as officially, so that it can be a number, or part of a string or an IRI. */
export function filled(template: string, values: ReadonlyMap<string, string>): string {
  return template.replace(/%([\w-]+)%/g, (whole, name: string) => values.get(name) ?? whole);
}

/** Why a template has no instance in this data, if so. */
export function obstacleTo({ mappings }: Template, population: Population): string | undefined {
  const limits = [...mappings.values()].flatMap((mapping) => ("entities" in mapping ? mapping.entities : []));
  const empty = limits.find((entities) => population.members(entities).size === 0);
  return empty && `at this scale no ${empty.type.name} is a ${empty.class?.name}`;
}

function drawValue(mapping: Mapping, population: Population, draws: Draws): string {
  if ("literals" in mapping) return drawLiteral(mapping.literals, draws);
  return iri(mapping.entities.type.iri + population.members(mapping.entities).draw(draws, mapping.spread));
}

/** Up to `most` different instances. Fewer are the first of more, and no template's draws disturb another's. */
export function instancesOf(template: Template, population: Population, most: number): Instance[] {
  if (obstacleTo(template, population)) return [];
  const draws = new Draws(population.seed, `instances ${template.name}`);
  const instances = new Map<string, Instance>();
  for (let repeats = 0; instances.size < most && repeats < MAX_REPEATS; repeats++) {
    const values = new Map(
      [...template.mappings].map(([name, mapping]) => [name, drawValue(mapping, population, draws)]),
    );
    const query = filled(template.text, values);
    if (instances.has(query)) continue;
    const terms = [...values].map(([name, value]) => [name, value.startsWith("<") ? value : text(value)]);
    instances.set(query, { parameters: Object.fromEntries(terms), text: query });
    repeats = 0;
  }
  return [...instances.values()];
}

/** In a few words, for reports. */
export function described({ shape, patterns, mappings }: Template): string {
  const size = patterns === undefined ? "" : `, ${patterns} ${patterns === 1 ? "pattern" : "patterns"}`;
  const constants = [...mappings].map(([name, mapping]) => {
    if ("literals" in mapping) return `; %${name}% is any ${mapping.literals.kind}`;
    const { type, class: limit } = mapping.entities;
    return `; %${name}% is any ${type.name}${limit ? ` of ${limit.name}` : ""}`;
  });
  return `${shape}${size}${constants.join("")}`;
}
