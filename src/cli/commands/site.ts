import { existsSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { counted } from "../../counted.js";
import { InputError } from "../../errors.js";
import type { Catalogue } from "../../evidence/catalogue.js";
import { integerBetween, someText } from "../../options/values.js";
import { interruptSignal } from "../exit.js";
import type { GlobalOptions } from "../options.js";
import { emit, emitJson, say, textTable } from "../output.js";
import { unlessRefused } from "./verify.js";

interface Options extends GlobalOptions {
  readonly out: string;
  readonly drawn: number;
  readonly url?: string;
  readonly dryRun?: boolean;
}

function folderUrl(value: string): string {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname) {
    throw new InvalidArgumentError("It must be a plain web address, such as https://example.org/bench/.");
  }
  return url.href.replace(/(?:\/index\.html|\/)?$/, "/");
}

export function site(parent: Command): void {
  const command = parent
    .command("site")
    .description("write the ledger as static pages, with search, a feed and a SPARQL editor")
    .argument("[id...]", "ids of experiments or runs (default: all)")
    .requiredOption("--out <folder>", "an earlier site there is replaced, and other files are kept", someText)
    .option("--url <url>", "where it will be published, for the links of its feed", folderUrl)
    .option("--drawn <n>", "the latest runs whose pages need no JavaScript", integerBetween(0, 1e9), 100)
    .option("--dry-run", "only say which runs would become public")
    .action((ids: string[]) => write(ids, command.optsWithGlobals()));
}

/** Whoever publishes the folder would publish the ledger's cache, and all that the site leaves out. */
function checkApart(out: string, ledger: string): void {
  if (![out, ledger].every(existsSync)) return;
  if ((realpathSync(ledger) + sep).startsWith(join(realpathSync(out), sep))) {
    throw new InputError(`the ledger is inside ${out}`, "give the site a folder of its own, such as --out site");
  }
}

async function announce(catalogue: Catalogue, dryRun = false): Promise<void> {
  const { timeOf } = await import("../../evidence/catalogue.js");
  const { terminalTables } = await import("../../reporting/render/terminal.js");
  const { FORMATS, shortId } = await import("../../reporting/table.js");
  const { entries } = catalogue;
  const standing = new Set(catalogue.runs());
  const runs = entries.filter(({ kind }) => kind === "Run").sort((a, b) => timeOf(a) - timeOf(b));
  const rows = runs.map((run) => {
    const { version, label, commit } = catalogue.entry(run.system ?? "") ?? {};
    const build = [version, label, commit?.slice(0, 7), !standing.has(run) && "(retracted)"].filter(Boolean).join(" ");
    return [
      shortId(run.node),
      run.time ? FORMATS.time(run.time).text : "",
      run.suite ?? "",
      run.systemName ?? "",
      build,
    ];
  });
  say(terminalTables([textTable(["run", "started", "suite", "system", "build"], rows)], false));
  const datasets = entries.filter(({ kind }) => kind === "Dataset").length;
  say(
    `Publishing the site ${dryRun ? "would make" : "makes"} ${counted(runs.length, "run")} public: queries, wrong answers, samples, settings and machines.`,
  );
  say(
    `It describes ${counted(datasets, "dataset")}, and holds no data file. Name runs or experiments to publish only those.`,
  );
}

async function write(ids: readonly string[], options: Options): Promise<void> {
  const { gatherEvidence } = await import("../../evidence/bundle/select.js");
  const { Catalogue } = await import("../../evidence/catalogue.js");
  const { Ledger } = await import("../../evidence/ledger.js");
  const { idOf } = await import("../../evidence/record.js");
  const { whenSlow } = await import("../progress.js");
  const { publicCatalogue, writeSite } = await import("../../../server/site/write.js");

  const { out, drawn, url, dryRun } = options;
  const [ledger, onProgress] = [new Ledger(options.ledger), whenSlow(out)];
  checkApart(out, ledger.directory);
  const whole = await Catalogue.open(ledger, { onProgress });
  await unlessRefused(options, "the evidence is damaged, and no site was written", async () => {
    const selection = gatherEvidence(whole, ids);
    const catalogue = await publicCatalogue(whole, selection);
    const runs = selection.runs.map(idOf);
    await announce(catalogue, dryRun);
    if (dryRun) return options.json ? emitJson({ runs }) : undefined;
    const written = await writeSite(catalogue, selection, { out, drawn, url, onProgress, signal: interruptSignal() });
    if (options.json) return emitJson({ path: out, runs, ...written });
    const size = `${counted(written.files, "file")}, ${(written.bytes / 1e6).toFixed(1)} MB`;
    await emit(`wrote ${counted(runs.length, "run")} to ${out} (${size})\nopen ${join(out, "index.html")}\n`);
  });
}
