import { working } from "../curation/graph-cache.js";
import { InputError, someOf } from "../errors.js";
import { Catalogue, type Entry } from "../evidence/catalogue.js";
import { Ledger } from "../evidence/ledger.js";
import { openAmong } from "../evidence/rdf.js";
import { conductExperiment } from "../experiments/experiment.js";
import type { FiledFinding } from "../experiments/findings/folders.js";
import { storedFindings } from "../experiments/findings/stored.js";
import { experimentJson } from "../experiments/json.js";
import { runRecipe } from "../experiments/recipe.js";
import { localName } from "../experiments/reproduce/plan.js";
import type { Given } from "../options/schema.js";
import { latestOf, runsNamed } from "../reporting/builds.js";
import { shortId } from "../reporting/table.js";
import { findSuite, SHRINKING_SUITE } from "../suites/registry.js";
import { loadConfig } from "../systems/config.js";
import { resolveSystem } from "../systems/resolve.js";
import { interruptSignal } from "./exit.js";
import type { GlobalOptions } from "./options.js";
import { emitJson, emitTables, say } from "./output.js";
import { exitCodeOf, sectionsOf, venueOf } from "./running.js";

interface Options extends GlobalOptions {
  readonly out: string;
}

const warn = (message: string): void => say(`warning: ${message}`);

/** Carries out a hunt, and writes the folders of the findings that are not known. */
export async function hunting(given: Given, options: Options): Promise<void> {
  const venue = venueOf(options);
  const experiment = await conductExperiment(runRecipe(await findSuite(SHRINKING_SUITE), given), venue);
  process.exitCode = exitCodeOf(experiment);
  const catalogue = await Catalogue.open(venue.ledger);
  const findings = [];
  for (const { node, json, newFailures } of experiment.runs) {
    const filed = await storedFindings(catalogue, node, {
      out: options.out,
      config: options.config,
      only: newFailures,
      signal: venue.signal,
      warn,
    });
    findings.push(...filed.map((finding) => ({ run: json.id, system: json.system, ...finding })));
  }
  const runs = experiment.runs.map(({ json }) => json);
  if (given.from && runs.every(({ pass, requestsChecked }) => pass && requestsChecked === 0))
    throw new InputError("nothing could be shrunk", "the warnings above give each cause");
  if (options.json) return emitJson({ findings, ...experimentJson(experiment) });
  say("");
  await emitTables((await sectionsOf(experiment, venue)).flatMap(({ tables }) => tables));
  if (findings.length > 0)
    say(
      `\nEach new finding has a folder to attach to a bug report:\n${findings.map(({ folder }) => `  ${folder}`).join("\n")}`,
    );
}

interface Shrinking extends Options, Pick<Given, "budget" | "timeout" | "witness" | "witnesses"> {
  readonly only?: string[];
  readonly system?: string;
  readonly data?: string[];
  readonly loadCopy?: boolean;
}

/** The folders that can be shrunk. It says why the others cannot. @throws InputError if that leaves none */
function shrinkable(filed: readonly FiledFinding[], preloaded: boolean): string[] {
  const refusals = [
    {
      refused: filed.filter(({ asSparql }) => !asSparql),
      cause: "the run kept no SPARQL requests that show it",
      fix: "`assay findings` writes what it did keep",
    },
    {
      refused: filed.filter(({ asSparql, triples }) => asSparql && triples === null),
      cause: preloaded ? "the reference needs the data that the endpoint holds" : "its data is not at hand",
      fix: `name ${preloaded ? "a dump of it" : "it"} with --data`,
    },
  ].flatMap(({ refused, cause, fix }) =>
    refused.length > 0 ? { cause: `${someOf(refused.map(({ name }) => name))} cannot be shrunk: ${cause}`, fix } : [],
  );
  const folders = filed.flatMap(({ asSparql, triples, folder }) => (asSparql && triples !== null ? folder : []));
  const fatal = folders.length === 0 ? refusals.pop() : undefined;
  for (const { cause, fix } of refusals) warn(`${cause}; ${fix}`);
  if (fatal) throw new InputError(fatal.cause, fatal.fix);
  return folders;
}

/** Writes a run's wrong answers as folders, and hands those to a hunt that draws nothing. */
export async function shrinking(id: string, options: Shrinking): Promise<void> {
  const { only, data, budget, timeout, witness, witnesses } = options;
  const [ledger, signal] = [new Ledger(options.ledger), interruptSignal()];
  const catalogue = await Catalogue.open(ledger);
  const named = latestOf(runsNamed(catalogue, id));
  if (named.length > 1) {
    throw new InputError(
      `${id} names ${named.length} runs`,
      `give one of ${someOf(named.map(({ node }) => shortId(node)))}`,
    );
  }
  const { node, systemName = "" } = named[0] as Entry;
  const config = await loadConfig(options.config);
  const system = options.system ?? (await localName(systemName, config));
  const facts = openAmong(node, catalogue.closure([node]));
  // The user has let us read an endpoint, and no more.
  const theirs = facts.at("assay:preloaded") === "true";
  const preloaded = theirs && !options.loadCopy && !(await resolveSystem(system, config)).managed;
  await working(ledger, { signal }, async ({ scratch: out }) => {
    const filed = await storedFindings(catalogue, node, { out, only, data, signal, warn });
    const absent = only?.filter((name) => !filed.some((finding) => finding.name === name)) ?? [];
    if (filed.length === 0 || absent.length > 0) {
      const cause = `run ${shortId(node)} has no wrong answer${absent.length > 0 ? ` to ${someOf(absent)}` : ""}`;
      throw new InputError(cause, `\`assay runs ${shortId(node)}\` shows its outcomes`);
    }
    const from = shrinkable(filed, theirs);
    if (preloaded) say("Nothing is written to the endpoint, so only queries are cut. --load-copy cuts the data too.");
    await hunting({ system, from, preloaded: preloaded || undefined, budget, timeout, witness, witnesses }, options);
  });
}
