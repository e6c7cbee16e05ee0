import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { annotateNode, type Remarks } from "../../../src/evidence/bundle/annotate.js";
import type { ExportOptions } from "../../../src/evidence/bundle/export.js";
import { licenceOf } from "../../../src/evidence/bundle/identifiers.js";
import { zenodoLicence } from "../../../src/evidence/bundle/zenodo-licences.js";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import type { Ledger } from "../../../src/evidence/ledger.js";
import { link } from "../../../src/evidence/rdf.js";
import { select } from "../../../src/index.js";
import { packageFile, packageVersion } from "../../../src/package.js";
import { ledgerWith, madeUpRun } from "../../support/evidence.js";
import { bundleOf } from "./fixtures.js";

const times = { a: 0.001 };
const DETAILS = { creators: ["Family, Given"], licence: licenceOf("CC-BY-4.0") };

async function annotate(ledger: Ledger, node: string, remarks: Remarks): Promise<boolean> {
  return Boolean(await annotateNode(await Catalogue.open(ledger), node, remarks));
}

async function datasetsOf(ledger: Ledger): Promise<string[]> {
  return (await Catalogue.open(ledger)).runs().map(({ dataset }) => dataset ?? "");
}

async function published(ledger: Ledger, options: Partial<ExportOptions> = {}) {
  const { out, zenodoNeeds } = await bundleOf(ledger, [], { ...DETAILS, ...options });
  const read = (name: string) => JSON.parse(readFileSync(join(out, name), "utf8"));
  const zenodo = read("zenodo.json").metadata;
  const graph: Record<string, unknown>[] = read("ro-crate-metadata.json")["@graph"];
  const cited = zenodo.related_identifiers.map(({ identifier }: { identifier: string }) => identifier);
  return { zenodo, cited, zenodoNeeds, entity: (id: string) => graph.find((each) => each["@id"] === id) };
}

it("claims the runs' DOI, and cites the data and the run that was reproduced", async () => {
  const { ledger, nodes } = await ledgerWith({ times });
  const again = await madeUpRun({ times, also: { "assay:reproduces": link(nodes[0]) } });
  await ledger.append(again);
  await annotate(ledger, nodes[0], { doi: "10.1/earlier" });
  await annotate(ledger, (await datasetsOf(ledger))[0], { doi: "10.1/data" });
  await annotate(ledger, again.run.node, { doi: "10.5281/zenodo.1" });
  const { zenodo, cited, zenodoNeeds, entity } = await published(ledger);
  expect([zenodo.doi, cited, zenodoNeeds]).toEqual(["10.5281/zenodo.1", ["10.1/data", "10.1/earlier"], []]);
  const url = "https://doi.org/10.5281/zenodo.1";
  expect(entity("./")).toMatchObject({ identifier: { "@id": url }, "cite-as": url });
  expect(entity(url)).toMatchObject({ "@type": "PropertyValue", value: "doi:10.5281/zenodo.1", url });
  const instrument = `#graph-assay-${packageVersion}`;
  expect(entity(again.run.node)).toMatchObject({
    endTime: expect.stringMatching(/^2026-01-\d\dT/),
    agent: [{ "@id": "#creator-1" }],
    instrument: { "@id": instrument },
  });
  expect(entity(instrument)).toMatchObject({ "@type": "SoftwareApplication", version: packageVersion });
  expect(entity(nodes[0])).not.toHaveProperty("agent");
});

it("neither claims nor cites a DOI that only some runs have, until the publisher decides", async () => {
  const { ledger, nodes } = await ledgerWith({ times }, { times, system: "beta" });
  await annotate(ledger, nodes[0], { doi: "10.1/some" });
  const open = await published(ledger);
  expect([open.zenodo.doi, open.cited, open.zenodoNeeds]).toEqual([undefined, [], [expect.stringContaining("--doi")]]);
  expect(open.entity("./")?.identifier).toMatch(/^urn:uuid:/);
  expect(await published(ledger, { doi: "10.1/new" })).toMatchObject({
    zenodo: { doi: "10.1/new" },
    cited: ["10.1/some"],
  });
});

it.each([
  ["ODbL-1.0", "odbl-1.0"],
  ["https://creativecommons.org/licenses/by-sa/4.0/legalcode.en", "cc-by-sa-4.0"],
  ["http://creativecommons.org/publicdomain/zero/1.0/", "cc0-1.0"],
  ["https://creativecommons.org/licenses/by/3.0/de/", undefined],
  ["CDLA-Permissive-2.0", undefined],
])("gives Zenodo's id for %s", (given, id) => expect(zenodoLicence(licenceOf(given))).toBe(id));

it("does not let a licence that Zenodo lacks fall back to CC0", async () => {
  const { ledger } = await ledgerWith({ times });
  expect(await published(ledger, { licence: licenceOf("CDLA-Permissive-2.0") })).toMatchObject({
    zenodo: { license: "notspecified", notes: expect.stringContaining("spdx.org/licenses/CDLA-Permissive-2.0") },
    zenodoNeeds: [expect.stringContaining("custom licence")],
  });
});

it("withdraws a DOI from queries and bundles, and can give it again", async () => {
  const { ledger } = await ledgerWith({ times });
  const [data, doi] = [(await datasetsOf(ledger))[0], "10.1/a"];
  const held = async () => [
    (await select(ledger.directory, "SELECT ?doi { ?node assay:doi ?doi }")).results.bindings.map(
      (row) => row.doi?.value,
    ),
    (await published(ledger)).cited,
  ];
  await expect(annotate(ledger, data, { withdrawDoi: doi })).rejects.toThrow("was never given");
  await annotate(ledger, data, { doi });
  expect([await annotate(ledger, data, { withdrawDoi: doi }), await held()]).toEqual([true, [[], []]]);
  expect(await annotate(ledger, data, { withdrawDoi: doi })).toBe(false);
  expect([await annotate(ledger, data, { doi }), await held()]).toEqual([true, [[doi], [doi]]]);
});

it("puts one DOI on two datasets only on the user's word, or once it is withdrawn from the first", async () => {
  const { ledger } = await ledgerWith({ times }, { times, scale: 2 });
  const [one, other] = await datasetsOf(ledger);
  for (const doi of ["10.1/a", "10.1/b"]) await annotate(ledger, one, { doi });
  await expect(annotate(ledger, other, { doi: "10.1/a" })).rejects.toThrow("whose content differs");
  expect(await annotate(ledger, other, { doi: "10.1/a", sharedDoi: true })).toBe(true);
  expect(await annotate(ledger, other, { doi: "10.1/a" })).toBe(false);
  await annotate(ledger, one, { withdrawDoi: "10.1/b" });
  expect(await annotate(ledger, other, { doi: "10.1/b" })).toBe(true);
});

it("keeps CITATION.cff in step with the package", () => {
  const { name, version, license } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  expect(parse(readFileSync(packageFile("CITATION.cff"), "utf8"))).toMatchObject({ title: name, version, license });
});
