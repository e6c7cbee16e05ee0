import type { Command } from "commander";
import { InputError } from "../../errors.js";
import type { RecordedRun } from "../../experiments/record.js";
import { interruptSignal } from "../exit.js";
import { type LoadOptions, levelsOf, withLoadOptions } from "../load-options.js";
import { each, type MeasureOptions, seedOption, withMeasureOptions } from "../options.js";
import { say } from "../output.js";
import { queryPaths } from "../query-paths.js";

interface Options extends MeasureOptions, LoadOptions {
  readonly system?: string[];
  readonly data?: string[];
  readonly oracle?: string;
  readonly allowUpdates?: boolean;
  readonly seed: string;
}

export function runQueries(parent: Command): void {
  const command = parent
    .command("queries")
    .description("your own SPARQL queries and updates, on your own data")
    .argument("[queries]", "a folder of queries, or one file of them")
    .option("--system <name...>", "a built-in name, an endpoint's URL, or a name from assay.yaml", each(String))
    .option("--data <path...>", "RDF files or folders to load (default: what the endpoints hold already)")
    .option("--oracle <system>", "the system whose answers count as right where no expected file exists")
    .option("--allow-updates", "send your updates to endpoints too, on a copy of --data in a graph of our own")
    .addOption(seedOption())
    .option("--quick", "few samples");
  withLoadOptions(withMeasureOptions(command)).action((path?: string) => {
    const options: Options = command.optsWithGlobals();
    const { directory, data } = queryPaths(path, options.data);
    if (directory === undefined)
      throw new InputError("no queries are named", "write it as `assay run queries DIR|FILE …`");
    return run(directory, { ...options, data });
  });
}

/** Adds to each unchecked operation the systems that answered it differently. */
function withDisagreements(runs: readonly RecordedRun[]): RecordedRun[] {
  return runs.map((own) => {
    const operations = own.json.operations.map((operation) => {
      const { name, answerDigest } = operation;
      const differing = runs.filter(({ json }) =>
        json.operations.some(
          (other) => other.name === name && other.answerDigest && other.answerDigest !== answerDigest,
        ),
      );
      return answerDigest ? { ...operation, disagreesWith: differing.map(({ json }) => json.system) } : operation;
    });
    return { ...own, json: { ...own.json, operations } };
  });
}

async function run(directory: string, options: Options): Promise<void> {
  if (!options.system) {
    throw new InputError("--system is missing", "add --system oxigraph or --system URL; `assay systems` lists more");
  }
  // Refuses a bad mix of options before any data is read.
  levelsOf(options);
  const signal = interruptSignal();
  const { queriesTrial } = await import("../../suites/queries/conduct.js");
  const { conclude, measureAll, newBatch, resolveSystems } = await import("../measuring.js");
  const { Progress } = await import("../progress.js");

  const systems = await resolveSystems(options.system, options);
  const [oracle] = await resolveSystems(options.oracle === undefined ? [] : [options.oracle], options);
  const batch = newBatch(options, signal);
  const trial = await Progress.during("preparing", (observer) =>
    queriesTrial(batch.ledger, {
      ...options,
      directory,
      systems,
      oracle,
      timeoutSeconds: options.timeout,
      signal,
      observer,
    }),
  );
  for (const warning of trial.warnings) say(`warning: ${warning}`);
  const runs: RecordedRun[] = [];
  for (const system of systems) runs.push(...(await measureAll(trial, system, batch, options)));
  await conclude(batch.ledger, withDisagreements(runs), options);
}
