import { hash } from "node:crypto";
import { expect, it } from "vitest";
import { bsbmModel } from "../../../src/datasets/bsbm/model.js";
import { readOptions } from "../../../src/options/schema.js";
import { sizesOf } from "../../../src/suites/bsbm/conduct.js";
import { manifest } from "../../../src/suites/bsbm/manifest.js";
import { drawMixes } from "../../../src/suites/bsbm/mixes.js";

const model = bsbmModel(2785);
const drawn = (useCase, warmUp, mixes) =>
  drawMixes(model, { useCase, warmUp, mixes, seed: 808080n }, Array(2 * mixes).fill(""));
const short = ({ operation, parameters }) =>
  [operation.name, ...Object.values(parameters).map((term) => /^"(.*)"|([^/#]+)>$/.exec(term).slice(1).join(""))].join(
    " ",
  );

// The official driver of tools 0.2 sent these parameters, for 2,785 products with -w and -runs as here.
// Raise the suite's version if one changes.
it.each([
  [
    "explore",
    5,
    50,
    "E1 ProductType81 248 ProductFeature24 ProductFeature479; E2 Product2345; E2 Product2077; E3 ProductType87 56 403 ProductFeature27 ProductFeature549; E2 Product2494",
    "1ebc90bdb7ae049317ac82d85eabf4976cbd8db7a2f69ea6fa6880b975ae6c9e",
  ],
  [
    "update",
    3,
    20,
    "U1; U2 Offer54765; U1; U2 Offer15615; U2 Offer55172",
    "889d9d9672006b2d41deffcfb301e782f3c6e883b2a47d0eb945639503a980b2",
  ],
  [
    "bi",
    2,
    30,
    "B1 US US; B3 2008-03-29 2008-04-26 2008-05-24; B2 Product322; B2 Product667; B4 ProductType34",
    "67007dabe5a8b50feb7867b1864ca5160d7eb1a6a5c7afb6a5cec6213b2eab3b",
  ],
])("draws the official parameters of %s", (useCase, warmUp, mixes, first, sha256) => {
  const { warmUp: before, timed } = drawn(useCase, warmUp, mixes);
  expect(timed[0].slice(0, 5).map(short).join("; ")).toBe(first);
  const all = [...before, ...timed].flat().map(({ operation, parameters }) => [operation.name, parameters]);
  expect([manifest.version, hash("sha256", JSON.stringify(all))]).toEqual(["1", sha256]);
});

it("draws nothing for updates while it warms up, and gives a request that repeats its earlier number", () => {
  const [explore, update] = [drawn("explore", 3, 1), drawn("update", 3, 200)];
  expect(update.warmUp.flat().map(short)).toEqual(explore.warmUp.flat().map(short));
  const details = update.timed.flat().filter(({ operation }) => operation.name === "E2");
  const different = new Set(details.map(short)).size;
  expect(different).toBeLessThan(details.length);
  expect(new Set(details.map(({ step }) => step.choice)).size).toBe(different);
});

it.each([
  [{}, [2785, 500, 50, 0]],
  [{ useCase: "update" }, [2785, 500, 50, 1000]],
  [{ useCase: "update", mixes: 600 }, [2785, 600, 50, 1200]],
  [{ useCase: "update", products: 200 }, [200, 50, 5, 100]],
  [{ useCase: "update", quick: true }, [100, 10, 1, 50]],
  [{ useCase: "bi" }, [2785, 4, 1, 0]],
  [{ samples: 3, warmUp: 0 }, [2785, 3, 0, 0]],
])("takes %j for products, mixes, warm-up and transactions of %j", (given, sizes) => {
  expect(Object.values(sizesOf(readOptions(manifest.options, given)))).toEqual(sizes);
});

it("refuses more inserts than there are products", () => {
  const options = readOptions(manifest.options, { useCase: "update", products: 100, mixes: 50 });
  expect(() => sizesOf(options)).toThrow("the mixes insert 100 products, and so need more than the 100 that there are");
});
