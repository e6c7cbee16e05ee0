import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as tick } from "node:timers/promises";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import type { compare } from "../../../src/evidence/comparison.js";
import { experimentsOf } from "../../../src/evidence/experiments.js";
import { comparisonRecord } from "../../../src/evidence/records/comparison.js";
import { verifyPath } from "../../../src/evidence/verify/verify.js";
import { experimentJson } from "../../../src/experiments/json.js";
import { runRecipe } from "../../../src/experiments/recipe.js";
import { SystemFailure } from "../../../src/operations/reply.js";
import { builtInReports } from "../../../src/reporting/definition.js";
import { htmlReport } from "../../../src/reporting/html/report.js";
import { experimentReport, localReport } from "../../../src/reporting/local.js";
import { findSuite } from "../../../src/suites/registry.js";
import { SUITE_VIEWS } from "../../../src/suites/views.js";
import { resolveSystem } from "../../../src/systems/resolve.js";
import type { System } from "../../../src/systems/system.js";
import { scratch } from "../../support/cli.js";
import { experiment, sessionOn } from "../../support/experiment.js";
import { kernelSystem } from "../../support/kernel-systems.js";

const data = join(scratch(), "graph.txt");
writeFileSync(data, "1 2\n2 3\n3 1\n3 4\n4 5\n5 6\n6 4\n2 6\n6 7\n");
const ONE_TRIAL = {
  data,
  undirected: true,
  kernels: ["bfs", "wcc"],
  orderings: ["default"],
  ids: ["packed"],
  threads: [1],
  baseline: false,
  samples: 12,
};

interface Nature {
  readonly slower?: number;
  readonly bytes?: number;
  readonly occupies?: string[];
  /** What it throws at a start, and at its nth task. */
  start?(): void;
  task?(kernel: string, nth: number): void;
}

/** Systems on one machine, which slows by a hundredth with each task. */
class Machine {
  readonly log: string[] = [];
  readonly said: string[] = [];
  readonly up = new Set<object>();
  mostUp = 0;
  private busy = false;

  system(name: string, { slower = 1, bytes, occupies, start, task }: Nature = {}): System {
    const inner = kernelSystem(name);
    const machine = this;
    return {
      ...inner,
      occupies,
      async start(options) {
        start?.();
        const connection = await inner.start(options);
        machine.mostUp = Math.max(machine.mostUp, machine.up.add(connection).size);
        let nth = 0;
        return {
          ...connection,
          usage: async () => ({ residentBytes: bytes }),
          recover: async () => "emptied",
          stop: async () => void machine.up.delete(connection),
          async runTask(asked, seconds) {
            expect(machine.busy).toBe(false);
            machine.busy = true;
            await tick();
            machine.busy = false;
            task?.(asked.kernel, nth++);
            return {
              ...(await connection.runTask(asked, seconds)),
              ownSeconds: slower * 0.01 * 1.01 ** machine.log.push(name),
            };
          },
        };
      },
    };
  }

  async run(systems: System[], options = {}, staging = {}) {
    const onProgress = (event) => event.type === "notice" && this.said.push(event.text);
    const made = await experiment("analytics", { ...ONE_TRIAL, ...options }, systems, { onProgress, ...staging });
    expect(this.up.size).toBe(0);
    return { ...made, json: experimentJson(made), catalogue: await Catalogue.open(made.ledger) };
  }
}

const fail = (state?: "unsettled") => {
  throw new SystemFailure("error", "it broke", state);
};

describe("interleaved systems", async () => {
  const machine = new Machine();
  const made = await machine.run([machine.system("a"), machine.system("twin"), machine.system("slow", { slower: 2 })]);
  const { json, catalogue, ledger, runs } = made;

  it("work one at a time, each as often before another as after it", () => {
    const turns = Array.from({ length: machine.log.length / 3 }, (_, at) => machine.log.slice(3 * at, 3 * at + 3));
    expect(turns.every((turn) => new Set(turn).size === 3)).toBe(true);
    expect(turns.slice(-12).filter((turn) => turn.indexOf("a") < turn.indexOf("slow"))).toHaveLength(6);
  });

  it("are compared free of drift, against any of them", () => {
    expect(json.experiment?.method).toBe("interleaved");
    expect(json.comparisons).toMatchObject([
      { baseline: "a", system: "twin", verdict: "undecided", ratio: expect.closeTo(1, 6), covers: ["bfs", "wcc"] },
      {
        system: "slow",
        verdict: "slower",
        ratio: expect.closeTo(2, 6),
        operations: [{ verdict: "slower" }, { verdict: "slower" }],
      },
    ]);
    const back = { baseline: "slow", verdict: "faster", ratio: expect.closeTo(0.5, 6) };
    expect(made.comparisons.against("slow")).toMatchObject([
      { system: "a", ...back },
      { system: "twin", ...back },
    ]);
  });

  it("have the same figures in every report", async () => {
    const rows = async (name: string, given = {}) =>
      (await localReport(catalogue, name, given))[0].tables.at(-1)?.rows.map((row) => row.map(({ text }) => text));
    expect((await rows("comparison"))?.[0]).toEqual(["overall, 2 of 2 operations", "2.00×", "1.90–2.10", "slower"]);
    expect((await rows("relative"))?.[2]).toEqual(["slow", "2.00×", "1.90–2.10", "slower", "0"]);
    const run = [runs[2].node, runs[0].node];
    expect((await rows("compare", { run }))?.[2].slice(3)).toEqual(["0.500×", "0.476×", "0.525×", "faster"]);
    expect((await rows("side-by-side", { run }))?.[0].at(-1)).toBe("a");
    expect((await rows("side-by-side"))?.[0].at(-1)).toBe("");
    expect((await experimentReport(catalogue, made.node, {}, SUITE_VIEWS)).map(({ name }) => name)).toContain(
      "comparison",
    );
  });

  it("have their verdicts and intervals on a page", async () => {
    const run = [runs[0].node, runs[2].node];
    const page = await htmlReport(catalogue, "summary", { run }, builtInReports(SUITE_VIEWS));
    expect(page).toMatch(/▲ slower<\/i> <b>2.00×<\/b>\s*<small>1.74–2.30/);
    expect(page).toContain("slower, 1.90–2.10");
  });

  it("bring their comparison into a bundle only together", () => {
    const kinds = (...chosen: number[]) =>
      catalogue
        .closure(chosen.map((at) => runs[at].node))
        .map(({ node }) => catalogue.entry(node)?.kind)
        .filter((kind) => kind === "Run" || kind === "Comparison");
    expect([kinds(1), kinds(0, 2)]).toEqual([["Run"], ["Run", "Run", "Comparison"]]);
  });

  it("verify, and a comparison that their samples do not give does not", async () => {
    const violations = async () =>
      (await verifyPath(ledger.directory)).findings.filter(({ severity }) => severity !== "warning");
    expect(await violations()).toEqual([]);
    const forged = { ...json.comparisons[1], verdict: "faster" } as ReturnType<typeof compare>;
    await ledger.append({ records: [comparisonRecord(forged, runs[0].node, runs[2].node)] });
    expect(await violations()).toMatchObject([{ rule: "samples-agree", path: "assay:verdict" }]);
  });
});

describe("a broken system costs only its own column", () => {
  it("when it does not start, even as the first", async () => {
    const machine = new Machine();
    const broken = (name: string) => machine.system(name, { start: () => fail() });
    const { json } = await machine.run([
      broken("x"),
      machine.system("a"),
      broken("y"),
      machine.system("b", { slower: 2 }),
    ]);
    expect(json.runs.map(({ system, pass }) => `${system} ${pass}`)).toEqual([
      "x false",
      "a true",
      "y false",
      "b true",
    ]);
    expect(json.comparisons).toMatchObject([
      { baseline: "a", system: "x", ratio: null },
      { system: "y", ratio: null },
      { system: "b", ratio: expect.closeTo(2, 6), verdict: "slower" },
    ]);
  });

  it("when it dies, and is warmed up again for the next operation", async () => {
    const machine = new Machine();
    const dies = machine.system("dies", { slower: 0.5, task: (_, nth) => nth === 6 && fail("unsettled") });
    const { json } = await machine.run([machine.system("a"), dies, machine.system("b")]);
    expect(json.comparisons).toMatchObject([
      { covers: ["wcc"], failed: ["bfs"], verdict: "undecided", operations: [{ ratio: null }, { verdict: "faster" }] },
      { covers: ["bfs", "wcc"], ratio: expect.closeTo(1, 2) },
    ]);
  });

  it("and what it does cold after a restart is not compared", async () => {
    const machine = new Machine();
    const conduct = async (options, context, measure) => {
      const cold = (trial) => ({
        ...trial,
        courseOf(system) {
          const course = trial.courseOf(system);
          const play = (session) => {
            const execute = session.execute.bind(session);
            session.execute = async (step, operation) =>
              step.phase === "timed" ? execute(step, operation) : undefined;
            return course.play(session);
          };
          return { ...course, play };
        },
      });
      const together = (trials, ...rest) => measure.together(trials.map(cold), ...rest);
      return (await (await findSuite("analytics")).load()).conduct(
        options,
        context,
        Object.assign(() => {}, { together }),
      );
    };
    const dies = machine.system("dies", { task: (_, nth) => nth === 6 && fail("unsettled") });
    const { json } = await machine.run([machine.system("a"), dies], {}, { conduct });
    expect(json.runs[1].operations.map(({ outcome }) => outcome)).toEqual(["error", "correct"]);
    expect(json.comparisons).toMatchObject([{ ratio: null, covers: [] }]);
  });
});

describe("systems are taken in turn, and the user told why,", () => {
  const cases: [string, (machine: Machine) => Nature[]][] = [
    ["share a port or a store", () => [{ occupies: ["port 1"] }, { occupies: ["port 1"] }]],
    ["of memory or more", () => [{ bytes: 2 ** 50 }, {}]],
    ["of memory or more", () => [{ bytes: 1 }, { bytes: 2 ** 50 }]],
    ["did not start while another system was up", (machine) => [{}, { start: () => machine.up.size > 0 && fail() }]],
  ];
  it.each(cases)("where the reason has: %s", async (reason, natures) => {
    const machine = new Machine();
    const { json, catalogue } = await machine.run(
      natures(machine).map((nature, at) => machine.system(`s${at}`, nature)),
    );
    expect(machine.said.join()).toContain(reason);
    expect(machine.log.lastIndexOf("s0")).toBeLessThan(machine.log.indexOf("s1"));
    expect(json.runs.map(({ pass }) => pass)).toEqual([true, true]);
    expect(json.comparisons).toMatchObject([{ method: "in-turn", low: null, verdict: "undecided" }]);
    expect(json.comparisons?.[0].ratio).toBeGreaterThan(1.2);
    const [table] = (await localReport(catalogue, "comparison"))[0].tables;
    expect(table.notes.join()).toMatch(new RegExp(`Taken in turn, since .*${reason}`));
    const [shown] = (await localReport(catalogue, "experiment"))[0].results.results.bindings;
    expect([json.experiment?.method, experimentsOf(catalogue)[0].method, shown.method?.value]).toEqual(
      Array(3).fill("in-turn"),
    );
  });

  it.each([
    ["remark", {}, "interleaved", undefined],
    ["remark", { inTurn: true }, "in-turn", undefined],
    ["graph500", { scale: 6 }, "interleaved", undefined],
    ["graph500", { scale: 6, maxRss: "1G" }, "in-turn", /envelope/],
    ["scale", { track: "official" }, "in-turn", /envelope/],
    ["snb-interactive", { data, timeCompression: 0.1 }, "in-turn", /real time/],
    ["spb", { driver: data }, "in-turn", /outside driver/],
  ])("as the recipe of %s with %j says", async (suite, options, method, why) => {
    const recipe = runRecipe(await findSuite(suite), { system: ["a", "b"], ...options });
    expect(recipe).toMatchObject({ method, inTurnBecause: why && expect.stringMatching(why) });
  });

  it("for two spellings of one endpoint, and not for two paths", async () => {
    const places = async (url: string) => (await resolveSystem(url, { systems: new Map() })).occupies;
    expect(await places("http://localhost:1/a/")).toEqual(await places("http://127.0.0.1:1/a"));
    expect(await places("http://127.0.0.1:1/b")).not.toEqual(await places("http://127.0.0.1:1/a"));
  });
});

describe("the orderings of one system", () => {
  const orderings = ["default", "degree", "reverse-degree"];
  const spread = async (nature: Nature) => {
    const machine = new Machine();
    const { json, catalogue } = await machine.run([machine.system("a", nature)], { orderings });
    const medians = json.runs.map(({ operations }) => operations[0].medianSeconds);
    const [{ notes }] = (await localReport(catalogue, "orderings", {}, SUITE_VIEWS))[0].tables;
    return {
      machine,
      note: notes.at(-1),
      method: json.experiment?.method,
      spread: Math.max(...medians) / Math.min(...medians),
    };
  };

  it("are interleaved, so that a drift is no effect", async () => {
    const seen = await spread({});
    expect(seen).toMatchObject({ method: "interleaved", note: expect.stringContaining("were interleaved") });
    expect(seen.spread).toBeLessThan(1.03);
  });

  it("are taken in turn where they do not fit", async () => {
    const seen = await spread({ bytes: 2 ** 50 });
    expect(seen).toMatchObject({ method: "in-turn", note: expect.stringContaining("in turn"), machine: { mostUp: 1 } });
    expect(seen.machine.said.join()).toContain("of memory");
  });
});

it("gives each system bursts where there are many samples, and still cancels drift", async () => {
  const machine = new Machine();
  const { json } = await machine.run([machine.system("a"), machine.system("b")], { samples: 100, kernels: ["wcc"] });
  expect(machine.log.slice(-200).join("")).toMatch(/^(a{5}b{10}a{5}|b{5}a{10}b{5}){10}$/);
  expect(json.comparisons).toMatchObject([{ ratio: expect.closeTo(1, 6), rounds: 10, verdict: "undecided" }]);
});

it("stops every system on an interrupt", async () => {
  const [machine, control] = [new Machine(), new AbortController()];
  const systems = [machine.system("a"), machine.system("b", { task: (_, nth) => nth === 5 && control.abort() })];
  await expect(machine.run(systems, {}, { signal: control.signal })).rejects.toThrow(/aborted/);
  expect(machine.up.size).toBe(0);
});

it("keeps the wait for other systems out of a run's clock and phases", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const { clock } = sessionOn({} as never, 1);
  const before = clock.now();
  vi.advanceTimersByTime(2000);
  await clock.standStill(Promise.resolve().then(() => void vi.advanceTimersByTime(60_000)));
  expect([clock.now() - before, clock.account().harnessSeconds, clock.stoodSeconds]).toEqual([2000, 2, 60]);
});
