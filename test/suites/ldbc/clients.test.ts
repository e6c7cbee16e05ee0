import { setImmediate as turn } from "node:timers/promises";
import { expect, it } from "vitest";
import type { Request } from "../../../src/operations/operation.js";
import { conductOf } from "../../../src/suites/ldbc/conduct.js";
import { Dispatch, type Span } from "../../../src/suites/ldbc/dispatch.js";
import { findingOn } from "../../../src/suites/ldbc/overlap.js";
import { keyOf } from "../../../src/suites/ldbc/transcript.js";
import type { Call } from "../../../src/suites/ldbc/workload.js";
import { resolveSystem } from "../../../src/systems/resolve.js";
import type { Connection, System } from "../../../src/systems/system.js";
import { SNB } from "../../pins/inputs.js";
import { callAssay } from "../../support/call.js";
import { scratch } from "../../support/cli.js";
import { experiment } from "../../support/experiment.js";
import { folderOf } from "../../support/ldbc.js";
import { callOf, tourData, workloadOf } from "../snb-interactive/tour.js";

const read = callOf("IS3|3");
const write = (stream: string, due: number, after: number): Call => ({
  ...callOf("INS8|3|5|0"),
  due,
  dependency: { stream, due: after },
});

/** Whether the last call starts while the others are under way. */
async function overlaps(calls: Call[], clients = 9, alone: Call[] = []): Promise<boolean> {
  const dispatch = new Dispatch(clients, (call) => alone.includes(call));
  for (const call of calls.slice(0, -1)) dispatch.start(call, () => new Promise(() => {}));
  return Promise.race([dispatch.admit(calls.at(-1) as Call).then(() => true), turn(false)]);
}

const first = write("persons", 10, 0);
it.each<[string, boolean, ...Parameters<typeof overlaps>]>([
  ["a write that depends on an earlier time", true, [first, write("forums", 20, 9)]],
  ["a write that depends on it", false, [first, write("forums", 20, 10)]],
  ["a write of its stream", false, [first, write("persons", 20, 0)]],
  ["a write that does not say what it depends on", false, [first, callOf("INS8|3|5|0")]],
  ["a read", true, [first, read]],
  ["a write after a read", true, [read, first]],
  ["a read without a free client", false, [first, read, read], 2],
  ["a read, if the write must be alone", false, [first, read], 9, [first]],
  ["a write that must be alone", false, [read, first], 9, [first]],
])("beside a call under way, %s starts: %s", async (_, starts, ...given) => {
  expect(await overlaps(...given)).toBe(starts);
});

it("gives a read the span from the writes that had ended to those that have begun", async () => {
  const dispatch = new Dispatch(9, () => false);
  let span = (): Span | undefined => undefined;
  dispatch.start(first, async () => {});
  await dispatch.end();
  dispatch.start(first, () => turn());
  dispatch.start(read, async (own) => {
    span = own;
  });
  dispatch.start(first, () => turn());
  expect(span()).toEqual({ from: 1, to: 3 });
});

it.each([
  ["correct", [1, 2, 3]],
  ["wrong", [1, 1, 1]],
  ["unchecked", [1, 1, 2]],
  ["unchecked", [1, 1]],
])("finds the answer 3 %s where the states give %j", (outcome, lengths) => {
  const call = callOf("IC13|1|2");
  const rows = (length: number) => [{ shortestPathLength: BigInt(length) }];
  const answers = new Map(lengths.map((length, at) => [keyOf(5 + at, call), rows(length)]));
  expect(findingOn({ call, rows: rows(3), from: 5, to: 7 }, answers).outcome).toBe(outcome);
});

/** Oxigraph, on which the second IS3 waits for the first write. `forge` may then change its text. */
async function overtaken(forge = (text: string) => text): Promise<System> {
  const system = await resolveSystem("oxigraph", { systems: new Map() });
  let [reads, written] = [0, (): void => {}];
  const write = new Promise<void>((resolve) => (written = resolve));
  const slowed = (connection: Connection): Connection => {
    const prepare = connection.prepare.bind(connection);
    connection.prepare = (request: Request) => {
      const late = request.text.includes("knowsEdge") && request.form === "select" && ++reads === 2;
      const { text, rewrites, send } = prepare(late ? { ...request, text: forge(request.text) } : request);
      const held = (seconds: number) => (late ? write.then(() => send(seconds)) : send(seconds));
      return { text, rewrites, send: (seconds) => held(seconds).finally(request.form === "update" ? written : null) };
    };
    return connection;
  };
  return { ...system, start: async (options) => slowed(await system.start(options)) };
}

async function shared(system: System, calls: Call[]) {
  const conduct = conductOf(workloadOf(calls));
  return (await experiment("snb-interactive", { data: tourData(), clients: 3 }, [system], { conduct })).runs[0].json;
}

it("accepts an answer that a later write has changed", async () => {
  const { pass, operations } = await shared(await overtaken(), [read, first]);
  expect(pass).toBe(true);
  expect(operations.find(({ name }) => name === "IS3")).toMatchObject({
    outcome: "correct",
    samples: 1,
    rows: 3,
    checking: [expect.stringContaining("each state that writes under way made")],
  });
});

it("finds an answer wrong that no write under way bears on, and keeps no sound time", async () => {
  const { pass, operations } = await shared(await overtaken((text) => `${text} LIMIT 1`), [read, callOf("INS8|1|5|0")]);
  expect(pass).toBe(false);
  expect(operations.find(({ name }) => name === "IS3")).toMatchObject({ outcome: "wrong", medianSeconds: null });
  expect(operations.find(({ name }) => name === "INS8")).toMatchObject({ tainted: true });
});

it("runs the whole mix at each number of clients beside expected cases, and records what it did", async () => {
  const files = folderOf({ ...SNB, "cases.jsonl": '{"op": "IC13", "params": [1, 3], "rows": [[-1]]}' });
  const ledger = scratch();
  const given = ["--data", files, "--expected", `${files}/cases.jsonl`, "--ledger", ledger];
  const ran = await callAssay(["run", "snb-interactive", "--system", "oxigraph", "--clients", "1", "4", ...given]);
  expect(ran).toMatchObject({ code: 0, stderr: expect.stringContaining("4 clients took the calls") });
  expect(ran.stdout).toMatch(/operation: .*, 1 client\n.*operation: .*, 4 clients\n.*\nclients +differs/s);
  expect(ran.stdout).toMatch(/checked against cases.jsonl/);
  expect(await callAssay(["verify", "--ledger", ledger])).toMatchObject({ code: 0 });
});
