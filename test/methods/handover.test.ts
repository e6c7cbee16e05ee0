import { existsSync } from "node:fs";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { handOver } from "../../src/methods/handover.js";
import { inLockstep } from "../../src/methods/lockstep.js";
import { Run } from "../../src/runner/run.js";
import { scratch } from "../support/cli.js";
import { busy, reading } from "../systems/process/busy.js";

async function started(threads: number) {
  const { signal } = new AbortController();
  const { session } = await Run.start(busy, { leftovers: scratch(), timeoutSeconds: 60, signal, operations: [] });
  Object.assign(session.connection.disclosure, { threads });
  onTestFinished(() => session.connection.stop());
  return session;
}

describe.runIf(existsSync("/proc/self/schedstat") && existsSync("/proc/sys/kernel/ns_last_pid"))("a turn", () => {
  it("begins once the threads of the system before it have stopped spinning", async () => {
    const [spinner, next] = [await started(2), await started(1)];
    const step = { plan: { name: "deed" }, phase: "timed", group: 0, choice: 0 };
    const seen = [];
    const look = async () => void seen.push((await spinner.ask("deed", reading("trailing 0"), 60)).outcome);
    const walks = [
      { session: spinner, play: () => spinner.execute(step, reading("trail 80")) },
      { session: next, play: () => next.pace(step, look) },
    ];
    await inLockstep(walks, [step.plan], () => 0);
    expect(seen).toEqual(["correct"]);
  });

  it("waits only three times for a system that never rests, and never for one with a single thread", async () => {
    for (const threads of [2, 1]) {
      const session = await started(threads);
      await session.ask("deed", reading("linger 0"), 60);
      const works = vi.spyOn(session.gauges.cpu, "works");
      const looked = [];
      for (let turn = 0; turn < 4; turn++) {
        await handOver(session);
        await handOver(undefined);
        looked.push(works.mock.calls.splice(0).length > 0);
      }
      expect(looked).toEqual([threads > 1, threads > 1, threads > 1, false]);
    }
  });
});
