import type { Catalogue } from "../src/evidence/catalogue.js";
import type { Select } from "../src/evidence/results.js";
import type { ReportDefinition } from "../src/reporting/definition.js";
import type { Arguments } from "../src/reporting/header.js";
import type { Section } from "../src/reporting/report.js";

/** The ledger as the routes see it. Every answer reflects the records that were there when it was asked for. */
export interface Service {
  /** Its `damaged` names every file that has been left out. */
  catalogue(): Promise<Catalogue>;
  /** The built-in reports and the user's own, by name. */
  reports(): ReadonlyMap<string, ReportDefinition>;
  /**
   * Runs a named report.
   * @param alone leaves out the sections that follow it
   * @throws InputError for an unknown name or a bad argument
   */
  report(name: string, given: Arguments, alone?: boolean): Promise<Section[]>;
  readonly select: Select;
}
