// An adapter with the faults that its arguments name.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const has = (fault) => process.argv.includes(fault);
const offer = (kernel) => ({ kernel, algorithm: "none", implementation: "none" });
let folder;
let vertices;

const handlers = {
  hello({ replyFolder }) {
    folder = replyFolder;
    const kernels = has("empty") ? [] : ["wcc", "lcc", "tc"].map(offer);
    const about = { protocol: 1, name: "faulty", title: "Faulty", version: "1", graphFormat: "pairs" };
    if (has("inva")) return { ...about, inva: { format: "csv", operations: ["scope-none"] }, capabilities: [] };
    return { ...about, kernels, capabilities: has("rows") ? ["sql"] : [] };
  },
  load({ graph }) {
    vertices = graph.vertices;
    return has("load") ? { error: { message: "cannot load" } } : {};
  },
  noop: () => ({}),
  query: () => ({ mediaType: "application/vnd.graph-assay.rows+json", body: '{"columns":["a"],"rows":[[0]]}' }),
  task({ task }) {
    if (has("crash") && task.kernel === "lcc") process.exit(7);
    if (has("refuse") || task.kernel !== "wcc") return { error: { message: `not on ${vertices}`, unsupported: true } };
    // All in one component.
    writeFileSync(join(folder, "values"), new Int32Array(vertices));
    return { seconds: 0, values: { file: "values", type: "int32" } };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ id: request.id, ...handlers[request.op](request) }));
}
