import { type Command, Option } from "commander";
import type { GraphGenerator, Part } from "../../datasets/generator.js";
import { chosenGenerator, type GeneratorChoice } from "../../datasets/graph-generators.js";
import { NETWORK_PRESETS } from "../../datasets/network/presets.js";
import { InputError } from "../../errors.js";
import { commaSeparated, integerBetween, numberBetween } from "../../options/values.js";
import { interruptSignal } from "../exit.js";
import {
  GRAPH_OUTPUTS,
  type OutputFlags,
  outputOf,
  type ProfileFlags,
  partOf,
  withOutputOptions,
  withProfileOptions,
} from "../graph-options.js";
import { type GlobalOptions, seedOption } from "../options.js";
import { emit, emitJson, emitTables, say } from "../output.js";

interface Options extends GlobalOptions, OutputFlags, ProfileFlags {
  readonly preset?: string;
  readonly model?: string;
  readonly printModel?: boolean;
  readonly part?: Part;
  readonly threads?: number;
  readonly spark?: string;
  readonly partitions?: number;
}

function edgefactorOption(): Option {
  return new Option("--edgefactor <n>", "tuples for each vertex").argParser(numberBetween(1e-9, 1e9)).default(16);
}

function withDrawOptions(command: Command): void {
  const spark = new Option("--spark <master>", "draw, clean and write partitioned Parquet on a Spark cluster");
  withOutputOptions(command, [...GRAPH_OUTPUTS, "tuples"], "parquet, or tuples for a part")
    .option("--part <i/n>", "write only this share of the raw edges, and record nothing", partOf)
    .option("--threads <n>", "the output does not depend on it (default: one for each core)", integerBetween(1, 256))
    .addOption(spark.conflicts(["part", "threads", "gzip", "fullProfile"]))
    .option(
      "--partitions <n>",
      "with --spark: its tasks and files (default: one for 8 million tuples)",
      integerBetween(1, 1e5),
    );
  withProfileOptions(command);
}

/** One command for each generator of graphs. */
export function generateGraphs(parent: Command): void {
  const add = (name: GeneratorChoice["generator"], about: string): Command => parent.command(name).description(about);
  const chances = (value: string): number[] => commaSeparated(value).map(numberBetween(0, 1));
  const recursive = (command: Command): Command =>
    command
      .option("--scale <n>", "2^n vertices", integerBetween(1, 32), 10)
      .addOption(edgefactorOption())
      .option("--initiator <a,b,c[,d]>", "the chances of the quadrants (default: 0.57,0.19,0.19,0.05)", chances)
      .option("--directed", "take each tuple as an arc")
      .addOption(seedOption("the seed of the data"));
  const commands = [
    add("graph500", "the Graph500 reference generator's stream, bit for bit, with its search roots")
      .option("--scale <n>", "2^n vertices; above 32, only as parts or with --spark", integerBetween(1, 42), 10)
      .addOption(edgefactorOption())
      .addOption(seedOption("the first of the reference's two seeds").default("2"))
      .option("--weights", "give the edges the reference's weights"),
    add("smooth", "a Smooth Kronecker graph, whose degrees do not fall into a comb")
      .option("--scale <n>", "about 2^n vertices", integerBetween(1, 32), 10)
      .addOption(edgefactorOption())
      .addOption(seedOption("the seed of the data")),
    recursive(add("noisy", "a Noisy Kronecker graph, whose levels each shift the initiator")).option(
      "--noise <n>",
      "the most that a level shifts b and c (default: 0.1)",
      numberBetween(0, 0.5),
    ),
    recursive(add("rmat", "an R-MAT graph, from your own initiator")),
    add("network", "a network with attributes on its nodes and links, from a model")
      .option("--preset <name>", `${Object.keys(NETWORK_PRESETS).join(", ")} (default: d1)`)
      .option("--model <file>", "your own data model, in Turtle")
      .option("--scale <n>", "multiplies the model's nodes", numberBetween(1e-6, 1e6), 1)
      .addOption(seedOption("the seed of the data"))
      .option("--print-model", "print the model, to start your own from, and write nothing"),
  ];
  for (const command of commands) {
    withDrawOptions(command);
    command.action(async () => {
      const options = { ...command.optsWithGlobals(), generator: command.name() } as Options & GeneratorChoice;
      if (!options.printModel) return generate(await chosenGenerator(options), options);
      const { loadNetworkModel } = await import("../../datasets/network/network.js");
      await emit((await loadNetworkModel({ preset: options.preset, path: options.model })).turtle);
    });
  }
}

async function generateOnCluster(generator: GraphGenerator, master: string, options: Options): Promise<void> {
  const { out, format = [], partitions } = options;
  if (out === undefined) throw new InputError("--spark needs --out", "name a folder that every executor can write to");
  if (format.some((name) => name !== "parquet"))
    throw new InputError("--spark writes Parquet only", "leave out --format");
  const { Ledger } = await import("../../evidence/ledger.js");
  const { generateOnSpark } = await import("../../curation/graph-spark.js");
  const { emitDataset } = await import("../dataset-output.js");
  const signal = interruptSignal();
  say(`${generator.title}: drawing ${generator.tupleCount.toLocaleString("en")} tuples on Spark`);
  const made = await generateOnSpark(new Ledger(options.ledger), generator, { master, out, partitions, signal });
  await emitDataset(made, options, made.json.files);
}

async function generate(generator: GraphGenerator, options: Options): Promise<void> {
  if (options.spark !== undefined) return generateOnCluster(generator, options.spark, options);
  if (options.partitions !== undefined)
    throw new InputError("--partitions is for --spark", "use --part I/N without it");
  const { generateGraph, generatePart } = await import("../../curation/graph-generate.js");
  const { emitDataset, filesTable, watched } = await import("../dataset-output.js");
  const { part, threads, skipProfile, fullProfile } = options;
  const given = { ...outputOf(options), threads, skipProfile, fullProfile };

  if (!part) {
    const made = await watched("generating", options, (ledger, watch) =>
      generateGraph(ledger, generator, { ...given, ...watch }),
    );
    const show = `assay dataset show ${made.json.id.slice(0, 8)}`;
    if (made.tables.length === 0) say(`Its triangles and diameter are measured when first wanted, as by \`${show}\`.`);
    return emitDataset(made, options, made.json.files);
  }
  const dataset = await watched("generating", options, (ledger, watch) =>
    generatePart(ledger, generator, part, { ...given, ...watch }),
  );
  if (options.json) return emitJson({ dataset });
  const [some, all] = [dataset.part.tuples, dataset.part.tuplesInAll].map((count) => count.toLocaleString("en"));
  const notes = [
    "A part is no dataset: it keeps its loops and duplicates, has no content hash, and is not recorded.",
    "Parts in Parquet become one when all are in a folder and any of them is given to `assay dataset import`.",
  ];
  await emitTables([{ ...filesTable(dataset.files, notes), title: `${dataset.title}: ${some} of ${all} raw edges` }]);
}
