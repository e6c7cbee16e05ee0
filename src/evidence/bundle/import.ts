import { InputError } from "../../errors.js";
import { Catalogue, type OnProgress, unlessDamaged } from "../catalogue.js";
import type { Ledger } from "../ledger.js";
import type { Stated } from "../peers/peer-run.js";
import { blobsOf, isRun, type LedgerRecord, linksOf } from "../record.js";
import { refuseViolations } from "../verify/finding.js";
import { takeInventory } from "../verify/inventory.js";
import { type Accepted, inventoryOf, verifyInventory } from "../verify/verify.js";
import { type Incoming, readBytes, readPath } from "./read.js";

export interface Imported {
  /** Records that were new, and records that the ledger had already. */
  readonly added: number;
  readonly present: number;
  /** The nodes of all the runs, new or not. */
  readonly runs: string[];
  /** What did not come through as it was written. */
  readonly notes: readonly string[];
}

async function acceptedIn(ledger: Ledger): Promise<Accepted> {
  // A refused import changes nothing, not even the catalogue's cache.
  const catalogue = await Catalogue.open(ledger, { writes: false });
  return {
    record: (node) => catalogue.record(node),
    blob: (hash) => (/^[0-9a-f]{64}$/.test(hash) ? unlessDamaged(new Map(), () => ledger.readBlob(hash)) : undefined),
  };
}

/** Each record after those that it links to, so that an import which is cut short leaves no loose link. */
function linkedFirst(records: readonly LedgerRecord[]): LedgerRecord[] {
  const waiting = new Map(records.map((record) => [record.node, record]));
  const ordered: LedgerRecord[] = [];
  const visit = (node: string): void => {
    const record = waiting.get(node);
    if (!record) return;
    waiting.delete(node);
    linksOf(record).forEach(visit);
    ordered.push(record);
  };
  for (const { node } of records) visit(node);
  return ordered;
}

async function merge(
  ledger: Ledger,
  source: string,
  read: (accepted: Accepted) => Promise<Incoming>,
  onProgress?: OnProgress,
): Promise<Imported> {
  const accepted = await acceptedIn(ledger);
  const incoming = await read(accepted);
  const inventory =
    "records" in incoming
      ? inventoryOf(incoming, ({ node }) => `${source}: ${incoming.labels.get(node)}`)
      : takeInventory(incoming);
  refuseViolations((await verifyInventory(inventory, source, accepted, onProgress)).findings);
  const records = linkedFirst(inventory.records.map(({ record }) => record()));
  const fresh = records.filter(({ node }) => !accepted.record(node));

  // Only bytes that were hashed are written, and only under that hash.
  function* blobs(): Generator<Buffer> {
    for (const hash of new Set(records.flatMap(blobsOf))) {
      const read = inventory.blobs.get(hash);
      if (read) yield read();
    }
  }
  await ledger.store(fresh, blobs());

  return {
    added: fresh.length,
    present: records.length - fresh.length,
    runs: records.filter(isRun).map(({ node }) => node),
    notes: "notes" in incoming ? incoming.notes : [],
  };
}

/**
 * Verifies a bundle, another ledger or a file of results, then merges it into the ledger.
 * @throws RecordRefused or InputError, and then nothing has changed
 */
export function importPath(
  ledger: Ledger,
  path: string,
  stated: Stated = {},
  onProgress?: OnProgress,
): Promise<Imported> {
  const read = async (accepted: Accepted): Promise<Incoming> => {
    const incoming = await readPath(path, (hash) => accepted.blob(hash) !== undefined, stated);
    if ("tool" in incoming || Object.values(stated).every((value) => value === undefined)) return incoming;
    const fix = "drop --system-name, --system-version and --started, which are for other tools' results";
    throw new InputError(`${path} names its own systems and times`, fix);
  };
  return merge(ledger, path, read, onProgress);
}

/** As `importPath`, for a ZIP archive, Turtle or JSON-LD in memory. */
export function importArchive(ledger: Ledger, bytes: Uint8Array, mediaType: string): Promise<Imported> {
  const source = "submission";
  return merge(ledger, source, (accepted) =>
    readBytes(bytes, mediaType, { source, holdsBlob: (hash) => accepted.blob(hash) !== undefined }),
  );
}
