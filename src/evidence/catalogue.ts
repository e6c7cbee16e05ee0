import { readFile } from "node:fs/promises";
import { InputError } from "../errors.js";
import { beginningWith, groupedOnce } from "../grouped.js";
import { type Entry, entryOf, FACTS, type Packed, packed, unpacked } from "./catalogue-entry.js";
import { indexPath, Seal, save } from "./index/seal.js";
import { DamagedFile, type Ledger } from "./ledger.js";
import { idOf, type LedgerRecord, linksOf } from "./record.js";
import { type OnProgress, stepping } from "./stepping.js";

export type { Entry };

/** When an activity began, for sorting. An imported run without a date comes before all others. */
export function timeOf({ time }: Pick<Entry, "time">): number {
  return time === undefined ? -Number.MAX_SAFE_INTEGER : Date.parse(time);
}

/** The experiment of a run, recipe or verdict. An imported run that names no batch is one by itself, with its own id. */
export function experimentNodeOf({ kind, node, batch, experiment }: Entry): string | undefined {
  return kind === "Run" ? (batch ?? `urn:graph-assay:experiment:${idOf(node)}`) : experiment;
}

/**
 * The item that a user means by an IRI, an id, or a unique prefix of an id.
 * @param meaning what an item stands for, if several may stand for the same
 */
export function byId<Item extends { readonly node: string }>(
  id: string,
  items: readonly Item[],
  { noun, place, list }: { readonly noun: string; readonly place: string; readonly list: string },
  meaning = (item: Item): unknown => item,
): Item {
  const prefix = idOf(id).toLowerCase();
  const exact = items.filter(({ node }) => node === id || idOf(node) === id);
  const [found, ...more] =
    exact.length > 0 ? exact : items.filter(({ node }) => prefix !== "" && idOf(node).startsWith(prefix));
  if (!found) throw new InputError(`no ${noun} in ${place} has the id "${id}"`, `\`${list}\` lists the ids`);
  const other = more.find((item) => meaning(item) !== meaning(found));
  if (!other) return found;
  const examples = `${idOf(found.node)} and ${idOf(other.node)}`;
  throw new InputError(`the id "${id}" fits more than one ${noun}, such as ${examples}`, "type more of it");
}

/** The items that an IRI, an id or a prefix of an id may mean. The list is indexed once, so it must not change afterwards. */
export function withId<Item extends { readonly node: string }>(id: string, items: readonly Item[]): Item[] {
  return beginningWith(items, "id", ({ node }) => idOf(node), idOf(id));
}

/** The list is written again when one record in this many is new to it. Reading fewer each time is the lesser work. */
const STALE_ONE_IN = 1000;

export type { OnProgress };

interface Opening {
  /** Entries that are known already, which saves reading the cache file, and writing it. */
  readonly previous?: readonly Entry[];
  readonly onProgress?: OnProgress;
  /** Whether the cache file is brought up to date. */
  readonly writes?: boolean;
}

/** What a ledger's last opening found, so that a command which opens it for each graph or cell reads the cache file once. */
const lastOpened = new WeakMap<Ledger, { readonly all: readonly Entry[]; readonly unsaved: number }>();

/** Which record holds which node. It is kept in the ledger's cache, and brought up to date whenever it is opened. */
export class Catalogue {
  private readonly byNode = new Map<string, Entry>();
  /** One record for each node: of several, the one with the lowest hash. */
  readonly entries: readonly Entry[];
  private standing?: readonly Entry[];
  private latest?: readonly Entry[];

  private constructor(
    readonly ledger: Ledger,
    /** Every readable record, the second and later ones of a node included. */
    readonly all: readonly Entry[],
    /** Files that were left out. More are found when records are read. */
    readonly damage: Map<string, DamagedFile>,
    /** Told of work on the index, then or later. A piece of work ends with `done` at `total`. */
    readonly onProgress?: OnProgress,
  ) {
    for (const entry of all) if (!this.byNode.has(entry.node)) this.byNode.set(entry.node, entry);
    this.entries = [...this.byNode.values()];
  }

  get damaged(): DamagedFile[] {
    return [...this.damage.values()];
  }

  static async open(ledger: Ledger, { previous, onProgress, writes = !previous }: Opening = {}): Promise<Catalogue> {
    const [path, seal] = [indexPath(ledger, "catalogue"), new Seal(ledger, JSON.stringify(FACTS))];
    const last = previous ? { all: previous, unsaved: 0 } : lastOpened.get(ledger);
    const kept = last ? undefined : seal.open<Packed>(await readFile(path).catch(() => Buffer.alloc(0)));
    const known = new Map<string, Entry>();
    for (const entry of last?.all ?? (kept ? unpacked(kept) : [])) known.set(entry.hash, entry);
    const [hashes, damage] = [ledger.recordHashes(), new Map<string, DamagedFile>()];
    const unknown = hashes.filter((hash) => !known.has(hash));
    for (const hash of stepping(unknown, "listing records", onProgress)) {
      const entry = unlessDamaged(damage, () => entryOf(ledger.readRecord(hash)));
      if (entry) known.set(hash, entry);
    }
    const all = hashes.flatMap((hash) => known.get(hash) ?? []);
    const fresh = (last?.unsaved ?? 0) + unknown.length - damage.size;
    const saved = writes && fresh * STALE_ONE_IN > all.length && save(path, seal.close(packed(all)));
    if (!previous) lastOpened.set(ledger, { all, unsaved: saved ? 0 : fresh });
    return new Catalogue(ledger, all, damage, onProgress);
  }

  /** The entries that have some value in a field. */
  where(field: keyof Entry, value: string): readonly Entry[] {
    return groupedOnce(this.entries, field, (entry) => entry[field]).get(value) ?? [];
  }

  entry(node: string): Entry | undefined {
    return this.byNode.get(node);
  }

  /** The runs that have not been retracted, oldest first. */
  runs(): Entry[] {
    if (!this.standing) {
      const retracted = new Set(
        this.all.filter(({ retraction }) => retraction !== undefined).map(({ about }) => about),
      );
      this.standing = this.where("kind", "Run")
        .filter(({ node }) => !retracted.has(node))
        .map((entry) => ({ entry, time: timeOf(entry) }))
        .sort((a, b) => a.time - b.time)
        .map(({ entry }) => entry);
    }
    return [...this.standing];
  }

  /** The runs of the latest command. */
  latestRuns(): Entry[] {
    if (!this.latest) {
      const runs = this.runs();
      const last = runs.at(-1);
      this.latest = runs.filter((run) => run === last || (run.batch !== undefined && run.batch === last?.batch));
    }
    return [...this.latest];
  }

  /** The node that a user means by an IRI, an id, or a unique prefix of an id. */
  resolve(id: string, kind?: string): Entry {
    const exact = this.entry(id);
    if (exact && (!kind || exact.kind === kind)) return exact;
    const among = { noun: kind?.toLowerCase() ?? "node", place: this.ledger.directory, list: "assay runs" };
    const fitting = this.withId(id).filter((entry) => !kind || entry.kind === kind);
    return byId(id, fitting, among);
  }

  /** The entries that an IRI, an id or a prefix of an id may mean. */
  withId(id: string): Entry[] {
    return withId(id, this.entries);
  }

  /** A dataset, those that it was derived from, and every activity that gave any of them. */
  lineage(dataset: string): string[] {
    const nodes = new Set([dataset]);
    for (const node of nodes) {
      for (const entry of groupedOnce(this.all, "maker", ({ generated }) => generated).get(node) ?? [])
        nodes.add(entry.node);
      const { parent } = this.entry(node) ?? {};
      if (parent) nodes.add(parent);
    }
    return [...nodes];
  }

  /** The other datasets that share a name or DOI with some datasets, or with those of some runs. The audit has to see them. */
  namesakes(nodes: readonly string[]): string[] {
    const ofDataset = ({ about = "" }: Entry): boolean => this.entry(about)?.kind === "Dataset";
    const said = (field: keyof Entry, value: string): readonly Entry[] =>
      groupedOnce(this.all, `${field} of a dataset`, (entry) => ofDataset(entry) && entry[field]).get(value) ?? [];
    const datasets = new Set(nodes.map((node) => this.entry(node)?.dataset ?? node));
    const annotations = [...datasets].flatMap((dataset) => said("about", dataset));
    return (["doi", "title"] as const).flatMap((field) =>
      [...new Set(annotations.flatMap((entry) => entry[field] ?? []))]
        .flatMap((name) => said(field, name))
        .flatMap(({ about }) => about ?? []),
    );
  }

  /** The catalogue of a ledger that held nothing but the closure of some nodes. */
  only(nodes: readonly string[], closure = this.closure(nodes)): Catalogue {
    const kept = new Set(closure.map(({ node }) => node));
    const entries = this.all.filter(({ node }) => kept.has(node));
    return new Catalogue(this.ledger, entries, this.damage, this.onProgress);
  }

  /** A record, or nothing if it is damaged, which is then noted in `damaged`. */
  read(entry: Entry | undefined): LedgerRecord | undefined {
    return entry && unlessDamaged(this.damage, () => this.ledger.readRecord(entry.hash));
  }

  /** One at a time, without those that are damaged. */
  *readEach(entries: Iterable<Entry>): Generator<LedgerRecord> {
    for (const entry of entries) yield* [this.read(entry) ?? []].flat();
  }

  record(node: string): LedgerRecord | undefined {
    return this.read(this.entry(node));
  }

  recordsWhere(test: (entry: Entry) => boolean): LedgerRecord[] {
    return this.entries.filter(test).flatMap((entry) => this.read(entry) ?? []);
  }

  /**
   * The records of some nodes, of all that they link to, of the annotations and gates about any of these, and of the
   * recipes and verdicts of their experiments. A comparison comes along only with both of its runs.
   */
  closure(nodes: readonly string[]): LedgerRecord[] {
    // Data that came in a bundle goes into another only on request.
    const remarks = groupedOnce(this.entries, "remarks", ({ kind, about, candidate, experiment }) =>
      kind === "Enclosure" ? undefined : (about ?? candidate ?? experiment),
    );
    const wanted = new Set(nodes);
    const records: LedgerRecord[] = [];
    // A Set's iterator also visits what is added while it runs.
    for (const node of wanted) {
      const entry = this.entry(node);
      const record = this.read(entry);
      if (!entry || !record) continue;
      records.push(record);
      for (const link of linksOf(record)) wanted.add(link);
      for (const subject of [node, experimentNodeOf(entry) ?? node]) {
        for (const later of remarks.get(subject) ?? []) wanted.add(later.node);
      }
    }
    const between = records.flatMap(({ node }) => this.where("compares", node));
    const missing = between.filter(({ node, against = "" }) => wanted.has(against) && !wanted.has(node));
    return [...records, ...missing.flatMap((entry) => this.read(entry) ?? [])];
  }
}

/** A catalogue never changes, so what follows from it is worked out once, however many reports ask. */
export function perCatalogue<Result>(compute: (catalogue: Catalogue) => Result): (catalogue: Catalogue) => Result {
  const known = new WeakMap<Catalogue, Result>();
  return (catalogue) => {
    if (!known.has(catalogue)) known.set(catalogue, compute(catalogue));
    return known.get(catalogue) as Result;
  };
}

/** Notes a damaged file, under its path, in place of throwing. */
export function unlessDamaged<Result>(damage: Map<string, DamagedFile>, read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof DamagedFile)) throw error;
    if (!damage.has(error.path)) damage.set(error.path, error);
    return undefined;
  }
}
