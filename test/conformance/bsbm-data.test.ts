import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { bsbmGenerator } from "../../src/datasets/bsbm/generate.js";
import { testData } from "./data.js";

const tools = testData("bsbm");

function digestOf(chunks) {
  const hash = createHash("sha256");
  let triples = 0;
  for (const chunk of chunks) {
    hash.update(chunk.bytes ?? chunk);
    triples += chunk.triples ?? 0;
  }
  return [triples, hash.digest("hex")];
}

// What the generator of the BSBM tools 0.2 writes as N-Triples, in the time zone UTC.
const OFFICIAL = [
  [100, false, 0, 40_177, "c9f00c19fe808c88f74f5116d31bc4e62ab6a24114ae293f3bbd840394092e0b"],
  [100, true, 0, 40_377, "47f3d504d7600d665da07cc475514a5e46240f5f1c1ac97fb22bd1a6c0fdf748"],
  [1000, true, 0, 374_911, "6f19f6aeba949d0869434b582c8c9ee503b5c7de90b5ec80fae0a1bb0612912f"],
  [2785, true, 1000, 724_101, "0eca9f19829be6390700196c5de4fe6e3d0610e1cd09d7f780de6526a95a48c8"],
  [2785, true, 0, 1_000_312, "252bb33e8126bf23bb197539ad8f6f82c377f6a68d890924e8cf9ae6bc5ee30e"],
];
const OFFICIAL_UPDATES = "211620440adadbd5c31df1725310d2272da9c02f11c3925ced5404d53b7b7acd";

describe("BSBM's data with the official words", () => {
  it.each(OFFICIAL)(
    "is the official generator's at %i products, with forward chaining %s and %i transactions",
    async (products, forwardChaining, transactions, ...expected) => {
      const { chunks, companions, recipe } = await bsbmGenerator({ products, forwardChaining, transactions, tools });
      expect(digestOf(chunks())).toEqual(expected);
      expect(companions.map((file) => digestOf(file.chunks())[1])).toEqual(transactions ? [OFFICIAL_UPDATES] : []);
      expect(recipe.parameters.words).toBe("official");
    },
  );

  it("has the same triples as with our own words, apart from the words", async () => {
    const linesOf = async (folder) => {
      const { chunks } = await bsbmGenerator({ products: 100, forwardChaining: true, transactions: 0, tools: folder });
      return Array.from(chunks(), ({ bytes }) => bytes.toString())
        .join("")
        .split("\n");
    };
    const [official, own] = [await linesOf(tools), await linesOf()];
    const TEXT = /(?<=(?:#label|#comment|Textual\d|\/name|\/title|#text)> ")[^"]*/;
    const masked = (line) => line.replace(TEXT, (text) => `${text.split(" ").length} words`);
    expect(own.length).toBe(official.length);
    expect(own.filter((line, at) => masked(line) !== masked(official[at]))).toEqual([]);
    const alike = own.filter((line, at) => TEXT.test(line) && line === official[at]);
    expect(alike.map((line) => TEXT.exec(line)[0])).toEqual(["Thing", "The Product Type of all Products"]);
  });
});
