import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { loadNetworkModel, network, parseNetworkModel } from "../../../src/datasets/network/network.js";
import { PRESET_NAMES } from "../../../src/datasets/network/presets.js";
import { InputError } from "../../../src/errors.js";
import { packageFile } from "../../../src/package.js";
import { standard } from "../remark/models.js";
import { modelOf, PREFIXES } from "./models.js";

async function refusal(work: Promise<unknown>): Promise<string> {
  const error = await work.catch((thrown: unknown) => thrown);
  if (error instanceof InputError) return `${error.message} | ${error.fix}`;
  throw new Error(`expected an InputError, got ${error}`);
}

const HEAD = "model:nodes 10 ; model:directed false";

describe("presets", () => {
  it.each(PRESET_NAMES)("%s meets the shapes, and is known by its text", async (preset) => {
    const model = await loadNetworkModel({ preset: preset.toUpperCase() });
    expect(await parseNetworkModel(model.turtle, "copy.ttl")).toEqual(model);
  });

  it("are named in a refusal", async () => {
    expect(await refusal(loadNetworkModel({ preset: "../d1" }))).toMatch(/no preset.*d1, d2, d3, d4, d5, d6, d7, d8/);
    expect(await refusal(loadNetworkModel({ preset: "d1", path: "my.ttl" }))).toMatch(/either --preset or --model/);
  });
});

describe("a faulty model", () => {
  it.each([
    [HEAD, /my.ttl: nothing decides the links.*exactly one of/],
    [`${HEAD} ; model:degree 2 ; model:linksPerNode 1`, /model:linksPerNode and model:degree both decide/],
    ["model:nodes 10 ; model:degree 2", /model:directed is missing.*true or false/],
    ["model:nodes 0 ; model:directed true ; model:degree 0", /model:nodes cannot be "0"/],
    [`${HEAD} ; model:linkProbabilty 0.1`, /line 3.*did you mean model:linkProbability/],
    [`${HEAD} ; model:linkProbability 10`, /cannot be "10".*from 0 to 1/],
    [`${HEAD} ; model:linkProbability 0,5`, /model:linkProbability (is given more than once|cannot be "5")/],
    [`${HEAD} ; model:linkProbability "NaN"^^xsd:double`, /cannot be "NaN"/],
    [`${HEAD} ; model:linksPerNode "1:25"`, /cannot be "1:25".*25 for a node:link ratio of 1:25/],
    [`${HEAD} ; model:degree 2.5`, /model:degree cannot be "2.5"/],
    [`${HEAD} ; model:degree [ a model:Unique ]`, /cannot be model:Unique/],
    [`${HEAD} ; model:degree [ a model:Zipf ]`, /no range of values/],
    [`${HEAD} ; model:degree [ a model:Uniform ; model:min -1 ; model:max 3 ]`, /goes below 0/],
    [`${HEAD} ; model:degree 2 ; model:instances 3`, /model:instances has no effect here.*docs\/suites\/inva.md/],
    [`${HEAD} ; model:degree 2 ; model:nodeAttribute "age"`, /cannot be "age"|model:name is missing/],
    [`${HEAD} ; model:degree 2 . [] a model:Network ; ${HEAD} ; model:degree 2`, /second model:Network/],
  ])("%s", async (statements, expected) => expect(await refusal(modelOf(statements))).toMatch(expected));

  it.each([
    ['model:pattern "x"', /my.ttl, a link attribute: model:name is missing/],
    ['model:name "my cost"', /cannot name a table or column/],
    ['model:name "Source"', /link attribute "Source": another column already has this name/],
    ['model:name "a" ] , [ model:name "A"', /already has this name/],
    ['model:name "a" ; model:datatype xsd:float', /cannot be xsd:float.*xsd:double \(for floats\)/],
    ['model:name "a" ; model:datatype xsd:integer', /needs model:values/],
    ['model:name "a" ; model:probability 80', /link attribute "a": model:probability cannot be "80"/],
    ['model:name "a" ; model:count 2', /model:count has no effect/],
    ['model:name "a" ; model:language "en"', /no language tags/],
    ['model:name "a" ; model:values [ a model:Zipf ; model:min 2 ; model:max 1 ]', /attribute "a": model:min is gr/],
  ])("with the attribute %s", async (statements, expected) => {
    const model = modelOf(`${HEAD} ; model:degree 2 ; model:linkAttribute [ ${statements} ]`);
    expect(await refusal(model)).toMatch(expected);
  });

  it("is empty, or ReMark's", async () => {
    for (const turtle of ["", standard.turtle]) {
      expect(await refusal(parseNetworkModel(turtle, "my.ttl"))).toMatch(/has no model:Network.*--print-model/);
    }
  });
});

it.each([
  ["model:linksPerNode 5", 1, /50 links do not fit: 10 nodes have room for 45.*larger --scale/],
  ["model:degree 10", 1, /reaches 10, but a node has only 9 others/],
  ["model:degree 1", 0, /scale 0 is out of range/],
  ["model:degree 1", Number.NaN, /scale NaN is out of range/],
  ["model:degree 1", 1e7, /100,000,000 nodes, and the limit is 90,000,000/],
  ["model:linkProbability 0.5", 1e6, /more than 2,000,000,000 links/],
  ["model:degree 50000", 1e4, /more than 2,000,000,000 links/],
  ['model:degree 0 ; model:nodeAttribute [ model:name "a" ; model:maxLength 1000000 ]', 1e3, /GB of memory/],
  [
    'model:degree 2 ; model:linkAttribute [ model:name "a" ; model:values [ a model:Unique ; model:min 999999999999999 ] ]',
    1,
    /link attribute "a" runs past/,
  ],
])("refuses %s at scale %d", async (rule, scale, expected) => {
  const graph = modelOf(`${HEAD} ; ${rule}`).then((model) => network(model, { seed: "1", scale }).graph());
  expect(await refusal(graph)).toMatch(expected);
});

it("reads a file with a byte order mark and CRLF, and names a missing one", async () => {
  const folder = await mkdtemp(join(tmpdir(), "assay-network-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const path = join(folder, "my.ttl");
  expect(await refusal(loadNetworkModel({ path }))).toMatch(/cannot read the model/);
  const { turtle, sha256: _, preset: __, ...definition } = await loadNetworkModel();
  await writeFile(path, `\ufeff${turtle.replaceAll("\n", "\r\n")}`);
  expect(await loadNetworkModel({ path })).toMatchObject(definition);
});

it("takes the manual's example", async () => {
  const page = await readFile(packageFile("docs/suites/inva.md"), "utf8");
  const model = await parseNetworkModel(
    /```turtle\n([^`]*model:Network[^`]*)```/.exec(page)?.[1] ?? PREFIXES,
    "inva.md",
  );
  expect(network(model, { seed: "1" }).graph().vertices.count).toBe(10_000);
});
