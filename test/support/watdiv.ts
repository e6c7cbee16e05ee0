import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readModel } from "../../src/datasets/watdiv/model.js";
import { ntriplesChunks } from "../../src/datasets/watdiv/ntriples.js";
import type { Population } from "../../src/datasets/watdiv/population.js";
import { Evaluator } from "../../src/operations/reference/evaluator.js";
import { packageFile } from "../../src/package.js";
import { sizeOf } from "../../src/reference/sparql/allowed.js";
import { loadDataset } from "../../src/reference/sparql/load.js";
import { scratch } from "./cli.js";

/** A model and templates of our own, laid out as WatDiv's are. */
export const LIBRARY = packageFile("test/suites/watdiv/library");
export const LIBRARY_MODEL = join(LIBRARY, "model", "wsdbm-data-model.txt");
export const libraryText = readFileSync(LIBRARY_MODEL, "utf8");
export const library = readModel(libraryText, "library.txt");

export function ntriplesOf(population: Population): string {
  let text = "";
  for (const { bytes } of ntriplesChunks(population)) text += Buffer.from(bytes).toString();
  return text;
}

export function triplesIn(ntriples: string): string[][] {
  return [...ntriples.matchAll(/^(\S+) (\S+) (.*) \.$/gm)].map((match) => match.slice(1));
}

/** Gives the number of rows in the reference's answer to a query. */
export function rowCounter(ntriples: string): (text: string) => number {
  const path = join(scratch(), "data.nt");
  writeFileSync(path, ntriples);
  const evaluator = new Evaluator(loadDataset(path));
  return (text) => {
    const { expected } = evaluator.rule({ text });
    return expected.form === "digest" ? expected.summary.size : sizeOf(expected);
  };
}

/** The message and the fix of the error that some work throws. */
export function complaint(work: () => unknown): string {
  try {
    work();
  } catch (error) {
    return `${error.name}: ${error.message} | ${error.fix}`;
  }
  return "no error";
}
