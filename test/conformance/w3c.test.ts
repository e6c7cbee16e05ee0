import { expect, it } from "vitest";
import type { RunJson } from "../../src/evidence/json.js";
import { isFailure } from "../../src/operations/operation.js";
import { Checkout } from "../../src/suites/w3c/checkout.js";
import { readSuite } from "../../src/suites/w3c/tests.js";
import { callAssay } from "../support/call.js";
import { testData } from "./data.js";

const dir = testData("w3c-sparql");

/** Those that Oxigraph 0.5.9 excuses in its own run of the suites, and that 0.5.11 still fails. */
const EXCUSED = `dawg-str-1 dawg-str-2 dawg-optional-filter-005-not-simplified graph-variable-scope graph-optional syn-bad-26
  graph-minus agg-empty-group-count-graph graph zero_or_more_set_start zero_or_more_set_end zero_or_one_set_start
  zero_or_one_set_end agg-groupconcat-04 agg-groupconcat-06 tripleterm-subject-03 tripleterm-subject-06 nested-aggregate-functions`;
/** Its store respells numbers. Its own run is on a dataset that does not. */
const RESPELT = "open-eq-01 sameTerm-simple sameTerm-eq sameTerm-not-eq eq-graph-1 eq-graph-2 distinct-1 distinct-9";
const OTHERS = "case-insensitive-booleans bnode01 select-variable-reuse";

it("finds the tests that the manifests list", async () => {
  const { tests } = await readSuite(new Checkout(dir));
  const counts = ["sparql10", "sparql11", "sparql12"].map(
    (version) => tests.filter(({ name }) => name.startsWith(version)).length,
  );
  expect(counts).toEqual([482, 625, 269]);
});

it("fails Oxigraph on the tests that it is known to fail, and no others", { timeout: 180_000 }, async () => {
  const { stdout, stderr } = await callAssay(["run", "w3c", dir, "--system", "oxigraph", "--json"]);
  expect(stdout, stderr).toContain('"runs"');
  const { operations } = JSON.parse(stdout).runs[0] as RunJson;
  const failed = operations.filter(({ outcome }) => isFailure(outcome));
  expect(failed.map(({ name }) => name.split("/").at(-1)).sort()).toEqual(
    `${EXCUSED} ${RESPELT} ${OTHERS}`.split(/\s+/).sort(),
  );
  expect(operations.filter(({ outcome }) => outcome === "correct")).toHaveLength(1190);
});
