import { mkdtemp } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import { recordTableData, type TableData } from "../../curation/table-data.js";
import { digestOf } from "../../datasets/checksum.js";
import { findLayout, listFolder } from "../../datasets/tables/layout.js";
import { InputError } from "../../errors.js";
import type { Ledger } from "../../evidence/ledger.js";
import { sha256 } from "../../evidence/record.js";
import type { WorkloadChoice } from "../../evidence/records/things.js";
import type { ScaleEvidence } from "../../evidence/scale/schema.js";
import type { OperationLabel } from "../../operations/workload.js";
import { chooseOperations } from "../../operations/workload.js";
import type { Observer, SessionOptions } from "../../runner/session.js";
import { checkPreloadable } from "../../runner/trial.js";
import type { System } from "../../systems/system.js";
import { type Agenda, casesReplaceScript, covered, itemsOf } from "./agenda.js";
import { type Cases, expectedOf, fitting } from "./expected.js";
import type { LdbcOptions } from "./manifest.js";
import { labelOf, type QueryPacks, queryPacks, SETUP } from "./queries.js";
import { type Consult, confirms, holdingAfter, referenceOf } from "./reference.js";
import { noRulings, type Rulings } from "./transcript.js";
import type { LdbcOperation, LdbcWorkload, Reading, Script } from "./workload.js";

/** The options, with the systems that they name. */
export interface LdbcChoices extends Omit<LdbcOptions, "oracle">, Omit<SessionOptions, "timeoutSeconds"> {
  readonly systems: readonly System[];
  readonly oracle?: System;
}

/** A workload on its data, ready to be put to any system. */
export interface LdbcPlan extends Pick<ScaleEvidence, "generator"> {
  readonly workload: LdbcWorkload;
  readonly data: TableData;
  readonly agenda: Agenda;
  readonly packs: QueryPacks;
  readonly labels: ReadonlyMap<LdbcOperation, OperationLabel>;
  readonly choice: WorkloadChoice<OperationLabel>;
  readonly sizeName: number | string;
  readonly preloaded: boolean;
  readonly timeCompression?: number;
  /** What makes every run of it partial. */
  readonly gaps: readonly string[];
  /** What the evidence of every run says. */
  readonly notes: readonly string[];
  readonly consult: Consult;
  /** The reference's answers to the agenda. @param observer is shown the work, if it is still to be done */
  rulings(writes: boolean, observer?: Observer): Promise<Rulings>;
}

/** As in sf0.01, social_network-sf1 or bi-sf10-composite-merged-fk. The name nearest to the data counts. */
function scaleFactorIn(paths: readonly string[]): number | undefined {
  const said = paths.flatMap((path) => [...path.matchAll(/(?:^|[^a-z])sf(\d+(?:\.\d+)?)/gi)]).at(-1)?.[1];
  return Number(said) > 0 ? Number(said) : undefined;
}

async function hashOfFiles(paths: readonly string[], signal: AbortSignal): Promise<string> {
  const digests: string[] = [];
  for (const path of paths) digests.push((await digestOf(path, signal)).sha256);
  return sha256(Buffer.from(digests.join("\n")));
}

function once<Result>(work: (writes: boolean, observer?: Observer) => Promise<Result>): typeof work {
  const results = new Map<boolean, Promise<Result>>();
  return (writes, observer) =>
    results.get(writes) ?? (results.set(writes, work(writes, observer)).get(writes) as Promise<Result>);
}

function rulingsOn(agenda: Agenda, consult: Consult): LdbcPlan["rulings"] {
  return once(async (writes, observer) => {
    let total = 0;
    if (observer) for await (const _ of itemsOf(agenda, writes)) total++;
    observer?.status("loading the snapshot into the reference");
    return consult(itemsOf(agenda, writes), (made, { operation }) =>
      observer?.step(made, total, `working out ${operation.name}`),
    );
  });
}

/** The plan with all its script's reads, for which no cases stand. */
export function withAllReads(plan: LdbcPlan): LdbcPlan {
  if (covered(plan.agenda, true).size === 0) return plan;
  const [agenda, { choice }] = [{ ...plan.agenda, allReads: true }, plan];
  const parameters = { ...choice.parameters, "script-reads": "all" };
  return { ...plan, agenda, choice: { ...choice, parameters }, rulings: rulingsOn(agenda, plan.consult) };
}

/** The queries in every dialect, and the operations that are to be measured. */
function wordingOf(
  workload: LdbcWorkload,
  { readsOnly, ...choices }: LdbcChoices,
  reading?: Reading,
): Pick<LdbcPlan, "packs" | "labels"> & { outline: LdbcPlan["choice"]["workload"]; chosen: LdbcOperation[] } {
  const packs = queryPacks(workload, choices.queries, choices.preloaded, reading);
  const labels = new Map(workload.operations.map((operation) => [operation, labelOf(operation, packs)]));
  const outline = { suite: workload.suite, suiteVersion: workload.suiteVersion, operations: [...labels.values()] };
  const picked = chooseOperations(outline, choices.only);
  const chosen = [...labels].flatMap(([operation, label]) =>
    picked.includes(label) && !(readsOnly && operation.kind === "write") ? operation : [],
  );
  if (chosen.length === 0)
    throw new InputError(
      "--only names nothing but writes, which are left out",
      "name a read, or leave out --reads-only and --preloaded",
    );
  return { packs, labels, outline, chosen };
}

/** Reads all inputs and converts the snapshot, so that nothing is wrong with them once a system starts. */
export async function planLdbc(
  ledger: Ledger,
  workload: LdbcWorkload,
  choices: LdbcChoices,
  scratch: string,
): Promise<LdbcPlan> {
  const { systems, oracle, samples, signal, observer, timeCompression, updates } = choices;
  const { preloaded = false, seed, generatorVersion = "unknown" } = choices;
  if (preloaded) checkPreloadable(systems);
  const readsOnly = preloaded || (choices.readsOnly ?? false);
  const given = await expectedOf(workload, choices);
  const likely = workload.readingOf?.([...given.before, ...given.after].flatMap(({ cases }) => cases));
  const { chosen } = wordingOf(workload, { ...choices, readsOnly });
  const needWrites = (cases: Cases): boolean =>
    !readsOnly && (cases.after.length > 0 || casesReplaceScript(cases) || chosen.some(({ kind }) => kind === "write"));

  observer?.status("reading the parameters");
  const listing = await listFolder(choices.data);
  const found = await findLayout(listing, workload.schema, workload.layouts);
  const scaleFactor =
    choices.scaleFactor ??
    scaleFactorIn([
      ...listing.names.map((name) => name.split("/")[0] ?? ""),
      basename(listing.folder),
      relative(listing.folder, found.folder),
    ]);
  const scriptOf = once(async (writes): Promise<Script> => {
    const material = { listing, found, scaleFactor, seed, readsOnly: !writes, samples, signal };
    return workload.script({ ...material, scratch: await mkdtemp(join(scratch, "script-")) });
  });
  // A fault in the parameters shows before the long conversion.
  await scriptOf(needWrites(given));

  const { name: layout, generator } = found.layout;
  const title = `LDBC ${workload.benchmark.toUpperCase()} ${scaleFactor === undefined ? basename(listing.folder) : `SF${scaleFactor}`}`;
  const data = await recordTableData(ledger, workload.schema, found, {
    title,
    generatorVersion,
    scratch,
    signal,
    observer,
  });
  const { referenceTime: seconds, timeout: timeoutSeconds } = choices;
  const consulting = (reading?: Reading): Consult =>
    referenceOf(workload, { ledger, found, data, reading, seconds, timeoutSeconds, signal });
  if (given.before.length > 0) observer?.status("putting the expected cases to the reference");
  const later = await holdingAfter(preloaded || casesReplaceScript(given) ? [] : given.before, consulting(likely), () =>
    scriptOf(true).catch((error) => (error instanceof InputError ? undefined : Promise.reject(error))),
  );
  const before = given.before.filter((file) => !later.includes(file));
  const { after } = fitting({ before, after: [...later, ...given.after] }, choices);
  const writes = needWrites({ before, after });
  const script = await scriptOf(writes);
  const agenda = {
    script,
    chosen,
    before,
    after,
    writes,
    mostWrites: updates,
    allReads: oracle !== undefined,
    samples: samples ?? 1,
  };
  observer?.status("reading the calls");
  let written = 0;
  for await (const { operation } of itemsOf({ ...agenda, mostWrites: undefined }, writes)) {
    signal.throwIfAborted();
    if (operation.kind === "write") written++;
  }
  const cut = updates !== undefined && written > updates && !casesReplaceScript(agenda);

  const reading = likely && !(await confirms(consulting(), agenda, likely.operation)) ? likely : undefined;
  const { packs, labels, outline } = wordingOf(workload, { ...choices, readsOnly }, reading);
  const setups = Object.values(packs).flatMap((pack) => pack.text(SETUP) ?? []);
  const parameters = {
    ...script.settings,
    "inputs-sha256": await hashOfFiles(script.files, signal),
    "setup-sha256": sha256(Buffer.from(setups.join("\n"))),
    writes: cut ? String(updates) : writes ? "all" : "none",
    ...(before.length + after.length > 0 && {
      cases: [...before, ...after].map(({ note }) => note.slice(-64)).join(" "),
    }),
    ...(before.length + after.length > 0 && { "script-reads": oracle ? "all" : "those without cases" }),
    ...(timeCompression !== undefined && { "time-compression": String(timeCompression) }),
  };
  const count = samples ?? 0;
  return {
    workload,
    data,
    agenda,
    packs,
    labels,
    preloaded,
    timeCompression,
    sizeName: scaleFactor ?? basename(listing.folder),
    generator: {
      ...generator,
      version: generatorVersion,
      commit: null,
      note: `serializer ${layout}; the version is as the user declared it`,
    },
    notes: [
      ...(script.notes ?? []),
      ...(reading ? [reading.note] : []),
      ...later.map(({ path }) => `By the reference, the answers in ${basename(path)} are those after all updates.`),
    ],
    consult: consulting(reading),
    rulings: preloaded
      ? async () => noRulings("it has not seen the data that --preloaded stands for")
      : rulingsOn(agenda, consulting(reading)),
    gaps: [...(script.gaps ?? []), ...(cut ? [`only ${updates} of ${written} updates were replayed`] : [])],
    choice: {
      workload: outline,
      operations: chosen.map((operation) => labels.get(operation) as OperationLabel),
      seed,
      quick: false,
      sampling: { warmUp: { small: 0, large: 0 }, timed: { small: count, large: count } },
      parameters,
    },
  };
}
