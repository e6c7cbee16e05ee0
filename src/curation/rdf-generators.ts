import type { GeneratorManifest } from "../datasets/rdf-generator.js";
import { InputError } from "../errors.js";

/** In the order of `assay generate --help`. */
export const RDF_GENERATORS = {
  bsbm: () => import("../datasets/bsbm/manifest.js"),
  lubm: () => import("../datasets/lubm/manifest.js"),
  watdiv: () => import("../datasets/watdiv/manifest.js"),
};

export type GeneratorName = keyof typeof RDF_GENERATORS;

export async function findGenerator(name: string): Promise<GeneratorManifest> {
  const loaders: Readonly<Record<string, () => Promise<{ generator: unknown }>>> = RDF_GENERATORS;
  if (Object.hasOwn(loaders, name)) return (await loaders[name]?.())?.generator as GeneratorManifest;
  throw new InputError(`there is no generator "${name}"`, `choose one of ${Object.keys(RDF_GENERATORS).join(", ")}`);
}
