import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { exportBundle } from "../../../src/evidence/bundle/export.js";
import { importArchive, importPath } from "../../../src/evidence/bundle/import.js";
import { selectEvidence } from "../../../src/evidence/bundle/select.js";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import { Ledger } from "../../../src/evidence/ledger.js";
import { idOf, sha256 } from "../../../src/evidence/record.js";
import { annotationRecord } from "../../../src/evidence/records/annotation.js";
import { storedSteps } from "../../../src/evidence/scale/stored.js";
import { verifyPath } from "../../../src/evidence/verify/verify.js";
import { auditLedger } from "../../../src/reporting/audit.js";
import { scratch } from "../../support/cli.js";
import { addLadders, CONTRACT_EXAMPLE, madeUpStep } from "../../support/ladders.js";

const { teps, notes, driver, ...sparse } = CONTRACT_EXAMPLE;
const RED = {
  ...sparse,
  scale: 25,
  pass: false,
  error_class: "oom",
  workloads_run: ["ingest", "generate", "ingest"],
  sut: { ...sparse.sut, flags: ["-O3", null] },
  counts: { raw: [3, 1, 2], none: null },
};
const [ONE, TWO] = [JSON.stringify(CONTRACT_EXAMPLE), JSON.stringify(RED)];

function folderWith(files: Record<string, string | Uint8Array>): string {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const file = (name: string, content: string | Uint8Array) => join(folderWith({ [name]: content }), name);

async function exported(ledger: Ledger): Promise<string> {
  const out = scratch();
  await exportBundle(await selectEvidence(await Catalogue.open(ledger), []), { out, report: "report" });
  return out;
}

describe("importing scale evidence", async () => {
  const ledger = new Ledger(scratch());
  const { runs } = await importPath(ledger, file("both.json", `[${ONE},${TWO}]`));

  it("marks it imported, on unverified data, as one ladder", async () => {
    const catalogue = await Catalogue.open(ledger);
    const steps = storedSteps(catalogue);
    expect(steps).toMatchObject(Array(2).fill({ imported: "true", systemName: "graphforge", batch: steps[0]?.batch }));
    expect((await auditLedger(catalogue, [])).map(({ rule }) => rule)).toEqual(["data-unverified", "data-unverified"]);
  });

  const reordered = JSON.stringify(Object.fromEntries(Object.entries(RED).reverse()), null, 2);
  it.each<[string, () => string]>([
    ["JSON Lines with a BOM, CRLF and empty lines", () => file("steps.JSONL", `\uFEFF${ONE}\r\n\r\n${TWO}\r\n`)],
    ["JSON Lines named .json", () => file("steps.json", `${TWO}\n${ONE}`)],
    [
      "a folder",
      () => folderWith({ "evidence/a/1.json": ONE, "2.json": reordered, "plan.json": "{}", SHA256SUMS: "" }),
    ],
    ["a ZIP archive", () => file("steps.zip", zipSync({ "a/1.json": Buffer.from(ONE), "2.json": Buffer.from(TWO) }))],
  ])("finds the same runs in %s, and adds nothing", async (_, make) => {
    const again = await importPath(ledger, make());
    expect([again.added, again.runs.sort()]).toEqual([0, runs.toSorted()]);
  });

  it("takes one object as a submission", async () => {
    expect(await importArchive(ledger, Buffer.from(ONE), "application/json")).toMatchObject({
      added: 0,
      runs: [runs[0]],
    });
  });

  it.each([
    ["a.json", ONE.replace('"edgefactor":16', '"edgefactor":8'), /a\.json: edgefactor: the official track/],
    ["a.json", `[${ONE},${TWO.replace('"gsi"', '"GSI"')}]`, /a\.json, item 2: gsi: is missing/],
    ["a.jsonl", `${ONE}\n\n${TWO.replace('"oom"', "null")}`, /a\.jsonl, line 3: error_class: a step that did not pass/],
    ["a.jsonl", `${ONE}\n${TWO.slice(0, -9)}`, /a\.jsonl is not JSON on line 2/],
    ["a.json", ONE.replace('"pass":true', '"pass":true,"pass":false'), /Duplicate key 'pass'/],
    ["a.json", ONE.replace("123.4", "1e999"), /the number 1e999 is too large/],
    ["a.json", ONE.replace('"notes":null', '"notes":"\\ud800"'), /a\.json: notes: has half of a surrogate pair/],
    ["a.jsonl", '{"a":1}', /a\.jsonl holds no scale evidence/],
  ])("refuses a bad %s, names the place, and stores nothing (%#)", async (name, content, message) => {
    const empty = new Ledger(scratch());
    await expect(importPath(empty, file(name, content))).rejects.toThrow(message);
    expect(empty.exists).toBe(false);
  });

  it("says what it passes over, and where an object contradicts itself", async () => {
    const folder = folderWith({
      "1.json": ONE.replace('"density_code":"D00"', '"density_code":"D07"'),
      "plan.json": "[]",
    });
    expect((await importPath(new Ledger(scratch()), folder, { started: new Date(5) })).notes).toEqual([
      `${folder}/plan.json holds no scale evidence, and is left out`,
      `${folder}/1.json: density_code is D07, but gsi is GU-06-MD-D00`,
    ]);
  });
});

describe("a bundle of steps", async () => {
  const ledger = new Ledger(scratch());
  const seeded = ONE.replace('"commit"', '"seed":18446744073709551615,"commit"');
  const { runs } = await importPath(ledger, file("a.jsonl", `${ONE}\n${TWO}\n${seeded}`));
  const steps = [{ scale: 6 }, { scale: 8, error: "out_of_envelope_skip" }] as const;
  const ours = await addLadders(ledger, { steps: [...steps] });
  const nameOf = (run = "") => `evidence/${idOf(run)}.json`;

  /** Changes a bundle as someone would who also renews its checksums. */
  function rewrite(bundle: string, name: string, change: (text: string) => string): void {
    const [before, sums] = [name, "SHA256SUMS"].map((each) => readFileSync(join(bundle, each), "utf8"));
    writeFileSync(join(bundle, name), change(before ?? ""));
    writeFileSync(join(bundle, "SHA256SUMS"), sums?.replace(sha256(before ?? ""), sha256(change(before ?? ""))) ?? "");
  }

  it("holds the same JSON for each, ours and imported, and can be verified, imported and exported again", async () => {
    const first = await exported(ledger);
    expect(await verifyPath(first)).toMatchObject({ verified: true, runs: 5, findings: [] });
    const other = new Ledger(scratch());
    await importPath(other, first);
    const second = await exported(other);
    const read = (run?: string) => readFileSync(join(second, nameOf(run)), "utf8");
    expect([runs[0], runs[1], ...ours].map((run) => JSON.parse(read(run)))).toStrictEqual([
      CONTRACT_EXAMPLE,
      RED,
      ...steps.map((step) => madeUpStep(step).evidence),
    ]);
    expect(read(runs[2])).toContain('"seed": 18446744073709551615');
  });

  it("does not verify once a JSON disagrees with its record, or is under another name", async () => {
    const bundle = await exported(ledger);
    rewrite(bundle, nameOf(runs[0]), (text) => text.replace("123.4", "12.3"));
    expect((await verifyPath(bundle)).findings).toMatchObject([
      { rule: "evidence-agrees", message: "For wall_time_s it has 12.3, but its record has 123.4." },
    ]);
    await expect(importPath(new Ledger(scratch()), bundle)).rejects.toThrow("evidence-agrees");
    renameSync(join(bundle, nameOf(runs[0])), join(bundle, "evidence/z.json"));
    const found = (await verifyPath(bundle)).findings.filter(({ rule }) => rule === "evidence-agrees");
    expect(found.map(({ message }) => message)).toEqual([
      "The file of this step is missing.",
      "No step's record belongs to this file.",
    ]);
  });

  it("names the file of a retracted step as such, and that file is not imported", async () => {
    await ledger.append({ records: [annotationRecord(ours[0] ?? "", { retractionReason: "a busy machine" })] });
    const bundle = await exported(ledger);
    expect(readdirSync(join(bundle, "evidence"))).toContain(`${idOf(ours[0] ?? "")}.retracted.json`);
    expect((await verifyPath(bundle)).findings).toEqual([]);
    expect((await importPath(new Ledger(scratch()), join(bundle, "evidence"))).runs).toHaveLength(4);
  });
});

it("adds nothing to a ledger into which a release with other shapes imported the same steps", async () => {
  const [ledger, file, stated] = [new Ledger(scratch()), join(scratch(), "step.json"), { started: new Date(5) }];
  writeFileSync(file, JSON.stringify(CONTRACT_EXAMPLE));
  const { runs } = await importPath(ledger, file, stated);
  for (const hash of ledger.recordHashes()) {
    const earlier = ledger.readRecord(hash).text.replace(/shapesVersion> "\d+"/, 'shapesVersion> "1"');
    rmSync(ledger.recordPath(hash));
    writeFileSync(ledger.recordPath(sha256(earlier)), earlier);
  }
  expect(await importPath(ledger, file, stated)).toMatchObject({ added: 0, runs });
});
