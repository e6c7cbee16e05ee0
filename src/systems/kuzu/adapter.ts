import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Request } from "../../operations/operation.js";
import { ID, LABEL, RELATIONSHIP } from "../database/cypher.js";
import { exploringDatabase } from "../database/inva/engine.js";
import { cypherOffer, type Rows, type View } from "../database/inva/view.js";
import { LINKS_FILE, linkParquetFiles, NODES_FILE, type ParquetFiles } from "../database/parquet-files.js";
import { poolMebibytes } from "../database/pool.js";
import { cellOf, rowsReply, withSmallIntegers } from "../database/rows.js";
import type { TableFiles } from "../database/tables.js";
import type { TaskRows } from "../database/task-rows.js";
import { DatabaseTasks, type Execution } from "../database/tasks.js";
import { cpuClock, type Engine } from "../line/engine.js";
import type { Greeting } from "../line/messages.js";
import { serve } from "../line/serve.js";
import { requirePackage } from "../packages.js";
import type { Kuzu, QueryResult } from "./binding.js";
import { kuzuDisclosure } from "./disclosure.js";
import { kuzuHandlers, networkLoading } from "./inva.js";
import { kuzuKernels } from "./kernels.js";
import { kuzuLoading } from "./loading.js";
import { KUZU, LADYBUG } from "./packaging.js";

const kuzu = requirePackage<Kuzu>(process.argv[2] ?? "");
const product = process.argv[3] === LADYBUG.name ? LADYBUG : KUZU;
const handlersOf = (view: View): ReturnType<typeof kuzuHandlers> => kuzuHandlers(view, product);

function replyOf(result: QueryResult): ReturnType<typeof rowsReply> {
  const [columns, types] = [result.getColumnNamesSync(), result.getColumnDataTypesSync()];
  const rows = result.getAllSync().map((row) => columns.map((column, at) => cellOf(row[column], types[at] ?? "")));
  return rowsReply(columns, rows);
}

function cellsOf(result: QueryResult): Rows {
  const columns = result.getColumnNamesSync();
  return result.getAllSync().map((row) => columns.map((column) => row[column])) as Rows;
}

function open({
  dataFolder,
  threads = availableParallelism(),
  memoryBytes,
}: Greeting): Engine<ParquetFiles | TableFiles> {
  const pool = memoryBytes === undefined ? 0 : poolMebibytes(memoryBytes);
  const database = new kuzu.Database(join(dataFolder, "graph.kuzu"), pool * 2 ** 20);
  const connection = new kuzu.Connection(database, threads);
  connection.initSync();

  /** Reads the last statement's result. One that is left open crashes Node at exit. */
  function run<T>({ text, parameters }: Pick<Request, "text" | "parameters">, read: (last: QueryResult) => T): T {
    const results = [
      parameters
        ? connection.executeSync(connection.prepareSync(text), withSmallIntegers(parameters))
        : connection.querySync(text),
    ].flat();
    try {
      return read(results.at(-1) as QueryResult);
    } finally {
      for (const result of results.reverse()) result.close();
    }
  }
  const update = (request: Pick<Request, "text" | "parameters">): void => run(request, () => {});

  /** A result is whole in Kuzu's memory before any of it is read. */
  async function rows(text: string, execution?: Execution): Promise<TaskRows> {
    const [cpuSeconds, start] = [cpuClock(), performance.now()];
    return run({ text }, (result) => {
      if (execution) execution.seconds += (performance.now() - start) / 1000;
      if (execution) execution.cpuSeconds = (execution.cpuSeconds ?? 0) + cpuSeconds();
      const columns = result.getColumnNamesSync();
      return result.getAllSync().map((row) => columns.map((column) => Number(row[column])));
    });
  }
  const tasks = new DatabaseTasks(kuzuKernels(product), { rows }, dataFolder);

  return {
    ...exploringDatabase(
      async (text, parameters) => run({ text, parameters }, cellsOf),
      handlersOf,
      (files): undefined => {
        for (const text of networkLoading(files)) update({ text });
      },
    ),
    introduction: {
      inva: cypherOffer(handlersOf, ["kuzu/inva.ts"]),
      ...kuzuDisclosure(product, kuzu.VERSION),
      configuration: {
        "buffer pool": pool ? `${pool} MiB` : `${product.title}'s default, 80% of the machine's memory`,
      },
      threads,
      capabilities: ["cypher-kuzu", "tables"],
      graphFormat: "parquet",
      kernels: tasks.offers,
      persistent: true,
    },
    load(files): void {
      if (files.format === "tables") {
        for (const text of kuzuLoading(files)) update({ text });
        return;
      }
      linkParquetFiles(files);
      const weight = files.graph.weighted ? ", weight DOUBLE" : "";
      update({ text: `CREATE NODE TABLE ${LABEL}(${ID} INT64 PRIMARY KEY)` });
      update({ text: `CREATE REL TABLE ${RELATIONSHIP}(FROM ${LABEL} TO ${LABEL}${weight})` });
      update({ text: `COPY ${LABEL} FROM '${NODES_FILE}'` });
      update({ text: `COPY ${RELATIONSHIP} FROM '${LINKS_FILE}'` });
      update({ text: "CHECKPOINT" });
      tasks.loaded(files.graph);
    },
    task: (task) => tasks.run(task),
    query: (request) => run(request, replyOf),
    update,
    close(): void {
      connection.closeSync();
      database.closeSync();
    },
  };
}

await serve(open);
