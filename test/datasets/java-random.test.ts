import { describe, expect, it } from "vitest";
import { JavaRandom } from "../../src/datasets/java-random.js";

// Printed by OpenJDK's java.util.Random, for the calls below.
const JAVA = [
  [0, [-1155484576, 0, 9, 620, 684421757, 0.3090505681997092, 2158390814503909950n], 739643292433],
  [42n, [-1170105035, 0, 8, 49, 331484985, 0.9420735430282128, -5391787952107853122n], 780875230679],
  [-7046029254386353131n, [-764479145, 0, 4, 741, 686299772, 0.5147733355632107, 8590176883621435796n], 755300323945],
];

describe("java.util.Random", () => {
  it.each(JAVA)("draws what Java does from the seed %s", (seed, first, total) => {
    const random = new JavaRandom(seed);
    const bounded = () => [1, 10, 1024, 2 ** 30].map((bound) => random.nextInt(bound));
    expect([random.nextBits(), ...bounded(), random.nextDouble(), random.nextLong()]).toEqual(first);
    // Three draws in ten are rejected under this bound.
    const large = Array.from({ length: 1000 }, () => random.nextInt(1_500_000_000));
    expect(large.reduce((sum, value) => sum + value)).toBe(total);
  });

  it("refuses an empty range", () => {
    expect(() => new JavaRandom(1).between(3, 2)).toThrow(RangeError);
  });
});
