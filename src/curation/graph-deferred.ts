/*
 * A large graph of which only the tuples were asked for is cleaned, hashed and recorded. Its tables, and the parts of its
 * profile that need it in memory, are made when they are first wanted.
 */
import { InputError } from "../errors.js";
import type { Ledger } from "../evidence/ledger.js";
import { deferral } from "./graph-cache.js";
import type { Watch } from "./watch.js";

/** Draws such a graph again, and records that. For any other dataset it does nothing, and returns false. */
export async function completeGraph(ledger: Ledger, contentHash: string, watch: Watch): Promise<boolean> {
  const deferred = await deferral(ledger, contentHash);
  if (!deferred) return false;
  const { generatorOf } = await import("../datasets/distributed/share.js");
  const { generateGraph } = await import("./graph-generate.js");
  const { signal, onProgress } = watch;
  const { recipe, skipProfile } = deferred;
  const { json } = await generateGraph(ledger, await generatorOf(recipe), { signal, onProgress, skipProfile });
  if (json.contentHash === contentHash) return true;
  throw new InputError(
    `the recipe that the ledger's cache has for ${contentHash} gives another graph`,
    "generate the graph again",
  );
}
