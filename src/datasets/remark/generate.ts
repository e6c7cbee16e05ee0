import type { RdfGenerator } from "../rdf-generator.js";
import type { RemarkData } from "./data.js";
import { estimateBytes } from "./estimate.js";
import type { RemarkModel } from "./model.js";
import { maxBytesOf, ntriplesChunks } from "./ntriples.js";
import { planOf } from "./plan.js";

/** Raise it whenever the same model, scale and seed would give other triples. The golden tests tell. */
export const GENERATOR_VERSION = "1";

/** Its steps are instances. */
export function remarkGenerator(data: RemarkData, model: RemarkModel): RdfGenerator {
  const { scale, seed } = data;
  const { turtle, sha256, departures, isDefault } = model;
  const plan = planOf(model, scale, seed);
  plan.classes.forEach(maxBytesOf);
  const { plain, gzip } = estimateBytes(data);
  const ofSeed = seed === "1" ? "" : `, seed ${seed}`;
  return {
    title: `ReMark, scale ${scale}${ofSeed}${departures.length > 0 ? `, model ${sha256.slice(0, 8)}` : ""}`,
    stem: `remark-scale${scale}-seed${seed}${isDefault ? "" : `-model${sha256.slice(0, 12)}`}`,
    recipe: {
      generator: "remark",
      version: GENERATOR_VERSION,
      seed,
      parameters: { scale: String(scale) },
      model: { turtle, sha256, departures },
    },
    expectedBytes: plain,
    expectedGzipBytes: gzip,
    steps: plan.classes.reduce((sum, { count }) => sum + count, 0),
    chunks: () => ntriplesChunks(plan),
    tables: async () => (await import("./tables.js")).tablesOf(plan),
  };
}
