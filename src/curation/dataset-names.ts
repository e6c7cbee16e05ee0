import type { DatasetFile } from "../datasets/dataset.js";
import type { Remarks } from "../evidence/bundle/annotate.js";
import { Catalogue } from "../evidence/catalogue.js";
import { checkDoiIsFree } from "../evidence/dois.js";
import type { Ledger } from "../evidence/ledger.js";
import { idOf } from "../evidence/record.js";
import { type Annotation, annotationRecord, annotationsIn } from "../evidence/records/annotation.js";
import type { DatasetEvidence } from "../evidence/records/dataset.js";
import { rememberPath } from "./stored-datasets.js";

/** What a user can say of a dataset while bringing it in. */
export type Given = Pick<Remarks, "doi" | "sharedDoi" | "title" | "license" | "source" | "domain">;

/** What is known of a published graph. Whatever a user says comes before it. */
export type Credit = Pick<Annotation, "title" | "source" | "domain" | "citation">;

/** A dataset's title: that of its latest annotation, as shortcuts/descriptions.rq chooses it. */
export function titleOf(catalogue: Catalogue, node: string): string | undefined {
  if (catalogue.entry(node)?.kind !== "Dataset") return undefined;
  const titles = catalogue.where("about", node).filter(({ title }) => title !== undefined);
  return annotationsIn([...catalogue.readEach(titles)]).at(-1)?.title;
}

function clashes(node: string, title: string, { doi, sharedDoi }: Given, catalogue: Catalogue): string[] {
  const onceTitled = new Set(catalogue.where("title", title).map(({ about = "" }) => about));
  const sameTitle = [...onceTitled].filter((other) => titleOf(catalogue, other) === title);
  const sameDoi = doi ? checkDoiIsFree(catalogue, node, doi, sharedDoi) : [];
  const clash = (name: string, nodes: string[]): string[] =>
    [...new Set(nodes)]
      .filter((other) => other !== node && catalogue.entry(other)?.kind === "Dataset")
      .map((other) => `${name} also stands for dataset ${idOf(other).slice(0, 8)}, whose content differs`);
  return [...clash(`the title "${title}"`, sameTitle), ...clash(`the DOI ${doi}`, sameDoi)];
}

/**
 * Records a dataset with its names, and remembers where its files lie.
 * @param fallback the title, unless the user or its publisher gives one, or the dataset has one
 * @returns with warnings that the title or DOI stands for other content too
 */
export async function recordDataset(
  ledger: Ledger,
  made: DatasetEvidence,
  files: readonly DatasetFile[],
  fallback: string,
  options: Given & { readonly credit?: Credit } = {},
): Promise<{ evidence: DatasetEvidence; title: string; warnings: string[] }> {
  const { node } = made.dataset;
  const catalogue = await Catalogue.open(ledger);
  const chosen = options.title ?? titleOf(catalogue, node);
  const title = chosen ?? options.credit?.title ?? fallback;
  const { doi, license, source, domain } = options;
  const given = { doi, title: options.title, license, source, domain };
  const annotations: Annotation[] = [
    // Without a date, so that they give way to whatever a user says.
    ...(chosen === undefined ? [{ title }] : []),
    ...(options.credit ? [{ ...options.credit, title: undefined }] : []),
    ...(Object.values(given).some((value) => value !== undefined) ? [{ ...given, created: new Date() }] : []),
  ];
  const warnings = clashes(node, title, options, catalogue);
  const evidence = { ...made, records: [...made.records, ...annotations.map((one) => annotationRecord(node, one))] };
  await ledger.append(evidence);
  for (const file of files) await rememberPath(ledger, file);
  return { evidence, title, warnings };
}
