import { createHash } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import jStat from "jstat";
import { afterAll, describe, expect, it } from "vitest";
import { dataChunks, transactionChunks } from "../../../src/datasets/bsbm/chunks.js";
import { bsbmModel } from "../../../src/datasets/bsbm/model.js";
import { quickNormal } from "../../../src/datasets/bsbm/quick-normal.js";
import { readTransactions } from "../../../src/datasets/bsbm/transactions.js";
import { offerIri, productIri, reviewIri } from "../../../src/datasets/bsbm/vocabulary.js";
import { loadWords, NAMES, WORDS } from "../../../src/datasets/bsbm/words.js";

const scratch = mkdtempSync(join(tmpdir(), "assay-bsbm-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const words = await loadWords();
const planOf = (products, more) => ({
  model: bsbmModel(products),
  forwardChaining: true,
  transactions: 0,
  words,
  ...more,
});
const textOf = (chunks) => Array.from(chunks, (chunk) => (chunk.bytes ?? chunk).toString()).join("");
const linesOf = (text) => text.split("\n").filter((line) => line.startsWith("<"));
const sha256 = (text) => createHash("sha256").update(text).digest("hex");

describe("BSBM's data", () => {
  it("is pinned, with the official generator's counts", () => {
    const plan = planOf(100, { transactions: 10 });
    const [data, updates] = [textOf(dataChunks(plan)), textOf(transactionChunks(plan))];
    expect([linesOf(data).length, linesOf(updates).length]).toEqual([38_885, 1492]);
    expect([sha256(data), sha256(updates)]).toEqual([
      "8d1c87ceb152a92aed87d7a80eb774b5a8ff30fc04a8575e206277eff69e1d2f",
      "1889f595a2b07e8abba01a99357cd4fee6f14bce93118404a7a92f24af99ba9a",
    ]);
  });

  it.each([1, 2, 31, 100])("has each triple once at %i products, and counts its triples and steps", (products) => {
    const chunks = Array.from(dataChunks(planOf(products)), (chunk) => ({ ...chunk, bytes: chunk.bytes.toString() }));
    const total = (field) => chunks.reduce((sum, chunk) => sum + chunk[field], 0);
    expect(new Set(linesOf(textOf(chunks))).size).toBe(total("triples"));
    expect(total("steps")).toBe(31 * products);
  });

  it("differs without forward chaining by the inner types alone", () => {
    const leafOnly = new Set(linesOf(textOf(dataChunks(planOf(100, { forwardChaining: false })))));
    const more = linesOf(textOf(dataChunks(planOf(100)))).filter((line) => !leafOnly.has(line));
    expect([leafOnly.size, more.length]).toEqual([40_177, 200]);
    expect(more.filter((line) => !/#type> <.*\/ProductType[1-5]> \.$/.test(line))).toEqual([]);
  });

  it("loses nothing to the transactions, in however many passes they are gathered", async () => {
    const plan = planOf(30, { transactions: 7 });
    const updates = textOf(transactionChunks(plan));
    expect(textOf(transactionChunks(plan, 3))).toBe(updates);
    expect(linesOf(textOf(dataChunks(plan)) + updates).sort()).toEqual(linesOf(textOf(dataChunks(planOf(30)))).sort());

    writeFileSync(join(scratch, "updates.nt"), updates);
    const read = [];
    for await (const transaction of readTransactions(join(scratch, "updates.nt"))) read.push(transaction);
    expect(read.map((text) => /^<\S*\/Product(\d+)>/.exec(text)[1])).toEqual([
      "24",
      "25",
      "26",
      "27",
      "28",
      "29",
      "30",
    ]);
    expect(read.flatMap(linesOf)).toEqual(linesOf(updates));
  });
});

describe("BSBM's model", () => {
  it.each([
    [284_826, { producers: 5618, vendors: 2896, types: 2011, features: 47_884 }],
    [570_000, { producers: 11_240, vendors: 5758, types: 3949, features: 94_259 }],
  ])("has the published counts at %i products", (products, counts) => {
    const { producers, vendors, types, features } = bsbmModel(products);
    expect({ producers, vendors, types: types.length, features: features.length }).toEqual(counts);
  });

  it("names every product, offer and review as the data does", () => {
    const { model } = planOf(130);
    const subjects = new Set(linesOf(textOf(dataChunks(planOf(130)))).map((line) => line.slice(0, line.indexOf(" "))));
    const all = (length, name) => Array.from({ length }, (_, index) => name(index + 1));
    const named = [
      ...all(model.products, (number) => productIri(model.producerOf(number), number)),
      ...all(model.offers, (number) => offerIri(model.vendorOf(number), number)),
      ...all(model.reviews, (number) => reviewIri(model.siteOf(number), number)),
    ];
    expect([model.vendors, named.filter((iri) => !subjects.has(iri))]).toEqual([2, []]);
  });
});

describe("BSBM's words", () => {
  it("are as many as the official ones, and all different", () => {
    const distinct = (list, form) => new Set(list.toString().match(form)).size;
    expect([distinct(words.words, /^[a-z]+\n/gm), distinct(words.names, /^[A-Z][a-z]+\n/gm)]).toEqual([WORDS, NAMES]);
  });

  it("are refused from a folder that lacks the official lists", async () => {
    await expect(loadWords(join(scratch, "nowhere"))).rejects.toThrow(/there is no titlewords.txt in .*nowhere/);
    writeFileSync(join(scratch, "titlewords.txt"), words.words);
    await expect(loadWords(scratch)).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringMatching(/titlewords.txt is not the official list: its SHA-256 is \w{64}, not bdabe617/),
    });
  });
});

describe("the quick inverse of the normal distribution", () => {
  it.each([1e-6, 0.001, 0.1234, 0.4999, 0.5, 0.75, 0.99999])("is near the exact one at %d", (unit) => {
    expect(quickNormal(unit)).toBeCloseTo(jStat.normal.inv(unit, 0, 1), 6);
  });
});
