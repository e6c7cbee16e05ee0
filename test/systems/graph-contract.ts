import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { clean } from "../../src/datasets/graph/clean.js";
import type { RawGraph } from "../../src/datasets/graph/graph.js";
import { readAnswer } from "../../src/operations/answer.js";
import { writeGraphFiles } from "../../src/operations/graph-files.js";
import type { Dialect, Request, Row } from "../../src/operations/operation.js";
import type { Reply } from "../../src/operations/reply.js";
import { termOfValue } from "../../src/operations/rows.js";
import type { Value } from "../../src/operations/value.js";
import { ProcessTree } from "../../src/systems/process/tree.js";
import type { Connection, GraphFiles, System } from "../../src/systems/system.js";
import { columnOf, graphOf } from "../datasets/graph/literals.js";
import { failureOf, isRunning, Yard } from "./managed.js";

const LINKED = 300;
const VERTICES = LINKED + 5;
/** With loops, duplicates and both directions. */
const TUPLES = Array.from({ length: 4000 }, (_, at) => [at % LINKED, (at * at + (at >> 5)) % LINKED] as const);
const keyOf = (ends: readonly unknown[]): string => ends.join(" ");
const weightOf = ([one, other]: readonly [number, number]): number => (one + other) / 4;
const EDGES = new Set(TUPLES.filter(([a, b]) => a !== b).map(([a, b]) => keyOf([Math.min(a, b), Math.max(a, b)])));
const RAW = graphOf({
  directed: false,
  count: VERTICES,
  edges: TUPLES,
  edgeColumns: [columnOf({ name: "weight", type: "float" }, TUPLES.map(weightOf))],
});

const CYPHER = {
  nodes: "MATCH (a:Node) RETURN count(a) AS n",
  links: "MATCH ()-[r:LINK]->() RETURN count(r) AS n",
  all: "MATCH (a:Node)-[r:LINK]->(b:Node) RETURN a.id AS a, b.id AS b, r.weight AS w",
  oneHop: "MATCH (a:Node)-[:LINK]->(b:Node) RETURN a.id AS a, b.id AS b LIMIT 1000",
  twoHops: "MATCH (a:Node)-[:LINK]->(b:Node)-[:LINK]->(c:Node) RETURN a.id AS a, b.id AS b, c.id AS c LIMIT 1000",
  insert: "CREATE (:Node {id: $id})",
  find: "MATCH (a:Node) WHERE a.id = $id RETURN count(a) AS n",
  echo: "RETURN $value AS value",
  endless: `MATCH (a:Node), (b:Node), (c:Node), (d:Node), (e:Node)
    WHERE (a.id + b.id + c.id + d.id + e.id) % 7 = 9 RETURN count(a) AS n`,
};
const SQL: typeof CYPHER = {
  nodes: "SELECT count(*) AS n FROM node",
  links: "SELECT count(*) AS n FROM link",
  all: "SELECT source, target, weight FROM link",
  oneHop: "SELECT source, target FROM link LIMIT 1000",
  twoHops: "SELECT a.source, a.target, b.target AS c FROM link a JOIN link b ON b.source = a.target LIMIT 1000",
  insert: "INSERT INTO node VALUES ($id)",
  find: "SELECT count(*) AS n FROM node WHERE id = $id",
  echo: "SELECT $value AS value",
  endless: `SELECT count(*) FROM node a, node b, node c, node d, node e
    WHERE (a.id + b.id + c.id + d.id + e.id) % 7 = 9`,
};

export function filesFor(yard: Yard, connection: Connection, graph: RawGraph): Promise<GraphFiles> {
  const out = mkdtempSync(join(yard.folder, "it's [a] *"));
  return writeGraphFiles(graph, { format: connection.graphFormat, out }, { scratch: out });
}

/** Every process of the systems that are running in a yard. */
function pidsIn(yard: Yard): number[] {
  const notes = readdirSync(yard.leftovers).map((name) => JSON.parse(readFileSync(join(yard.leftovers, name), "utf8")));
  return notes.flatMap(({ leftover }) => (leftover.kind === "process" ? new ProcessTree(leftover.pid).pids() : []));
}

/** What every graph database must do, as tests that share one start and run in order. */
export function graphContract(system: () => Promise<System>, dialect: Dialect, program: RegExp): void {
  const texts = dialect === "sql" ? SQL : CYPHER;
  const pids = new Set<number>();
  let yard: Yard;
  let connection: Connection;
  beforeAll(async () => {
    yard = new Yard();
    connection = await yard.start(await system(), { threads: 1, memoryBytes: 2 ** 30 });
  });
  afterAll(() => yard.close());

  const send = (text: string, more: Partial<Request> = {}, seconds = 60): Promise<Reply> =>
    connection.prepare({ dialect, form: "select", text, ...more }).send(seconds);
  const rows = async (text: string, parameters?: Request["parameters"]): Promise<readonly Row[]> =>
    readAnswer(await send(text, { parameters }), "select").rows;
  const numbers = async (text: string, parameters?: Request["parameters"]): Promise<number[][]> =>
    (await rows(text, parameters)).map((row) => row.map((term) => Number(term?.split('"')[1])));
  const counts = async (): Promise<number[]> => [await numbers(texts.nodes), await numbers(texts.links)].flat(2);
  const notePids = (): void => {
    for (const pid of pidsIn(yard)) pids.add(pid);
  };

  test("loads a graph with its isolated vertices and weights, and knew its version beforehand", async () => {
    expect(connection.capabilities.filter((each) => each !== "tables")).toEqual([dialect]);
    expect(connection.disclosure.version).toBe((await system()).disclosure.version);
    const { graph } = await clean(RAW, { scratch: yard.folder });
    expect(await connection.load(await filesFor(yard, connection, graph), 60)).toBeGreaterThan(0);
    expect(await counts()).toEqual([VERTICES, EDGES.size]);
    const wanted = [...EDGES].map((edge) => {
      const [a = 0, b = 0] = edge.split(" ").map(Number);
      return keyOf([BigInt(a), BigInt(b), weightOf([a, b])].map(termOfValue));
    });
    expect((await rows(texts.all)).map(keyOf).sort()).toEqual(wanted.sort());
    notePids();
  });

  test.each(["oneHop", "twoHops"] as const)("answers %s with 1,000 different real paths", async (name) => {
    const paths = await numbers(texts[name]);
    expect(new Set(paths.map(keyOf)).size).toBe(1000);
    const hops = paths.flatMap((path) => path.slice(1).map((end, at) => keyOf([path[at], end])));
    expect(hops.filter((hop) => !EDGES.has(hop))).toEqual([]);
  });

  test("binds parameters, which stay values whatever they hold", async () => {
    const values: Value[] = [2n ** 53n + 1n, -7n, 0.25, 1e300, true, null, "\"'\\ \n😀 $x", [1n, 2n], { key: "v" }];
    for (const value of values) expect(await rows(texts.echo, { value })).toEqual([[termOfValue(value)]]);
  });

  test("reports a bad query, another dialect and RDF, and stays ready", async () => {
    expect(await failureOf(send("nonsense ("))).toMatchObject({ outcome: "error", state: "ready" });
    expect(await failureOf(send("ASK {}", { dialect: "sparql" }))).toMatchObject({ outcome: "unsupported" });
    expect(await failureOf(connection.load(yard.file([]), 60))).toMatchObject({ outcome: "unsupported" });
    expect(await counts()).toEqual([VERTICES, EDGES.size]);
  });

  test("keeps the graph and an update through a restart, in new processes", async () => {
    const parameters = { id: 2n ** 53n + 1n };
    await send(texts.insert, { form: "update", parameters });
    await connection.reopen?.();
    expect([...pids].filter(isRunning)).toEqual([]);
    expect(await counts()).toEqual([VERTICES + 1, EDGES.size]);
    expect([await numbers(texts.find, parameters), await numbers(texts.find, { id: 2n ** 53n })]).toEqual([
      [[1]],
      [[0]],
    ]);
    expect((await connection.footprint()).diskBytes).toBeGreaterThan(1000);
    notePids();
  });

  test("is measured during a query, is killed when it is late, and then loads raw tuples as they are", async () => {
    const late = failureOf(send(texts.endless, {}, 0.3));
    const usage = await connection.usage?.();
    expect(usage?.residentBytes).toBeGreaterThan(5e7);
    expect(usage?.diskBytes).toBeGreaterThan(1000);
    expect(await late).toMatchObject({ outcome: "timeout", state: "unsettled", exhausted: undefined });
    expect(await connection.recover(60)).toBe("emptied");
    await connection.load(await filesFor(yard, connection, RAW), 60);
    expect(await counts()).toEqual([VERTICES, TUPLES.length]);
    notePids();
  });

  test("takes a SIGKILL from outside for lack of memory, and then loads a graph without edges", async () => {
    const victim = pidsIn(yard).find((pid) => program.test(readFileSync(`/proc/${pid}/cmdline`, "utf8")));
    if (victim === undefined) throw new Error(`no process is ${program}`);
    process.kill(victim, "SIGKILL");
    expect(await failureOf(send(texts.endless))).toMatchObject({ outcome: "error", exhausted: "memory" });
    await connection.recover(60);
    await connection.load(await filesFor(yard, connection, graphOf({ directed: true, count: 3, edges: [] })), 60);
    expect(await counts()).toEqual([3, 0]);
    notePids();
  });

  test("leaves nothing behind", async () => {
    await connection.stop();
    expect(pids.size).toBeGreaterThanOrEqual(4);
    expect([...pids].filter(isRunning)).toEqual([]);
    expect(yard.left()).toEqual([]);
  });
}
