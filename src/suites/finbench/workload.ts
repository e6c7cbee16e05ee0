import { FINBENCH_LAYOUTS } from "../../datasets/finbench/layouts.js";
import { FINBENCH_SCHEMA } from "../../datasets/finbench/schema.js";
import { InputError } from "../../errors.js";
import type { Cell, Cells } from "../../operations/cell.js";
import { packageFile } from "../../package.js";
import { mergedByDue } from "../ldbc/merge.js";
import type { LdbcOperation, LdbcWorkload, Material, Script } from "../ldbc/workload.js";
import { mayTruncate, strangers } from "./coverage.js";
import { inputFiles, readParameters, readUpdates, type Update } from "./inputs.js";
import { manifest } from "./manifest.js";
import { FREQUENCIES, mixedCalls, type ParameterLists, readRounds } from "./mix.js";
import { finbenchModel } from "./model/model.js";
import { READ_WRITES } from "./read-writes.js";
import { COMPLEX_READS, SIMPLE_READS } from "./reads.js";
import { WRITES } from "./writes.js";

/** Of each read, when there are no updates to set their number. */
const ROUNDS = 10;
/** Of the first updates, which are held against the snapshot. */
const PROBED = 1000;

/** Within a millisecond, vertices come before their edges, and removals and blocks last. */
const STREAMS = [...WRITES.slice(0, 16), ...READ_WRITES, ...WRITES.slice(16)];

/** A write between accounts that do not exist does nothing, and would be timed as a very fast one. */
async function checkFit(material: Material, updates: AsyncIterable<Update>): Promise<number> {
  const [named, opened] = [new Set<Cell | undefined>(), new Set<Cell | undefined>()];
  let count = 0;
  for await (const { parameters } of updates) {
    const { accountId, accountId1, accountId2, accountType } = parameters;
    if (accountType !== undefined) opened.add(accountId);
    for (const id of [accountId, accountId1, accountId2]) if (id !== undefined && !opened.has(id)) named.add(id);
    if (++count === PROBED) break;
  }
  const unknown = await strangers(material, named);
  if (unknown.size <= named.size / 2) return count;
  throw new InputError(
    `the updates in ${material.found.folder} do not fit its snapshot, which lacks ${unknown.size} of the first ${named.size} accounts that they name`,
    "take both from one run of the generator, or add --reads-only",
  );
}

async function truncationNotes(material: Material, lists: ParameterLists): Promise<string[]> {
  const limit = [...lists.values()]
    .flat()
    .reduce(
      (least, { truncationLimit }) => Math.min(least, Number(truncationLimit ?? least)),
      Number.POSITIVE_INFINITY,
    );
  if (!Number.isFinite(limit) || (await mayTruncate(material, limit))) return [];
  return [`No vertex of the snapshot has more than ${limit} edges of a kind, so its parameters never truncate it.`];
}

async function script(material: Material): Promise<Script> {
  const { found, readsOnly, samples = ROUNDS } = material;
  const parameterFiles = inputFiles(found, "read_params", COMPLEX_READS, (_, at) => `complex_${at + 1}_param`);
  const streams = inputFiles(found, "incremental", readsOnly ? [] : STREAMS, ({ stream }) => stream);
  const lists = new Map<LdbcOperation, Cells[]>();
  for (const [operation, path] of parameterFiles) lists.set(operation, await readParameters(path, operation));
  const updates = (): AsyncGenerator<Update> =>
    mergedByDue([...streams].map(([operation, path]) => readUpdates(path, operation)));
  const mixed = streams.size > 0 && (await checkFit(material, updates())) > 0;
  return {
    files: [...parameterFiles.values(), ...streams.values()],
    settings: mixed ? { frequencies: FREQUENCIES.join(" ") } : {},
    notes: [
      ...(parameterFiles.size === 0 ? ["There is no folder read_params beside the snapshot."] : []),
      ...(streams.size === 0 && !readsOnly ? ["There is no folder incremental beside the snapshot."] : []),
      ...(await truncationNotes(material, lists)),
    ],
    async *calls(withWrites) {
      yield* withWrites && mixed ? mixedCalls(lists, updates()) : readRounds(lists, samples);
    },
    scores({ timings, whole }) {
      const busySeconds = timings.reduce((sum, { seconds }) => sum + seconds, 0);
      return Object.fromEntries(whole ? [["operations-per-second", timings.length / busySeconds]] : []);
    },
  };
}

export const FINBENCH: LdbcWorkload = {
  suite: "finbench",
  suiteVersion: manifest.version,
  benchmark: "finbench",
  workload: "transaction",
  specVersion: "0.2.0-alpha, as in ldbc_finbench_docs 0d63969c4e0748b286486b01512af3a2859d09b4",
  schema: FINBENCH_SCHEMA,
  layouts: FINBENCH_LAYOUTS,
  queries: packageFile("src", "suites", "finbench", "queries"),
  operations: [...COMPLEX_READS, ...SIMPLE_READS, ...WRITES, ...READ_WRITES],
  script,
  model: finbenchModel,
};
