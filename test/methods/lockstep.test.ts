import { expect, it } from "vitest";
import { inLockstep } from "../../src/methods/lockstep.js";
import { plan } from "../support/evidence.js";
import { sessionOn } from "../support/experiment.js";

const step = { plan: plan("step"), phase: "timed", group: 0, choice: 0 } as const;
const reply = { seconds: 1, mediaType: "", body: Buffer.alloc(0) };

/** Four steps, each of which is logged, unless the harness fails at one. */
function walk(name: string, log: string[], failAt?: number) {
  const session = sessionOn({ capabilities: [], disclosure: {}, cpuSeconds: () => undefined }, 1);
  const play = async () => {
    try {
      for (let count = 1; count <= 4; count++) {
        const attempt = async () => {
          if (count === failAt) throw new Error("a fault");
          log.push(name);
          return { outcome: "correct", reply, rows: 1, deviations: [], rewrites: [] };
        };
        await session.execute(step, { attempt });
      }
    } finally {
      log.push(`/${name}`);
    }
  };
  return { session, play };
}

it("gives each step to both, with each first for one of every two", async () => {
  const log: string[] = [];
  await inLockstep([walk("a", log), walk("b", log)], [step.plan], () => 0);
  expect(log.slice(0, 8).join("")).toBe("abbaabba");
});

it("lets the other walk tidy up when one fails", async () => {
  const log: string[] = [];
  await expect(inLockstep([walk("a", log, 2), walk("b", log)], [step.plan], () => 0)).rejects.toThrow("a fault");
  expect(log).toEqual(["a", "b", "b", "/a", "/b"]);
});
