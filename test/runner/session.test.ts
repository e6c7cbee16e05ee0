import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import type { Request } from "../../src/operations/operation.js";
import { SystemFailure } from "../../src/operations/reply.js";
import type { OperationPlan } from "../../src/operations/workload.js";
import { coldThenWarm } from "../../src/runner/cold-then-warm.js";
import { checkState } from "../../src/runner/rdf-checks.js";
import { runOn } from "../../src/runner/run.js";
import type { Connection, System } from "../../src/systems/system.js";
import { scratch } from "../support/cli.js";
import { plan } from "../support/evidence.js";
import { sessionOn } from "../support/experiment.js";

const disclosure = {
  name: "fake",
  title: "Fake",
  version: "1",
  transport: "http",
  configuration: {},
  storage: "unknown",
  indexes: "unknown",
} as const;

const counted = (value: number) => ({
  head: { vars: ["triples"] },
  results: {
    bindings: [
      { triples: { type: "literal", value: `${value}`, datatype: "http://www.w3.org/2001/XMLSchema#integer" } },
    ],
  },
});

const ask = (text: string, value: boolean) =>
  ({ request: { dialect: "sparql", form: "ask", text }, expected: { rule: "boolean", value } }) as const;
const update = (text: string): Request => ({ dialect: "sparql", form: "update", text });

const write = plan("write", {
  kind: "write",
  draw: () => ({
    kind: "write",
    parameters: {},
    request: update("SET"),
    applied: [ask("IS SET", true)],
    undo: [update("UNSET")],
    undone: [ask("IS SET", false)],
  }),
});

/** Runs the method on a store with one flag. `answer` may replace or break any reply. */
async function run(operations: OperationPlan[], own: Partial<Connection> = {}, answer?: (text: string) => unknown) {
  const log: string[] = [];
  let flag = false;
  const usual = (text: string) => {
    if (text === "SET" || text === "UNSET") flag = text === "SET";
    return text.includes("COUNT") ? counted(5) : { head: {}, boolean: text === "IS SET" ? flag : true };
  };
  const connection: Connection = {
    disclosure,
    capabilities: ["sparql"],
    load: async () => {
      flag = false;
      return log.push("load");
    },
    clear: async () => void log.push("clear"),
    prepare: ({ text }) => ({
      text,
      rewrites: [],
      send: async () => {
        log.push(text);
        const body = Buffer.from(JSON.stringify(answer?.(text) ?? usual(text)));
        return { seconds: 0.001, mediaType: "application/sparql-results+json", body };
      },
    }),
    noop: async () => 0.0001,
    footprint: async () => ({}),
    cpuSeconds: () => undefined,
    recover: async () => "intact",
    stop: async () => void log.push("stop"),
    keep: async () => "kept",
    ...own,
  };
  const system: System = { name: "fake", disclosure, managed: true, knownFailures: [], start: async () => connection };
  const suite = (session) =>
    coldThenWarm(session, {
      operations,
      sampling: { warmUp: { small: 2, large: 1 }, timed: { small: 60, large: 3 } },
      file: { path: "data.nt", format: "ntriples", triples: 5 },
      preloaded: false,
    });
  const options = {
    operations,
    leftovers: "",
    preloaded: false,
    timeoutSeconds: 1,
    signal: new AbortController().signal,
  };
  const { result } = await runOn(system, options, suite);
  return {
    ...result,
    log,
    outcomes: Object.fromEntries(result.operations.map(({ name, outcome }) => [name, outcome])),
  };
}

function failing(match: string, failure: Error) {
  return (text: string) => {
    if (text.includes(match)) throw failure;
  };
}

const hang = new SystemFailure("timeout", "no answer", "unsettled");

describe("timeouts in a row", () => {
  const reads = ["a", "b", "c", "d", "e"].map((name) =>
    plan(name, { draw: () => ({ kind: "read", parameters: {}, ...ask(`HARD ${name}`, true) }) }),
  );
  const sent = (log: string[]) => log.filter((text) => text.startsWith("HARD"));

  it.each([
    ["the easiest query hangs too", "intact", "", /one triple either/],
    ["it has answered nothing and is still at work", "busy", "HARD", /has answered nothing/],
  ] as const)("give a store up when %s", async (_name, recovery, match, message) => {
    const { log, outcomes, checks } = await run(reads, { recover: async () => recovery }, failing(match, hang));
    expect(sent(log)).toEqual(["HARD a", "HARD b", "HARD c"]);
    expect(Object.values(outcomes)).toEqual(Array(5).fill("timeout"));
    expect(checks.find(({ name }) => name === "recovery")?.explanation?.message).toMatch(message);
  });

  it.each([
    ["intact", /HARD [a-d]/, "e"],
    ["busy", /HARD [b-d]/, "e"],
  ] as const)("do not when it is %s and only finds some queries hard", async (recovery, hard, last) => {
    const answer = (text: string) => (hard.test(text) ? failing("", hang)(text) : undefined);
    expect((await run(reads, { recover: async () => recovery }, answer)).outcomes[last]).toBe("correct");
  });
});

it("leaves what the check of the state costs out of the store's CPU time and peak memory", async () => {
  const file = { path: join(scratch(), "data.nt"), format: "ntriples", triples: 1 } as const;
  writeFileSync(file.path, "<urn:a> <urn:b> <urn:c> .\n");
  let used = 1;
  const send = async () => {
    used += 10;
    return { seconds: 1, mediaType: "application/n-triples", body: readFileSync(file.path) };
  };
  const connection = {
    prepare: ({ text }) => ({ text, rewrites: [], send }),
    cpuSeconds: () => used,
    footprint: async () => ({ peakResidentBytes: used }),
  };
  const session = sessionOn(connection, 1);
  await checkState(session, file);
  await session.observe();
  expect([used, session.figures]).toEqual([11, { cpuSeconds: 1, peakMemoryBytes: 1 }]);
  used += 2;
  await session.observe();
  expect(session.figures).toEqual({ cpuSeconds: 3, peakMemoryBytes: 13 });
});

describe("a run", () => {
  it("goes cold, restarts, goes cold again, warms up, and times groups in turn", async () => {
    const { samples, checks, figures } = await run([plan("a"), plan("b")], { reopen: async () => {} });
    const stretches = samples
      .map(({ operation, phase }) => `${phase} ${operation}`)
      .filter((s, i, all) => s !== all[i - 1]);
    const phases = ["cold-after-load", "cold-after-restart", "warm-up", "timed", "timed"];
    expect(stretches).toEqual(phases.flatMap((phase) => [`${phase} a`, `${phase} b`]));
    expect(samples.slice(0, 4).map(({ position }) => position)).toEqual([1, 2, 1, 2]);
    expect(checks.map(({ name }) => name)).toEqual(["load", "count-after-load", "restart", "count-after-updates"]);
    expect(figures).toMatchObject({ triplesCounted: 5, noopSeconds: 0.0001, restingMemoryBytes: undefined });
  });

  it("is wrong for one wrong answer among many, and keeps its request", async () => {
    const { outcomes, operations } = await run([plan("a"), plan("b")], {}, (text) =>
      text.endsWith("a 40") ? { head: {}, boolean: false } : undefined,
    );
    expect(outcomes).toEqual({ a: "wrong", b: "correct" });
    expect(operations[0]?.explanation).toMatchObject({ request: "ASK {} # a 40", parameters: { index: '"40"' } });
  });

  it("does not send what the system does not declare", async () => {
    const { outcomes, log } = await run([plan("a", { needs: ["rdfs-entailment"] }), plan("b")]);
    expect(outcomes).toEqual({ a: "unsupported", b: "correct" });
    expect(log.filter((text) => text.includes("# a"))).toEqual([]);
  });

  it("reloads a restarted system and warms it up again before timing", async () => {
    const { outcomes, log, samples } = await run(
      [plan("a"), plan("b")],
      { recover: async () => "emptied" },
      failing("a 10", hang),
    );
    expect(outcomes).toEqual({ a: "timeout", b: "correct" });
    expect(log.filter((text) => text === "load")).toHaveLength(2);
    expect(samples.filter(({ operation, phase }) => operation === "b" && phase === "warm-up")).toHaveLength(4);
  });

  it("gives up a store that holds less after it is loaded again", async () => {
    let emptied = false;
    const recover = async () => {
      emptied = true;
      return "emptied" as const;
    };
    const late = failing("a 10", hang);
    const answer = (text: string) => (emptied && text.includes("COUNT") ? counted(3) : late(text));
    const { outcomes, checks } = await run([plan("a"), plan("b")], { recover }, answer);
    expect(outcomes).toEqual({ a: "timeout", b: "error" });
    expect(JSON.stringify(checks)).toContain("after a new load the store counts 3, and it had 5 triples");
  });

  it("taints what follows a timeout that may still be running", async () => {
    const { samples, taints } = await run(
      [plan("a"), plan("b")],
      { recover: async () => "busy" },
      failing("a 10", hang),
    );
    const timeout = samples.findIndex(({ outcome }) => outcome === "timeout");
    expect(samples.map(({ tainted }) => tainted)).toEqual(samples.map((_, index) => index > timeout));
    expect(taints).toHaveLength(1);
  });

  it("gives every operation an outcome when the system cannot be brought back", async () => {
    const recover = () => Promise.reject(new SystemFailure("error", "gone"));
    const { outcomes, log } = await run([plan("a"), plan("b")], { recover }, failing("a 10", hang));
    expect(outcomes).toEqual({ a: "timeout", b: "error" });
    expect(log.at(-1)).toBe("stop");
  });

  it("fails, with every time tainted, when the store lost triples", async () => {
    const { checks, samples, figures } = await run([plan("a")], {}, (text) =>
      text.includes("COUNT") ? counted(4) : undefined,
    );
    expect(checks.find(({ name }) => name === "count-after-load")?.outcome).toBe("wrong");
    expect(figures.triplesCounted).toBe(4);
    expect(samples.every(({ tainted }) => tainted)).toBe(true);
  });

  it("calls an update wrong that was only acknowledged", async () => {
    expect((await run([write])).outcomes).toEqual({ write: "correct" });
    expect((await run([write], {}, (text) => (text === "SET" ? {} : undefined))).outcomes).toEqual({ write: "wrong" });
  });

  it("reloads the data when an update could not be undone", async () => {
    const { outcomes, log } = await run([write, plan("a")], {}, (text) => (text === "UNSET" ? {} : undefined));
    expect(outcomes).toEqual({ write: "wrong", a: "correct" });
    expect(log.filter((text) => text === "clear" || text === "load")).toEqual(["load", "clear", "load"]);
  });

  it("never blames the system for a fault of the harness", async () => {
    let stopped = false;
    const stop = async () => {
      stopped = true;
    };
    await expect(run([plan("a")], { stop }, failing("a 10", new TypeError("ours")))).rejects.toThrow("ours");
    expect(stopped).toBe(true);
  });
});
