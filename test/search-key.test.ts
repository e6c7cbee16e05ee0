import { expect, it } from "vitest";
import { Catalogue } from "../src/evidence/catalogue.js";
import { idOf } from "../src/evidence/record.js";
import { annotationRecord } from "../src/evidence/records/annotation.js";
import { indexOf } from "../src/reporting/local.js";
import { planReport, runReport } from "../src/reporting/report.js";
import { textOf } from "../src/reporting/views/view.js";
import { searchKey } from "../src/search-key.js";
import { generated, ledgerWith } from "./support/evidence.js";
import { REPORTS } from "./support/reports.js";

it.each([
  " 10.5281/Zenodo.1234 ",
  "doi:10.5281/zenodo.1234",
  "DOI: 10.5281/zenodo.1234",
  "DOI 10.5281/zenodo.1234",
  "https://doi.org/10.5281/zenodo.1234",
  "http://dx.doi.org/10.5281%2Fzenodo.1234?locatt=mode:legacy",
  "doi.org/10.5281/zenodo.1234#top",
  "<https://www.doi.org/10.5281/zenodo.1234>",
  "10.5281%2Fzenodo.1234",
  "https://doi.org/10.5281/zenodo.1234.",
  "urn:doi:10.5281/zenodo.1234",
  "info:doi/10.5281/zenodo.1234",
])("reads %j as a DOI", (typed) => expect(searchKey(typed)).toBe("10.5281/zenodo.1234"));

it.each([
  ["graph1:9718A039", "9718a039"],
  ["sha256:9718a039…", "9718a039"],
  ["urn:uuid:444165f9-3832", "444165f9-3832"],
  ["https://example.org/store/commit/e5fa44f", "e5fa44f"],
  ["10.1000/50%25", "10.1000/50%25"],
  ["https://doi.org/10.1000/50%ff", "10.1000/50%ff"],
  ["Release:2", "release:2"],
  [" Nightly 3 ", "nightly 3"],
])("looks %j up as %j", (typed, key) => expect(searchKey(typed)).toBe(key));

it("finds by a whole DOI, the start of a hash or commit, and part of a name", async () => {
  const [times, commit] = [{ a: 0.001 }, "e5fa44f2b31c1fb553b6021e7360d07d5d91ff5e"];
  const { ledger, nodes } = await ledgerWith(
    { system: "alpha", times, label: "Nightly-1", commit },
    { system: "beta", times, label: 'x" } #', commit: "7448d87" },
  );
  const data = generated().dataset.node;
  await ledger.append({ records: [annotationRecord(data, { doi: "10.5281/zenodo.1234" })] });
  const catalogue = await Catalogue.open(ledger);
  const { select } = indexOf(catalogue);
  const rows = async (...q: string[]) =>
    (await runReport(planReport(REPORTS, "search", { q }, catalogue), select))[0].results.results.bindings;
  const all = await rows();
  const hash = textOf(
    all.find((row) => textOf(row, "field") === "content hash"),
    "value",
  );
  const [alpha, beta] = nodes;
  const cases: [string, string[]][] = [
    ["https://doi.org/10.5281/ZENODO.1234", [data]],
    ["10.5281/zenodo.123", []],
    [hash, [data]],
    [hash.slice(5, 13), [data]],
    [hash.slice(6, 14), []],
    [idOf(data), [data]],
    [beta, [beta]],
    ["nightly", [alpha]],
    ['x" } #', [beta]],
    [commit.slice(0, 7), [alpha]],
    [commit.slice(0, 3), []],
    ["7448d8798a4380162d4b56f9b452e2f6f9e24e7a", [beta]],
    ["Beta", [beta]],
    [".*", []],
  ];
  for (const [typed, wanted] of cases) {
    const found = await rows(typed);
    expect([...new Set(found.map((row) => textOf(row, "node")))], typed).toEqual(wanted);
  }
});
