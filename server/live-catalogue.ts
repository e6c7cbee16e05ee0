import { createHash } from "node:crypto";
import { createReadStream, existsSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename } from "node:path";
import { pipeline } from "node:stream/promises";
import { codeOf, messageOf } from "../src/errors.js";
import { Catalogue, type OnProgress } from "../src/evidence/catalogue.js";
import { DamagedFile, type Ledger } from "../src/evidence/ledger.js";

/** A folder can change twice within one tick of its file system's clock, so a time this recent proves nothing. */
function tickMilliseconds(modified: number): number {
  return modified % 1000 === 0 ? 2100 : 50;
}

function modifiedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** The catalogue of a ledger that others write to. While nothing changes, a look at it costs one `stat`. */
export class LiveCatalogue {
  private catalogue?: Catalogue;
  private stamp?: string;
  private turn: Promise<unknown> = Promise.resolve();
  /** Each with the time of the file when it was found damaged, so that a repair is noticed. */
  private readonly damaged = new Map<string, { file: DamagedFile; modified: number }>();

  /** @param onDamaged is told of each damaged file once */
  constructor(
    private readonly ledger: Ledger,
    private readonly onDamaged: (file: DamagedFile) => void = () => {},
    private readonly onProgress?: OnProgress,
  ) {}

  /** The same object for as long as the ledger stays the same. It has no entry for a record known to be damaged. */
  current(): Promise<Catalogue> {
    const next = this.turn.then(() => this.refresh());
    this.turn = next.catch(() => {});
    return next;
  }

  note(file: DamagedFile): void {
    if (this.damaged.has(file.path)) return;
    this.damaged.set(file.path, { file, modified: modifiedAt(file.path) });
    this.onDamaged(file);
  }

  /** Hashes every record and blob, a piece at a time so that requests are not held up. */
  async checkFiles(signal: AbortSignal): Promise<void> {
    for (const folder of ["records", "blobs"]) {
      for (const name of existsSync(this.ledger.path(folder)) ? await readdir(this.ledger.path(folder)) : []) {
        if (signal.aborted) return;
        if (/^[0-9a-f]{64}(\.nt)?$/.test(name)) await this.checkFile(this.ledger.path(folder, name));
      }
    }
  }

  private async checkFile(path: string): Promise<void> {
    const hash = createHash("sha256");
    try {
      await pipeline(createReadStream(path), hash);
      if (hash.digest("hex") !== basename(path, ".nt")) {
        this.note(new DamagedFile(path, "has changed: its SHA-256 is not its name"));
      }
    } catch (error) {
      // A file may be removed at any time.
      if (codeOf(error) !== "ENOENT") this.note(new DamagedFile(path, `cannot be read: ${messageOf(error)}`));
    }
  }

  private async refresh(): Promise<Catalogue> {
    const previous = this.catalogue;
    for (const file of previous?.damaged ?? []) this.note(file);
    for (const [path, { modified }] of [...this.damaged]) {
      if (modifiedAt(path) === modified) continue;
      this.damaged.delete(path);
      if (!path.endsWith(".nt")) await this.checkFile(path);
    }
    const modified = modifiedAt(this.ledger.path("records"));
    const settled = Math.abs(Date.now() - modified) > tickMilliseconds(modified);
    const stamp = (): string => `${modified} ${[...this.damaged].map(([path, file]) => path + file.modified)}`;
    if (previous && stamp() === this.stamp) return previous;

    // A damaged record is struck off what is known, so it is read again, and left out unless it has been repaired.
    const struck = new Set([...this.damaged.keys()].map((path) => basename(path, ".nt")));
    const all = previous?.all.filter(({ hash }) => !struck.has(hash));
    const fresh = await Catalogue.open(this.ledger, { previous: all, onProgress: this.onProgress });
    for (const file of fresh.damaged) this.note(file);
    fresh.damage.clear();
    for (const [path, { file }] of this.damaged) fresh.damage.set(path, file);
    this.stamp = settled ? stamp() : undefined;
    this.catalogue = previous && isAlike(previous, fresh) ? previous : fresh;
    return this.catalogue;
  }
}

function isAlike(one: Catalogue, other: Catalogue): boolean {
  const damage = ({ damaged }: Catalogue): string => damaged.map(({ path }) => path).join();
  const sameRecords =
    one.all.length === other.all.length && one.all.every(({ hash }, at) => other.all[at]?.hash === hash);
  return sameRecords && damage(one) === damage(other);
}
