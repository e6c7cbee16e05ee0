import { createHash } from "node:crypto";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Parser } from "n3";
import { mean, standardDeviation } from "simple-statistics";
import { describe, expect, it } from "vitest";
import { Bytes } from "../../src/datasets/bytes.js";
import { Draws } from "../../src/datasets/watdiv/draws.js";
import { populationFor, watdivGenerator } from "../../src/datasets/watdiv/generate.js";
import { readModel } from "../../src/datasets/watdiv/model.js";
import { Population } from "../../src/datasets/watdiv/population.js";
import { toolsFolder } from "../../src/datasets/watdiv/tools.js";
import { WORD_COUNT, writeWord } from "../../src/datasets/watdiv/words.js";
import { scratch } from "../support/cli.js";
import { complaint, LIBRARY, library, libraryText, ntriplesOf, triplesIn } from "../support/watdiv.js";

const SCALE = 100;
const population = new Population(library, SCALE, "1");
const ntriples = ntriplesOf(population);
const triples = triplesIn(ntriples).map((terms) => terms.map((term) => term.replace(/^<.*[/#]|[">]/g, "")));
const pairs = (name: string) => triples.filter(([, predicate]) => predicate === name).map(([s, , o]) => [s, o]);
const subjects = (name: string) => new Set(pairs(name).map(([subject]) => subject));
const objects = (name: string) => pairs(name).map(([, object]) => object);
const sorted = (values: Iterable<string>) => [...new Set(values)].sort();
const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

/** Within four deviations of the binomial's mean. */
function expectShare(count: number, of: number, share: number) {
  expect(Math.abs(count - of * share)).toBeLessThanOrEqual(4 * Math.sqrt(of * share * (1 - share)));
}

describe("the data", () => {
  it("is the same for a seed, and other for another", () => {
    expect(sha256(ntriples)).toBe("614611185c2d3db0edf1fb28f3eafe078fbada9c53aa089f30cf14cdd419da06");
    expect(ntriplesOf(population)).toBe(ntriples);
    expect(ntriplesOf(new Population(library, 1, "2"))).not.toBe(ntriplesOf(new Population(library, 1, "1")));
  });

  it("is N-Triples with each triple once, counted rightly over several chunks", () => {
    const generator = watdivGenerator(population);
    const chunks = [...generator.chunks()];
    expect(chunks.length).toBeGreaterThan(3);
    expect(chunks.reduce((sum, chunk) => sum + chunk.triples, 0)).toBe(triples.length);
    expect(chunks.reduce((sum, chunk) => sum + chunk.steps, 0)).toBe(generator.steps);
    expect(new Set(triples.map(String)).size).toBe(triples.length);
    expect(new Parser({ format: "N-Triples" }).parse(ntriples)).toHaveLength(triples.length);
    // Two draws of one bit are the same half the time.
    expectShare(pairs("floor").length - 30 * SCALE, 30 * SCALE, 0.5);
  });

  it("scales the types without a star, and gives a group's attributes together", () => {
    expect(subjects("title").size).toBe(40 * SCALE);
    expect(sorted(objects("livesIn"))).toEqual([0, 1, 2, 3, 4, 5].map((n) => `Town${n}`));
    expectShare(subjects("pages").size, 40 * SCALE, 0.5);
    expect(subjects("printed")).toEqual(subjects("pages"));
    expectShare(subjects("livesIn").size, 30 * SCALE, 0.9);
  });

  it("keeps literals to their ranges", () => {
    expect(new Set(objects("minutes").map(Number))).toEqual(new Set([-5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5]));
    expect(sorted(objects("printed"))).toEqual(["1999-12-30", "1999-12-31", "2000-01-01", "2000-01-02"]);
    expect(sorted(objects("name").map((name) => name[0]))).toEqual(["K", "L", "M"]);
    const words = objects("title").map((title) => title.split(" ").length);
    expect([Math.min(...words), Math.max(...words)]).toEqual([1, 25]);
    expect(mean(objects("pages").map(Number))).toBeCloseTo(15, 0);
  });

  it("keeps what is limited to a class to its members, and reaches them all", () => {
    const members = new Set(pairs("type").flatMap(([book, format]) => (format === "Format1" ? book : [])));
    expectShare(members.size, 40 * SCALE, 1 / 2 / (1 + 1 / 2 + 1 / 3));
    expect(subjects("voice")).toEqual(members);
    expect([...subjects("minutes"), ...objects("heard")].filter((book) => !members.has(book))).toEqual([]);
    expectShare(subjects("minutes").size, members.size, 0.8);

    const { objects: limit } = library.associations.find(({ predicate }) => predicate.name === "lib:heard");
    const draws = new Draws("1", "test");
    const drawn = Array.from({ length: 40_000 }, () => `Book${population.members(limit).draw(draws, "uniform")}`);
    expect(new Set(drawn)).toEqual(members);
  });

  it("uses an object once where the model says so", () => {
    expect(new Set(objects("holds")).size).toBe(objects("holds").length);
    expect(objects("holds").length).toBeGreaterThan(0.98 * 50 * SCALE);
  });

  it("has nothing that is limited to a class without members", () => {
    const text = libraryText.replace("1.0 ZIPFIAN", "0 ZIPFIAN");
    expect(ntriplesOf(new Population(readModel(text, "m"), 1, "1"))).not.toMatch(/heard|voice|minutes/);
  });

  it("refuses what it cannot hold", () => {
    const large = readModel(libraryText.replace("Copy 50", "Copy 1000000000"), "m");
    expect(complaint(() => new Population(large, 3, "1"))).toMatch(/lib:Copy would have 2\^31.*at most 2$/);
    const wide = readModel(libraryText + "#association lib:Copy lib:of lib:Book 2 100000\n".repeat(5), "m");
    expect(complaint(() => watdivGenerator(new Population(wide, 1, "1")))).toMatch(/one lib:Copy could take more/);
  });
});

it("draws as WatDiv does", () => {
  const [draws, times] = [new Draws("1", "test"), 40_000];
  const expectShares = (draw: () => number, weights: number[]) => {
    const counts = weights.map(() => 0);
    for (let n = 0; n < times; n++) counts[draw()]++;
    const total = weights.reduce((sum, weight) => sum + weight);
    expect(counts).toHaveLength(weights.length);
    for (const [at, weight] of weights.entries()) expectShare(counts[at], times, weight / total);
  };
  expectShares(() => draws.position(4, "uniform"), [0.5, 1, 1, 1.5]);
  expectShares(() => draws.upTo(3, "uniform"), [0.5, 1, 1, 0.5]);
  expectShares(() => draws.position(4, "zipfian"), [1, 1 / 2, 1 / 3, 1 / 4]);
  const bell = Array.from({ length: times }, () => draws.fraction("normal"));
  expect(mean(bell)).toBeCloseTo(0.5, 2);
  expect(standardDeviation(bell)).toBeCloseTo(1 / 6, 2);
  expectShare(bell.filter((value) => value === 0 || value === 1).length, times, 0.0027);
});

it("has a dictionary of different words, in order", () => {
  const out = new Bytes(20 * WORD_COUNT);
  for (let word = 0; word < WORD_COUNT; word++) {
    writeWord(out, word);
    out.appendByte(32);
  }
  const words = out.contents().toString().trim().split(" ");
  expect(words.join()).toBe(sorted(words).join());
  expect(words).toHaveLength(106_496);
});

describe("a model", () => {
  const small = (text: string) => ntriplesOf(new Population(readModel(text, "m"), 1, "1"));

  it.each([
    ["Windows' line ends and a byte order mark", `\uFEFF${libraryText.replaceAll("\n", "\r\n")}`],
    ["tabs, indents and comments", libraryText.replaceAll(" ", "\t").replaceAll("\n", " // so\n  ")],
    ["its prefixes last", libraryText.replace(/(#namespace[^<]*)(.*)/s, "$2$1")],
    ["other letter case", libraryText.replaceAll("ZIPFIAN", "zipfian").replace(" date ", " DATE ")],
  ])("may have %s", (_, text) => {
    expect(text).not.toBe(libraryText);
    expect(small(text)).toBe(small(libraryText));
  });

  it.each([
    ["lib:Town 6", "lib:Town six", /line 7: "six" is not a count/],
    ["lib:Town 6", "lib:Town", /line 7: <type\*> cannot have 1 fields.*NAME COUNT/],
    ["lib:Town 6", "town:Town 6", /line 7: "town:Town" is not a name with a declared prefix/],
    ["lib:Town 6", "lib:Format1 6", /line 7: lib:Format1 and the earlier lib:Format would have the same entities/],
    ["lib:Town 6", 'lib:To"wn 6', /line 7: .* is not an absolute IRI/],
    ["lib=http://example.org", "lib=example.org", /line 2: .* is not an absolute IRI/],
    ["#namespace rdf", "#namespace lib", /line 3: the prefix lib: is declared twice/],
    ["<pgroup> 0.5", "<pgroup> 0,5", /line 14: "0,5" is not a probability/],
    ["<pgroup> 0.5", "<pgroup> 50", /line 14: "50" is not a probability/],
    ["0.8 @lib:Format1", "0.8 @lib:Format3", /line 18: "lib:Format3" is not a class that a lib:Book can have/],
    ["0.8 @lib:Format1", "0.8 lib:Format1", /line 18: "lib:Format1" is not a class/],
    ["title string", "title text", /line 12: "text" is not a kind of literal/],
    ["10 20 normal", "20 10 normal", /line 15: no integer lies from "20" to "10"/],
    ["10 20 normal", "10 20 gauss", /line 15: "gauss" is not a distribution/],
    ["1999-12-30", "1999-02-30", /line 16: "1999-02-30" is not a date/],
    ["name K N", "name k n", /line 25: no name lies from/],
    ["<pgroup>\n", "", /line 11: #predicate stands outside any <pgroup>/],
    ["string\n</pgroup>", "string", /line 13: the <pgroup> of line 11 is still open \| add <\/pgroup>/],
    ["Copy 50\n</type>", "Copy 50", /line 31: this <type> is never closed/],
    ["#association lib:Copy", "#asociation lib:Copy", /line 42: "#asociation" is not how a line/],
    ["lib:Town   2", "lib:City   2", /line 35: "lib:City" is not a type of the model \| choose among lib:Format, /],
    ["8[uniform]", "8[zipfian]", /line 36: "8\[zipfian\]" is not a number of objects/],
    ["@null @lib:Format1", "@lib:Format1", /line 39: #association cannot have 8 fields/],
    ["@null @lib:Format1", "@lib:Format1 @null", /line 39: "lib:Format1" is not a class that a lib:Reader can have/],
    [libraryText, "// nothing", /has no #predicate and no #association/],
  ])("is refused with its file, line and cause (%#)", (from, to, message) => {
    const said = complaint(() => readModel(libraryText.replace(from, to), "mine.txt"));
    expect(said).toMatch(/^InputError: mine\.txt/);
    expect(said).toMatch(message);
  });

  it("is refused if it is packed, or missing", async () => {
    const model = join(scratch(), "model.txt");
    await expect(populationFor({ model, scale: 1, seed: "1" })).rejects.toThrow(/there is no such file/);
    writeFileSync(model, gzipSync(libraryText));
    await expect(populationFor({ model, scale: 1, seed: "1" })).rejects.toThrow(/is not UTF-8 text/);
  });
});

it("finds WatDiv's folder from above it and from within", () => {
  const above = scratch();
  const folder = join(above, "watdiv");
  cpSync(LIBRARY, folder, { recursive: true });
  mkdirSync(join(folder, "bin", "Release"), { recursive: true });
  for (const path of ["..", ".", "model", "model/wsdbm-data-model.txt", "testsuite/", "bin/Release/watdiv"]) {
    expect(toolsFolder(`${folder}/${path}`), path).toBe(folder);
  }
});
