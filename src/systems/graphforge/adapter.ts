import { tableFromIPC } from "apache-arrow";
import { v7 as uuidV7 } from "uuid";
import type { Request } from "../../operations/operation.js";
import { cellOf, rowsReply } from "../database/rows.js";
import { DatabaseTasks } from "../database/tasks.js";
import { converting, type SystemCall } from "../line/conversion.js";
import type { Engine } from "../line/engine.js";
import type { Greeting } from "../line/messages.js";
import { type PairFiles, type Pairs, readPairs } from "../line/pairs.js";
import { serve } from "../line/serve.js";
import { requirePackage } from "../packages.js";
import { edgeStream, nodeStream } from "./bulk.js";
import { graphforgeDisclosure, PUBLISH_ROWS } from "./disclosure.js";
import { GRAPHFORGE_KERNELS } from "./kernels.js";
import type { Project } from "./project.js";

const binding = requirePackage<{ version(): string; GraphForge: new (folder: string) => Project }>(
  process.argv[2] ?? "",
);

function open({ dataFolder }: Greeting): Engine<PairFiles> {
  const project = new binding.GraphForge(dataFolder);
  const run = ({ text, parameters }: Request): Buffer => project.execute(text, parameters);
  // The library that is loaded. Under a launcher that is not the machine's, which detect-libc would give.
  const glibc = (process.report.getReport() as { header: { glibcVersionRuntime?: string } }).header.glibcVersionRuntime;
  const tasks = new DatabaseTasks(GRAPHFORGE_KERNELS, project, dataFolder);

  function publishEdges(pairs: Pairs, system: SystemCall): Promise<void> {
    const edges = edgeStream(pairs);
    return system(() => void project.publishBulkEdges(uuidV7(), edges));
  }

  return {
    introduction: {
      ...graphforgeDisclosure(binding.version()),
      configuration: { threads: "GraphForge's own choice; the binding has no setting", ...(glibc && { glibc }) },
      capabilities: ["cypher"],
      graphFormat: "pairs",
      kernels: tasks.offers,
      persistent: true,
    },
    load: (files) =>
      converting(async (system) => {
        const { vertices } = files.graph;
        for (let first = 0; first < vertices; first += PUBLISH_ROWS) {
          const nodes = nodeStream(first, Math.min(PUBLISH_ROWS, vertices - first));
          await system(() => void project.publishBulkNodes(uuidV7(), nodes));
        }
        for await (const pairs of readPairs(files, PUBLISH_ROWS)) {
          await publishEdges(pairs, system);
          // The stream and its receipt are hundreds of megabytes that would count as GraphForge's.
          globalThis.gc?.();
        }
        await system(() => project.indexAdjacency());
        tasks.loaded(files.graph);
      }),
    query(request): ReturnType<typeof rowsReply> {
      const table = tableFromIPC(run(request));
      const { fields } = table.schema;
      const columns = fields.map(({ type }, at) => {
        const typeName = String(type);
        return Array.from(table.getChildAt(at) ?? [], (cell) => cellOf(cell, typeName));
      });
      const rows = Array.from({ length: table.numRows }, (_, row) => columns.map((column) => column[row] ?? null));
      const names = fields.map(({ name }) => name);
      return rowsReply(names, rows);
    },
    update: (request) => void run(request),
    task: (task) => tasks.run(task),
    close: () => project.close(),
  };
}

await serve(open);
