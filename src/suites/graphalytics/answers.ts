import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { counted } from "../../counted.js";
import type { Vertices, Work } from "../../datasets/graph/graph.js";
import { vertexWithId } from "../../datasets/graph/graph.js";
import { requireFields } from "../../datasets/graph/read/counts.js";
import { errorAt, quoted } from "../../datasets/graph/read/file.js";
import type { GraphalyticsProperties } from "../../datasets/graph/read/graphalytics-properties.js";
import { eachRow, Rows } from "../../datasets/graph/read/rows.js";
import { InputError } from "../../errors.js";
import type { Kernel } from "../../reference/task.js";

/** The specification's hops to a vertex that cannot be reached. */
const UNREACHED = "9223372036854775807";

const REAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const INFINITE = /^\+?inf(inity)?$/i;

/** The file of an algorithm's right answer, such as NAME-BFS, if it lies beside the graph. */
export function answerFile({ path, name }: GraphalyticsProperties, kernel: Kernel): string | undefined {
  // The name comes from a downloaded file, and must not lead to another folder.
  const stem = join(dirname(path), `${name.replace(/[/\\]/g, "_")}-${kernel.toUpperCase()}`);
  return [stem, `${stem}.gz`].find((file) => existsSync(file));
}

/** Turns a value into the kernel's own terms, or into NaN. */
function valueReader(kernel: Kernel, vertices: Vertices): (text: string) => number {
  if (kernel === "bfs")
    return (text) => (text === UNREACHED ? -1 : /^\d{1,10}$/.test(text) ? Number(text) : Number.NaN);
  if (kernel === "cdlp")
    return (text) => (vertexWithId(vertices, text) < 0 ? Number.NaN : vertexWithId(vertices, text));
  if (kernel !== "wcc") return (text) => (INFINITE.test(text) ? Infinity : REAL.test(text) ? Number(text) : Number.NaN);
  // A label may need more bits than a double has.
  const labels = new Map<string, number>();
  return (text) => {
    if (!/^-?\d+$/.test(text)) return Number.NaN;
    if (!labels.has(text)) labels.set(text, labels.size);
    return labels.get(text) as number;
  };
}

/** Reads lines of a vertex's id and its value, one for each vertex and in any order. */
export async function readAnswer(path: string, kernel: Kernel, vertices: Vertices, work?: Work): Promise<Float64Array> {
  const fix = "download it again, or move it away to check against the reference kernels";
  const values = new Float64Array(vertices.count).fill(Number.NaN);
  const read = valueReader(kernel, vertices);
  let given = 0;
  await eachRow(new Rows(path, "any"), work, (row) => {
    if (row.count === 0) return;
    requireFields(row, 2, "VERTEX VALUE");
    const [vertex, value] = [vertexWithId(vertices, row.text(0)), read(row.text(1))];
    if (vertex < 0) throw errorAt(row, `the graph has no vertex ${quoted(row.text(0))}`, fix);
    if (Number.isNaN(value)) throw errorAt(row, `${quoted(row.text(1))} is not a value of ${kernel}`, fix);
    if (!Number.isNaN(values[vertex])) throw errorAt(row, `vertex ${row.text(0)} has a value already`, fix);
    values[vertex] = value;
    given++;
  });
  if (given === vertices.count) return values;
  throw new InputError(
    `${path} has ${counted(given, "value")} for ${counted(vertices.count, "vertex", "vertices")}`,
    fix,
  );
}
