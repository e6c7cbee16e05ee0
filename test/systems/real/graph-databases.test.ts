import { availableParallelism } from "node:os";
import { describe, expect, onTestFinished, test } from "vitest";
import type { Dialect } from "../../../src/operations/operation.js";
import type { Reply } from "../../../src/operations/reply.js";
import { listSystems, resolveSystem } from "../../../src/systems/resolve.js";
import type { Connection, StartOptions } from "../../../src/systems/system.js";
import { graphContract } from "../graph-contract.js";
import { failureOf, Yard } from "../managed.js";

const NONE = { systems: new Map() };
const listed = await listSystems(NONE);
const absent = (name: string): boolean => !process.env.CI && !listed.find((each) => each.name === name)?.available;

function newYard(): Yard {
  const yard = new Yard();
  onTestFinished(() => yard.close());
  return yard;
}

async function start(name: string, options?: Partial<StartOptions>): Promise<Connection> {
  return newYard().start(await resolveSystem(name, NONE), options);
}

function ask(connection: Connection, text: string): Promise<Reply> {
  return connection.prepare({ dialect: connection.capabilities[0] as Dialect, form: "select", text }).send(60);
}

for (const [name, dialect, program] of [
  ["kuzu", "cypher-kuzu", /kuzu\/adapter/],
  ["ladybug", "cypher-kuzu", /kuzu\/adapter/],
  ["duckdb", "sql", /duckdb\/adapter/],
  ["falkordb", "cypher-falkordb", /^[^\0]*redis-server/],
  ["graphforge", "cypher-graphforge", /graphforge\/adapter/],
] as const) {
  describe.skipIf(absent(name))(name, () => graphContract(() => resolveSystem(name, NONE), dialect, program));
}

test.skipIf(absent("kuzu"))(
  "kuzu fits its pool in the envelope, says when it is full, and rounds nothing",
  async () => {
    const connection = await start("kuzu", { memoryBytes: 256 * 2 ** 20, threads: 1 });
    expect(connection.disclosure).toMatchObject({ threads: 1, configuration: { "buffer pool": "102 MiB" } });
    expect((await failureOf(ask(connection, "RETURN 9007199254740993 AS n"))).message).toContain("INT128");
    const exact = await ask(connection, "RETURN CAST(9007199254740993 AS INT128) AS n");
    expect(exact.body.toString()).toContain("9007199254740993");
    const greedy = "UNWIND range(1, 5000) AS a UNWIND range(1, 5000) AS b RETURN a * 5000 + b AS n, count(*)";
    expect(await failureOf(ask(connection, greedy))).toMatchObject({ exhausted: "memory" });
  },
);

// The manual lists this fault. When a release mends it, this test fails, and the manual is to follow.
test.for([
  ["kuzu", 52.5],
  ["ladybug", 75],
] as const)("%s sums the first rows of an ORDER BY to %d", async ([name, total], { skip }) => {
  skip(absent(name));
  // LadybugDB drops the order when an aggregate follows, and so keeps the first three rows as they came.
  const text = `UNWIND [[22.5, 4.0], [22.5, 1.0], [30.0, 2.0], [0.0, 3.0]] AS pair
    WITH pair[1] AS amount, pair[2] AS time ORDER BY time LIMIT 3 RETURN sum(amount) AS total`;
  expect(JSON.parse((await ask(await start(name), text)).body.toString()).rows).toEqual([[total]]);
});

// The manual lists this fault too. These rows fill several blocks; a few meet it only if two threads share their sort.
test.for([
  ["kuzu", false],
  ["ladybug", true],
] as const)("%s sorts by a number after a text: %s", async ([name, sorted], { skip }) => {
  skip(absent(name));
  const text = "UNWIND range(0, 39999) AS n WITH n * 7919 % 40000 AS id, 'a' AS name RETURN id ORDER BY name, id";
  const { rows } = JSON.parse((await ask(await start(name), text)).body.toString());
  expect(rows).toHaveLength(40000);
  expect(rows.every(([id], at) => Number(id) === at)).toBe(sorted);
});

test.skipIf(absent("duckdb"))(
  "duckdb takes the threads and the envelope, and says when it is out of memory",
  async () => {
    const connection = await start("duckdb", { memoryBytes: 256 * 2 ** 20, threads: 1 });
    const { body } = await ask(connection, "SELECT current_setting('threads') t, current_setting('memory_limit') m");
    expect(JSON.parse(body.toString()).rows).toEqual([[1, "102.0 MiB"]]);
    const greedy = "SELECT len(list(range)) FROM range(100000000)";
    expect(await failureOf(ask(connection, greedy))).toMatchObject({ exhausted: "memory" });
  },
);

test.skipIf(absent("falkordb") || availableParallelism() < 2)("falkordb answers beside a query under way", async () => {
  const [connection, order] = [await start("falkordb"), [] as string[]];
  await ask(connection, "CREATE ()");
  const slow = "UNWIND range(1, 2000) AS a UNWIND range(1, 2000) AS b WITH a + b AS c WHERE c < 0 RETURN count(*)";
  await Promise.all([slow, "RETURN 1"].map((text) => ask(connection, text).then(() => order.push(text))));
  expect(order).toEqual(["RETURN 1", slow]);
});
