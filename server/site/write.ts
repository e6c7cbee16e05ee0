import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import type { Selection } from "../../src/evidence/bundle/select.js";
import { Catalogue, experimentNodeOf, type OnProgress, timeOf } from "../../src/evidence/catalogue.js";
import { experimentsOf } from "../../src/evidence/experiments.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { sha256 } from "../../src/evidence/record.js";
import { stepping } from "../../src/evidence/stepping.js";
import { packageFile } from "../../src/package.js";
import { shortId } from "../../src/reporting/table.js";
import { layout } from "../pages/layout.js";
import { Visit } from "../pages/visit.js";
import { fileOf, isPage, RECORDS } from "./addresses.js";
import { LEDGER_FOLDER } from "./contents.js";
import { feedOf } from "./feed.js";
import { type Put, replaceSite, type Written } from "./folder.js";
import { framed } from "./frame.js";
import { LocalService } from "./local-service.js";
import { writePacks } from "./packs.js";
import { routerOf } from "./router.js";

/** What is not asked of the routes. The editor's form names /sparql, and its script asks the engine. */
const NOT_ROUTED = /^\/(feed\.xml$|sparql$|assets\/(site\.js|LICENCES\.txt)$|blobs\/|records\/)/;

export interface SiteOptions {
  readonly out: string;
  /** How many of the latest runs, and their experiments, are drawn now. The reader's browser draws the others. */
  readonly drawn: number;
  /** Where the site will be, for the links of its feed. */
  readonly url?: string;
  readonly signal?: AbortSignal;
  readonly onProgress?: OnProgress;
}

/** The ledger as the site's readers have it: the selected records alone, in a folder that is not this machine's. */
export function publicCatalogue({ ledger, all }: Catalogue, { records }: Selection): Promise<Catalogue> {
  const hashes = records.map(({ hash }) => hash).sort();
  class PublicLedger extends Ledger {
    override readonly directory = LEDGER_FOLDER;

    override path(...segments: string[]): string {
      return ledger.path(...segments);
    }

    override recordHashes(): string[] {
      return [...hashes];
    }
  }
  return Catalogue.open(new PublicLedger(ledger.directory), { previous: all });
}

/** The title of each page that is left to the browser. */
function blankPages(visit: Visit, drawn: number): Map<string, string> {
  const runs = visit.catalogue.entries.filter(({ kind }) => kind === "Run").sort((a, b) => timeOf(b) - timeOf(a));
  const recent = new Set(runs.slice(0, drawn).map(experimentNodeOf));
  const older = runs.slice(drawn);
  const experiments = older.flatMap((run) => experimentNodeOf(run) ?? []).filter((node) => !recent.has(node));
  const titled = (noun: string, node: string): [string, string][] => {
    const path = visit.href(node);
    return path ? [[path, `${noun} ${shortId(node)}`]] : [];
  };
  return new Map([
    [RECORDS, "Record"],
    ...older.flatMap(({ node }) => titled("Run", node)),
    ...experiments.flatMap((node) => titled("Experiment", node)),
  ]);
}

/** The page of every node and report, and all that these link to. */
async function writePages(service: LocalService, put: Put, { drawn, signal, onProgress }: SiteOptions): Promise<void> {
  const [visit, answer] = [await Visit.of(service), await routerOf(service)];
  const { catalogue } = visit;
  const blank = blankPages(visit, drawn);
  const paths = new Set<string>();
  const linked = (path: string): void => {
    if (!NOT_ROUTED.test(path)) paths.add(path);
  };
  const nodes = [...catalogue.entries, ...experimentsOf(catalogue)];
  for (const path of ["/", RECORDS, ...nodes.flatMap(({ node }) => visit.href(node) ?? [])]) linked(path);
  for (const name of visit.reports.keys()) linked(`/reports/${name}`);

  for (const path of stepping(paths, "drawing pages", onProgress)) {
    await setImmediate();
    signal?.throwIfAborted();
    const title = blank.get(path);
    const body = title ? layout({ title, body: undefined }) : (await answer(path)).body;
    put(fileOf(path), isPage(path) ? framed(String(body), path, { blank: blank.has(path), linked }) : body);
  }
}

/**
 * Writes the service's pages as files. A page with a query string is drawn in the browser, by the same code.
 * @param catalogue the selection's `publicCatalogue`
 */
export function writeSite(catalogue: Catalogue, selection: Selection, options: SiteOptions): Promise<Written> {
  const service = new LocalService(catalogue);
  return replaceSite(options.out, async (put) => {
    const notices = ["LICENCES.txt", "site-engine-LICENCES.txt"].map((name) => packageFile("dist/bundled", name));
    put("assets/LICENCES.txt", notices.map((file) => readFileSync(file, "utf8")).join("\n\n"));
    put("assets/site.js", readFileSync(packageFile("server/assets/site.js")));
    for (const blob of selection.blobs) put(`blobs/${sha256(blob)}`, blob);
    // Compression has threads of its own.
    const work = [writePacks(catalogue, selection, put), writePages(service, put, options)];
    await Promise.allSettled(work);
    await Promise.all(work);
    put("feed.xml", await feedOf(await Visit.of(service), options.url));
    options.signal?.throwIfAborted();
  });
}
