import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkAnswer } from "../../../src/operations/inva/check.js";
import { writeNetwork } from "../../../src/operations/inva/network-files.js";
import type { GraphRead } from "../../../src/operations/inva/requests.js";
import type { Task } from "../../../src/reference/task.js";
import { Exploration } from "../../../src/suites/inva/oracle/exploration.js";
import type { Rows } from "../../../src/systems/database/inva/view.js";
import { failureOf } from "../managed.js";
import type { Reply } from "./replies.js";
import { loadPath, served } from "./servers.js";

/** A row for each node of the path 0, 1, 2 and for the isolated 3. */
const perNode = (...values: (number | bigint)[]): Rows => values.map((value, id) => [BigInt(id), value]);
/** Solves r = 0.15 + 0.85 × what flows in, with nothing shared. */
const [END, MIDDLE] = [57 / 74, 54 / 37];
const RANKS = [END, MIDDLE, END, 0.15];
const SUM = 3.15;
const FROM_0: Rows = [1n, 2n].map((id) => [id, Number(id), id - 1n]);
const PATH: Rows = [[0n], [1n], [2n]];

/** What the manual and the source say that the procedures give for that graph, undirected. */
const REPLIES: Reply[] = [
  [/\[(r)?:BACK/, []],
  [/BFS.* RETURN count/, [[1n]]],
  [/BFS.* RETURN step.id/, PATH],
  [/BFS.* RETURN b.id, size\(e\)/, FROM_0],
  [/BFS.* RETURN id, CASE/, perNode(2 / 3, 1, 2 / 3, 0)],
  [/BFS.* RETURN max/, [[2n]]],
  [/BFS.* hops \/ pairs/, [[4 / 3]]],
  [/weakly_connected_components.get\((subgraph)?\)/, perNode(0n, 0n, 0n, 1n)],
  [/community_detection.get\(\)/, perNode(0n, 0n, 0n, -1n)],
  [/CALL pagerank.get/, perNode(...RANKS.map((rank) => rank / SUM))],
  [/betweenness_centrality.get\(false, false\)/, perNode(0, 1, 0, 0)],
];

const NETWORK = {
  directed: false,
  nodes: Uint32Array.of(0, 1, 2, 3),
  sources: Uint32Array.of(0, 1),
  targets: Uint32Array.of(1, 2),
  columns: [],
};
const WHOLE = [
  "clustering",
  "components",
  "closeness",
  "betweenness",
  "pagerank",
  "diameter",
  "average-path-length",
] as const;
const READS: GraphRead[] = [
  { operation: "path-exists", source: 0, target: 2 },
  { operation: "shortest-path", source: 0, target: 2 },
  { operation: "single-source-paths", source: 0 },
  ...WHOLE.map((operation) => ({ operation })),
];

describe("memgraph", () => {
  test("turns its procedures' replies into the kernels' results", async () => {
    const { yard, replay, system } = await served();
    replay.replies.push(...REPLIES);
    const connection = await yard.start(system);
    await loadPath(yard, connection);
    const run = async (task: Task): Promise<number[]> => {
      const { result, seconds = 0, ownSeconds } = (await connection.runTask?.(task, 60)) ?? {};
      expect([seconds > 0, ownSeconds]).toEqual([true, undefined]);
      return [...(result?.values ?? result?.parents ?? [])];
    };
    expect(await run({ kernel: "bfs", source: 0 })).toEqual([0, 1, 2, -1]);
    expect(await run({ kernel: "bfs", source: 0, tree: true })).toEqual([0, 0, 1, -1]);
    expect(new Set(await run({ kernel: "wcc" })).size).toBe(2);
    expect(await run({ kernel: "bc", sources: [0, 1, 2, 3] })).toEqual([0, 2, 0, 0]);
    const ranks = await run({ kernel: "pr", damping: 0.85, rounds: 1000, tolerance: 1e-6 });
    expect(ranks).toEqual(RANKS.map((rank) => expect.closeTo(rank / SUM, 12)));
    for (const task of [
      { kernel: "bc", sources: [0] },
      { kernel: "pr", damping: 0.85, rounds: 3 },
    ] as const) {
      expect(await failureOf(run(task))).toMatchObject({ outcome: "unsupported" });
    }
    replay.replies.unshift([/weakly/, perNode(0n)]);
    expect(await failureOf(run({ kernel: "wcc" }))).toMatchObject({
      outcome: "error",
      message: "it labelled 1 of 4 vertices",
    });
    await connection.stop();
    expect(replay.holdsNothing).toBe(true);
  });

  test("turns them into INVA's answers, within the scope, and leaves an undefined value wrong", async () => {
    const { yard, replay, system } = await served();
    replay.replies.push(...REPLIES);
    const connection = await yard.start(system);
    const { explorer } = connection;
    if (!explorer) throw new Error("it has no explorer");
    await explorer.load(await writeNetwork(NETWORK, "parquet", mkdtempSync(join(yard.folder, "n"))), 60);
    const oracle = new Exploration(NETWORK);
    const outcomeOf = async (read: GraphRead): Promise<string> =>
      checkAnswer(read, oracle.take(read), (await explorer.send(read, 60)).answer, false).outcome;
    for (const read of READS) {
      expect(await outcomeOf(read), read.operation).toBe(read.operation === "clustering" ? "unchecked" : "correct");
    }

    replay.replies.unshift(
      [/betweenness/, [...perNode(0, 1, 0), [3n, null]]],
      [/ SET |\.scope = 1 RETURN count/, [[3n]]],
    );
    expect(await outcomeOf({ operation: "betweenness" })).toBe("wrong");
    await explorer.send({ operation: "scope-k-hop", within: "network", attributes: [], node: 1, hops: 1 }, 60);
    const { text } = await explorer.send({ operation: "components" }, 60);
    expect(text).toMatch(/[ax]\.scope = 1.*r\.scope = 1.*project\(/s);
    await connection.stop();
    expect(replay.holdsNothing).toBe(true);
  });
});

test("memgraph has a community for each node of a scope without links, for which MAGE gives no rows", async () => {
  const { yard, replay, system } = await served();
  replay.replies.push([/community_detection/, []], [/AS community$/, perNode(0n, 1n, 2n, 3n)]);
  const connection = await yard.start(system);
  expect(connection.disclosure.configuration.threads).toContain("one for pagerank");
  const read = { operation: "clustering" } as const;
  const outcomeOn = async (network: typeof NETWORK): Promise<string> => {
    await connection.clear(60);
    await connection.explorer?.load(await writeNetwork(network, "parquet", mkdtempSync(join(yard.folder, "n"))), 60);
    const { answer = {} } = (await connection.explorer?.send(read, 60)) ?? {};
    return checkAnswer(read, new Exploration(network).take(read), answer, false).outcome;
  };
  expect(await outcomeOn({ ...NETWORK, sources: Uint32Array.of(), targets: Uint32Array.of() })).toBe("unchecked");
  expect(await outcomeOn(NETWORK)).toBe("wrong");
});
