import { relative, resolve, sep } from "node:path";
import { InputError } from "../../errors.js";
import { sha256 } from "../../evidence/record.js";
import { publicArgument } from "../../secrets/urls.js";
import type { Config } from "../../systems/config.js";
import { digestOfInput, filesOf, isWithin } from "../inputs.js";
import type { Campaign, Comparison } from "./file.js";

/** A fault in a cell's files is for that cell to tell, and keeps no other from running. */
function forTheCell(error: unknown): string[] {
  if (error instanceof InputError) return [];
  throw error;
}

/**
 * Adds to each comparison what it reads besides its options: the hash of its files, and its systems' entries.
 * @param apart paths that are no input even if they lie in an input's folder, such as the ledger
 */
export async function withInputs(
  campaign: Campaign,
  config: Config,
  apart: readonly [ledger: string, ...others: string[]],
  signal: AbortSignal,
): Promise<Campaign> {
  const contents = new Map<string, string>();
  const comparisons: Comparison[] = [];
  for (const comparison of campaign.comparisons) {
    const files: string[][] = [];
    for (const { field, value } of comparison.settings.filter((setting) => setting.field.input)) {
      const paths = await filesOf(resolve(campaign.folder, String(value)), apart[0], field.files).catch(forTheCell);
      for (const path of [...new Set(paths)].filter((each) => !apart.some((other) => isWithin(other, each)))) {
        const content = contents.get(path) ?? (await digestOfInput(path, signal)).sha256;
        contents.set(path, content);
        files.push([relative(campaign.folder, path).replaceAll(sep, "/"), content]);
      }
    }
    const entries = comparison.recipes
      .flatMap(({ systems }) => systems)
      .flatMap(({ name }) => {
        const entry = config.systems.get(name);
        const told = (_: string, value: unknown): unknown =>
          typeof value === "string" ? publicArgument(value) : value;
        return entry ? [[name, sha256(JSON.stringify({ ...entry, folder: undefined }, told))] as const] : [];
      });
    const inputs = files.length > 0 ? sha256(JSON.stringify(files)) : undefined;
    comparisons.push({ ...comparison, inputs, entries: new Map(entries) });
  }
  return { ...campaign, comparisons };
}
