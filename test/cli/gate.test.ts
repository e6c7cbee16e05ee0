import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SaxesParser } from "saxes";
import { expect, it } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { blobsOf } from "../../src/evidence/record.js";
import { decodeSamples } from "../../src/evidence/samples.js";
import { runAssay, scratch } from "../support/cli.js";
import { editRows, when } from "../support/endpoint-faults.js";
import { Site } from "../support/endpoint-run.js";

const SMALL = ["--scale", "0.01", "--only", "title-of-document", "add-triple", "--samples", "4"];

it("gates a store against itself in fresh rounds, and keeps evidence that verifies", async () => {
  const cwd = scratch();
  const files = ["--markdown", "gate.md", "--junit", "gate.xml", "--label", "<new> & 'better'"];
  const sides = ["--baseline", "oxigraph", "--candidate", "oxigraph", "--threshold", "1000%", "--budget", "6"];
  const { code, stdout, stderr } = await runAssay(["gate", ...sides, ...SMALL, ...files, "--json"], { cwd });
  expect(code, stderr).toBe(0);
  const gate = JSON.parse(stdout);
  expect(gate.operations.map(({ name }) => name)).toEqual(["title-of-document", "add-triple"]);
  expect(gate.figures.map(({ name }) => name)).toEqual(["load time", "resting memory", "peak memory"]);
  expect(readFileSync(join(cwd, "gate.md"), "utf8")).toContain(`### Gate: ${gate.verdict}`);
  const [xml, attributes] = [new SaxesParser(), [] as object[]];
  xml.on("opentag", (tag) => attributes.push(tag.attributes));
  xml.write(readFileSync(join(cwd, "gate.xml"), "utf8")).close();
  expect(attributes[0]).toMatchObject({
    tests: "6",
    failures: "0",
  });

  const ledger = new Ledger(join(cwd, "assay-ledger"));
  const catalogue = await Catalogue.open(ledger);
  const [baseline = [], candidate = []] = await Promise.all(
    catalogue.runs().map(({ hash }) => decodeSamples(ledger.readBlob(blobsOf(ledger.readRecord(hash))[0] ?? ""))),
  );
  const requests = (samples: typeof baseline) =>
    samples.map(({ operation, choice, group }) => [operation, choice, group]);
  expect(requests(candidate)).toEqual(requests(baseline));
  expect(baseline.filter(({ position }) => position === 1)).toHaveLength(gate.rounds);
  expect(await runAssay(["verify"], { cwd })).toMatchObject({ code: 0 });
});

it("exits 1 for an endpoint that answers wrongly, and leaves the users' triples alone", async (context) => {
  const site = await Site.open(context);
  const [good, bad] = [await site.endpoint(), await site.endpoint({ fault: editRows((rows) => rows.slice(1)) })];
  const triples = good.store.size;
  const args = ["gate", "--baseline", good.url, "--candidate", bad.url, "--budget", "1", "--junit", "gate.xml"];
  const { code, stdout } = await runAssay([...args, ...SMALL], { cwd: site.folder });
  expect(code).toBe(1);
  expect(stdout).toMatch(/^Gate: regression[\s\S]*title-of-document .* regression +newly wrong +was correct, is wrong/);
  expect(readFileSync(join(site.folder, "gate.xml"), "utf8")).toContain(
    '<failure message="regression: newly wrong: was correct',
  );
  expect([good.store.size, bad.store.size]).toEqual([triples, triples]);
});

it("tells fixed from wrong in both, and blames neither build where there is no oracle", async (context) => {
  const site = await Site.open(context);
  const spoil = (word: RegExp) =>
    when(
      ({ text }) => word.test(text),
      editRows((rows) => rows.slice(1)),
    );
  const [old, mended] = [
    await site.endpoint({ fault: spoil(/\?mend|\?stay/) }),
    await site.endpoint({ fault: spoil(/\?stay/) }),
  ];
  const queries = scratch();
  for (const name of ["mend", "stay"]) {
    writeFileSync(join(queries, `${name}.rq`), `SELECT ?${name} { VALUES ?${name} { "a" "b" } }`);
    const bindings = ["a", "b"].map((value) => ({ [name]: { type: "literal", value } }));
    writeFileSync(join(queries, `${name}.srj`), JSON.stringify({ head: { vars: [name] }, results: { bindings } }));
  }
  const sides = ["--baseline", old.url, "--candidate", mended.url, "--budget", "1", "--samples", "2"];
  const gate = (...args: string[]) => runAssay(["gate", queries, ...sides, ...args], { cwd: site.folder });

  const both = await gate("--json", "--markdown", "gate.md", "--junit", "gate.xml");
  expect([both.code, JSON.parse(both.stdout)]).toMatchObject([
    1,
    { pass: false, operations: [{ verdict: "improvement", answers: "fixed" }, { answers: "wrong-in-both" }] },
  ]);
  expect(both.stderr).toMatch(/wrong in both: stay\nfixed: mend\n/);
  expect(readFileSync(join(site.folder, "gate.md"), "utf8")).toMatch(/\| mend .*fixed.*\n\| stay .*wrong in both/);
  const junit = readFileSync(join(site.folder, "gate.xml"), "utf8");
  expect(junit.match(/<failure message="[^"]*/g)).toEqual([expect.stringContaining("wrong in both")]);
  expect((await gate("--only", "mend")).code).toBe(0);

  for (const name of ["mend", "stay"]) rmSync(join(queries, `${name}.srj`));
  const blind = await gate("--unchecked");
  expect(blind.code, blind.stderr).toBe(0);
  expect(blind.stdout).toMatch(/^Gate: inconclusive; answers differ: 1[\s\S]*mend .* inconclusive +answers differ/);
  expect(blind.stdout).not.toMatch(/wrong|fixed/);
  expect(await runAssay(["verify"], { cwd: site.folder })).toMatchObject({ code: 0 });
});
