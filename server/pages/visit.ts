import { messageOf } from "../../src/errors.js";
import type { Catalogue, Entry } from "../../src/evidence/catalogue.js";
import { everyExperiment, findExperiment, type StoredExperiment } from "../../src/evidence/experiments.js";
import { hashOfNiUri, idOf } from "../../src/evidence/record.js";
import type { Solution } from "../../src/evidence/results.js";
import { PREFIXES } from "../../src/evidence/vocabulary.js";
import { groupedOnce } from "../../src/grouped.js";
import type { ReportDefinition } from "../../src/reporting/definition.js";
import type { Arguments } from "../../src/reporting/header.js";
import { html } from "../../src/reporting/html/markup.js";
import { longOnce, type Medium } from "../../src/reporting/html/medium.js";
import type { Section } from "../../src/reporting/report.js";
import { Refusal } from "../refusal.js";
import type { Service } from "../service.js";
import { withWholeAnswers } from "./wrong-answers.js";

const PAGE_OF_KIND: Readonly<Record<string, string>> = { Run: "runs", Dataset: "datasets", UnverifiedData: "datasets" };

export function urlWith(path: string, parameters: Arguments): string {
  const pairs = Object.entries(parameters).flatMap(([key, values = []]) =>
    values.map((value): [string, string] => [key, value]),
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export function reportUrl(name: string, given: Arguments = {}): string {
  return urlWith(`/reports/${encodeURIComponent(name)}`, given);
}

export function editorUrl(query: string): string {
  return urlWith("/editor", { query: [query] });
}

export function rowsOf(section: Section | undefined): readonly Solution[] {
  return section?.results.results.bindings ?? [];
}

/** The making of one page. It remembers how each section was asked for, so that it can link to the same rows. */
export class Visit implements Medium {
  private readonly asked = new Map<Section, Arguments>();
  private experiments?: ReadonlySet<string>;

  private constructor(
    private readonly service: Service,
    readonly catalogue: Catalogue,
    readonly reports: ReadonlyMap<string, ReportDefinition>,
  ) {}

  static async of(service: Service): Promise<Visit> {
    return new Visit(service, await service.catalogue(), service.reports());
  }

  /** A report with the sections that follow it, as a page shows them. */
  async sections(name: string, given: Arguments = {}, alone = false): Promise<Section[]> {
    const answered = await this.service.report(name, given, alone);
    const sections = await Promise.all(answered.map((section) => withWholeAnswers(this.catalogue, section)));
    for (const section of sections) this.asked.set(section, given);
    return sections;
  }

  async section(name: string, given: Arguments = {}): Promise<Section | undefined> {
    return (await this.sections(name, given, true))[0];
  }

  /**
   * The node that an id in a path stands for.
   * @param kinds those that the route shows; any, if there are none
   */
  find(id: string, ...kinds: string[]): Entry {
    const fix = "search for it, or see /reports/runs and the overview";
    const entry = this.found(() => this.catalogue.resolve(id, kinds.length === 1 ? kinds[0] : undefined), fix);
    if (kinds.length === 0 || kinds.includes(entry.kind)) return entry;
    throw new Refusal(404, `"${id}" is not the id of a ${kinds[0]?.toLowerCase()}`, fix);
  }

  experiment(id: string): StoredExperiment {
    return this.found(() => findExperiment(this.catalogue, id), "the overview lists them");
  }

  private found<Found>(find: () => Found, fix: string): Found {
    try {
      return find();
    } catch (error) {
      throw new Refusal(404, messageOf(error).replace(this.catalogue.ledger.directory, "the ledger"), fix);
    }
  }

  readonly source = longOnce((section) => {
    const parameters = Object.keys(this.reports.get(section.name)?.parameters ?? {});
    if (parameters.includes("run")) parameters.push("experiment");
    const own = Object.fromEntries(parameters.map((key) => [key, this.asked.get(section)?.[key]]));
    return html`<p class="source"><a href="${editorUrl(section.query)}">Open the query</a> ·
      <a href="${reportUrl(section.name, { ...own, format: ["csv"] })}">CSV</a></p>`;
  });

  /** An IRI is a user's text, so it becomes a link only if it is one of ours or a web address. */
  href(node: string): string | undefined {
    const entry = this.catalogue.entry(node.split("#", 1)[0] ?? "");
    if (entry) return `/${PAGE_OF_KIND[entry.kind] ?? "records"}/${encodeURIComponent(idOf(entry.node))}`;
    this.experiments ??= new Set(everyExperiment(this.catalogue).map((experiment) => experiment.node));
    if (this.experiments.has(node)) return `/experiments/${encodeURIComponent(idOf(node))}`;
    const hash = hashOfNiUri(node);
    const records = () => groupedOnce(this.catalogue.all, "hash", (record) => record.hash);
    if (hash) return `/${records().has(hash) ? "records" : "blobs"}/${hash}`;
    if (node.startsWith(PREFIXES.assay)) return `/ontology#${encodeURIComponent(node.slice(PREFIXES.assay.length))}`;
    return /^https?:\/\//.test(node) ? node : undefined;
  }
}
