import { expect, it } from "vitest";
import { generatorOf } from "../../../src/datasets/distributed/share.js";
import { levelsOf, noisy, rmat, rmatDrawer } from "../../../src/datasets/kronecker/rmat.js";
import { permutation } from "../../../src/datasets/random.js";
import { combing, endsOf, inParts, sha256Of } from "./drawn.js";

it("draws each cell with the product of its levels' chances, under permuted labels", () => {
  const levels = [[0.45, 0.25, 0.1, 0.2] as const, [0.1, 0, 0.6, 0.3] as const];
  const count = 200_000;
  const { sources, targets } = rmatDrawer({ levels, seed: "5" })({ start: 0, end: count });
  const label = permutation("5", "rmat labels", 4);
  for (let row = 0; row < 4; row++) {
    for (let column = 0; column < 4; column++) {
      const expected = count * levels[0][(row & 2) | (column >> 1)] * levels[1][((row & 1) << 1) | (column & 1)];
      const [from, to] = [label(row), label(column)];
      const seen = sources.filter((source, edge) => source === from && targets[edge] === to).length;
      expect(Math.abs(seen - expected), `cell ${row}, ${column}`).toBeLessThanOrEqual(4 * Math.sqrt(expected));
    }
  }
});

it("shifts b and c alike at each level, within the noise, and takes the shift from a and d in their ratio", () => {
  const levels = levelsOf([0.5, 0.25, 0.15, 0.1], 0.1, 1000, "1");
  for (const [a, b, c, d] of levels) {
    expect([a + b + c + d, b - c, a / d]).toEqual([1, 0.1, 5].map((value) => expect.closeTo(value, 12)));
  }
  const shifts = levels.map(([, b]) => b - 0.25);
  expect([Math.min(...shifts), Math.max(...shifts)]).toEqual([-0.1, 0.1].map((end) => expect.closeTo(end, 2)));
});

it("has Graph500's comb, which the noise fills", async () => {
  expect((await combing(rmat({ scale: 16, seed: "1" }))).empty).toBeGreaterThanOrEqual(3);
  expect((await combing(noisy({ scale: 16, seed: "1" }))).empty).toBe(0);
});

// A change of a digest needs a new version of the generator.
it.each([
  [rmat, "e7c3c20096b906808a9b932bb79b3af7fda9c447aa4e8266e47a5501d01762da"],
  [noisy, "ad76ac493aca228bd313406e5c3d223b22d89877ac6d47a55e16eb5dbd1205b3"],
])("depends on its recipe, and not on threads or parts (%#)", async (make, digest) => {
  const options = { scale: 6, edgefactor: 9000, initiator: [0.45, 0.25, 0.15], directed: true, seed: "1" };
  const generator = make(options);
  expect(await sha256Of(generator.tuples({ threads: 2 }))).toBe(digest);
  expect(await sha256Of(...inParts(await generatorOf(generator.recipe), 3))).toBe(digest);
  expect(await sha256Of(make({ ...options, seed: "2" }).tuples({ threads: 1 }))).not.toBe(digest);
  expect(make({ ...options, initiator: [0.45, 0.25, 0.15, 0.15] }).recipe).toEqual(generator.recipe);
  expect(generator.graph().directed).toBe(true);
});

it("reaches labels above 2^31", async () => {
  const ends = await endsOf(rmat({ scale: 32, edgefactor: 2 ** -24, seed: "1" }));
  expect(Math.max(...ends)).toBeGreaterThan(2 ** 31);
});

it("refuses what are no chances", () => {
  for (const initiator of [
    [0.5, 0.5],
    [0.6, 0.3, 0.3],
    [0.4, 0.2, 0.2, 0.1],
    [1.2, -0.2, 0],
    [1, 0, 0, 0, 0],
  ]) {
    expect(() => rmat({ scale: 4, seed: "1", initiator })).toThrow("is not an initiator");
  }
  for (const noise of [0, 0.2]) expect(() => noisy({ scale: 4, seed: "1", noise })).toThrow("does not suit");
});
