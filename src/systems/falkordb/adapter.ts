import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Request } from "../../operations/operation.js";
import { cypherLiteral, cypherName, ID, LABEL, RELATIONSHIP } from "../database/cypher.js";
import type { CypherDatabase } from "../database/cypher-kernels.js";
import { exploringDatabase } from "../database/inva/engine.js";
import { rowsReply } from "../database/rows.js";
import { sourcesOfNetwork, sourcesOfTables } from "../database/sources.js";
import type { TableFiles } from "../database/tables.js";
import { DatabaseTasks, unsupported } from "../database/tasks.js";
import { converting, type Loaded } from "../line/conversion.js";
import type { Engine } from "../line/engine.js";
import type { Greeting } from "../line/messages.js";
import type { PairFiles } from "../line/pairs.js";
import { serve } from "../line/serve.js";
import { bulkLoad } from "./bulk.js";
import { readCompact, serverSeconds } from "./compact.js";
import { falkordbDisclosure } from "./disclosure.js";
import { declaring, FALKORDB_OFFER, falkordbHandlers } from "./inva.js";
import { FALKORDB_KERNELS } from "./kernels.js";
import { type Server, startServer } from "./server.js";
import { bulkLoadTables } from "./table-bulk.js";

const KEY = "assay";
const POLL_MILLISECONDS = 5;
const [program = "", module = "", clientFolder = ""] = process.argv.slice(2);

async function run(
  server: Server,
  { text, parameters = {} }: Pick<Request, "text" | "parameters">,
): Promise<ReturnType<typeof readCompact>> {
  const bindings = Object.entries(parameters).map(([name, value]) => `${cypherName(name)}=${cypherLiteral(value)}`);
  const query = bindings.length > 0 ? `CYPHER ${bindings.join(" ")} ${text}` : text;
  return readCompact(await server.call("GRAPH.QUERY", KEY, query, "--compact"));
}

function forKernels(server: Server): CypherDatabase {
  return {
    async rows(text, execution): ReturnType<CypherDatabase["rows"]> {
      const reply = await server.call("GRAPH.QUERY", KEY, text, "--compact");
      if (execution) execution.seconds += serverSeconds(reply);
      return readCompact(reply).rows.map((row) => row.map(Number));
    },
  };
}

/** Indexes are built in the background, where they would slow the first queries. The harness's timeout ends the wait. */
async function indexesBuilt(server: Server): Promise<void> {
  const text = "CALL db.indexes() YIELD status WHERE status <> 'OPERATIONAL' RETURN status";
  while ((await run(server, { text })).rows.length > 0) await sleep(POLL_MILLISECONDS);
}

/** FalkorDB gives 4.16.3 as 41603. */
async function versionsOf(server: Server): Promise<{ falkordb: string; redis: string }> {
  const modules = (await server.call("MODULE", "LIST")) as string[][];
  const number = Number(modules.find(([, name]) => name === "graph")?.[3]);
  const redis = /redis_version:(\S+)/.exec(String(await server.call("INFO", "server")))?.[1] ?? "unknown";
  return { falkordb: [Math.floor(number / 10_000), Math.floor(number / 100) % 100, number % 100].join("."), redis };
}

async function open({
  dataFolder,
  threads = availableParallelism(),
}: Greeting): Promise<Engine<PairFiles | TableFiles>> {
  const server = await startServer({ program, module, clientFolder, dataFolder, threads });
  const versions = await versionsOf(server);
  const tasks = new DatabaseTasks(FALKORDB_KERNELS, forKernels(server), dataFolder);
  // Any query would make the graph, and a bulk load needs its key unused.
  if ((await server.call("EXISTS", KEY)) === "1") await indexesBuilt(server);

  return {
    ...exploringDatabase(
      async (text, parameters) => (await run(server, { text, parameters })).rows,
      falkordbHandlers,
      (files) =>
        fill(async (timed) => {
          const { readNetwork } = await import("../../operations/inva/network-files.js");
          const network = await readNetwork(files);
          await bulkLoadTables(timed, KEY, sourcesOfNetwork(network));
          if (network.sources.length === 0) await run(timed, { text: declaring(RELATIONSHIP) });
        }),
    ),
    concurrent: true,
    introduction: {
      inva: FALKORDB_OFFER,
      ...falkordbDisclosure(versions.falkordb),
      configuration: { "redis-server": versions.redis, OMP_THREAD_COUNT: String(threads) },
      threads,
      capabilities: ["cypher-falkordb", "tables"],
      graphFormat: "pairs",
      kernels: tasks.offers,
      persistent: true,
    },
    async load(files): Promise<Loaded> {
      if (files.format === "tables") {
        const labels = files.tables.flatMap(({ name, ends }) => (ends ? [] : name));
        return fill((timed) => bulkLoadTables(timed, KEY, sourcesOfTables(files)), labels);
      }
      tasks.loaded(files.graph);
      return fill((timed) => bulkLoad(timed, KEY, files));
    },
    task: (task) => tasks.run(task),
    async query(request): Promise<ReturnType<typeof rowsReply>> {
      const { columns, rows } = await run(server, request);
      return rowsReply(columns, rows);
    },
    async update(request): Promise<void> {
      if (request.text === "BEGIN TRANSACTION")
        unsupported("each statement is a transaction, so a write must be one statement");
      await run(server, request);
    },
    diagnose: (error) => server.diagnose(error),
    async close(): Promise<void> {
      if (/rdb_changes_since_last_save:[1-9]/.test(String(await server.call("INFO", "persistence")))) await save();
      await server.stop();
    },
  };

  async function fill(bulk: (timed: Server) => Promise<void>, labels = [LABEL]): Promise<Loaded> {
    if ((await server.call("EXISTS", KEY)) === "1") await server.call("GRAPH.DELETE", KEY);
    const loaded = await converting((system) =>
      bulk({ ...server, call: (...args) => system(() => server.call(...args)) }),
    );
    for (const label of labels) await run(server, { text: `CREATE INDEX FOR (n:${cypherName(label)}) ON (n.${ID})` });
    await indexesBuilt(server);
    await save();
    return loaded;
  }

  /** Not BGSAVE, whose fork would count the same memory twice. */
  function save(): Promise<unknown> {
    return server.call("SAVE");
  }
}

await serve(open);
