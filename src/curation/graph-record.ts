import type { DatasetFile } from "../datasets/dataset.js";
import type { Cleaned } from "../datasets/graph/clean.js";
import type { Graph, Step, Work } from "../datasets/graph/graph.js";
import { contentHash } from "../datasets/graph/hash.js";
import { IN_MEMORY_PARTS } from "../datasets/graph/profile/in-memory.js";
import { PROFILE_PARTS, type ProfilePart, profile, skippedByDefault } from "../datasets/graph/profile.js";
import { Stopwatch } from "../datasets/graph/stopwatch.js";
import type { Written } from "../datasets/graph/write.js";
import { edgeListOmissions } from "../datasets/graph/write-edge-list.js";
import { deliver, fileStem, type Material, type Output } from "../datasets/graph-output.js";
import { activityRecord, type Description } from "../evidence/build.js";
import { Catalogue } from "../evidence/catalogue.js";
import type { DatasetJson } from "../evidence/json.js";
import type { Ledger } from "../evidence/ledger.js";
import type { LedgerRecord } from "../evidence/record.js";
import { type DatasetEvidence, originOf } from "../evidence/records/dataset.js";
import { type EdgeCounts, graphRecord, type Preparation, preparationOf } from "../evidence/records/graph.js";
import { graphProfileRecord, type ProfileJson } from "../evidence/records/graph-profile.js";
import { type Credit, type Given, recordDataset } from "./dataset-names.js";
import { cachedTables, type Deferral, defer, keepGraph, remember } from "./graph-cache.js";
import { readBack, type StoredGraph, storedProfile } from "./stored-graphs.js";
import type { Watch } from "./watch.js";

/** A graph that is in the ledger. `counts` and `steps` are those of the activity that is its origin. */
export interface RecordedGraph extends Preparation {
  /** Already in the ledger. */
  readonly evidence: DatasetEvidence;
  readonly json: DatasetJson & { readonly contentHash: string };
  /** The cache's Parquet files, of the nodes and of the edges, unless they were deferred. */
  readonly tables: readonly DatasetFile[];
  readonly warnings: readonly string[];
}

/** One whose copy in the cache has been opened. */
export interface GraphData extends RecordedGraph {
  /** It streams from the cache, and needs no closing. */
  readonly graph: Graph;
}

export interface GraphOptions extends Watch, Given {
  readonly credit?: Credit;
  /** Parts of the profile to leave out, besides those for which the graph is too large. */
  readonly skipProfile?: readonly ProfilePart[];
  /** Measures the other parts whatever the graph's size. */
  readonly fullProfile?: boolean;
}

/** Which files to write besides the cache's. They go into the cache too, unless `out` says otherwise. */
export type OutputOptions = Partial<Output>;

/** A graph that an activity has just come by. */
export interface Made extends Preparation {
  readonly graph: Graph;
  /** Unless the user gives one, or the dataset has one. */
  readonly title: string;
  readonly started: Date;
  /** The activity's class, and what else is particular to it. */
  readonly activity: Description;
  readonly blobs?: readonly Uint8Array[];
  /** The files that it read. An activity without any lists those that it wrote. */
  readonly sources?: readonly DatasetFile[];
  readonly tuples?: Material["tuples"];
  /** Plain data that says all that decided the graph, but for the content of its sources. */
  readonly request: unknown;
  readonly warnings?: readonly string[];
  /** Given if its tables, and the parts of its profile that need it in memory, can wait until they are wanted. */
  readonly later?: Deferral;
}

export function countsOf({ graph, raw, selfLoops, duplicates, conflictingDuplicates }: Cleaned): EdgeCounts {
  return { raw, unique: graph.edgeCount, selfLoops, duplicates, conflictingDuplicates };
}

/** Measures what is wanted, unless the ledger has all of it. */
async function measure(
  graph: Graph,
  dataset: LedgerRecord,
  known: ProfileJson | undefined,
  { skipProfile = [], fullProfile }: GraphOptions,
  work: Work,
  meanwhile: () => Promise<void>,
): Promise<{ records: LedgerRecord[]; steps: Step[] }> {
  const skip = [...skipProfile, ...(fullProfile ? [] : skippedByDefault(graph))];
  const lacks = (part: ProfilePart): boolean =>
    known?.[part === "diameter" ? "diameterAtLeast" : part] === undefined && (graph.directed || part !== "reciprocity");
  if (known?.maxDegree !== undefined && !PROFILE_PARTS.some((part) => lacks(part) && !skip.includes(part)))
    return { records: [], steps: [] };
  const measured = await profile(graph, work, { skip, meanwhile });
  return { records: [graphProfileRecord(dataset, measured.profile)], steps: measured.steps };
}

/** Writes the files that are asked for. The cache's own Parquet is not copied within the cache. */
export async function writeOutput(
  ledger: Ledger,
  material: Material,
  { out, name, formats = ["parquet"], gzip }: OutputOptions & Pick<Output, "name">,
  work: Work,
): Promise<Written> {
  const inPlace = (out === undefined && formats.includes("parquet") && material.parquet) || [];
  const others = formats.filter((format) => format !== "parquet" || inPlace.length === 0);
  if (others.length === 0) return { files: inPlace, steps: [] };
  const output = { out: out ?? ledger.path("cache", "data"), name, formats: others, gzip };
  const written = await deliver(material, output, work);
  return { ...written, files: [...inPlace, ...written.files] };
}

export function outputWarnings(
  graph: Graph,
  { isolatedVertices = 0 }: DatasetJson,
  { formats }: OutputOptions,
): string[] {
  const omitted = formats?.includes("edgelist") ? edgeListOmissions(graph, isolatedVertices) : [];
  return omitted.length > 0
    ? [`the edge list leaves out ${omitted.join(" and ")}, so it reads back as another dataset`]
    : [];
}

export function recordedGraph(
  { dataset, origin, json, ...preparation }: StoredGraph,
  tables: readonly DatasetFile[],
  about: Pick<DatasetJson, "title" | "files" | "triples">,
): RecordedGraph {
  const { id, contentHash, ...figures } = json;
  return {
    evidence: { dataset, origin, records: [dataset, origin] },
    json: { id, contentHash, ...about, ...figures },
    tables,
    warnings: [],
    ...preparation,
  };
}

/** Hashes, profiles, keeps and writes a graph. Its records come last, so the ledger never tells of unfinished work. */
export async function recordGraph(
  ledger: Ledger,
  made: Made,
  options: GraphOptions & OutputOptions,
  work: Work,
): Promise<RecordedGraph> {
  const { graph, sources } = made;
  const watch = new Stopwatch("hash");
  const hash = await contentHash(graph, work);
  const hashed = watch.step("hash", graph.edgeCount);
  const dataset = graphRecord(graph, hash);
  const known = storedProfile(await Catalogue.open(ledger), dataset.node);
  const later = made.later && !(await cachedTables(ledger, hash, work)) ? made.later : undefined;
  const skipProfile = [...(options.skipProfile ?? []), ...(later ? IN_MEMORY_PARTS : [])];
  const name = options.name ?? fileStem(made.title);
  let keeping: Promise<Written> | undefined = later && Promise.resolve({ files: [], steps: [] });
  const keep = (): Promise<Written> => {
    keeping ??= keepGraph(ledger, graph, { contentHash: hash, name }, work);
    return keeping;
  };
  const measured = await measure(
    graph,
    dataset,
    known,
    { ...options, skipProfile },
    work,
    async () => void (await keep()),
  );
  const kept = await keep();
  const material = { graph: () => graph, parquet: kept.files, tuples: made.tuples };
  const written = await writeOutput(ledger, material, { ...options, name }, work);

  const files = sources ?? written.files;
  const steps = [...made.steps, hashed, ...measured.steps, ...kept.steps, ...written.steps];
  const origin = activityRecord({
    ...made.activity,
    ...originOf(dataset, files, made.started, new Date()),
    ...preparationOf({ ...made, steps }),
  });
  const evidence = { dataset, records: [dataset, ...measured.records, origin], blobs: made.blobs };
  const { title, warnings: clashes } = await recordDataset(ledger, evidence, files, made.title, options);
  await defer(ledger, hash, later);
  await remember(ledger, made.request, { origin: origin.node, sources: sources ?? [], warnings: made.warnings ?? [] });

  const data = recordedGraph(await readBack(ledger, origin), kept.files, { title, files, triples: written.triples });
  return { ...data, warnings: [...(made.warnings ?? []), ...outputWarnings(graph, data.json, options), ...clashes] };
}
