import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { EmbeddedStore } from "../../src/evidence/embedded-store.js";
import { packageFile } from "../../src/package.js";

it("takes each graph's own first layout, though runs on two graphs began at once", () => {
  const run = (name: string, source: string, data: string, second: number) =>
    `<urn:${name}> assay:batch <urn:batch> ; assay:sourceDataset <urn:${source}> ; assay:dataset <urn:${data}> ;
       prov:startedAtTime "2026-01-01T00:00:0${second}Z"^^<http://www.w3.org/2001/XMLSchema#dateTime> .`;
  const store = new EmbeddedStore();
  const prefixes = "PREFIX assay: <https://w3id.org/graph-assay/ns#> PREFIX prov: <http://www.w3.org/ns/prov#>";
  const runs = [run("first-a", "a", "a", 0), run("first-b", "b", "b", 0), run("later-a", "a", "a-by-degree", 1)];
  store.load([prefixes, ...runs].join("\n"), { format: "ttl" });
  const found = store.query(readFileSync(packageFile("src/evidence/shortcuts/later-layout.rq"), "utf8"));
  expect(found.map(({ subject }) => subject.value)).toEqual(["urn:later-a"]);
});
