import { basename, dirname, relative } from "node:path";
import { type Watch, watching } from "../curation/watch.js";
import type { DatasetFile } from "../datasets/dataset.js";
import type { DatasetJson } from "../evidence/json.js";
import { Ledger } from "../evidence/ledger.js";
import { bytes, numberColumns, type Table, textColumns } from "../reporting/table.js";
import { interruptSignal } from "./exit.js";
import type { GlobalOptions } from "./options.js";
import { emitJson, emitTables, say, textTable } from "./output.js";
import { Progress } from "./progress.js";

/** Shows a bar while some work goes on, and lets Ctrl-C stop it. */
export function watched<Result>(
  subject: string,
  { ledger }: GlobalOptions,
  work: (ledger: Ledger, watch: Watch) => Promise<Result>,
): Promise<Result> {
  const signal = interruptSignal();
  return Progress.during(subject, (bar) => work(new Ledger(ledger), watching(bar, signal)), true);
}

const FILES_SHOWN = 12;

export function filesTable(files: readonly DatasetFile[], notes: string[] = []): Table {
  const rows = files.slice(0, FILES_SHOWN).map((file) => [basename(file.path), bytes(file.bytes), file.sha256]);
  const more = files.length > FILES_SHOWN ? [`and ${files.length - FILES_SHOWN} more, which --json lists`] : [];
  const folders = new Set(files.map((file) => relative("", dirname(file.path)) || "."));
  return textTable(["file", "size", "SHA-256"], rows, [...more, `in ${[...folders].join(" and ")}`, ...notes]);
}

export function identityOf({ id, contentHash }: DatasetJson): string {
  return `dataset ${id.slice(0, 8)}, content hash ${contentHash}`;
}

function countsTable(json: DatasetJson): Table {
  const { profile } = json;
  const counts = Object.entries({
    vertices: json.vertices,
    "isolated vertices": json.isolatedVertices,
    "raw edges": json.rawEdges,
    "self-loops removed": json.selfLoops,
    "duplicates removed": json.duplicates,
    edges: json.edges,
    triples: json.triples,
    "named graphs": json.namedGraphs || undefined,
    "triples in the default graph": json.defaultGraphTriples,
    "triples in named graphs": json.namedGraphTriples,
    components: profile?.components,
    triangles: profile?.triangles,
    "trust triangles": profile?.trustTriangles,
    "cycle triangles": profile?.cycleTriangles,
    "distinct subjects": json.distinctSubjects,
    "distinct objects": json.distinctObjects,
    properties: json.properties,
    classes: json.classes,
    entities: json.entities,
  }).flatMap(([item, count]) => (count === undefined ? [] : [[item, count?.toLocaleString("en") ?? "skipped"]]));
  const notes = [identityOf(json), ...(json.roots ? [`search roots: ${json.roots.join(" ")}`] : [])];
  const kind = json.gsi ? `: ${json.directed ? "directed" : "undirected"}, ${json.gsi}` : "";
  return {
    ...textTable([], counts, notes),
    title: `${json.title ?? json.id.slice(0, 8)}${kind}`,
    columns: [...textColumns("item"), ...numberColumns("count")],
  };
}

/** Prints a dataset that a command has just imported, made or written. */
export async function emitDataset(
  { json, warnings }: { readonly json: DatasetJson; readonly warnings: readonly string[] },
  options: GlobalOptions,
  written: readonly DatasetFile[] = [],
): Promise<void> {
  for (const warning of warnings) say(`warning: ${warning}`);
  if (options.json) return emitJson({ dataset: json, warnings });
  await emitTables([countsTable(json), ...(written.length > 0 ? [filesTable(written)] : [])]);
}
