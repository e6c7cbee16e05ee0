import { existsSync, readdirSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { Catalogue, OnProgress } from "../src/evidence/catalogue.js";
import { DamagedFile, type Ledger } from "../src/evidence/ledger.js";
import type { Select } from "../src/evidence/results.js";
import { allReports, builtInReports, type ReportDefinition } from "../src/reporting/definition.js";
import type { Arguments } from "../src/reporting/header.js";
import { planReport, type ReportPlan, runReport, type Section } from "../src/reporting/report.js";
import { SUITE_VIEWS } from "../src/suites/views.js";
import type { Answer, Damage, ProtocolJob, Setup } from "./engine/messages.js";
import { Pool } from "./engine/pool.js";
import { DEFAULT_LIMITS, type Limits } from "./limits.js";
import { LiveCatalogue } from "./live-catalogue.js";
import { Mirror } from "./mirror.js";
import { oneAtATime } from "./one-at-a-time.js";
import { Refusal } from "./refusal.js";
import type { Service } from "./service.js";

/** The package's own queries are not held to the limits that are set for visitors. */
const OWN_LIMITS: Limits = {
  ...DEFAULT_LIMITS,
  seconds: 120,
  waitSeconds: Infinity,
  rows: Infinity,
  resultMegabytes: 400,
  workers: 1,
};

/** Work that nobody waits for leaves the cores to a start for this long. */
const SETTLED_MILLISECONDS = 1000;

/** A row of a cached report takes a few kilobytes, with its table. */
const CACHED_ROWS = 100_000;

/**
 * The service over a ledger. It has three pools, so that no visitor's query can hold up a page, and no report on the
 * whole ledger can hold up one on a few runs.
 */
export class LedgerService implements Service {
  /** Settles when the engines have been told to begin. */
  readonly listed: Promise<unknown>;
  private readonly visitors: Pool;
  private readonly whole: Pool;
  private readonly scoped: Pool;
  private readonly closing = new AbortController();
  private readonly answers = new LRUCache<string, Promise<Section[]>>({ max: 500, maxSize: CACHED_ROWS });
  private answersOf?: Catalogue;
  private definitions?: { readonly stamp: string; readonly reports: ReadonlyMap<string, ReportDefinition> };

  private constructor(
    private readonly ledger: Ledger,
    private readonly live: LiveCatalogue,
    limits: Limits,
    { extraQuads, store }: Pick<Setup, "extraQuads" | "store">,
    teller: () => OnProgress,
    private readonly mirror?: Mirror,
  ) {
    const { directory } = ledger;
    const damaged = ({ path, reason }: Damage): void => live.note(new DamagedFile(path, reason));
    const listener = () => ({ damaged, progress: teller() });
    const listed = live.current().catch(() => {});
    this.listed = listed;
    this.visitors = new Pool({ directory, limits, parserAfterMilliseconds: 0, extraQuads, store }, listener, listed);
    this.whole = new Pool(
      { directory, limits: OWN_LIMITS, parserAfterMilliseconds: SETTLED_MILLISECONDS, store },
      listener,
      listed,
    );
    this.scoped = new Pool({ directory, limits: { ...OWN_LIMITS, workers: 2 }, store }, listener, listed);
  }

  static open(
    ledger: Ledger,
    limits: Limits,
    warn: (message: string) => void,
    sources: Pick<Setup, "extraQuads" | "store"> = {},
    onProgress?: OnProgress,
  ): LedgerService {
    const teller = oneAtATime(onProgress);
    const live = new LiveCatalogue(ledger, ({ message }) => warn(`warning: left out, because ${message}`), teller());
    const mirror = sources.store && new Mirror(sources.store, ledger, warn, teller());
    return new LedgerService(ledger, live, limits, sources, teller, mirror);
  }

  /** Waits until the engines can answer. Records and blobs are checked from then on, and a record also when it is read. */
  async ready(): Promise<void> {
    await Promise.all([this.visitors.ready, this.whole.ready, this.scoped.ready, this.catalogue()]);
    const { signal } = this.closing;
    sleep(SETTLED_MILLISECONDS, undefined, { ref: false })
      .then(() => this.live.checkFiles(signal))
      .catch((error) => {
        this.live.note(new DamagedFile(this.ledger.directory, `cannot be listed: ${error}`));
      });
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all([this.visitors.close(), this.whole.close(), this.scoped.close(), this.mirror?.close()]);
  }

  async catalogue(): Promise<Catalogue> {
    const catalogue = await this.live.current();
    await this.mirror?.update(catalogue);
    return catalogue;
  }

  reports(): ReadonlyMap<string, ReportDefinition> {
    const folder = this.ledger.path("reports");
    const stamp = (existsSync(folder) ? readdirSync(folder) : [])
      .map((name) => `${name} ${statSync(this.ledger.path("reports", name), { throwIfNoEntry: false })?.mtimeMs}`)
      .join("/");
    if (this.definitions?.stamp !== stamp) {
      this.definitions = { stamp, reports: allReports(this.ledger, SUITE_VIEWS) };
      this.answers.clear();
    }
    return this.definitions.reports;
  }

  async report(name: string, given: Arguments, alone = false): Promise<Section[]> {
    const catalogue = await this.catalogue();
    const reports = this.reports();
    if (!reports.has(name)) {
      throw new Refusal(404, `there is no report "${name}"`, `choose one of ${[...reports.keys()].join(", ")}`);
    }
    if (this.answersOf !== catalogue) this.answers.clear();
    this.answersOf = catalogue;
    const key = JSON.stringify([name, given, alone]);
    return this.answers.get(key) ?? this.remember(key, this.run(planReport(reports, name, given, catalogue, alone)));
  }

  readonly select: Select = async (query) => {
    if (this.mirror) await this.catalogue();
    return selectOn(this.whole)(query);
  };

  /** Answers a visitor's query, within the limits. */
  async query(job: ProtocolJob, signal: AbortSignal): Promise<Answer> {
    if (this.mirror) await this.catalogue();
    return this.visitors.run(job, signal);
  }

  private run(plan: ReportPlan): Promise<Section[]> {
    const builtIn = builtInReports();
    const own = plan.reports.every(({ definition }) => builtIn.has(definition.name));
    if (!own) return runReport(plan, selectOn(this.visitors, plan.scope));
    return runReport(plan, (text) => {
      // A report on a few runs needs only their records, even where one on the whole ledger follows it.
      const scope = plan.scope ?? plan.reports.find(({ query }) => query === text)?.scope;
      return selectOn(scope ? this.scoped : this.whole, scope)(text);
    });
  }

  /** The promise is kept, so that clients who ask at the same time share one answer. */
  private async remember(key: string, answer: Promise<Section[]>): Promise<Section[]> {
    const kept = (): boolean => this.answers.peek(key) === answer;
    this.answers.set(key, answer, { size: 1 });
    try {
      const sections = await answer;
      const size = sections.reduce((rows, { results }) => rows + results.results.bindings.length, 1);
      if (kept() && this.answers.delete(key)) this.answers.set(key, answer, { size });
      return sections;
    } catch (error) {
      if (kept()) this.answers.delete(key);
      throw error;
    }
  }
}

function selectOn(pool: Pool, scope?: readonly string[]): Select {
  return async (text) => JSON.parse(new TextDecoder().decode((await pool.run({ kind: "select", text, scope })).body));
}
