import { expect, it } from "vitest";
import { broken, linesOf } from "./pin.js";

const run = { name: "a", pass: true, medianSeconds: 0.5, notes: [] };
const pinned = linesOf({ runs: [run, run] });
const brokenBy = (...runs: object[]) => broken(pinned, linesOf({ runs })).map(({ now }) => now);

it("lets a field be added, and a time change", () => {
  expect(brokenBy(run, { ...run, medianSeconds: 2, experiment: { id: 1 } })).toEqual([]);
});

it("notices a field that is gone, another value, another type and another length", () => {
  expect(brokenBy(run, { ...run, pass: undefined })).toEqual([".runs[].pass: true"]);
  expect(brokenBy(run, { ...run, name: "b" })).toEqual(['.runs[].name: "a", "b"']);
  expect(brokenBy(run, { ...run, medianSeconds: "2" })).toEqual([".runs[].medianSeconds: <number>, <string>"]);
  expect(brokenBy(run)).toContain(".runs: <1 items>");
  expect(brokenBy()).toContain("nothing");
});
