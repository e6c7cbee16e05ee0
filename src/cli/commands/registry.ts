import type { Command } from "commander";
import { annotate } from "./annotate.js";
import { audit } from "./audit.js";
import { cleanup } from "./cleanup.js";
import { compare } from "./compare.js";
import { exportEvidence } from "./export.js";
import { findings } from "./findings.js";
import { importEvidence } from "./import.js";
import { query } from "./query.js";
import { report } from "./report.js";
import { reproduce } from "./reproduce.js";
import { retract } from "./retract.js";
import { runs } from "./runs.js";
import { samples } from "./samples.js";
import { serve } from "./serve.js";
import { site } from "./site.js";
import { systems } from "./systems.js";
import { verify } from "./verify.js";

/** Adds a command to its parent. Its action imports what it needs, so that `--help` loads nothing heavy. */
type Register = (parent: Command, argv: readonly string[]) => void | Promise<void>;

/** A command whose options come from schemas, which are loaded only if it is named. */
function lazy(name: string, description: string, load: () => Promise<readonly Register[]>): Register {
  return async (parent, argv) => {
    const command = parent.command(name).description(description);
    if (argv.includes(name)) for (const register of await load()) await register(command, argv);
  };
}

/** In the order of `assay --help`. */
export const COMMANDS: readonly Register[] = [
  lazy("run", "run a suite on one or more systems", async () => [(await import("./run.js")).run]),
  lazy("gate", "fail if a candidate is slower, larger or less correct than a baseline", async () => [
    (await import("./gate.js")).gate,
  ]),
  lazy("bisect", "find the commit that made a system slower or wrong", async () => [
    (await import("./bisect.js")).bisect,
  ]),
  lazy("hunt", "look for a store's wrong answers with drawn requests", async () => [(await import("./hunt.js")).hunt]),
  lazy("shrink", "cut a run's wrong answers down to the least that fails", async () => [
    (await import("./hunt.js")).shrink,
  ]),
  lazy("generate", "write a synthetic dataset", async () => {
    const { generateRemark, generateRdf } = await import("./generate-rdf.js");
    return [generateRemark, generateRdf, (await import("./generate-graph.js")).generateGraphs];
  }),
  lazy("dataset", "import, list, show, derive or write datasets", async () => [
    (await import("./dataset-import.js")).datasetImport,
    (await import("./dataset-list.js")).datasetList,
    (await import("./dataset-show.js")).datasetShow,
    (await import("./dataset-derive.js")).datasetDerive,
    (await import("./dataset-write.js")).datasetWrite,
  ]),
  report,
  runs,
  samples,
  findings,
  compare,
  audit,
  query,
  serve,
  site,
  annotate,
  retract,
  exportEvidence,
  verify,
  importEvidence,
  reproduce,
  systems,
  cleanup,
];
