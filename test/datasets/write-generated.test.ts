import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { gunzipSync } from "node:zlib";
import { tableFromIPC } from "apache-arrow";
import { readParquet } from "parquet-wasm";
import { afterEach, expect, it } from "vitest";
import type { RdfGenerator } from "../../src/datasets/rdf-generator.js";
import { SPOOL } from "../../src/datasets/triple-tables.js";
import { writeGenerated } from "../../src/datasets/write-generated.js";
import { XSD } from "../../src/terms.js";
import { scratch } from "../support/cli.js";

const TEXT = String.raw`<urn:x/Book1> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <urn:x/Novel> .
<urn:x/Book1> <urn:a/title> "A \"b\"\né"@en .
<urn:x/Book2> <urn:a/pages> "9007199254740993"^^<${XSD}integer> .
<urn:x/Book1> <urn:a/by> <urn:x/Person1> .
<urn:x/Book2> <urn:a/by> <urn:x/Person1> .
<urn:x/Book2> <urn:a/by> <urn:nobody> .
<urn:x/Book1> <urn:b/title> "007" .
<urn:x/Book2> <urn:a/price> "1.50"^^<urn:USD> .
<urn:x/Book1> <urn:a/price> "2"^^<urn:USD> .
<urn:x/Book1> <urn:a/on> "2008-06-20"^^<${XSD}date> .
<urn:x/Book1> <urn:b/title> "8" .
`;

const generator: RdfGenerator = {
  title: "books",
  stem: "books",
  recipe: { generator: "books", version: "1", seed: "1", parameters: {} },
  expectedBytes: TEXT.length,
  steps: 11,
  chunks: () => (TEXT.match(/.*\n/g) ?? []).map((line) => ({ bytes: Buffer.from(line), triples: 1, steps: 1 })),
  companions: [{ suffix: "updates", chunks: () => [Buffer.from("more\n")] }],
};

const usual = { ...SPOOL };
afterEach(() => void Object.assign(SPOOL, usual));

it("writes a second file beside the data, which the content hash does not cover", async () => {
  const { files, contentHash, triples } = await writeGenerated(generator, {
    out: scratch(),
    formats: ["ntriples"],
    gzip: true,
  });
  expect([contentHash, triples]).toEqual([`rdf1:${createHash("sha256").update(TEXT).digest("hex")}`, 11]);
  expect(files.map(({ path }) => [basename(path), gunzipSync(readFileSync(path)).toString()])).toEqual([
    ["books.nt.gz", TEXT],
    ["books.updates.nt.gz", "more\n"],
  ]);
});

it.each([{}, { bucketBytes: 100, heldCharacters: 1, batchCharacters: 1 }])(
  "makes a property graph, with %j",
  async (sizes) => {
    Object.assign(SPOOL, sizes);
    const out = scratch();
    const { files } = await writeGenerated(
      { ...generator, companions: [] },
      { out, formats: ["parquet"], gzip: false },
    );
    const plain = (_: string, value: unknown) => (typeof value === "bigint" ? `${value}n` : value);
    const tables = files.map(({ path }) => {
      const rows = JSON.parse(
        JSON.stringify(tableFromIPC(readParquet(readFileSync(path)).intoIPCStream()).toArray(), plain),
      );
      return [basename(path, ".parquet").slice(6), rows.sort((a, b) => (a.iri < b.iri ? -1 : 0))];
    });
    const none = { on: null, pages: null, rdf_type: null, title: null, title_lang: null, title_2: [] };
    const first = { on: Date.UTC(2008, 5, 20), rdf_type: "urn:x/Novel", title: 'A "b"\né', title_lang: "en" };
    expect(Object.fromEntries(tables)).toEqual({
      Book: [
        { ...none, ...first, iri: "urn:x/Book1", price: 2, title_2: ["007", "8"] },
        { ...none, iri: "urn:x/Book2", price: 1.5, pages: "9007199254740993n" },
      ],
      Person: [{ iri: "urn:x/Person1" }],
      Resource: [{ iri: "urn:nobody" }],
      "Book.by.Person": [1, 2].map((book) => ({ source: `urn:x/Book${book}`, target: "urn:x/Person1" })),
      "Book.by.Resource": [{ source: "urn:x/Book2", target: "urn:nobody" }],
    });
    expect(readdirSync(out)).toHaveLength(5);
  },
);

it.each([1, 11, 15])("an abort after %i steps leaves nothing", async (steps) => {
  const [out, stop] = [scratch(), new AbortController()];
  const onProgress = (done: number) => void (done >= steps && stop.abort(new Error("stopped")));
  const options = { out, formats: ["ntriples", "parquet"], gzip: false, signal: stop.signal, onProgress } as const;
  await expect(writeGenerated(generator, options)).rejects.toThrow("stopped");
  expect(readdirSync(out)).toEqual([]);
});
