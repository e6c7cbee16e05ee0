import { join } from "node:path";
import { RandomStream } from "../../datasets/random.js";
import { HADOOP_LAYOUTS } from "../../datasets/snb/layouts.js";
import { SNB_SCHEMA } from "../../datasets/snb/schema.js";
import { readTable } from "../../datasets/tables/read.js";
import { nodeTable } from "../../datasets/tables/schema.js";
import { InputError } from "../../errors.js";
import type { Cells } from "../../operations/cell.js";
import { packageFile } from "../../package.js";
import type { Case, LdbcOperation, LdbcWorkload, Material, Reading, Script } from "../ldbc/workload.js";
import { inputFiles, mergedUpdates, readParameters } from "./inputs.js";
import { INSERTS } from "./inserts.js";
import { manifest } from "./manifest.js";
import { frequencyScale, mixedCalls, readRounds } from "./mix.js";
import { COMPLEX_READS, SHORT_READS } from "./reads.js";

const QUERIES = packageFile("src", "suites", "snb-interactive", "queries");
/** Of persons, and of messages, that short reads ask about. */
const SAMPLED_IDS = 1 << 16;
/** Of each read, when there are no updates to set their number. */
const ROUNDS = 10;

/** A uniform sample of a table's ids, by a reservoir. */
async function sampleIds(name: string, { found, seed, signal }: Material): Promise<bigint[]> {
  const random = new RandomStream(seed, `snb-interactive ${name}`);
  const ids: bigint[] = [];
  let seen = 0;
  for await (const { columns, rows } of readTable(
    found,
    nodeTable(name, {}),
    found.layout.tables[name] ?? [],
    signal,
  )) {
    for (let row = 0; row < rows; row++, seen++) {
      const place = seen < SAMPLED_IDS ? seen : random.below(seen + 1, seen);
      if (place < SAMPLED_IDS) ids[place] = columns[0]?.integers[row] as bigint;
    }
  }
  return ids;
}

function streamFiles({ listing }: Material): string[] {
  // Persons go first, so that one who joins and acts in the same millisecond exists by then.
  return ["person", "forum"].flatMap((kind) => {
    const files = inputFiles(listing, `updateStream_#_#_${kind}.csv`);
    if (files.length > 0) return files;
    throw new InputError(
      `there is no update stream updateStream_0_0_${kind}.csv in or below ${listing.folder}`,
      "give a folder that holds the generator's update streams too, or add --reads-only",
    );
  });
}

async function script(material: Material): Promise<Script> {
  const { listing, seed, readsOnly, scaleFactor, samples = ROUNDS } = material;
  const streams = readsOnly ? [] : streamFiles(material);
  const files = [...streams];
  const parameters = new Map<LdbcOperation, Cells[]>();
  for (const [at, operation] of COMPLEX_READS.entries()) {
    for (const path of inputFiles(listing, `interactive_${at + 1}_param.txt`)) {
      files.push(path);
      parameters.set(operation, await readParameters(path, operation));
    }
  }
  const subjects = {
    parameters,
    seed,
    persons: await sampleIds("Person", material),
    messages: await sampleIds("Message", material),
  };
  const scale = frequencyScale(scaleFactor);
  return {
    files,
    settings: readsOnly ? {} : { frequencies: `SF${scale}` },
    notes:
      readsOnly || scale === scaleFactor
        ? []
        : [`The specification has no frequencies for this size, so the mix is that of SF${scale}.`],
    async *calls(withWrites) {
      yield* withWrites ? mixedCalls(subjects, mergedUpdates(streams), scale) : readRounds(subjects, samples);
    },
    scores({ timings, whole, clients, wallSeconds }) {
      const busySeconds = timings.reduce((sum, { seconds }) => sum + seconds, 0);
      const [name, seconds] = clients ? ["throughput", wallSeconds] : ["operations-per-second", busySeconds];
      return whole ? { [name]: timings.length / seconds } : {};
    },
  };
}

/**
 * LDBC's SQL for IC12 counts a reply once for each matching tag, so it never has fewer replies than tags. The
 * specification and LDBC's Cypher count it once, and have fewer wherever a friend's only reply is to a post with two.
 */
function readingOf(cases: readonly Case[]): Reading | undefined {
  const rows = cases.flatMap(({ operation, rows }) => (operation.name === "IC12" ? rows : []));
  if (rows.length === 0 || rows.some(({ tagNames, replyCount }) => Number(replyCount) < (tagNames as string[]).length))
    return undefined;
  return {
    queries: join(QUERIES, "reply-per-tag"),
    operation: "IC12",
    note: "To fit the expected cases, IC12 counts a reply once for each matching tag, as LDBC's SQL does; the specification counts it once.",
  };
}

export const SNB_INTERACTIVE: LdbcWorkload = {
  suite: "snb-interactive",
  suiteVersion: manifest.version,
  benchmark: "snb",
  workload: "interactive",
  specVersion: "Interactive v1, as in ldbc_snb_docs f163761af04364b694bd00378647e40b396c438d",
  schema: SNB_SCHEMA,
  layouts: HADOOP_LAYOUTS,
  queries: QUERIES,
  operations: [...COMPLEX_READS, ...SHORT_READS, ...INSERTS],
  script,
  readingOf,
};
