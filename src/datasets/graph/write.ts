import type { DatasetFile } from "../dataset.js";
import { compressed } from "../gzip.js";
import { Staging } from "../staging.js";
import { estimateBytes, type Formats, type GraphFormat } from "./estimate.js";
import type { RawGraph, Step, Work } from "./graph.js";
import { Stopwatch } from "./stopwatch.js";
import { checkEdgeListIds, edgeListChunks } from "./write-edge-list.js";
import { ntriplesChunks } from "./write-ntriples.js";

export interface WriteOptions extends Pick<Formats, "gzip"> {
  readonly format: GraphFormat;
  /** A folder; it is made if need be. */
  readonly out: string;
  /** What the files' names begin with. */
  readonly name: string;
}

export interface Written {
  readonly files: readonly DatasetFile[];
  /** Such as `write-parquet`. It counts edges, or for N-Triples, triples. */
  readonly steps: readonly Step[];
  /** The lines of the N-Triples, if they were written. They are distinct if the graph is simple. */
  readonly triples?: number;
}

const TEXT_FORMATS = { ntriples: ["nt", ntriplesChunks], edgelist: ["edges", edgeListChunks] } as const;

/** Writes the edges as they come, in one pass. The files appear together at the end, or not at all. */
export async function writeGraph(graph: RawGraph, options: WriteOptions, work: Work): Promise<Written> {
  const { out, name, format, gzip } = options;
  work.signal?.throwIfAborted();
  if (format === "edgelist") checkEdgeListIds(graph);
  const steps: Step[] = [];
  let count = 0;
  const onWritten = (more: number): void => {
    count += more;
  };
  const files = await Staging.run(out, estimateBytes(graph, { formats: [format], gzip }), async (staging) => {
    const watch = new Stopwatch(`write-${format}`);
    if (format === "parquet") {
      const { edgeTableChunks, nodeTableChunks } = await import("./write-parquet.js");
      await staging.write(`${name}.nodes.parquet`, { format }, nodeTableChunks(graph, work));
      await staging.write(`${name}.edges.parquet`, { format }, edgeTableChunks(graph, work, onWritten));
    } else {
      const [extension, chunksOf] = TEXT_FORMATS[format];
      const chunks = chunksOf(graph, work, onWritten);
      if (gzip) await staging.write(`${name}.${extension}.gz`, { format, compression: "gzip" }, compressed(chunks));
      else await staging.write(`${name}.${extension}`, { format }, chunks);
    }
    steps.push(watch.step(`write-${format}`, count));
    work.signal?.throwIfAborted();
  });
  return { files, steps, ...(format === "ntriples" && { triples: count }) };
}
