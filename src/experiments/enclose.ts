/* Adds to a bundle the data that its experiments read. */

import { readFile } from "node:fs/promises";
import { InputError } from "../errors.js";
import type { Selection } from "../evidence/bundle/select.js";
import type { Catalogue } from "../evidence/catalogue.js";
import { open } from "../evidence/rdf.js";
import { sha256 } from "../evidence/record.js";
import { enclosureRecord, recipeOf } from "../evidence/records/experiment.js";
import { MAX_FILE_BYTES } from "../evidence/verify/files.js";
import { fieldsOf } from "../options/schema.js";
import { shortId } from "../reporting/table.js";
import { findSuite } from "../suites/registry.js";
import { valuesNaming } from "./inputs.js";
import { locate } from "./reproduce/files.js";

/** A program is never enclosed, and neither is a file that defines the workload and was not kept, which may hold a secret. */
export async function withData(
  catalogue: Catalogue,
  selection: Selection,
  signal: AbortSignal,
  warn: (message: string) => void,
): Promise<Selection> {
  const search = { ledger: catalogue.ledger, signal, data: [], used: new Set<string>() };
  const [records, blobs] = [[...selection.records], new Map<string, Uint8Array>()];
  const held = new Set(records.map(({ node }) => node));
  for (const record of selection.records) {
    const { kind, experiment = "" } = catalogue.entry(record.node) ?? {};
    if (kind !== "Recipe") continue;
    const { suite, options, inputs } = recipeOf(open(record));
    const enclosed: string[] = [];
    for (const { key, input } of fieldsOf((await findSuite(suite)).options).filter((field) => field.input)) {
      const own = inputs.filter(({ option }) => option === key);
      const values = [options[key] ?? []].flat().map(String);
      const named = valuesNaming(own);
      const left = [
        ...values.filter((value) => !named.has(value)),
        ...(input === "program" ? values : input === "data" ? [] : own.flatMap(({ name, kept }) => (kept ? [] : name))),
      ];
      for (const name of left) warn(`the bundle does not hold ${name}, of experiment ${shortId(experiment)}`);
      for (const file of input === "data" ? own : []) {
        const about = `${file.name} (SHA-256 ${file.sha256}), of experiment ${shortId(experiment)},`;
        if (file.bytes > MAX_FILE_BYTES) {
          const fix = "leave out --with-data, and publish the data beside the bundle";
          throw new InputError(`${about} is larger than ${MAX_FILE_BYTES / 2 ** 20} MB`, fix);
        }
        const found = blobs.has(file.sha256) ? undefined : await locate(file, search);
        const blob = found ? await readFile(found.path) : blobs.get(file.sha256);
        if (!blob || sha256(blob) !== file.sha256) {
          throw new InputError(`${about} has moved or changed`, "put it back where it was, or leave out --with-data");
        }
        blobs.set(file.sha256, blob);
        enclosed.push(file.sha256);
      }
    }
    const enclosure = enclosed.length > 0 && enclosureRecord(experiment, enclosed);
    if (!enclosure || held.has(enclosure.node)) continue;
    held.add(enclosure.node);
    records.push(enclosure);
  }
  return { ...selection, records, blobs: [...selection.blobs, ...blobs.values()] };
}
