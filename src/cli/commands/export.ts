import type { Command } from "commander";
import { counted } from "../../counted.js";
import { someText } from "../../options/values.js";
import { interruptSignal } from "../exit.js";
import { each, type GlobalOptions } from "../options.js";
import { emit, emitJson, say } from "../output.js";
import { unlessRefused } from "./verify.js";

interface Options extends GlobalOptions {
  readonly out: string;
  readonly title?: string;
  readonly description?: string;
  readonly creator?: string[];
  readonly license?: string;
  readonly doi?: string;
  readonly withData?: boolean;
}

export function exportEvidence(parent: Command): void {
  const command = parent
    .command("export")
    .description("write experiments or runs as an RO-Crate that others can verify and cite")
    .argument("[id...]", "ids of experiments or runs (default: all)")
    .requiredOption("--out <path>", "a new or empty folder, or a file that ends in .zip", someText)
    .option("--title <text>", "the title of the bundle", someText)
    .option("--description <text>", "what the bundle shows")
    .option("--creator <name>", 'as "Family, Given"; repeat it for each person', each(someText))
    .option("--license <id>", "an SPDX id, such as CC-BY-4.0, or a URL", someText)
    .option("--doi <doi>", "the bundle's own DOI (default: the one that all its runs have)", someText)
    .option("--with-data", "also carry your data files, so that `assay reproduce` needs nothing else")
    .action((ids: string[]) => write(ids, command.optsWithGlobals()));
}

async function write(ids: readonly string[], options: Options): Promise<void> {
  const { checkDestination, exportBundle } = await import("../../evidence/bundle/export.js");
  const { bareDoi, licenceOf } = await import("../../evidence/bundle/identifiers.js");
  const { selectEvidence } = await import("../../evidence/bundle/select.js");
  const { Catalogue } = await import("../../evidence/catalogue.js");
  const { Ledger } = await import("../../evidence/ledger.js");
  const { idOf } = await import("../../evidence/record.js");
  const { builtInReports } = await import("../../reporting/definition.js");
  const { bundleReport } = await import("../../reporting/html/report.js");
  const { SUITE_VIEWS } = await import("../../suites/views.js");

  const { out, title, creator: creators } = options;
  const licence = options.license === undefined ? undefined : licenceOf(options.license);
  const doi = options.doi && bareDoi(options.doi);
  const details = { title, description: options.description?.trim() || undefined, creators, licence, doi };
  await checkDestination(out);
  const catalogue = await Catalogue.open(new Ledger(options.ledger));
  await unlessRefused(options, "the evidence is damaged, and nothing was exported", async () => {
    const selection = await selectEvidence(catalogue, ids);
    const report = await bundleReport(catalogue, selection, builtInReports(SUITE_VIEWS));
    const signal = interruptSignal();
    const warn = (message: string): void => say(`warning: ${message}`);
    const whole = options.withData
      ? await (await import("../../experiments/enclose.js")).withData(catalogue, selection, signal, warn)
      : selection;
    const exported = await exportBundle(whole, { ...details, out, report, signal });
    const { runs } = selection;
    if (options.json) return emitJson({ path: out, runs: runs.map(idOf), ...exported });
    const count = counted(runs.length, "run");
    await emit(`wrote ${count} to ${out} (${exported.files} files)\nbundle digest: ${exported.digest}\n`);
    if (exported.zenodoNeeds.length > 0) say(`Zenodo still needs ${exported.zenodoNeeds.join(" and ")}`);
  });
}
