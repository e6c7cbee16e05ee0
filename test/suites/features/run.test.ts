import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { featuresOf } from "../../../src/suites/features/queries.js";
import { callAssay } from "../../support/call.js";
import { scratch } from "../../support/cli.js";
import { startEndpoint } from "../../support/endpoint.js";
import { editRows, when } from "../../support/endpoint-faults.js";
import { ex, linesOf, shop } from "./shop.js";

const endpoint = await startEndpoint();
afterAll(() => endpoint.close());

function workplace(files) {
  const cwd = scratch();
  for (const [name, quads] of Object.entries(files)) writeFileSync(join(cwd, name), linesOf(quads));
  const assay = (line) => callAssay(line.split(" "), { cwd });
  const json = async (line, code = 0) => {
    const ended = await assay(`${line} --json`);
    expect(ended.code, ended.stderr + ended.stdout.slice(0, 500)).toBe(code);
    return JSON.parse(ended.stdout);
  };
  return { cwd, assay, json };
}

it("checks every feature, and shows the one that a store gets wrong", async () => {
  const { cwd, assay, json } = workplace({ "shop.nt": shop() });
  const oneMore = editRows(([{ result }]) => [{ result: { ...result, value: `${Number(result.value) + 1}` } }]);
  endpoint.fault = when(({ text }) => text.includes("CEIL"), oneMore);
  const { runs } = await json(`run features --data shop.nt --system ${endpoint.url} --samples 1`, 1);
  endpoint.fault = undefined;
  expect(runs[0].operations).toHaveLength(featuresOf({}).length);
  expect(runs[0].operations.filter(({ outcome }) => outcome !== "correct")).toMatchObject([
    { name: "ceil", outcome: "wrong" },
  ]);

  const { stdout } = await assay("report");
  expect(stdout).toMatch(/^joins +join-small-large +[\d.]+ ms$/m);
  expect(stdout).toMatch(/^ +ceil +wrong$/m);
  expect(stdout).toContain("in the manner of Sparqloscope");
  await assay("report features --format html --out page.html");
  const page = readFileSync(join(cwd, "page.html"), "utf8");
  // The picture is drawn for a wide screen and for a narrow one, and comes before the table.
  expect(page.slice(0, page.indexOf("<table")).match(/>✕ wrong</g)).toHaveLength(2);
});

it("says what it leaves out, and why", async () => {
  const { assay } = workplace({ "one.nt": [[ex("a"), ex("b"), ex("c")]] });
  const { code, stdout, stderr } = await assay("run features --data one.nt --system oxigraph --only dates export");
  expect(code, stderr).toBe(0);
  expect(stderr).toContain("Made queries for 3 of 7 features.");
  expect(stdout).toMatch(/^no predicate has only xsd:dateTime values.* year, month, day$/m);

  const none = await assay("run features --data one.nt --system oxigraph --only abs");
  expect([none.code, none.stderr]).toEqual([2, expect.stringContaining("abs: no predicate has only finite numbers")]);
  const misspelt = await assay("run features --data missing.nt --system oxigraph --only abz");
  expect([misspelt.code, misspelt.stderr]).toEqual([2, expect.stringContaining('there is no operation "abz"')]);
});

it("takes a dataset's id, and is reproduced elsewhere from its file", async () => {
  const { cwd, assay, json } = workplace({});
  const { dataset } = await json("generate bsbm --products 2 --transactions 1 --out data");
  const { runs } = await json(`run features --data ${dataset.id.slice(0, 8)} --system oxigraph --only day --samples 1`);
  expect(runs[0]).toMatchObject({ dataset: { id: dataset.id }, operations: [{ outcome: "correct" }] });

  await json("export --out bundle.zip");
  const lacking = await assay("reproduce bundle.zip --ledger other");
  expect([lacking.code, lacking.stderr]).toEqual([2, expect.stringContaining(dataset.files[0].sha256)]);
  expect(await json(`reproduce bundle.zip --ledger other --data ${join(cwd, "data")}`)).toMatchObject({ pass: true });
});
