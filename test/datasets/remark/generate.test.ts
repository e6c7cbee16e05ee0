import { createHash } from "node:crypto";
import { mkdtemp, open, readdir, readFile, rm, statfs, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { type Table, tableFromIPC } from "apache-arrow";
import { Parser } from "n3";
import { readParquet } from "parquet-wasm";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import type { Dataset } from "../../../src/datasets/dataset.js";
import type { RemarkClass } from "../../../src/datasets/remark/data.js";
import { remarkGenerator } from "../../../src/datasets/remark/generate.js";
import type { RemarkModel } from "../../../src/datasets/remark/model.js";
import { remarkData } from "../../../src/datasets/remark/remark-data.js";
import { Staging } from "../../../src/datasets/staging.js";
import type { GenerateOptions } from "../../../src/datasets/write-generated.js";
import { writeGenerated } from "../../../src/datasets/write-generated.js";
import { fromRdfJs } from "../../../src/terms.js";
import { extended, standard, VENUE, withoutFeatures } from "./models.js";

let out: string;
beforeEach(async () => {
  out = await mkdtemp(join(tmpdir(), "assay-generate-"));
});
afterEach(async () => {
  vi.restoreAllMocks();
  await rm(out, { recursive: true });
});

const sha256 = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex");

function generate(
  model: RemarkModel,
  scale: number,
  options: Partial<GenerateOptions> = {},
  seed = "1",
): Promise<Dataset> {
  return writeGenerated(remarkGenerator(remarkData(model, { scale, seed }), model), {
    out,
    formats: ["ntriples"],
    gzip: false,
    ...options,
  });
}

const custom = await extended(VENUE);
const plain = await withoutFeatures();

it.each([
  ["default", 0.01, standard],
  ["default", 0.3, standard],
  ["custom", 0.2, custom],
  ["plain", 0.05, plain],
])("writes the %s model at scale %d as describe() gives it, canonically, with no repeat", async (_, scale, model) => {
  const { files, triples, contentHash } = await generate(model, scale);
  const bytes = await readFile(files[0]?.path as string);
  const data = remarkData(model, { scale, seed: "1" });
  const described = [...data.classes.values()].flatMap((owner) =>
    Array.from({ length: owner.count }, (_, index) => owner.describe(index)).flat(),
  );
  const lines = [...data.axioms, ...described].map((triple) => `${triple.join(" ")} .\n`);
  expect(contentHash).toBe(`rdf1:${sha256(Buffer.from(lines.join("")))}`);
  expect(files).toMatchObject([{ bytes: bytes.length, sha256: sha256(bytes) }]);
  expect(contentHash).toBe(`rdf1:${sha256(bytes)}`);
  expect([lines.length, new Set(lines).size]).toEqual([triples, triples]);
  const parsed = new Parser({ format: "N-Triples", blankNodePrefix: "" }).parse(bytes.toString());
  const respelt = parsed.map((quad) => `${[quad.subject, quad.predicate, quad.object].map(fromRdfJs).join(" ")} .\n`);
  expect(respelt.filter((line, at) => line !== lines[at])).toEqual([]);
});

it("gives the golden hashes", async () => {
  const datasets = [
    await generate(standard, 1),
    await generate(standard, 0.01, {}, "18446744073709551615"),
    await generate(custom, 0.1),
  ];
  expect(datasets.map(({ triples, contentHash }) => `${triples} ${contentHash}`)).toMatchInlineSnapshot(`
    [
      "203537 rdf1:b5fa823c68ac335a6d9a6d306bb7987ed387fa29ebb126731cdc72e35cd176c7",
      "1980 rdf1:bd927a71ff5a735c147c1b6710aed6a390b4633909bd2c4ca85614d12327af06",
      "22000 rdf1:f2f479cb91c53fabbc6c597448e77a3f2bea1f62bd35c7a9912baeb39086446e",
    ]
  `);
});

it("gives one content hash in every format, and files that never overwrite another dataset's", async () => {
  const progress: number[] = [];
  const { contentHash } = await generate(standard, 0.2);
  const zipped = await generate(standard, 0.2, { gzip: true });
  const tables = await generate(standard, 0.2, {
    formats: ["parquet"],
    onProgress: (done, of) => progress.push(done / of),
  });
  expect([zipped.contentHash, tables.contentHash]).toEqual([contentHash, contentHash]);
  expect(`rdf1:${sha256(gunzipSync(await readFile(zipped.files[0]?.path as string)))}`).toBe(contentHash);
  for (const file of [...zipped.files, ...tables.files]) expect(sha256(await readFile(file.path))).toBe(file.sha256);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect(progress.at(-1)).toBe(1);
  await Promise.all([generate(plain, 0.2), generate(standard, 0.1), generate(standard, 0.2, {}, "2")]);
  expect(await readdir(out)).toHaveLength(2 + 7 + 3);
});

it("writes the same data as a property graph", async () => {
  const { files } = await generate(custom, 0.5, { formats: ["parquet"] });
  const table = async (name: string): Promise<Table> => {
    const file = files.find(({ path }) => basename(path).endsWith(`.${name}.parquet`));
    return tableFromIPC(readParquet(await readFile(file?.path as string)).intoIPCStream());
  };
  const { classes } = remarkData(custom, { scale: 0.5, seed: "1" });
  const [documents, venues] = [classes.get("Document"), classes.get("Venue")] as [RemarkClass, RemarkClass];

  const edges = (await table("Document.references")).toArray().map((row) => `${row.source} ${row.target}`);
  const cited = Array.from({ length: documents.count }, (_, from) =>
    documents.references(from, "<http://purl.org/dc/terms/references>").map((to) => `${from} ${to}`),
  );
  expect(edges.join()).toBe(cited.flat().join());
  const nodes = await table("Document");
  expect([nodes.numRows, nodes.get(4999)?.identifier]).toEqual([5000, "doc-4999"]);

  const rows = await table("Venue");
  expect(rows.numRows).toBe(venues.count);
  rows.toArray().forEach((row, index) => {
    const lexical = (name: string): string[] =>
      venues
        .describe(index)
        .filter(([, predicate]) => predicate.endsWith(`#${name}>`))
        .map(([, , object]) => JSON.parse(object.slice(0, object.lastIndexOf('"') + 1)));
    expect([row.id, `<${row.iri}>`]).toEqual([BigInt(index), venues.instance(index)]);
    expect([...row.rank]).toEqual(lexical("rank").map(BigInt));
    expect([...row.größe]).toEqual(lexical("größe"));
    expect([...row.größe_lang]).toEqual(lexical("größe").map(() => "pt-br"));
    expect([...row.room_1_code, ...row.room_2_code]).toEqual(lexical("code"));
    expect(row.open).toBe(JSON.parse(lexical("open")[0] ?? "null"));
    expect([row.impact]).toEqual(lexical("impact").map(Number));
    expect([row.founded, row.seen]).toEqual([...lexical("founded"), ...lexical("seen")].map(Date.parse));
    expect(String(row.fee)).toBe("-107");
  });
  expect(String(rows.getChild("fee")?.type)).toBe("Decimal[18e+2]");
});

describe("when things go wrong", () => {
  const modes: Partial<GenerateOptions>[] = [{}, { gzip: true }, { formats: ["parquet"] }];

  it.each([...modes.map((mode) => [mode, 0.1] as const), [{ formats: ["ntriples", "parquet"] }, 0.6] as const])(
    "an abort leaves nothing: %j at %d",
    async (mode, share) => {
      const stop = new AbortController();
      const onProgress = (done: number, total: number): void => void (done > total * share && stop.abort());
      const work = generate(standard, 1, { ...mode, signal: stop.signal, onProgress });
      await expect(work).rejects.toMatchObject({ name: "AbortError" });
      expect(await readdir(out)).toEqual([]);
    },
  );

  it.each(modes)("a full disk leaves nothing: %j", async (mode) => {
    const handle = await open(import.meta.filename);
    vi.spyOn(Object.getPrototypeOf(handle), "write").mockRejectedValue(Object.assign(new Error(), { code: "ENOSPC" }));
    await handle.close();
    await expect(generate(standard, 0.5, mode)).rejects.toThrow(/ran out of room/);
    expect(await readdir(out)).toEqual([]);
  });

  it("data that cannot fit is refused before it is made", async () => {
    const { blocks, bsize } = await statfs(out);
    const fill = vi.fn();
    await expect(Staging.run(out, blocks * bsize + 1, fill)).rejects.toThrow(/needs about .* free/);
    expect(fill).not.toHaveBeenCalled();
  });

  it("a file in place of the folder is named", async () => {
    await writeFile(join(out, "file"), "");
    await expect(generate(standard, 0.01, { out: join(out, "file") })).rejects.toThrow(/cannot write to .*file/);
  });

  it("two generations into one folder both succeed", async () => {
    const [first, second] = await Promise.all([generate(standard, 0.3), generate(standard, 0.3)]);
    expect(second).toEqual(first);
    expect(await readdir(out)).toEqual(["remark-scale0.3-seed1.nt"]);
    expect(`rdf1:${sha256(await readFile(first.files[0]?.path as string))}`).toBe(first.contentHash);
  });
});
