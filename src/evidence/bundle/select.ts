import { InputError } from "../../errors.js";
import { byId, type Catalogue, type Entry, timeOf, unlessDamaged, withId } from "../catalogue.js";
import { experimentsOf, type StoredExperiment } from "../experiments.js";
import type { DamagedFile, Evidence } from "../ledger.js";
import { blobsOf, idOf } from "../record.js";
import { type FileFinding, fileFinding, refuseViolations } from "../verify/finding.js";
import { isContentNode } from "../verify/form.js";
import { inventoryOf, verifyInventory } from "../verify/verify.js";

/** Evidence that verifies on its own. */
export interface Selection extends Required<Evidence> {
  /** The nodes of its runs, retracted ones included. */
  readonly runs: readonly string[];
}

function damage({ path, reason }: DamagedFile): FileFinding {
  return fileFinding("file-hash", path, `The file ${reason}.`);
}

/** Every recipe, and every activity but the generations and derivations, which come along with the runs of their data. */
function everyActivity(catalogue: Catalogue): string[] {
  return catalogue.entries
    .filter(
      ({ node, time, kind }) =>
        kind === "Recipe" ||
        (!isContentNode(node) &&
          (time !== undefined || kind === "Run") &&
          !["Generation", "Derivation"].includes(kind)),
    )
    .sort((a, b) => timeOf(a) - timeOf(b))
    .map(({ node }) => node);
}

/** The node or experiment that an id names. `latest` is the experiment that was at work last. */
export function findNamed(catalogue: Catalogue, id: string, noun = "run or experiment"): Entry | StoredExperiment {
  const all = experimentsOf(catalogue);
  const latest = id === "latest" && all.at(-1);
  const experiments = withId(id, all).filter(({ node, members }) => !members.some((one) => idOf(one) === idOf(node)));
  const among = { noun, place: catalogue.ledger.directory, list: "assay runs" };
  return latest || byId(id, [...catalogue.withId(id), ...experiments], among);
}

/** The node that an id names or, if that is an experiment, all its runs and records. */
export function nodesNamed(catalogue: Catalogue, id: string): readonly string[] {
  const found = findNamed(catalogue, id);
  return "members" in found ? found.members : [found.node];
}

/**
 * Some runs or experiments, or all, with whatever they link to and whatever was said of them later. A run brings the
 * recipes and verdicts of its experiment, but not the other runs.
 * @throws RecordRefused if any of it is damaged
 */
export function gatherEvidence(catalogue: Catalogue, ids: readonly string[]): Selection {
  const { ledger } = catalogue;
  const roots = ids.length > 0 ? ids.flatMap((id) => nodesNamed(catalogue, id)) : everyActivity(catalogue);
  const records = catalogue.closure(roots);
  const damaged = new Map<string, DamagedFile>();
  const blobs = [...new Set(records.flatMap(blobsOf))].flatMap(
    (hash) => unlessDamaged(damaged, () => ledger.readBlob(hash)) ?? [],
  );
  // A record that cannot be read may be a retraction of one of these runs.
  refuseViolations([...catalogue.damaged, ...damaged.values()].map(damage));

  const runs = records.map(({ node }) => node).filter((node) => catalogue.entry(node)?.kind === "Run");
  if (runs.length === 0) {
    const cause = ids.length > 0 ? `${ids.join(", ")} holds no run` : `${ledger.directory} holds no runs`;
    throw new InputError(cause, "`assay runs` lists the runs; --ledger names another ledger");
  }
  return { records, blobs, runs };
}

/**
 * The same evidence, once it has verified.
 * @throws RecordRefused if it does not
 */
export async function selectEvidence(catalogue: Catalogue, ids: readonly string[]): Promise<Selection> {
  const { ledger } = catalogue;
  const { records, blobs, runs } = gatherEvidence(catalogue, ids);
  const hashes = new Map(records.map(({ node, hash }) => [node, hash]));
  // The catalogue passes over a second record of an activity. Verification has to see it.
  const rivals = catalogue.all
    .filter(({ node, hash }) => !isContentNode(node) && hash !== (hashes.get(node) ?? hash))
    .flatMap((entry) => catalogue.read(entry) ?? []);
  const inventory = inventoryOf({ records: [...records, ...rivals], blobs }, ({ hash }) => ledger.recordPath(hash));
  refuseViolations((await verifyInventory(inventory, ledger.directory, undefined, catalogue.onProgress)).findings);
  return { records, blobs, runs };
}
