import { idOf } from "../evidence/record.js";
import type { Section } from "./report.js";
import { numberOf, textOf } from "./views/view.js";

export interface ListedDataset {
  readonly id: string;
  readonly title?: string;
  readonly contentHash: string | null;
  readonly triples?: number;
  readonly directed?: boolean;
  readonly vertices?: number;
  readonly edges?: number;
  readonly gsi?: string;
  readonly domain?: string;
  readonly dois: readonly string[];
  readonly runs?: number;
}

/** @param listed the report `datasets` */
export function listedDatasets(listed: Section | undefined): ListedDataset[] {
  return (listed?.results.results.bindings ?? []).map((row) => ({
    id: idOf(textOf(row, "data")),
    title: row.title?.value,
    contentHash: row.hash?.value ?? null,
    triples: numberOf(row, "triples"),
    directed: row.directed && row.directed.value === "true",
    vertices: numberOf(row, "vertices"),
    edges: numberOf(row, "edges"),
    gsi: row.gsi?.value,
    domain: row.domain?.value,
    dois: row.dois?.value.split(", ") ?? [],
    runs: numberOf(row, "runs"),
  }));
}
