import type { GraphGenerator } from "./generator.js";
import type { Graph500Options } from "./kronecker/graph500.js";
import type { NoisyOptions, RmatOptions } from "./kronecker/rmat.js";
import type { SmoothOptions } from "./kronecker/smooth.js";

/** A generator of graphs with its options. */
export type GeneratorChoice = { readonly seed?: string } & (
  | ({ readonly generator: "graph500" } & Graph500Options)
  | ({ readonly generator: "smooth" } & Omit<SmoothOptions, "seed">)
  | ({ readonly generator: "rmat" } & Omit<RmatOptions, "seed">)
  | ({ readonly generator: "noisy" } & Omit<NoisyOptions, "seed">)
  | { readonly generator: "network"; readonly scale?: number; readonly preset?: string; readonly model?: string }
);

/** Only the one that is chosen is loaded. */
export async function chosenGenerator(choice: GeneratorChoice): Promise<GraphGenerator> {
  if (choice.generator === "graph500") return (await import("./kronecker/graph500.js")).graph500(choice);
  const seeded = { ...choice, seed: choice.seed ?? "1" };
  if (seeded.generator === "smooth") return (await import("./kronecker/smooth.js")).smooth(seeded);
  if (seeded.generator !== "network") return (await import("./kronecker/rmat.js"))[seeded.generator](seeded);
  const { loadNetworkModel, network } = await import("./network/network.js");
  return network(await loadNetworkModel({ preset: seeded.preset, path: seeded.model }), seeded);
}
