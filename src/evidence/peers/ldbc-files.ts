import { CsvError, parse } from "csv-parse/sync";
import { z } from "zod";
import { InputError, orInputError } from "../../errors.js";

/** The text of one of the driver's files, and what messages call it. */
export interface DriverFile {
  readonly text: string;
  readonly source: string;
}

export const AS_WRITTEN = "give the files as the driver wrote them, whole and of one run";

/** The driver's units, which are Java's. */
const PER_SECOND = { NANOSECONDS: 1e9, MICROSECONDS: 1e6, MILLISECONDS: 1e3, SECONDS: 1 } as const;
type Unit = keyof typeof PER_SECOND;

/** The start of the year 10000, in milliseconds. */
const END_OF_DATES = 253_402_300_800_000;

const unit = z.enum(Object.keys(PER_SECOND) as Unit[]).transform((name) => PER_SECOND[name]);
const count = z.int().nonnegative();
const amount = z.number().nonnegative();
/** Nanoseconds since 1970 are beyond the safe integers. The driver counts whole milliseconds, so nothing is lost. */
const instant = amount;

const summarySchema = z
  .object({
    unit,
    start_time: instant,
    latest_finish_time: instant,
    total_count: count,
    all_metrics: z.array(
      z.object({ name: z.string(), count, run_time: z.object({ unit, mean: amount, min: amount, max: amount }) }),
    ),
  })
  .transform(({ unit: perSecond, start_time, latest_finish_time, ...counts }) => {
    const milliseconds = (time: number): number => Math.round(time * (1e3 / perSecond));
    return { ...counts, start: milliseconds(start_time), finish: milliseconds(latest_finish_time) };
  })
  .refine(({ start, finish }) => start <= finish && finish < END_OF_DATES, {
    path: ["latest_finish_time"],
    error: "in the summary's unit, this is no time after start_time",
  });

const scheduleSchema = z.object({ excessive_delay_threshold_as_milli: count, excessive_delay_count: count });

/** NAME-results.json. A `unit` is the number of them in a second. `start` and `finish` are milliseconds since 1970. */
export type Summary = z.output<typeof summarySchema>;

function json<Value>({ text, source }: DriverFile, schema: z.ZodType<Value>): Value {
  const value: unknown = orInputError(`${source} is not JSON`, AS_WRITTEN, () => JSON.parse(text));
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new InputError(`${source}: ${z.core.toDotPath(issue?.path ?? [])}: ${issue?.message}`, AS_WRITTEN);
}

export function readSummary(file: DriverFile): Summary {
  const summary = json(file, summarySchema);
  const counted = summary.all_metrics.reduce((sum, metric) => sum + metric.count, 0);
  if (counted === summary.total_count) return summary;
  const cause = `total_count is ${summary.total_count}, but its operations add up to ${counted}`;
  throw new InputError(`${file.source}: ${cause}`, AS_WRITTEN);
}

/** NAME-validation.json, which audits the schedule and says nothing of the answers. */
export function readSchedule(file: DriverFile): { late: number; thresholdSeconds: number } {
  const audit = json(file, scheduleSchema);
  return { late: audit.excessive_delay_count, thresholdSeconds: audit.excessive_delay_threshold_as_milli / 1e3 };
}

/** A line of NAME-results_log.csv. */
export interface Logged {
  readonly name: string;
  /** In milliseconds since 1970. */
  readonly start: number;
  readonly seconds: number;
}

/** The header of a results log, with its delimiter, which a spreadsheet may have changed. */
export const LOG_HEADER = /^(?=.*\boperation[_ ]type)(?=.*\bactual[_ ]start[_ ]time)[^|,;\t\r\n]*([|,;\t])/im;

/** The executions, in the order in which they began. */
export function readLog({ text, source }: DriverFile): Logged[] {
  const header = LOG_HEADER.exec(text);
  if (!header) throw new InputError(`${source} has no header with operation_type and actual_start_time`, AS_WRITTEN);
  const above = text.slice(0, header.index).split("\n").length - 1;
  const logged: Logged[] = [];
  let columns: { type: number; start: number; duration: number; perSecond: number } | undefined;

  function on_record(fields: string[], { lines }: { lines: number }): null {
    const refusal = (cause: string): InputError =>
      new InputError(`${source}, line ${above + lines}, ${cause}`, AS_WRITTEN);
    const whole = (column: number, what: string): number => {
      if (/^\d{1,14}$/.test(fields[column] ?? "")) return Number(fields[column]);
      throw refusal(`has "${fields[column]?.slice(0, 60)}" for ${what}, which is no whole number`);
    };
    if (columns) {
      const seconds = whole(columns.duration, "the duration") / columns.perSecond;
      logged.push({ name: fields[columns.type] ?? "", start: whole(columns.start, "the start"), seconds });
      return null;
    }
    const type = fields.findIndex((name) => /^operation_type$/i.test(name));
    const start = fields.findIndex((name) => /^actual_start_time(_MILLISECONDS)?$/i.test(name));
    const duration = fields.findIndex((name) => /^execution_duration_/i.test(name));
    const perSecond = unit.safeParse(fields[duration]?.replace(/.*_/, "").toUpperCase()).data;
    if (type < 0 || start < 0) throw refusal("lacks the column operation_type or actual_start_time");
    if (!perSecond) throw refusal("has no column of durations with a unit, such as execution_duration_MILLISECONDS");
    columns = { type, start, duration, perSecond };
    return null;
  }

  try {
    const blanks = { trim: true, skip_empty_lines: true, skip_records_with_empty_values: true };
    parse(text.slice(header.index), {
      ...blanks,
      delimiter: header[1],
      record_delimiter: ["\r\n", "\n", "\r"],
      on_record,
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new InputError(`${source}, line ${above + Number(error.lines)}, is cut off or has other columns`, AS_WRITTEN);
  }
  return logged.sort((a, b) => a.start - b.start);
}
