import { working } from "../curation/graph-cache.js";
import { InputError, someOf } from "../errors.js";
import { Catalogue } from "../evidence/catalogue.js";
import { Ledger } from "../evidence/ledger.js";
import { conductExperiment } from "../experiments/experiment.js";
import { storedFindings } from "../experiments/findings/stored.js";
import { experimentJson } from "../experiments/json.js";
import { runRecipe } from "../experiments/recipe.js";
import { localName } from "../experiments/reproduce/plan.js";
import type { Given } from "../options/schema.js";
import { shortId } from "../reporting/table.js";
import { manifest } from "../suites/hunt/manifest.js";
import type { SuiteManifest } from "../suites/suite.js";
import { loadConfig } from "../systems/config.js";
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
  const experiment = await conductExperiment(runRecipe(manifest as unknown as SuiteManifest, given), venue);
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
}

/** Writes a run's wrong answers as folders, and hands those to a hunt that draws nothing. */
export async function shrinking(id: string, options: Shrinking): Promise<void> {
  const { only, data, budget, timeout, witness, witnesses } = options;
  const [ledger, signal] = [new Ledger(options.ledger), interruptSignal()];
  const catalogue = await Catalogue.open(ledger);
  const { node, systemName = "" } = catalogue.resolve(id, "Run");
  const system = options.system ?? (await localName(systemName, await loadConfig(options.config)));
  await working(ledger, { signal }, async ({ scratch: out }) => {
    const filed = await storedFindings(catalogue, node, { out, only, data, signal, warn });
    const absent = only?.filter((name) => !filed.some((finding) => finding.name === name)) ?? [];
    if (filed.length === 0 || absent.length > 0) {
      const cause = `run ${shortId(node)} has no wrong answer${absent.length > 0 ? ` to ${someOf(absent)}` : ""}`;
      throw new InputError(cause, `\`assay runs ${shortId(node)}\` shows its outcomes`);
    }
    const whole = filed.filter(({ triples, asSparql }) => triples !== null && asSparql);
    const lacking = filed.filter((finding) => !whole.includes(finding)).map(({ name }) => name);
    const cause = `${someOf(lacking)} cannot be shrunk, which takes one SPARQL request and the data that was loaded`;
    if (whole.length === 0)
      throw new InputError(cause, "run the query with `assay run queries --data FILE`, and shrink that run");
    if (lacking.length > 0) warn(cause);
    await hunting({ system, from: whole.map(({ folder }) => folder), budget, timeout, witness, witnesses }, options);
  });
}
