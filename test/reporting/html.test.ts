import { Readable } from "node:stream";
import type { Quad } from "@rdfjs/types";
import { JsonLdParser } from "jsonld-streaming-parser";
import { parseHTML } from "linkedom";
import { Parser, Writer } from "n3";
import { beforeAll, expect, it } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { newUuid } from "../../src/evidence/record.js";
import { dotChart } from "../../src/reporting/html/dot-chart.js";
import { jsonLdOf } from "../../src/reporting/html/json-ld.js";
import { html } from "../../src/reporting/html/markup.js";
import { AWKWARD, pagesLedger } from "../server/pages-ledger.js";
import { scratch } from "../support/cli.js";
import { madeUpRun } from "../support/evidence.js";
import { htmlReport } from "../support/reports.js";

let ids: Awaited<ReturnType<typeof pagesLedger>>["ids"];
let catalogue: Catalogue;
let document: Document;

beforeAll(async () => {
  const made = await pagesLedger();
  ids = made.ids;
  catalogue = await Catalogue.open(made.ledger);
  ({ document } = parseHTML(await htmlReport(catalogue, "summary", {})));
});

const texts = (root: ParentNode, selector: string) =>
  [...root.querySelectorAll(selector)].map((element) => element.textContent?.replace(/\s+/g, " ").trim());
const lines = (quads: Quad[]) => new Writer({ format: "N-Triples" }).quadsToString(quads).split("\n").sort();
const parseJsonLd = (json: string): Promise<Quad[]> => Readable.from([json]).pipe(new JsonLdParser()).toArray();

it("follows the disclosure template, with a query for every table", () => {
  const headings = texts(document, "h2").join("\n");
  for (const heading of ["Hardware and software", "storage and indexes", "Load and footprint", "Cold against warm"]) {
    expect(headings).toContain(heading);
  }
  expect(texts(document, "tr")).toEqual(expect.arrayContaining(["cpuModelTest CPU", "memoryBytes8.59 GB"]));
  for (const section of document.querySelectorAll("section")) {
    expect(section.querySelector("details pre")?.textContent).toContain("SELECT");
  }
});

it("shows a long query once, however many tables lead to it", async () => {
  const [ledger, batch] = [new Ledger(scratch()), newUuid()];
  for (let scale = 1; scale <= 150; scale++) {
    await ledger.append(await madeUpRun({ batch, scale, times: { a: 1 } }));
  }
  const page = parseHTML(await htmlReport(await Catalogue.open(ledger), "side-by-side", {})).document;
  const links = [...page.querySelectorAll("section:has(table) .source a")].map((link) => link.getAttribute("href"));
  expect(links.length).toBeGreaterThanOrEqual(150);
  expect(new Set(links).size).toBe(1);
  const listing = texts(page, "pre").filter((query) => query.includes("urn:uuid:"));
  expect(listing).toHaveLength(1);
  expect(texts(page, `${links[0]} pre`)).toEqual(listing);
});

it("needs no other file, and keeps awkward text as text", () => {
  expect(texts(document, "[src], [href], img, link")).toEqual([]);
  expect(document.querySelectorAll("script")).toHaveLength(1);
  expect(texts(document, "td")).toContain(AWKWARD);
  expect(texts(document, "svg text")).toContain(`× ${AWKWARD}: timeout`);
});

it("embeds exactly the triples of its runs' records", async () => {
  const records = catalogue.closure([ids.alpha, ids.beta, ids.awkward].map((id) => `urn:uuid:${id}`));
  const embedded = await parseJsonLd(document.querySelector("script")?.textContent ?? "");
  expect(embedded.length).toBeGreaterThan(200);
  expect(lines(embedded)).toEqual(lines(new Parser().parse(records.map(({ text }) => text).join(""))));
});

it("writes JSON-LD that keeps lexical forms, languages and IRIs that look like prefixed names", async () => {
  const quads = new Parser().parse(`<unit:x> a <void:y>, "no class" ; <urn:p> 1.50e0, 007, "Tag"@de,
    <https://w3id.org/graph-assay/ns#//z>, <http://qudt.org/vocab/unit/SEC> .`);
  expect(lines(await parseJsonLd(await jsonLdOf(quads)))).toEqual(lines(quads));
});

it("writes JSON-LD with one object for each subject, and literals in their short form", async () => {
  const quads = new Parser().parse('<urn:a> <urn:p> "" . <urn:b> a <urn:C> . <urn:a> <urn:q> "x"@de ; <urn:p> 1 .');
  expect(JSON.parse(await jsonLdOf(quads))["@graph"]).toEqual([
    {
      "@id": "urn:a",
      "urn:p": ["", { "@value": "1", "@type": "xsd:integer" }],
      "urn:q": [{ "@value": "x", "@language": "de" }],
    },
    { "@id": "urn:b", "@type": ["urn:C"] },
  ]);
});

it("divides by the chosen system", async () => {
  const given = { run: [ids.alpha, ids.beta], baseline: ["beta"] };
  const report = parseHTML(await htmlReport(catalogue, "summary", given)).document;
  expect(texts(report, ".bars li")).toEqual(["alpha 0.500× none failed over 2 of 3", "beta baseline 1.00× 1 failed"]);
});

it("shows two scales as scale-up, and not as rivals", async () => {
  const report = parseHTML(await htmlReport(catalogue, "summary", { run: [ids.larger, ids.alpha] })).document;
  expect(texts(report, ".bars")).toEqual([]);
  expect(texts(report, "h2").join()).toContain("Scale-up");
});

it("gives any other report as a page", async () => {
  const report = parseHTML(await htmlReport(catalogue, "failures", { run: [ids.beta] })).document;
  expect(texts(report, "h1")).toEqual(["Failures"]);
  expect(texts(report, "article dd")).toEqual([
    "it was wrong",
    "- x",
    "ASK {}",
    expect.stringContaining("assay findings"),
  ]);
});

it("places marks on a log scale, and writes out what has no place on it", () => {
  const points = [0.001, 0.01, 0.1, 0].map((value, index) => ({ label: `row ${index}`, series: "a", value }));
  const chart = parseHTML(html`<main>${dotChart("Times", points, "seconds")}</main>`.source).document;
  const [a = 0, b = 0, c = 0, ...more] = [...chart.querySelectorAll('.wide [aria-label="dot"] path')].map((mark) =>
    Number(/translate\(([\d.]+)/.exec(mark.getAttribute("transform") ?? "")?.[1]),
  );
  expect(more).toEqual([]);
  expect(b - a).toBeGreaterThan(100);
  expect(c - b).toBeCloseTo(b - a, 1);
  expect(texts(chart, ".wide text")).toEqual(expect.arrayContaining(["1 ms", "5 ms", "100 ms", "a: 0.00 ms"]));
});
