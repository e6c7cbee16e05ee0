import { rowsOf, type TableRow } from "../../datasets/tables/batch.js";
import { grouped } from "../../grouped.js";
import type { Cell } from "../../operations/cell.js";
import type { LdbcOperation, Procedure } from "../ldbc/workload.js";
import { DYNAMIC_TABLES, insertedBatches, insertedTriples } from "./days.js";
import { PORTION, portionsOf } from "./portions.js";

const IDS = { list: "integer" } as const;
const PAIRS = { list: { record: { source: "integer", target: "integer" } } } as const;
const NODES = ["persons", "forums", "messages"];
const EDGES = ["likes", "memberships", "friendships"];

const INSERT_DATA: Procedure = {
  files: ["insert-triples"],
  async run(client, { folder, files }) {
    const waiting: string[] = [];
    const send = () => client.update("insert-triples", { triples: waiting.splice(0).join("\n") });
    for await (const lines of insertedTriples({ folder: folder as string, names: files as string[] })) {
      for (const line of lines) if (waiting.push(line) === PORTION) await send();
    }
    if (waiting.length > 0) await send();
    return [];
  },
};

const DELETE_WHERE: Procedure = {
  files: ["nodes", ...EDGES].map((kind) => `delete-${kind}`),
  async run(client, values) {
    for (const list of [...EDGES, ...NODES]) {
      const file = `delete-${NODES.includes(list) ? "nodes" : list}`;
      for (const portion of portionsOf(values[list] as Cell[]))
        await client.update(file, { persons: [], forums: [], messages: [], [list]: portion });
    }
    return [];
  },
};

/** The rows of a request lack the same values, since GraphForge and Kuzu give all the maps of a list one type. */
function blanksOf(row: TableRow): string {
  return Object.values(row)
    .map((value) => value === null || (Array.isArray(value) && value.length === 0))
    .join();
}

const CREATE_ROWS: Procedure = {
  files: DYNAMIC_TABLES.map(({ name }) => `insert-${name}`),
  async run(client, { folder, files }) {
    for await (const batch of insertedBatches({ folder: folder as string, names: files as string[] })) {
      for (const alike of grouped(rowsOf(batch), blanksOf).values())
        for (const rows of portionsOf(alike)) await client.update(`insert-${batch.table.name}`, { rows });
    }
    return [];
  },
};

/** Each file, with the list that it takes. */
const DETACHED = [...EDGES, "own-forums", ...NODES].map((kind) => ({
  file: `delete-${kind}`,
  list: kind === "own-forums" ? "persons" : kind,
}));

const DETACH_DELETE: Procedure = {
  files: DETACHED.map(({ file }) => file),
  async run(client, values) {
    for (const { file, list } of DETACHED)
      for (const portion of portionsOf(values[list] as Cell[])) await client.update(file, { [list]: portion });
    return [];
  },
};

export const INSERTS: LdbcOperation = {
  name: "inserts",
  group: "batches",
  kind: "write",
  description: "A day's new persons, forums, messages, likes, memberships and friendships",
  file: "inserts",
  // `files` are the day's CSV files below `folder`, and `tables` is the folder of their Parquet form.
  parameters: { day: "time", folder: "string", files: { list: "string" }, tables: "string" },
  procedures: { sparql: INSERT_DATA, cypher: CREATE_ROWS },
};

export const DELETES: LdbcOperation = {
  name: "deletes",
  group: "batches",
  kind: "write",
  description: "A day's deletions, with the forums, threads and edges that depend on them",
  file: "deletes",
  parameters: {
    day: "time",
    persons: IDS,
    forums: IDS,
    messages: IDS,
    likes: PAIRS,
    memberships: PAIRS,
    friendships: PAIRS,
  },
  procedures: { sparql: DELETE_WHERE, cypher: DETACH_DELETE },
};
