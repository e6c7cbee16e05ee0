import { expect, it } from "vitest";
import { graph500 } from "../../../src/datasets/kronecker/graph500.js";
import { INITIATOR } from "../../../src/datasets/kronecker/parameters.js";
import { smooth, smoothDrawer } from "../../../src/datasets/kronecker/smooth.js";
import { ternaryInitiator } from "../../../src/datasets/kronecker/ternary-initiator.js";
import { permutation } from "../../../src/datasets/random.js";
import { InputError } from "../../../src/errors.js";
import { combing, endsOf, inParts, sha256Of } from "./drawn.js";

it("has no comb in its degrees", async () => {
  const { empty, rebound } = await combing(smooth({ scale: 16, seed: "1" }));
  expect(empty).toBe(0);
  expect(rebound).toBeLessThan(2);
});

it("finds the comb in plain Kronecker", async () => {
  const { empty, rebound } = await combing(graph500({ scale: 16 }));
  expect(empty).toBeGreaterThanOrEqual(3);
  expect(rebound).toBeGreaterThan(100);
});

it("derives the ternary initiator", () => {
  const close = (values: number[]) => values.map((value) => expect.closeTo(value, 12));
  expect(ternaryInitiator([9 / 16, 3 / 16, 3 / 16, 1 / 16])).toEqual(
    close([81, 27, 9, 27, 9, 3, 9, 3, 1].map((count) => count / 169)),
  );
  expect(ternaryInitiator([0.25, 0.25, 0.25, 0.25])).toEqual(close(Array(9).fill(1 / 9)));
  expect(ternaryInitiator(INITIATOR)[4]).toBeCloseTo(0.046734596, 8);
});

it("draws each cell with its mean chance over the orders of the levels, under permuted labels", () => {
  const count = 400_000;
  const { sources, targets } = smoothDrawer({ levels: { binary: 1, ternary: 1 }, seed: "5" })({ start: 0, end: count });
  const seen = new Array<number>(36).fill(0);
  sources.forEach((source, edge) => {
    const cell = 6 * source + (targets[edge] as number);
    seen[cell] = (seen[cell] as number) + 1;
  });
  const label = permutation("5", "smooth labels", 6);
  const two = (row: number, column: number) => INITIATOR[2 * Math.floor(row) + Math.floor(column)] as number;
  const three = (row: number, column: number) =>
    ternaryInitiator(INITIATOR)[3 * Math.floor(row) + Math.floor(column)] as number;
  for (let row = 0; row < 6; row++) {
    for (let column = 0; column < 6; column++) {
      const binaryFirst = two(row / 3, column / 3) * three(row % 3, column % 3);
      const ternaryFirst = three(row / 2, column / 2) * two(row % 2, column % 2);
      const expected = (count * (binaryFirst + ternaryFirst)) / 2;
      const miss = Math.abs((seen[6 * label(row) + label(column)] as number) - expected);
      expect(miss, `cell ${row}, ${column}`).toBeLessThan(4 * Math.sqrt(expected));
    }
  }
});

it("takes the nearest size", () => {
  const sizes = [1, 2, 3, 7, 8, 16, 32].map((scale) => smooth({ scale, seed: "1" }).vertexCount);
  expect(sizes).toEqual([3, 3, 9, 144, 243, 62_208, 243 * 2 ** 24]);
  expect(() => smooth({ scale: 33, seed: "1" })).toThrow(InputError);
});

it("does not repeat after 2^32 tuples, and reaches labels above 2^31", async () => {
  const generator = smooth({ scale: 32, edgefactor: 2 ** 33 / (243 * 2 ** 24), seed: "1" });
  const count = generator.tupleCount / 1024;
  const first = await endsOf(generator, { part: { index: 1, count } });
  const later = await endsOf(generator, { part: { index: count / 2 + 1, count } });
  expect(first).toHaveLength(2048);
  expect(first.filter((end, index) => end === later[index]).length).toBeLessThan(3);
  expect(Math.max(...later)).toBeGreaterThan(2 ** 31);
  expect(Math.max(...later)).toBeLessThan(generator.vertexCount);
});

it("depends on the seed, and not on threads or parts", async () => {
  const generator = smooth({ scale: 10, edgefactor: 700, seed: "1" });
  const whole = await sha256Of(generator.tuples({ threads: 1 }));
  expect(whole).toBe("55a1770dc3924fdfd510c27a234771054931c8c81482eb337d5dac3734ae4a04");
  expect(await sha256Of(generator.tuples({ threads: 2 }))).toBe(whole);
  expect(await sha256Of(...inParts(generator, 3))).toBe(whole);
  expect(await sha256Of(smooth({ scale: 10, edgefactor: 700, seed: "2" }).tuples())).not.toBe(whole);
});
