import { describe, expect, it } from "vitest";
import type { LedgerRecord } from "../../src/evidence/record.js";
import { annotationRecord } from "../../src/evidence/records/annotation.js";
import { validateRecord } from "../../src/evidence/validate.js";
import type { Name } from "../../src/evidence/vocabulary.js";
import { madeUpRun, written } from "../support/evidence.js";

const { records, run } = await madeUpRun({ times: { fast: 0.001, broken: "wrong" } });

function ofClass(name: Name): LedgerRecord {
  const found = records.find(({ node, text }) => text.includes(`<${node}> ${written("rdf:type")} ${written(name)}`));
  if (!found) throw new Error(`no ${name}`);
  return found;
}

function without(record: LedgerRecord, predicate: Name): LedgerRecord {
  const lines = record.text.split("\n").filter((line) => !line.includes(`> ${written(predicate)} `));
  return { ...record, text: lines.join("\n") };
}

async function broken(record: LedgerRecord) {
  return [...new Set((await validateRecord(record)).map(({ rule, severity }) => `${severity} ${rule}`))];
}

describe("the shapes", () => {
  it("find nothing in the records of an ordinary run", async () => {
    for (const record of records) expect(await validateRecord(record)).toEqual([]);
  });

  it.each<[string, Name, Name]>([
    ["dataset-hash", "assay:Dataset", "assay:contentHash"],
    ["dataset-hash", "assay:Generation", "spdx:checksumValue"],
    ["dataset-hash", "assay:Generation", "assay:file"],
    ["dataset-hash", "assay:Run", "assay:dataset"],
    ["system-disclosed", "assay:System", "assay:version"],
    ["system-disclosed", "assay:System", "assay:setting"],
    ["system-disclosed", "assay:Run", "assay:system"],
    ["machine-disclosed", "assay:Machine", "assay:cores"],
    ["machine-disclosed", "assay:Machine", "assay:operatingSystem"],
    ["machine-disclosed", "assay:Run", "assay:machine"],
    ["generator-pinned", "assay:Generation", "assay:seed"],
    ["generator-pinned", "assay:Generation", "assay:generatorVersion"],
    ["run-complete", "assay:Run", "assay:samples"],
    ["run-complete", "assay:Run", "assay:cacheState"],
    ["record-form", "assay:Machine", "rdf:type"],
  ])("%s refuses a %s without %s", async (rule, kind, predicate) => {
    expect(await broken(without(ofClass(kind), predicate))).toEqual([`violation ${rule}`]);
  });

  it("refuse a time on a wrong answer", async () => {
    const text = `${run.text}<${run.node}#warm/broken> ${written("assay:meanSeconds")} "1"^^${written("xsd:double")} .\n`;
    expect(await broken({ ...run, text })).toEqual(["violation timed-answer"]);
  });

  it("refuse a run that claims to pass with a wrong answer", async () => {
    const text = run.text.replace(`${written("assay:pass")} "false"`, `${written("assay:pass")} "true"`);
    expect(await broken({ ...run, text })).toEqual(["violation run-complete"]);
  });

  it.each([
    ["a blank node", `<${run.node}> ${written("assay:check")} _:b .\n`],
    ["a statement about another node", `<urn:other> ${written("assay:label")} "x" .\n`],
    ["a shortcut that the index derives", `<${run.node}> ${written("assay:doi")} "10.1/x" .\n`],
    ["text that is not N-Triples", "nonsense\n"],
  ])("refuse %s", async (_, line) => {
    expect(await broken({ ...run, text: run.text + line })).toEqual(["violation record-form"]);
  });

  it("refuse a version of the shapes that this release does not have", async () => {
    const text = run.text.replace(/shapesVersion> "\d+"/, 'shapesVersion> "99"');
    expect((await validateRecord({ ...run, text }))[0]?.message).toContain('"99"');
  });

  it("take a bare DOI and refuse any other", async () => {
    expect(await broken(annotationRecord(run.node, { doi: "10.5281/zenodo.1" }))).toEqual([]);
    expect(await broken(annotationRecord(run.node, { doi: "zenodo" }))).toEqual(["violation record-form"]);
  });
});
