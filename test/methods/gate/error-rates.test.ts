import { expect, it } from "vitest";
import { WHOLE } from "../../../src/evidence/gate.js";
import { figureSeries } from "../../../src/evidence/gate-measures.js";
import { judgeSeries } from "../../../src/evidence/gate-statistics.js";
import { runGate } from "../../../src/methods/gate/gate.js";
import { noise } from "./simulate.js";

/** The standard deviations of a round's log ratio, in per cent, as `npm run bench gate-quiet` gave them. */
const QUIET = {
  operations: "3.8 4.3 4.2 4.0 4.4 4.0 4.0 3.9 3.4 3.7 3.9 3.8 4.2 4.1 3.9 4.1 5.1 4.6 4.4 7.8 6.6 7.1 4.9 8.0 9.0 9.6"
    .split(" ")
    .map(Number),
  whole: 1.3,
  figures: { "load time": 16.7, "resting memory": 1.7, "peak memory": 3.8 },
};
const SPREADS = {
  quiet: QUIET,
  "twice as noisy": { ...QUIET, operations: QUIET.operations.map((spread) => 2 * spread), whole: 2.6 },
};
const LIMITS = { threshold: 0.05, margin: 0.15, floor: 0 };

/**
 * The verdict of a gate whose rounds take a second, with the true ratio of each operation by its number. One round in
 * twenty has three times an operation's usual noise, as real rounds have heavier tails than a normal distribution.
 */
async function gate(machine: keyof typeof SPREADS, seed: number, budgetSeconds: number, truth: (at: number) => number) {
  const { operations: spreads, whole, figures } = SPREADS[machine];
  const normal = noise(seed);
  const names = spreads.map((_, at) => `op${at}`);
  const ratios = new Map([WHOLE, ...names, ...Object.keys(figures)].map((name) => [name, [] as number[]]));
  const ofOperations = spreads.reduce((sum, spread) => sum + spread ** 2, 0) / spreads.length ** 2;
  const common = Math.sqrt(Math.max(whole ** 2 - ofOperations, 0));
  let clock = 0;
  const { verdict } = await runGate({
    operations: names,
    limits: LIMITS,
    budgetSeconds,
    now: () => clock,
    say() {},
    async play(_round, focus) {
      clock++;
      const shared = common * normal();
      const drawn = focus.operations.map((name) => {
        const at = names.indexOf(name);
        const own = (spreads[at] * normal() * (normal() > 1.645 ? 3 : 1)) / Math.sqrt(1.4);
        ratios.get(name).push(Math.log(truth(at)) + (shared + own) / 100);
        return ratios.get(name).at(-1);
      });
      if (drawn.length === names.length)
        ratios.get(WHOLE).push(drawn.reduce((sum, ratio) => sum + ratio) / drawn.length);
      for (const [name, spread] of Object.entries(figures)) ratios.get(name).push((spread * normal()) / 100);
      const series = [...ratios].map(([name, logRatios]) =>
        name in figures
          ? figureSeries(name, logRatios, 1e9, LIMITS)
          : { name, logRatios, usual: 1, limits: name === WHOLE ? { ...LIMITS, margin: LIMITS.threshold } : LIMITS },
      );
      const [overall, ...rest] = judgeSeries(series);
      return {
        overall,
        operations: rest.slice(0, names.length),
        figures: rest.slice(names.length),
        series,
        spoilt: false,
      };
    },
  });
  return verdict;
}

const GATES = 400;

async function share(
  verdicts: string[],
  ...[machine, budget, truth]: [keyof typeof SPREADS, number, (at: number, seed: number) => number]
) {
  let found = 0;
  for (let seed = 0; seed < GATES; seed++) {
    if (verdicts.includes(await gate(machine, seed, budget, (at) => truth(at, seed)))) found++;
  }
  return found / GATES;
}

const PASS = ["no-change", "improvement"];

it.each([
  ["quiet", 20],
  ["twice as noisy", 40],
] as const)("keeps its error rates on a %s machine, in %i rounds", async (machine, rounds) => {
  const { length } = SPREADS[machine].operations;
  const rates = {
    falseAlarms: await share(["regression"], machine, rounds, () => 1),
    alarmsAtThreshold: await share(["regression"], machine, rounds, () => 1.05),
    passesOfWholeAtMargin: await share(PASS, machine, rounds, () => 1.05),
    passesOfOneAtMargin: await share(PASS, machine, rounds, (at, seed) => (at === seed % length ? 1.15 : 1)),
  };
  const { falseAlarms, ...atLimits } = rates;
  expect(falseAlarms).toBeLessThanOrEqual(0.01);
  expect(Math.max(...Object.values(atLimits)), JSON.stringify(rates)).toBeLessThanOrEqual(0.05);
});

it("passes twins, and so does not keep those rates by deciding nothing", async () => {
  expect(await share(PASS, "quiet", 20, () => 1)).toBeGreaterThan(0.9);
});
