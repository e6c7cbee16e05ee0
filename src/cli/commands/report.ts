import { type Command, InvalidArgumentError } from "commander";
import { InputError } from "../../errors.js";
import type { Select } from "../../evidence/results.js";
import type { Section } from "../../reporting/report.js";
import { each, type GlobalOptions, oneOf, storeOption } from "../options.js";
import { emit, emitJson, emitTables, say, textTable } from "../output.js";

const FORMATS = ["table", "markdown", "csv", "html"] as const;

interface Options extends GlobalOptions {
  readonly format: (typeof FORMATS)[number];
  readonly out?: string;
  readonly run?: string[];
  readonly param?: Record<string, string[]>;
  readonly relativeTo?: string;
  readonly store?: string;
  readonly list?: boolean;
  readonly showQuery?: boolean;
}

function parameter(assignment: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(assignment) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError("Write it as NAME=VALUE.");
  return { ...earlier, [name]: [...(Object.hasOwn(earlier, name) ? (earlier[name] ?? []) : []), value] };
}

export function report(parent: Command): void {
  const command = parent
    .command("report")
    .description("print a named report; by default, the summary, ladder or matrix of the latest runs")
    .argument("[name]", "a name from --list, or a .rq file of your own")
    .option("--run <id...>", "report on these runs (default: those of the latest command)", each(String))
    .option("--param <name=value>", "set a parameter of the report; it can be repeated", parameter)
    .option("--relative-to <system>", "the system that ratios are taken to (default: the first)")
    .option("--format <format>", FORMATS.join(", "), oneOf(...FORMATS), "table")
    .option("--out <file>", "write to a file")
    .option("--show-query", "print the report's SPARQL, with its parameters put in")
    .addOption(storeOption())
    .option("--list", "list the reports and their parameters")
    .action((name?: string) => print(name, command.optsWithGlobals()));
}

async function print(chosen: string | undefined, options: Options): Promise<void> {
  const { allReports, readReport } = await import("../../reporting/definition.js");
  const { Ledger } = await import("../../evidence/ledger.js");
  const reports = allReports(new Ledger(options.ledger));
  if (chosen !== undefined && /\.rq$/i.test(chosen)) reports.set(chosen, readReport(chosen));
  if (options.list) {
    const listed = [...reports.values()].map(({ name, description = "", parameters }) => ({
      name,
      description,
      parameters,
    }));
    const rows = listed.map(({ name, description, parameters }) => [
      name,
      Object.keys(parameters).join(", "),
      description,
    ]);
    return options.json
      ? emitJson({ reports: listed })
      : emitTables([textTable(["report", "parameters", "shows"], rows)]);
  }

  const { indexOf } = await import("../../reporting/local.js");
  const { planReport, runReport } = await import("../../reporting/report.js");
  const { reading } = await import("../reading.js");
  const { scaleReportFor } = await import("../../reporting/default-report.js");
  // A CSV file holds one table, and the summary's main one is this.
  const usual = options.format === "csv" ? "side-by-side" : "summary";
  const given = {
    ...options.param,
    ...(options.run && { run: options.run }),
    ...(options.relativeTo && { baseline: [options.relativeTo] }),
  };
  await reading(options, async (catalogue) => {
    const name = chosen ?? scaleReportFor(catalogue, given.run) ?? usual;
    const plan = planReport(reports, name, given, catalogue);
    if (options.showQuery) return emit(`${plan.reports[0]?.query}\n`, options.out);
    if (!catalogue.entries.some(({ kind }) => kind === "Run") && plan.scope) {
      const fix = "make one with `assay run remark --system oxigraph --quick`, or name another ledger with --ledger";
      throw new InputError(`${catalogue.ledger.directory} holds no run to report on`, fix);
    }
    const show = async (selectFor: (scope?: readonly string[]) => Select): Promise<void> => {
      if (options.format !== "html" || options.json)
        return write(await runReport(plan, selectFor(plan.scope)), options);
      const { htmlReport } = await import("../../reporting/html/report.js");
      return emit(await htmlReport(catalogue, name, given, reports, selectFor), options.out);
    };
    if (options.store === undefined) return show((scope) => indexOf(catalogue, scope).select);
    const { selectIn } = await import("../../reporting/store/outside-store.js");
    const { withStore } = await import("../storing.js");
    await withStore(options.store, catalogue, options, (store) => show((scope) => selectIn(store, catalogue, scope)));
  });
}

async function write(sections: readonly Section[], { json, format, out }: Options): Promise<void> {
  if (json) return emitJson({ sections }, out);
  if (format === "csv" && sections[0]) {
    return emit((await import("../../reporting/render/csv.js")).csvRows(sections[0].results), out);
  }
  const tables = sections.flatMap((section) => section.tables);
  if (tables.length === 0) say("the report has no rows");
  if (format === "table") return emitTables(tables, out);
  return emit((await import("../../reporting/render/markdown.js")).markdownTables(tables), out);
}
