/* What interleaving does to the ratios of real processes: of unlike systems against those in turn, and of twins against 1. */
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { geometricMean } from "simple-statistics";
import type { ComparisonJson } from "../src/experiments/comparisons.js";
import { run } from "../src/experiments/library.js";
import type { Benchmark } from "./benchmark.js";

const EXPERIMENTS = { unlike: 3, twins: 5 };
/** Short requests suffer most from cold caches. */
const ONLY = ["title-of-document", "documents-by-series", "citation-chain", "coauthors", "remove-triple"];

const ratioOf = ({ ratio }: { readonly ratio: number | null }): number => ratio ?? Number.NaN;

function spanOf(values: readonly number[]): string {
  const [middle, least, most] = [geometricMean([...values]), Math.min(...values), Math.max(...values)];
  return `${middle.toFixed(2)}, from ${least.toFixed(2)} to ${most.toFixed(2)}`;
}

export const interleaving: Benchmark = async (scratch) => {
  const config = join(scratch, "assay.yaml");
  await writeFile(config, "systems:\n  twin:\n    builtin: oxigraph\n");
  const options = { scale: [0.1], only: ONLY, config, ledger: join(scratch, "ledger") };
  const compared = async (other: string, seed: number, inTurn = false): Promise<ComparisonJson> => {
    const [first] = (await run("remark", { ...options, system: ["oxigraph", other], seed, inTurn })).comparisons ?? [];
    if (!first) throw new Error("the experiment gave no comparison");
    return first;
  };
  const [together, apart, twins]: [number[], number[], ComparisonJson[]] = [[], [], []];
  for (let seed = 1; seed <= EXPERIMENTS.unlike; seed++) {
    together.push(ratioOf(await compared("comunica", seed)));
    apart.push(ratioOf(await compared("comunica", seed, true)));
  }
  for (let seed = 1; seed <= EXPERIMENTS.twins; seed++) twins.push(await compared("twin", seed));
  const called = twins.filter((one) => [one, ...one.operations].some(({ verdict }) => verdict !== "undecided"));
  return [
    { name: "Comunica over Oxigraph, interleaved", measured: spanOf(together) },
    { name: "the same in turn", measured: spanOf(apart) },
    { name: "Oxigraph over its twin", measured: spanOf(twins.map(ratioOf)) },
    { name: "at one operation", measured: spanOf(twins.flatMap(({ operations }) => operations.map(ratioOf))) },
    { name: "twins of which anything is called faster or slower", measured: `${called.length} of ${twins.length}` },
  ];
};
