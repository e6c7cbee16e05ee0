import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { mean, sampleCorrelation, standardDeviation } from "simple-statistics";
import { describe, expect, it } from "vitest";
import type { GraphGenerator } from "../../../src/datasets/generator.js";
import type { Value } from "../../../src/datasets/graph/columns.js";
import type { Field } from "../../../src/datasets/graph/graph.js";
import { loadNetworkModel, network } from "../../../src/datasets/network/network.js";
import { NETWORK_PRESETS } from "../../../src/datasets/network/presets.js";
import { ATTRIBUTES, expectFit, linksOf, modelOf, tally, uniqueLinks, valuesOf } from "./models.js";

function nodeValues(generator: GraphGenerator): Record<string, Value[]> {
  return Object.fromEntries(generator.graph().vertices.columns.map((column) => [column.name, valuesOf(column)]));
}

async function digestOf(generator: GraphGenerator): Promise<string> {
  const content = [nodeValues(generator), await linksOf(generator)];
  const json = JSON.stringify(content, (_, value) => (typeof value === "bigint" ? String(value) : value));
  return createHash("sha256").update(json).digest("hex").slice(0, 16);
}

const attributed = (rule: string) =>
  modelOf(`${rule} ; model:nodeAttribute ${ATTRIBUTES} ; model:linkAttribute ${ATTRIBUTES}`);

describe("a preset", () => {
  it.each([
    ["d1", 1000, 1020, "float float string string", "boolean float"],
    ["d2", 50_000, 49_760, "boolean boolean float float", "float string string"],
    ["d3", 1000, 100_055, "float float string string", "boolean float"],
    ["d4", 203_769, 234_355, "float float float integer", ""],
    ["d5", 822_942, 1_348_374, "float float integer string", ""],
    ["d6", 50_000, 5_003_843, "boolean boolean float float", "float string string"],
    ["d7", 2_146_057, 5_743_132, "", "integer integer"],
    ["d8", 600_000, 15_003_456, "float float", "float float"],
  ] as const)("%s has the figures of the paper's Table 2", async (preset, nodes, links, ofNodes, ofLinks) => {
    const generator = network(await loadNetworkModel({ preset }), { seed: "1" });
    const { directed, vertices, edgeCount, edgeFields } = generator.graph();
    const types = (fields: readonly Field[]): string =>
      fields
        .map(({ type }) => type)
        .sort()
        .join(" ");
    expect([directed, vertices.count, edgeCount]).toEqual([false, nodes, links]);
    expect([types(vertices.columns), types(edgeFields)]).toEqual([ofNodes, ofLinks]);
    expect(NETWORK_PRESETS[preset]).toContain(`${links.toLocaleString("en-US")} links`);
    if (links < 1e6) expect(uniqueLinks((await linksOf(generator)).ends, false).size).toBe(links);
  });

  it("grows with the scale, and says what it is", async () => {
    const model = await loadNetworkModel({ preset: "D1" });
    expect(network(model, { seed: "007", scale: 2.5 })).toMatchObject({
      title: "Network D1, scale 2.5, seed 7",
      vertexCount: 2500,
      tupleCount: 2550,
      recipe: { seed: "7", parameters: { preset: "d1", scale: "2.5" }, model: { turtle: model.turtle } },
    });
  });
});

// A change here needs a new NETWORK_VERSION.
describe("the golden digest", () => {
  it.each([
    ["d1", "2f360e01136e010e"],
    ["d2", "14b2aa0868ee28b9"],
    ["d3", "09414c7f35dac7df"],
    ["d6", "1f75b8c5c59b7f94"],
    ["d8", "89bcb606bbb07056"],
  ])("of %s at 500 nodes", async (preset, digest) => {
    const model = await loadNetworkModel({ preset });
    expect(await digestOf(network(model, { seed: "1", scale: 500 / model.nodes }))).toBe(digest);
  });

  it.each([
    ["model:directed true ; model:linkProbability 0.01", "65be4187e96077c8"],
    ["model:directed true ; model:degree [ a model:Zipf ; model:max 30 ]", "a6ee0e8466f2171d"],
    ["model:directed false ; model:degree [ a model:Zipf ; model:max 30 ]", "40ecf134d60be6e8"],
  ])("of %s", async (rule, digest) => {
    expect(await digestOf(network(await attributed(`model:nodes 300 ; ${rule}`), { seed: "1" }))).toBe(digest);
  });
});

describe.each(["nodes", "links"])("the attributes of %s", async (owner) => {
  const rows = 20_000;
  const generator = network(await attributed(`model:nodes ${rows} ; model:directed true ; model:degree 1`), {
    seed: "1",
  });
  const values = owner === "nodes" ? nodeValues(generator) : (await linksOf(generator)).values;
  const present = (name: string): Value[] => (values[name] ?? []).filter((value) => value !== undefined);
  const numbers = (name: string): number[] => present(name).map(Number);

  it("follow their distributions", () => {
    expect(Math.abs(mean(numbers("height")) - 170)).toBeLessThan(40 / Math.sqrt(0.8 * rows));
    expect(Math.abs(standardDeviation(numbers("height")) - 10)).toBeLessThan(40 / Math.sqrt(1.6 * rows));
    const harmonic = [1, 2, 3, 4, 5, 6, 7, 8].map((rank) => 1 / rank);
    expectFit(tally(numbers("rank"), 9).slice(1), harmonic);
    const tenths = numbers("debt").map((debt) => Math.floor(debt / 1e9) + 5);
    expectFit(tally(tenths, 10), new Array(10).fill(1));
    expectFit(tally(numbers("open"), 2), [1, 1]);
    expect(present("colour").filter((colour) => colour === "red")).toHaveLength(rows / 4);
    expect(new Set(present("club")).size).toBe(rows / 10);
    expect(new Set(present("label")).size).toBe(present("label").length);
    expect(new Set(present("note").map((note) => String(note).length)).size).toBe(11);
    expect(new Set(present("fee"))).toEqual(new Set([-1.07]));
  });

  it("are missing in the given share", () => {
    expectFit([present("height").length, rows - present("height").length], [0.8, 0.2]);
    expectFit([present("label").length, rows - present("label").length], [0.5, 0.5]);
    expect(present("rank")).toHaveLength(rows);
  });

  it("are independent", () => {
    expect(Math.abs(sampleCorrelation(numbers("rank"), numbers("debt")))).toBeLessThan(4 / Math.sqrt(rows));
  });
});

describe("the output", () => {
  it.each(["model:linksPerNode 3", "model:linkProbability 0.001", "model:degree [ a model:Zipf ; model:max 30 ]"])(
    "of %s is the same in parts, and as tuples",
    async (rule) => {
      const generator = network(await attributed(`model:nodes 2000 ; model:directed false ; ${rule}`), { seed: "5" });
      const whole = await linksOf(generator);
      const parts = await Promise.all([1, 2, 3].map((index) => linksOf(generator, { part: { index, count: 3 } })));
      expect(parts.flatMap(({ ends }) => ends)).toEqual(whole.ends);
      for (const [name, column] of Object.entries(whole.values)) {
        expect(parts.flatMap(({ values }) => values[name])).toEqual(column);
      }
      const tuples = await buffer(generator.tuples());
      expect(tuples.equals(new Uint8Array(Uint32Array.from(whole.ends.flat()).buffer))).toBe(true);
    },
  );

  it("is the same in any number of threads", async () => {
    const generator = network(await attributed("model:nodes 20000 ; model:directed false ; model:degree 30"), {
      seed: "5",
    });
    const digest = async (threads: number): Promise<string> => {
      const hash = createHash("sha256");
      for await (const { sources, targets, columns } of generator.graph({ threads }).edges()) {
        hash.update(sources).update(targets);
        for (const { type, values, missing } of columns) {
          hash.update(type === "string" ? values.join("\n") : values).update(missing ?? "");
        }
      }
      return hash.digest("hex");
    };
    expect(await digest(2)).toBe(await digest(1));
  }, 30_000);

  it("changes with the seed, and not with other attributes", async () => {
    const rule = "model:nodes 200 ; model:directed false ; model:linksPerNode 2";
    const alone = await modelOf(`model:linkAttribute [ model:name "open" ; model:datatype xsd:boolean ] ; ${rule}`);
    const first = await linksOf(network(alone, { seed: "1" }));
    const second = await linksOf(network(alone, { seed: "2" }));
    expect(await linksOf(network(await attributed(rule), { seed: "1" }))).toMatchObject(first);
    expect(second.ends).not.toEqual(first.ends);
    expect(second.values).not.toEqual(first.values);
  });
});
