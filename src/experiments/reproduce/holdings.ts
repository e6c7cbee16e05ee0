/* The files that a user gave, and those beside them. Each folder is listed once at most, and each file hashed once. */
import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join, posix } from "node:path";
import { isFolder } from "../../datasets/rdf/files.js";
import type { Ledger } from "../../evidence/ledger.js";
import { grouped, valueIn } from "../../grouped.js";
import { digestOfInput, filesOf, type Input, isWithin } from "../inputs.js";

interface Place {
  readonly path: string;
  /** The file or folder that the user named. */
  readonly given: string;
  /** The user answers for it. A record chooses the names that are sought, and could name a file that it came with. */
  readonly own: boolean;
}

export class Holdings {
  /** By size, the first given at the end. */
  private readonly unhashed = new Map<number, Place[]>();
  private readonly byHash = new Map<string, Place>();
  private readonly listings = new Map<string, Promise<Map<string, Place[]>>>();
  private readonly sought = new Set<string>();

  /** @param roots where files are sought by name: a file also stands for those beside it, and a folder for its hidden ones */
  private constructor(
    private readonly roots: readonly Place[],
    private readonly ledger: Ledger,
  ) {}

  static async of(data: readonly string[], ledger: Ledger): Promise<Holdings> {
    const [files, folders, parents] = [[] as Place[], [] as Place[], new Map<string, Place>()];
    for (const given of data) {
      if (await isFolder(given)) folders.push({ path: given, given, own: true });
      valueIn(parents, dirname(given), () => ({ path: dirname(given), given, own: false }));
      for (const path of await filesOf(given, ledger.directory)) files.push({ path, given, own: true });
    }
    const holdings = new Holdings([...folders, ...parents.values()], ledger);
    await holdings.add(files);
    return holdings;
  }

  async find(input: Input, signal: AbortSignal): Promise<Place | undefined> {
    const given = await this.byContent(input, signal);
    if (given) return given;
    for (const name of [input.name, basename(input.name), input.name.replace(/^[^/]*\//, "")]) {
      if (!this.sought.has(name)) await this.add(await this.named(name));
      this.sought.add(name);
    }
    return this.byContent(input, signal);
  }

  private async add(places: readonly Place[]): Promise<void> {
    for (const place of places.toReversed()) {
      const found = await stat(place.path).catch(() => undefined);
      if (found?.isFile()) valueIn(this.unhashed, found.size, () => []).push(place);
    }
  }

  private async byContent({ sha256, bytes }: Input, signal: AbortSignal): Promise<Place | undefined> {
    // A size of 0 may be one that was never recorded.
    for (const waiting of bytes > 0 ? [this.unhashed.get(bytes) ?? []] : this.unhashed.values()) {
      while (waiting.length > 0 && !this.byHash.has(sha256)) {
        const file = waiting.pop() as Place;
        valueIn(this.byHash, (await digestOfInput(file.path, signal)).sha256, () => file);
      }
    }
    return this.byHash.get(sha256);
  }

  /** Whatever has a relative name under any of the roots. */
  private async named(name: string): Promise<readonly Place[]> {
    const folder = posix.dirname(name);
    if (folder === name) return this.roots;
    const listing = await valueIn(this.listings, folder, async () => this.listed(await this.named(folder)));
    return listing.get(posix.basename(name)) ?? [];
  }

  private async listed(folders: readonly Place[]): Promise<Map<string, Place[]>> {
    const places: Place[] = [];
    for (const { path: folder, given, own } of folders) {
      for (const name of await readdir(folder).catch(() => [])) {
        const path = join(folder, name);
        places.push({ path, given, own: own && !isWithin(this.ledger.directory, path) });
      }
    }
    return grouped(places, ({ path }) => basename(path));
  }
}
