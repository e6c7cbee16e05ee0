import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { bytes } from "../../src/options/schema.js";
import { byteSize } from "../../src/options/values.js";
import type { StepJson } from "../../src/suites/scale/record.js";
import { callAssay } from "../support/call.js";
import { scratch } from "../support/cli.js";

it("takes a ladder further, prints its earlier steps too, and exports the same objects", async () => {
  const cwd = scratch();
  const ladder = ["run", "scale", "--system", "oxigraph", "--track", "official", "--max-rss", "1.5G"];
  const first = await callAssay([...ladder, "--scales", "6"], { cwd });
  expect(first.code, first.stderr).toBe(0);
  expect(first.stdout).toMatch(/6 +GU-01-XS-D19 +green\* \(no reopen\)/);

  const second = await callAssay([...ladder, "--scales", "6,8,12", "--skip", "8=too large", "--json"], { cwd });
  expect(second.code, second.stderr).toBe(0);
  const runs: StepJson[] = JSON.parse(second.stdout).runs;
  expect(runs).toMatchObject([
    { resumed: true, suite: "scale", pass: true, evidence: { machine_envelope: { rss_bytes: 1.5 * 2 ** 30 } } },
    { pass: false, evidence: { scale: 8, error_class: "out_of_envelope_skip" } },
  ]);
  await callAssay(["export", "--out", "bundle"], { cwd });
  for (const { id, evidence } of runs) {
    expect(JSON.parse(readFileSync(join(cwd, "bundle/evidence", `${id}.json`), "utf8"))).toStrictEqual(evidence);
  }
});

it("exits with 1 at a red notch, and with 2 for a skip without a rationale", async () => {
  const ladder = ["run", "scale", "--system", "oxigraph", "--track", "official", "--scales", "3"];
  expect(await callAssay([...ladder, "--timeout", "0.001"])).toMatchObject({ code: 1 });
  expect(await callAssay([...ladder, "--skip", "3= "])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("rationale"),
  });
});

it("reads sizes", () => {
  expect(["2G", "2gib", "2 GB", "512M", "100B", "1k"].map(byteSize)).toEqual([
    2 ** 31,
    2 ** 31,
    2e9,
    2 ** 29,
    100,
    1024,
  ]);
  for (const size of ["", "0", "-1G", "2X", "1,5G", "G"]) expect(() => byteSize(size), size).toThrow("Give a size");
});

it("takes a small number for a size that has lost its unit, unless a program gives it", () => {
  expect(() => byteSize("2")).toThrow("such as 2G or 2M");
  expect([byteSize("1048576"), bytes.parse(2048)]).toEqual([2 ** 20, 2048]);
});
