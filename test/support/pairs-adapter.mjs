// A small persistent graph store that knows the scale suite's four queries and has our kernels. Its arguments are a
// fault, and the least number of vertices at which it shows.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROWS_MEDIA_TYPE } from "../../dist/src/operations/value.js";
import { buildCsr } from "../../dist/src/reference/build-csr.js";
import { runTask } from "../../dist/src/reference/run-task.js";
import { readEdges } from "../../dist/src/systems/line/pairs.js";
import { serve } from "../../dist/src/systems/line/serve.js";

const [named, from = 0] = process.argv.slice(2);

await serve(({ dataFolder }) => {
  const file = join(dataFolder, "graph.json");
  let graph = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
  let csr;
  const has = (fault) => fault === named && graph.vertices >= Number(from);
  const rowsOf = (text) => {
    if (text.includes("count(a)")) return { columns: ["n"], rows: [[graph.vertices]] };
    if (text.includes("count(r)")) return { columns: ["n"], rows: [[graph.edges.length]] };
    if (!text.includes("c.id")) return { columns: ["a", "b"], rows: graph.edges.slice(0, 1000) };
    if (has("killed")) process.kill(process.pid, "SIGKILL");
    if (has("crash")) process.exit(7);
    while (has("spin"));
    const paths = graph.edges.flatMap(([a, b]) => graph.edges.flatMap(([x, c]) => (x === b ? [[a, b, c]] : [])));
    if (has("false-path")) paths[0].reverse();
    return { columns: ["a", "b", "c"], rows: paths.slice(0, 1000) };
  };
  return {
    introduction: {
      name: "pairs",
      title: "Pairs",
      version: process.env.PAIRS_VERSION ?? "1",
      capabilities: ["cypher"],
      persistent: true,
      graphFormat: "pairs",
      kernels: ({ "no-sssp": ["bfs"], "no-kernels": [] }[named] ?? ["bfs", "sssp"]).map((kernel) => ({
        kernel,
        algorithm: "ours",
        implementation: "ours",
      })),
    },
    async load(files) {
      const { vertices } = files.graph;
      const edges = await readEdges(files);
      csr = buildCsr({ ...edges, vertices });
      graph = { vertices, edges: Array.from(edges.sources, (source, at) => [source, edges.targets[at]]) };
      if (has("lose-edge")) graph.edges.pop();
      if (has("hoard")) graph.hoard = Buffer.alloc(300 << 20, 1).length;
      if (has("litter")) writeFileSync(join(dataFolder, "litter"), Buffer.alloc(2 << 20, 1));
      writeFileSync(file, JSON.stringify(has("forget") ? { vertices, edges: [] } : graph));
    },
    query: ({ text }) => ({ mediaType: ROWS_MEDIA_TYPE, body: JSON.stringify(rowsOf(text)) }),
    task(task) {
      while (has("slow-search"));
      const result = runTask(csr, task);
      if (has("far") && task.kernel === "sssp") result.values[(task.source + 1) % graph.vertices] = 99;
      return result;
    },
  };
});
