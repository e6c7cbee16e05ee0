import { basename, dirname, join } from "node:path";
import { InputError } from "../../errors.js";
import { decodeText, MAX_TEXT_BYTES } from "../bundle/parse.js";
import { bytesIn, type Files, folderFiles } from "../verify/files.js";
import { type DriverFiles, readLdbcRun } from "./ldbc.js";
import { LOG_HEADER } from "./ldbc-files.js";
import type { Stated } from "./peer-run.js";
import { type PeerEvidence, peerEvidence } from "./records.js";

const SUFFIXES = {
  summary: "-results.json",
  log: "-results_log.csv",
  schedule: "-validation.json",
  configuration: "-configuration.properties",
} as const satisfies Record<keyof DriverFiles, string>;

const WARM_UP = /-WARMUP-$/;
const MEASURED = "give the driver's NAME-results.json, or the folder that holds it";

/** What the files of one run share: NAME, with its folder. */
function stemOf(name: string, suffixes: readonly string[] = [SUFFIXES.summary, SUFFIXES.log]): string | undefined {
  const suffix = suffixes.find((each) => name.endsWith(each));
  return suffix && name.slice(0, -suffix.length);
}

function looksLike(text: string): "summary" | "log" | "schedule" | undefined {
  if (LOG_HEADER.test(text.slice(0, 10_000))) return "log";
  if (/^\s*\{/.test(text) && /"all_metrics"\s*:/.test(text)) return "summary";
  return /^\s*\{/.test(text) && /"excessive_delay_count"\s*:/.test(text) ? "schedule" : undefined;
}

/** The files of one run, or undefined if they only have the names of a driver's. */
function runIn(files: Files, stem: string, notes: string[]): DriverFiles | undefined {
  const found: DriverFiles = {};
  for (const [kind, suffix] of Object.entries(SUFFIXES) as [keyof DriverFiles, string][]) {
    const [name, source] = [stem + suffix, join(files.source, stem + suffix)];
    if (!files.names.includes(name)) continue;
    if (kind === "log" && found.summary && (files.size?.(name) ?? 0) > MAX_TEXT_BYTES) {
      notes.push(`${source} is larger than 50 MB, so only the summary's means are imported`);
      continue;
    }
    const bytes = bytesIn(files, name, source);
    // Java writes its properties in Latin-1.
    const text = kind === "configuration" ? bytes.toString("latin1") : decodeText(bytes, source);
    if (kind === "summary" && looksLike(text) !== kind && !files.names.includes(stem + SUFFIXES.log)) return undefined;
    found[kind] = { text, source };
  }
  return found.summary || found.log ? found : undefined;
}

/** The runs of LDBC's drivers in a folder or an archive, without their warm-ups, or undefined if it has none. */
export async function ldbcInFiles(files: Files, stated?: Stated): Promise<PeerEvidence | undefined> {
  const notes: string[] = [];
  const stems = [...new Set(files.names.flatMap((name) => stemOf(name) ?? []))];
  const runs = stems.filter((stem) => !WARM_UP.test(stem)).flatMap((stem) => runIn(files, stem, notes) ?? []);
  if (runs.length === 0) {
    if (!stems.some((stem) => WARM_UP.test(stem))) return undefined;
    throw new InputError(`${join(files.source, `${stems[0]}-*`)} is a warm-up, and no result`, MEASURED);
  }
  const evidence = await peerEvidence(runs.map(readLdbcRun), files.source, stated);
  return { ...evidence, notes: [...notes, ...evidence.notes] };
}

/** The run to which a file belongs by its name, so that each of its files gives the same records as all of them. */
export async function ldbcBeside(path: string, stated?: Stated): Promise<PeerEvidence | undefined> {
  const stem = stemOf(basename(path), Object.values(SUFFIXES));
  if (stem === undefined) return undefined;
  const folder = folderFiles(dirname(path), () => false);
  const names = folder.names.filter((name) => stemOf(name, Object.values(SUFFIXES)) === stem);
  return ldbcInFiles({ ...folder, names }, stated);
}

/** The run in one file of any name, or undefined if that is no file of LDBC's drivers. */
export function ldbcInText(text: string, source: string, stated?: Stated): Promise<PeerEvidence> | undefined {
  const kind = looksLike(text);
  if (kind === "schedule") throw new InputError(`${source} is the driver's schedule audit, and has no times`, MEASURED);
  return kind && peerEvidence([readLdbcRun({ [kind]: { text, source } })], source, stated);
}
