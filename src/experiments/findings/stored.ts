import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "../../errors.js";
import type { Catalogue } from "../../evidence/catalogue.js";
import { findExperiment } from "../../evidence/experiments.js";
import { findingsOf } from "../../evidence/findings.js";
import { DamagedFile } from "../../evidence/ledger.js";
import { openAmong } from "../../evidence/rdf.js";
import { shortId } from "../../reporting/table.js";
import { findSuite, SUITES } from "../../suites/registry.js";
import { type FiledFinding, type FolderOptions, writeFindings } from "./folders.js";

export interface StoredOptions extends Pick<FolderOptions, "out" | "config" | "only"> {
  /** The RDF that the run loaded, where the ledger does not know where it lies. */
  readonly data?: readonly string[];
  readonly signal: AbortSignal;
  warn(message: string): void;
}

/** Writes the folders of a run's wrong answers again, from the ledger. */
export async function storedFindings(
  catalogue: Catalogue,
  run: string,
  options: StoredOptions,
): Promise<FiledFinding[]> {
  const facts = openAmong(run, catalogue.closure([run]));
  if (findingsOf(facts).length === 0) return [];
  const scratch = await mkdtemp(join(tmpdir(), "assay-findings-"));
  try {
    const { suite: name, recipe } = findExperiment(catalogue, run);
    const suite = Object.hasOwn(SUITES, name) ? await findSuite(name) : undefined;
    // A ledger holds no data. It is generated again, or read from where it lay.
    const { rdfOf } = (facts.at("assay:dataset", "assay:contentHash") && (await suite?.load())) || {};
    const rdf = await rdfOf?.(facts, catalogue, { ...options, out: scratch });
    if (typeof rdf === "string")
      options.warn(`the data of run ${shortId(run)} is not at hand, and is left out; ${rdf}`);
    const file = typeof rdf === "string" ? undefined : rdf;
    return await writeFindings(catalogue.ledger, facts, { ...options, suite, recipe, file });
  } catch (error) {
    if (!(error instanceof DamagedFile)) throw error;
    throw new InputError(error.message, "`assay verify` lists all the damage");
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
