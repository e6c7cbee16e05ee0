import { describe, expect, it } from "vitest";
import { RandomStream } from "../../src/datasets/random.js";
import { ALLOWANCE, type Compared, compare, inverse } from "../../src/evidence/comparison.js";

interface World {
  readonly samples: readonly number[];
  /** Standard deviations of log times: of a request, of a system's mood in a tenth of the run, and of its process. */
  readonly noise?: number;
  readonly mood?: number;
  readonly process?: { overall: number; operation: number };
  readonly slower?: (operation: number) => number;
}

/** Two systems on a machine that slows to a third of its speed, where going second saves a fifth. */
function simulate(seed: number, { samples, noise = 0.1, mood = 0, process, slower }: World): [Compared, Compared] {
  const random = new RandomStream(String(seed), "comparison");
  let draws = 0;
  const uniform = () => (random.below(2 ** 30, draws++) + 0.5) / 2 ** 30;
  const normal = (spread = 0) => spread * Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const side = (system: number): Compared => {
    const own = normal(process?.overall);
    const moods = Array.from({ length: 10 }, () => normal(mood));
    const all = samples.flatMap((count, operation) => {
      const level = own + normal(process?.operation) + Math.log(system ? (slower?.(operation) ?? 1) : 1);
      return Array.from({ length: count }, (_, at) => {
        const second = (at + system + operation) % 2 ? 0.8 : 1;
        const seconds =
          (1 + (2 * at) / count) * second * Math.exp(level + moods[Math.floor((10 * at) / count)] + normal(noise));
        const turn = 1000 * operation + at;
        return { operation: `q${operation}`, phase: "timed", choice: at, turn, seconds, tainted: false };
      });
    });
    return { operations: samples.map((_, at) => ({ name: `q${at}`, outcome: "correct" })), samples: all } as Compared;
  };
  return [side(0), side(1)];
}

const many = (world: World, count = 400) =>
  Array.from({ length: count }, (_, seed) => compare(...simulate(seed, world), "interleaved"));
const share = <Item>(all: Item[], holds: (item: Item) => boolean) => all.filter(holds).length / all.length;

describe("simulated twins", () => {
  it.each([
    ["equal samples", [40, 40, 40, 40]],
    ["mixed samples", [40, 20, 12, 6, 6, 1]],
  ])("are covered about 95 times in 100 by the rounds alone, with %s and moods that operations share", (_, samples) => {
    const bare = 1 + ALLOWANCE.overall;
    const covered = share(many({ samples, mood: 0.1 }), ({ low, high }) => low * bare <= 1 && high / bare >= 1);
    expect(covered).toBeGreaterThan(0.925);
    expect(covered).toBeLessThan(0.995);
  });

  it("are not called different although their processes differ by 2% overall, and by 4% at an operation", () => {
    const all = many({ samples: Array(12).fill(20), noise: 0.02, process: { overall: 0.015, operation: 0.025 } }, 200);
    expect(share(all, ({ verdict }) => verdict !== "undecided")).toBeLessThan(0.05);
    expect(share(all, ({ operations }) => operations.some(({ verdict }) => verdict !== "undecided"))).toBeLessThan(
      0.05,
    );
  });
});

describe("a comparison", () => {
  const world = { samples: [40, 40, 40], slower: (operation: number) => [1.5, 1, 0.25][operation] };
  const [baseline, run] = simulate(1, world);
  const ending = (side: Compared, outcome: string): Compared =>
    ({ ...side, operations: side.operations.with(0, { name: "q0", outcome }) }) as Compared;

  it("finds what is slower and faster, and is the same from the other side", () => {
    const found = compare(baseline, run, "interleaved");
    expect([found, ...found.operations].map(({ verdict }) => verdict)).toEqual([
      "faster",
      "slower",
      "undecided",
      "faster",
    ]);
    expect(found.ratio).toBeCloseTo(Math.cbrt(1.5 * 0.25), 1);
    const back = inverse(compare(run, baseline, "interleaved"));
    for (const end of ["ratio", "low", "high"]) expect(back[end]).toBeCloseTo(found[end], 10);
  });

  it("never calls the faster a system that failed an operation", () => {
    expect(compare(baseline, ending(run, "timeout"), "interleaved")).toMatchObject({
      verdict: "undecided",
      operations: [{ ratio: null }, {}, { verdict: "faster" }],
    });
    expect(compare(ending(run, "wrong"), baseline, "interleaved").verdict).toBe("undecided");
    expect(compare(ending(baseline, "wrong"), run, "interleaved").verdict).toBe("faster");
  });

  it("takes no unchecked or tainted time, and none of another clock", () => {
    const tainted = { ...run, samples: run.samples.map((sample, at) => ({ ...sample, tainted: at === 39 })) };
    for (const flawed of [ending(run, "unchecked"), tainted])
      expect(compare(baseline, flawed, "interleaved").operations.map(({ ratio }) => ratio === null)).toEqual([
        true,
        false,
        false,
      ]);
    expect(compare(baseline, { ...run, clock: "adapter" }, "interleaved").ratio).toBeNull();
  });

  it("gives runs in turn a ratio, and no interval or verdict", () => {
    const found = compare(baseline, run, "in-turn");
    for (const one of [found, ...found.operations])
      expect(one).toMatchObject({ ratio: expect.any(Number), low: null, high: null, verdict: "undecided" });
  });
});
