import { isAbsolute, join, relative } from "node:path";
import type { Finding, RecordedFacts } from "../../evidence/findings.js";
import { publicArgument } from "../../secrets/urls.js";

/** How the run was asked for. None of it is recorded. */
export interface Invocation {
  readonly config?: string;
  readonly oracle?: string;
  /** What followed `assay` on the command line. */
  readonly argv?: readonly string[];
}

/** What a finding's folder holds that a command can name. */
export interface Holdings {
  readonly queries: boolean;
  readonly update: boolean;
  /** File names. */
  readonly data?: string;
  readonly model?: string;
}

const DEFAULT_TIMEOUT_SECONDS = 30;

/** A command for a POSIX shell. */
export function commandLine(args: readonly string[]): string {
  const word = (arg: string): string => (/^[\w@%+=:,./-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`);
  return ["assay", ...args].map(word).join(" ");
}

/** A path that can be opened from the working directory, and that no command takes for an option. */
export function pathFromHere(path: string): string {
  const near = relative(process.cwd(), path);
  if (near.startsWith("..") || isAbsolute(near)) return path;
  return near.startsWith("-") ? `./${near}` : near || ".";
}

function option(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [`--${name}`, String(value)];
}

/** A fault may show only while other requests are under way. */
function loadOptions(facts: RecordedFacts): string[] {
  if (!facts.at("assay:windowSeconds")) return [];
  const rate = facts.at("assay:offeredRate");
  const level = rate ? option("rate", Number(rate)) : option("clients", Number(facts.at("assay:clients")));
  return [...level, ...option("duration", Number(facts.at("assay:durationSeconds")))];
}

function remarkOptions(facts: RecordedFacts): string[] {
  const [small, large] = ["small", "large"].map((size) => facts.parameter("assay:workload", `samples-${size}`));
  const writeShare = Number(facts.at("assay:writeShare") ?? 0);
  return [
    ...option("scale", facts.parameter("prov:wasInformedBy", "scale")),
    ...option("seed", facts.at("assay:workload", "assay:seed")),
    ...(facts.at("assay:quick") === "true" ? ["--quick"] : []),
    ...option("samples", small === large && Number(small) > 0 ? small : undefined),
    ...(facts.at("assay:preloaded") === "true" ? ["--preloaded"] : []),
    ...loadOptions(facts),
    ...option("write-share", writeShare || undefined),
  ];
}

/** The user's own command, less some options with their values, and less any secret in a URL. */
function without(argv: readonly string[], names: readonly string[]): string[] {
  let dropping = false;
  return argv.flatMap((arg) => {
    if (arg.startsWith("--")) dropping = names.includes(arg.replace(/^--|=.*/gs, ""));
    return dropping ? [] : publicArgument(arg);
  });
}

/** Whether the record says all that the command needs. The other suites also have files that only the user has. */
export function isComplete(facts: RecordedFacts, { queries }: Holdings): boolean {
  return queries || facts.at("assay:suite") === "remark";
}

/** The arguments of the command that asks the same again, for a finding whose files are in `folder`. */
export function replayArguments(
  facts: RecordedFacts,
  finding: Finding,
  holdings: Holdings,
  folder: string,
  { config, oracle, argv }: Invocation = {},
): string[] {
  const timeout = Number(facts.at("assay:timeoutSeconds") ?? DEFAULT_TIMEOUT_SECONDS);
  const system = option("system", facts.at("assay:systemName"));
  const shared = [
    ...system,
    ...option("config", config),
    ...option("timeout", timeout === DEFAULT_TIMEOUT_SECONDS ? undefined : timeout),
  ];
  const inFolder = (name: string | undefined): string | undefined => name && join(folder, name);
  if (holdings.queries) {
    const data = facts.at("assay:preloaded") === "true" ? undefined : inFolder(holdings.data);
    const foreign = facts.at("assay:system", "assay:managed") === "false";
    const how = holdings.update ? (foreign ? ["--allow-updates"] : []) : loadOptions(facts);
    const judge = finding.blobs.expected ? [] : option("oracle", oracle && publicArgument(oracle));
    return ["run", "queries", join(folder, "queries"), ...option("data", data), ...shared, ...judge, ...how];
  }
  const suite = facts.at("assay:suite") ?? "";
  const narrows = finding.step === "operation" && (suite === "remark" || facts.at("assay:track") === "ldbc");
  const only = narrows ? option("only", finding.name) : [];
  if (suite === "remark") {
    return ["run", suite, ...shared, ...remarkOptions(facts), ...option("model", inFolder(holdings.model)), ...only];
  }
  if (!argv) return ["run", suite, ...shared, ...only];
  return [...without(argv, ["system", "json", "keep", "batch", ...(narrows ? ["only"] : [])]), ...system, ...only];
}
