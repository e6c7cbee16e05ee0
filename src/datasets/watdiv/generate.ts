import { InputError } from "../../errors.js";
import { sha256Of } from "../model/model-file.js";
import type { RdfGenerator } from "../rdf-generator.js";
import { readSource } from "./language.js";
import { type Association, type Entities, type Model, readModel } from "./model.js";
import { ntriplesChunks, subjectBytes } from "./ntriples.js";
import { Population } from "./population.js";
import { modelIn, WHERE_TO_GET } from "./tools.js";

/** Raise it whenever the same model, scale and seed would give other triples. The golden test tells. */
export const GENERATOR_VERSION = "1";

/** Of WatDiv 0.6's `wsdbm-data-model.txt`. */
const OFFICIAL_MODEL = "8a888eded6552b981857f7f0cd0c92cf04de3cf4801ec91dba9e4dd18a32bf76";

/** A checkout on Windows changes line ends, and nothing that matters. */
export const hashOfLines = (text: string): string => sha256Of(text.replace(/^\uFEFF|\r(?=\n)/g, ""));

export interface DataOptions {
  readonly tools?: string;
  readonly model?: string;
  readonly scale: number;
  readonly seed: string;
}

export async function populationFor({ tools, model, scale, seed }: DataOptions): Promise<Population> {
  const path = model ?? (tools === undefined ? undefined : modelIn(tools));
  if (path === undefined) {
    const cause = "--tools is missing: WatDiv's licence does not let graph-assay include its model and templates";
    throw new InputError(cause, `${WHERE_TO_GET}. Or give a model of your own with --model`);
  }
  return new Population(readModel(await readSource(path), path), scale, seed);
}

/** The triples that an association is expected to draw, repeats included. */
export function expectedLinks(association: Association, sizeOf: (entities: Entities) => number): number {
  const { subjects, objects, cover, count, countSpread, once } = association;
  const perSubject = Math.min(countSpread ? count / 2 : count, sizeOf(objects));
  return Math.min(sizeOf(subjects) * cover * perSubject, once ? sizeOf(objects) : Number.POSITIVE_INFINITY);
}

/** Somewhat too many, since every entity is taken to have every class. */
function expectedBytes(population: Population): number {
  const { types, associations } = population.model;
  const sizeOf = ({ type }: Entities): number => population.count(type);
  const attributes = types.flatMap(({ groups }) =>
    groups.map(({ subjects, probability, attributes }) => sizeOf(subjects) * probability * attributes.length),
  );
  const triples = [...attributes, ...associations.map((association) => expectedLinks(association, sizeOf))];
  return 130 * triples.reduce((sum, each) => sum + each, 0);
}

/** An entity's table in Parquet is named after its type, in what any file system takes. */
function labeller({ types }: Model): (iri: string) => string {
  const stemOf = (iri: string): string => iri.replace(/\d+$/, "");
  const labels = new Map(types.map(({ iri, name }) => [stemOf(iri), /(\w{1,60})\W*$/.exec(stemOf(name))?.[1]]));
  return (iri) => labels.get(stemOf(iri)) ?? "Resource";
}

export function watdivGenerator(population: Population): RdfGenerator {
  const { model, scale, seed } = population;
  for (const type of model.types) subjectBytes(type, population);
  const official = hashOfLines(model.text) === OFFICIAL_MODEL;
  const own = official ? "" : model.sha256.slice(0, 12);
  return {
    title: `WatDiv, scale ${scale}${seed === "1" ? "" : `, seed ${seed}`}${own && `, model ${own}`}`,
    stem: `watdiv-scale${scale}-seed${seed}${own && `-model${own}`}`,
    recipe: {
      generator: "watdiv",
      version: GENERATOR_VERSION,
      seed,
      parameters: { scale: String(scale) },
      model: {
        turtle: model.text,
        sha256: model.sha256,
        departures: official ? [] : ["the model is not WatDiv 0.6's"],
      },
    },
    expectedBytes: expectedBytes(population),
    steps: model.types.reduce((sum, type) => sum + population.count(type), 0),
    labelOf: labeller(model),
    chunks: () => ntriplesChunks(population),
  };
}
