import { type Command, InvalidArgumentError } from "commander";
import { InputError } from "../../errors.js";
import { oneOf, someText } from "../../options/values.js";
import type { Asked } from "../../reporting/asked.js";
import { formatOfFile, TEXT_FORMATS } from "../../reporting/formats.js";
import type { SelectFor } from "../../reporting/own-evidence.js";
import type { Section } from "../../reporting/report.js";
import { EXIT } from "../exit.js";
import { each, type GlobalOptions, storeOption } from "../options.js";
import { emit, emitJson, emitTables, say, textTable } from "../output.js";

const DASHBOARDS = ["github-action-benchmark", "bencher-v0", "bencher-v1"] as const;
const FORMATS = ["table", ...TEXT_FORMATS, ...DASHBOARDS] as const;
const NO_ROWS = "the report has no rows";

interface Options extends GlobalOptions, Omit<Asked, "name"> {
  readonly format?: (typeof FORMATS)[number];
  readonly out?: string;

  readonly store?: string;
  readonly list?: boolean;
  readonly showQuery?: boolean;
  readonly failOnRegression?: boolean;
}

function parameter(assignment: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(assignment) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError("Write it as NAME=VALUE.");
  return { ...earlier, [name]: [...(Object.hasOwn(earlier, name) ? (earlier[name] ?? []) : []), value] };
}

export function report(parent: Command): void {
  const command = parent
    .command("report")
    .description("print a named report; by default, the verdict and report of the latest experiment")
    .argument("[name]", "a name from --list, or a .rq file of your own")
    .option("--experiment <id>", "report on this experiment alone, or on that of this run, label or commit", someText)
    .option("--run <id...>", "report on these runs, by their ids, labels or commits", each(String))
    .option("--param <name=value>", "set a parameter of the report; it can be repeated", parameter)
    .option("--relative-to <system>", "the system that ratios are taken to (default: the first)")
    .option(
      "--format <format>",
      `${FORMATS.join(", ")} (default: by the extension of --out, else table)`,
      oneOf(...FORMATS),
    )
    .option("--out <file>", "write to a file")
    .option("--show-query", "print the report's SPARQL, with its parameters put in")
    .option("--fail-on-regression", "with the report history: exit with 1 if a lasting slowdown stands")
    .addOption(storeOption())
    .option("--list", "list the reports and their parameters")
    .action((name?: string) => print(name, command.optsWithGlobals()));
}

async function print(chosen: string | undefined, options: Options): Promise<void> {
  const { checkNotEmpty, planAsked, reportJson, reportsFor } = await import("../../reporting/asked.js");
  const { Ledger } = await import("../../evidence/ledger.js");
  const { SUITE_VIEWS } = await import("../../suites/views.js");
  const reports = reportsFor(new Ledger(options.ledger), chosen, SUITE_VIEWS);
  if (options.list) {
    const listed = [...reports.values()].map(({ name, description = "", parameters }) => ({
      name,
      description,
      parameters,
    }));
    if (options.json) return emitJson({ reports: listed });
    const rows = listed.map((one) => [one.name, Object.keys(one.parameters).join(", "), one.description]);
    return emitTables([textTable(["report", "parameters", "shows"], rows)]);
  }

  const { selectHere } = await import("../../reporting/own-evidence.js");
  const { reportText, shapeFor } = await import("../../reporting/report-text.js");
  const { runReport } = await import("../../reporting/report.js");
  const { reading } = await import("../reading.js");
  const dashboard = DASHBOARDS.find((format) => format === options.format);
  const format = options.json ? "json" : (options.format ?? formatOfFile(options.out));
  const { DASHBOARD } = await import("../../reporting/render/dashboard.js");
  if (dashboard && (chosen ?? DASHBOARD) !== DASHBOARD) {
    throw new InputError(`--format ${dashboard} is made from the report ${DASHBOARD}`, "name no other report");
  }
  if (options.failOnRegression && (chosen !== "history" || options.showQuery)) {
    throw new InputError("--fail-on-regression is for the results of the report history", "use `assay report history`");
  }
  await reading(options, async (catalogue) => {
    const usual = shapeFor(format, chosen);
    const single = options.showQuery || dashboard !== undefined || usual.single;
    const asked = { ...options, name: dashboard ? undefined : chosen };
    const oneTable = usual.oneTable || options.format === "csv";
    const subject = planAsked(catalogue, reports, asked, SUITE_VIEWS, {
      oneTable,
      single,
      instead: dashboard ? DASHBOARD : usual.instead,
    });
    const { experiment, plan } = subject;
    if (options.showQuery) return emit(`${plan.reports[0]?.query}\n`, options.out);
    if (dashboard && experiment?.verdict === "interrupted") {
      throw new InputError("the experiment was interrupted, or is still running", "export one that has ended");
    }
    if (single && experiment?.verdict === "interrupted")
      say("warning: the experiment was interrupted, or is still running");
    checkNotEmpty(catalogue, subject);
    if (plan.reports.some(({ definition }) => definition.file)) (await import("../ticker.js")).startTicker();
    const show = async (selectFor: SelectFor): Promise<void> => {
      const shared = TEXT_FORMATS.find((one) => one === format);
      if (shared) {
        const text = await reportText(catalogue, reports, subject, shared, selectFor);
        if (text === "") say(NO_ROWS);
        return emit(text, options.out);
      }
      const sections = await runReport(plan, selectFor(catalogue, plan.scope), catalogue.onProgress);
      if (dashboard) return exportTimes(sections, dashboard, options.out);
      if (format === "json") return emitJson(reportJson(sections, subject), options.out);
      const tables = sections.flatMap((section) => section.tables);
      if (tables.length === 0) say(NO_ROWS);
      return emitTables(tables, options.out);
    };
    const answer = async (selectFor: SelectFor): Promise<void> => {
      await show(selectFor);
      if (options.failOnRegression) await failOnRegression(await runReport(plan, selectFor(catalogue, plan.scope)));
    };
    if (options.store === undefined) return answer(selectHere);
    const { selectIn } = await import("../../reporting/store/outside-store.js");
    const { withStore } = await import("../storing.js");
    await withStore(options.store, catalogue, options, (store) =>
      answer((within, scope) => selectIn(store, within, scope)),
    );
  });
}

async function failOnRegression(sections: readonly Section[]): Promise<void> {
  const { historyIn, isRegression } = await import("../../reporting/history/changes.js");
  for (const { system, operation, text } of historyIn(sections)?.changes.filter(isRegression) ?? []) {
    say(`regression: ${operation} on ${system} is ${text}`);
    process.exitCode = EXIT.found;
  }
}

async function exportTimes(
  [section]: readonly Section[],
  format: (typeof DASHBOARDS)[number],
  out?: string,
): Promise<void> {
  const { DASHBOARD_FORMATS, seriesOf } = await import("../../reporting/render/dashboard.js");
  const series = seriesOf(section?.results.results.bindings ?? []);
  if (series.length === 0) {
    throw new InputError(
      "there is no measurement to export",
      "choose runs that are neither retracted nor a gate's baseline",
    );
  }
  for (const { name, reasons } of series.map(({ untimed }) => untimed)) {
    if (reasons.length > 0) say(`warning: ${name}: ${reasons.join(", ")}`);
  }
  return emitJson(DASHBOARD_FORMATS[format](series), out);
}
