import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { describe, expect, it } from "vitest";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import { describeMachine } from "../../../src/runner/machine.js";
import { runOn } from "../../../src/runner/run.js";
import { lineSystem } from "../../../src/systems/line/system.js";
import { currentPinning, systemCores, withPinnedCores } from "../../../src/systems/process/cores.js";
import { findProgram } from "../../../src/systems/process/program.js";
import { scratch } from "../../support/cli.js";
import { experiment } from "../../support/experiment.js";
import { localReport } from "../../support/reports.js";
import { busy, reading } from "./busy.js";

const CORES = /Cpus_allowed_list:\s*(\S+)/;
const ofOurThreads = () => [
  ...new Set(
    readdirSync("/proc/self/task").map((id) => CORES.exec(readFileSync(`/proc/self/task/${id}/status`, "utf8"))?.[1]),
  ),
];
const cores = availableParallelism();
const pinned = <Result>(work: () => Promise<Result>, threads?: number) =>
  withPinnedCores(work, { leastCores: 2, threads });
const canPin = findProgram("taskset", ".") && cores > 1 && ofOurThreads()[0] === `0-${cores - 1}`;
const options = () => {
  const { signal } = new AbortController();
  return { leftovers: scratch(), preloaded: false, timeoutSeconds: 60, signal, operations: [] };
};

describe.runIf(canPin)("pinned cores", () => {
  it("part the harness from a system, its restarts and its children, and are given back", async () => {
    const [before, machine, seen] = [ofOurThreads(), describeMachine(), [] as unknown[]];
    const { result } = await pinned(() =>
      runOn(busy, options(), async (session) => {
        expect([ofOurThreads(), systemCores()]).toEqual([[String(cores - 1)], cores - 1]);
        seen.push(await session.ask("cores", reading("cores 0"), 60));
        await session.recover("a test", true, true);
        seen.push(await session.ask("cores", reading("cores 0"), 60));
      }),
    );
    const list = cores === 2 ? "0" : `0-${cores - 2}`;
    const said = { explanation: { message: `busy: ${list} and ${list}` } };
    expect(seen).toMatchObject([said, said]);
    expect(result.machine).toEqual(machine);
    await expect(pinned(() => Promise.reject(new Error("failed")))).rejects.toThrow("failed");
    expect([ofOurThreads(), currentPinning(), systemCores()]).toEqual([before, undefined, cores]);
  });

  it("are not taken from a small machine, or from a system that is to use all", async () => {
    expect(await withPinnedCores(async () => currentPinning(), { leastCores: cores + 1 })).toBeUndefined();
    expect(await pinned(async () => currentPinning(), cores)).toBeUndefined();
  });

  it("leave a missing program to be named", async () => {
    const missing = lineSystem({ name: "missing", command: ["no-such-program"] });
    const { failure } = await pinned(() => runOn(missing, options(), async () => {}));
    expect(failure?.explanation.message).toContain("cannot start no-such-program");
  });

  it("are in a gate's record, and make its builds no less alike", async () => {
    const given = { scale: 0.01, only: ["title-of-document"], samples: 2, budget: 1, threshold: 1000 };
    const { ledger } = await pinned(() => experiment("remark", given, ["oxigraph", "oxigraph"], { method: "gate" }));
    const sections = await localReport(await Catalogue.open(ledger), "gate");
    expect(sections[0]?.results.results.bindings[0]?.harnessCores?.value).toBe(String(cores - 1));
    const aspects = sections.find(({ name }) => name === "comparability")?.tables[0]?.rows;
    expect(new Set(aspects?.map(([, verdict]) => verdict?.text))).toEqual(new Set(["same"]));
  });
});
