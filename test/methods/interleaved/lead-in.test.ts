import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { experimentJson } from "../../../src/experiments/json.js";
import { leadIn } from "../../../src/methods/interleaved/lead-in.js";
import { SystemFailure } from "../../../src/operations/reply.js";
import { scratch } from "../../support/cli.js";
import { experiment, sessionOn } from "../../support/experiment.js";
import { kernelSystem } from "../../support/kernel-systems.js";

const data = join(scratch(), "graph.txt");
writeFileSync(data, "1 2\n2 3\n3 1\n3 4\n");
const ONE_KERNEL = { data, undirected: true, kernels: ["wcc"], orderings: ["default"], ids: ["packed"], threads: [1] };

/** Two systems on one processor, on which a request takes 2 ms longer after the other system's work. */
async function compared(milliseconds: number[], fault = (_system: number, _nth: number) => {}) {
  let cached: number | undefined;
  const systems = milliseconds.map((own, at) => {
    let nth = 0;
    return kernelSystem(`s${at}`, {
      reply() {
        fault(at, nth++);
        const seconds = (own + (cached === at ? 0 : 2)) / 1e3;
        cached = at;
        return { seconds, ownSeconds: seconds };
      },
    });
  });
  return experimentJson(await experiment("analytics", { ...ONE_KERNEL, baseline: false, samples: 12 }, systems));
}

it("keeps the caches that another system left out of times and ratios", async () => {
  const { runs, comparisons } = await compared([1, 4]);
  expect(runs.map(({ operations }) => operations[0])).toMatchObject([
    { samples: 12, medianSeconds: 0.001 },
    { samples: 12, medianSeconds: 0.004 },
  ]);
  expect(comparisons).toMatchObject([{ ratio: expect.closeTo(4, 9) }]);
});

it.each([6, 7, 8])("counts a failure at request %i, whether that is timed or not", async (failing) => {
  const { runs } = await compared([1, 4], (system, nth) => {
    if (system === 1 && nth === failing) throw new SystemFailure("error", "it broke");
  });
  expect(runs.map(({ operations }) => operations[0].outcome)).toEqual(["correct", "error"]);
});

it.each([
  ["a long read", { run: () => {} }, 0.5],
  ["a write that stays", { run: () => {}, writes: true }, 0.001],
  ["an update without an inverse", { kind: "write", aftermath: {} }, 0.001],
  ["a suite's own operation", { attempt: () => {} }, 0.001],
])("sends no-ops after %s, and leaves a failure of one to the step", async (_, operation, seconds) => {
  let noops = 0;
  const noop = async () => {
    if (++noops === 4) throw new SystemFailure("error", "it broke");
    return 1e-4;
  };
  const session = sessionOn({ noop } as never, 1);
  session.last = { step: {}, operation, seconds } as never;
  await leadIn(session);
  expect([noops, session.tally.samples, session.tally.checks]).toEqual([4, [], []]);
});
