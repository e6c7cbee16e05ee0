import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { codeOf, InputError, messageOf, someOf } from "../../errors.js";
import type { Finding } from "../../evidence/findings.js";
import { findingsOf } from "../../evidence/findings.js";
import type { FindingJson } from "../../evidence/json.js";
import type { Ledger } from "../../evidence/ledger.js";
import type { Pointer } from "../../evidence/rdf.js";
import type { FiledPart } from "../../evidence/records/filing.js";
import type { RdfFile } from "../../operations/session.js";
import { TRAIL_FILE } from "../../operations/trail.js";
import { extensionFor } from "../../operations/write-answer.js";
import { shortId } from "../../reporting/table.js";
import { notesAmong } from "../../reporting/views/view.js";
import { writeWholeFolder } from "../../write-whole.js";
import { commandLine } from "../command-line.js";
import { checkNames } from "../reproduce/files.js";
import { type FindingData, findingData, ownData } from "./data.js";
import { type Listed, readmeOf } from "./readme.js";
import { type Holdings, INPUTS, narrowed, type Origin, pathFromHere, replayArguments } from "./replay.js";

export interface FolderOptions extends Origin {
  /** The folders go in one that is named for the run, in this one. */
  readonly out: string;
  readonly file?: RdfFile;
  readonly copiedBytes?: number;
  /** The names of the findings that are wanted, if not all are. */
  readonly only?: readonly string[];
}

export interface FiledFinding extends FindingJson, Pick<Finding, "name" | "step" | "witnesses"> {
  /** The text of the query, or else of the request. */
  readonly query: string;
  /** In its data, if that was at hand. */
  readonly triples: number | null;
  /** Whether its folder has the SPARQL that led to it. */
  readonly asSparql: boolean;
}

interface File extends Listed {
  readonly hash: string;
}

const LONGEST_NAME = 60;

/** A name for a folder and a query that differs from those taken, even where letter case does not count. */
function freeName(name: string, taken: Set<string>): string {
  const stem = [...name.replace(/[^\p{L}\p{N}_]+/gu, "-")].slice(0, LONGEST_NAME).join("") || "unnamed";
  let free = stem;
  for (let count = 2; taken.has(free.toLowerCase()); count++) free = `${stem}-${count}`;
  taken.add(free.toLowerCase());
  return free;
}

function holdingsOf(facts: Pointer, { blobs, step, name, decidedBy }: Finding): Pick<Holdings, "queries" | "update"> {
  // A later count depends on all that the run did before it.
  const standsAlone = step === "operation" || blobs.data !== undefined || decidedBy.length > 0;
  const queries = blobs.query !== undefined && (standsAlone || name === "count-after-load");
  // An update to data that we did not load has stayed, and is not sent twice.
  return { queries, update: queries && blobs.update !== undefined && facts.at("assay:preloaded") !== "true" };
}

function dataNameOf(facts: Pointer): string {
  return Number(facts.at("prov:wasInformedBy", "assay:namedGraphs") ?? 0) > 0 ? "data.nq" : "data.nt";
}

function filesOf(finding: Finding, stem: string, { queries, update }: Pick<Holdings, "queries" | "update">): File[] {
  const { blobs, form } = finding;
  const query = `queries/${stem}${update ? ".check" : ""}`;
  const answer = extensionFor(form);
  const places: [FiledPart, string | false, string][] = [
    ["update", queries && (update ? `queries/${stem}.ru` : "update.ru"), "the update"],
    ["query", queries && `${query}.rq`, blobs.update ? "the query that reads it back" : "the query"],
    ["request", !(queries && blobs.request === blobs.query) && "sent.txt", "what the system was sent"],
    ["trail", TRAIL_FILE, "the requests that led to it, and how the answer is judged"],
    ["expected", `${queries ? query : "expected"}.${answer}`, "the expected answer"],
    ["received", `received.${answer}`, "the received answer"],
    ["diff", "diff.txt", "every difference between the two"],
  ];
  return places.flatMap(([part, name, holds]) => {
    const hash = blobs[part];
    return hash && name ? { name, holds, hash } : [];
  });
}

/** What the user must know or add to run a finding's command. */
function remarksOnReplay(facts: Pointer, { blobs }: Finding, holdings: Holdings, { recipe }: Origin): string[] {
  const absent = holdings.queries ? [] : (recipe?.inputs.filter(({ kept }) => !kept) ?? []);
  const preloaded = facts.at("assay:preloaded") === "true";
  return notesAmong(
    !holdings.queries && !recipe && "Add the data and the other options of the command that made the run.",
    absent.length > 0 && `The command also reads files that are not here: ${someOf(absent.map(({ name }) => name))}.`,
    holdings.queries && preloaded && "The command asks the endpoint about the data that it holds already.",
    holdings.queries && blobs.update && !holdings.update && "The update has stayed, so the command only reads it back.",
    facts.at("assay:systemName")?.includes("***") && "Put the secret back in the URL, in place of the stars.",
    (facts.at("assay:windowSeconds") || facts.at("assay:sharedQueue") === "true") &&
      "The answer was given under load, with other requests under way.",
  );
}

/** What the reader would otherwise miss or misread. */
function remarksOn(facts: Pointer, finding: Finding, holdings: Holdings, { data, origin }: Place): string[] {
  const { blobs, tooLarge } = finding;
  const preloaded = facts.at("assay:preloaded") === "true";
  return notesAmong(
    ...remarksOnReplay(facts, finding, holdings, origin),
    holdings.queries && !preloaded && !data && `The data was not at hand: save it here as ${holdings.data}.`,
    data?.linked && `${data.name} is large, and is a link to the one in the folder above. tar -h and zip follow it.`,
    tooLarge.length > 0 && `Too large to keep: ${tooLarge.join(", ")}.`,
    blobs.query && !(blobs.expected && blobs.received) && "An answer that has no file here was not kept whole.",
    blobs.diff &&
      "The expected answer is one right answer. Where the query leaves rows, values or their order open, there are others.",
  );
}

function inputsOf({ recipe }: Origin): File[] {
  const kept = recipe?.inputs.filter((input) => input.kept) ?? [];
  checkNames(kept);
  return kept.map(({ name, sha256 }) => ({ name: `${INPUTS}/${name}`, holds: "an input of the run", hash: sha256 }));
}

interface Place {
  /** Where the folder is written, and where the user will find it. */
  readonly folder: string;
  readonly shown: string;
  readonly stem: string;
  readonly data?: FindingData;
  readonly origin: Origin;
}

async function fileOne(ledger: Ledger, facts: Pointer, finding: Finding, place: Place): Promise<FiledFinding> {
  const { folder, shown, stem, data, origin } = place;
  const held = holdingsOf(facts, finding);
  const holdings = { ...held, data: data?.name ?? dataNameOf(facts) };
  const files = [...filesOf(finding, stem, held), ...(held.queries ? [] : inputsOf(origin))];
  await mkdir(folder);
  await data?.place(folder);
  for (const { name, hash } of files) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), ledger.readBlob(hash));
  }
  const readme = readmeOf(facts, finding, {
    files: [...(data ? [{ name: data.name, holds: "the data" }] : []), ...files],
    replay: commandLine(replayArguments(facts, finding, holdings, ".", { suite: origin.suite, recipe: origin.recipe })),
    remarks: remarksOn(facts, finding, holdings, place),
  });
  await writeFile(join(folder, "README.md"), readme);
  const { name, step, witnesses, blobs, request = "" } = finding;
  const text = (blobs.data && blobs.update) || blobs.query;
  return {
    name,
    step,
    witnesses,
    folder: shown,
    replay: commandLine(replayArguments(facts, finding, holdings, shown, origin)),
    query: text ? ledger.readBlob(text).toString() : request,
    triples: data?.triples ?? null,
    asSparql: held.queries || blobs.trail !== undefined,
  };
}

/** Writes a folder for each wrong answer of a run, which can be attached to a bug report. It overwrites nothing. */
export async function writeFindings(ledger: Ledger, facts: Pointer, options: FolderOptions): Promise<FiledFinding[]> {
  const findings = findingsOf(facts).filter(({ name }) => options.only?.includes(name) ?? true);
  if (findings.length === 0) return [];
  const runFolder = resolve(options.out, freeName(shortId(facts.iri), new Set()));
  const origin = { ...options, recipe: await narrowed(facts, options) };
  const taken = new Set<string>();
  const filed: FiledFinding[] = [];
  try {
    await writeWholeFolder(runFolder, async (partial) => {
      const ofRun = options.file && (await findingData(options.file, partial, options.copiedBytes));
      for (const finding of findings) {
        const stem = freeName(finding.name, taken);
        const [folder, shown] = [join(partial, stem), pathFromHere(join(runFolder, stem))];
        const data = finding.blobs.data ? ownData(ledger.readBlob(finding.blobs.data)) : ofRun;
        filed.push(await fileOne(ledger, facts, finding, { folder, shown, stem, data, origin }));
      }
    });
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    throw new InputError(
      `cannot write the wrong answers to ${runFolder}: ${codeOf(error) === "ENOTEMPTY" ? "it exists" : messageOf(error)}`,
      `they are in the ledger; \`assay findings ${shortId(facts.iri)} --out DIR\` writes them to another folder`,
    );
  }
  return filed;
}

export interface Replay extends Finding {
  /** The one that writes its folder, and the one that asks the system again. */
  readonly commands: readonly string[];
  readonly remarks: readonly string[];
}

/** How to replay each wrong answer of a run. Nothing is written. */
export async function replaysOf(ledger: Ledger, facts: Pointer, given: Origin): Promise<Replay[]> {
  const findings = findingsOf(facts);
  if (findings.length === 0) return [];
  const origin = { ...given, recipe: await narrowed(facts, given) };
  const [run, taken] = [shortId(facts.iri), new Set<string>()];
  return findings.map((finding) => {
    const folder = join("findings", freeName(run, new Set()), freeName(finding.name, taken));
    const data = finding.blobs.data ? ownData(ledger.readBlob(finding.blobs.data)).name : dataNameOf(facts);
    const holdings = { ...holdingsOf(facts, finding), data };
    const commands = [["findings", run], replayArguments(facts, finding, holdings, folder, origin)].map(commandLine);
    return { ...finding, commands, remarks: remarksOnReplay(facts, finding, holdings, origin) };
  });
}
