import type { Catalogue } from "../../src/evidence/catalogue.js";
import { builtInReports } from "../../src/reporting/definition.js";
import type { Arguments } from "../../src/reporting/header.js";
import * as file from "../../src/reporting/html/report.js";
import * as local from "../../src/reporting/local.js";
import { subjectOf } from "../../src/reporting/subject.js";
import { SUITE_VIEWS } from "../../src/suites/views.js";

/* The reports with every suite's views, as the commands have them. */
export const REPORTS = builtInReports(SUITE_VIEWS);

export const localReport = (catalogue: Catalogue, name: string, given?: Arguments) =>
  local.localReport(catalogue, name, given, SUITE_VIEWS);

export const htmlReport = (catalogue: Catalogue, name: string, given: Arguments) =>
  file.htmlReport(catalogue, name, given, REPORTS);

/** What `assay report` shows by default. */
export const usualReport = (catalogue: Catalogue) => subjectOf(catalogue, undefined, {}, SUITE_VIEWS).name;
