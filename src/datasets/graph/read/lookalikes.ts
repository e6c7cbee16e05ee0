import type { VertexIds } from "../graph.js";
import { quoted } from "./file.js";

/** Beyond this, ids are not typed by people, and the search would double their memory. */
const MAX_IDS = 100_000;

/** Ids are compared byte by byte, so a name that is typed in two ways splits its vertex. */
export function warnOfLookalikes(
  { path, warn }: { path: string; warn: (message: string) => void },
  ids: VertexIds,
): void {
  if (ids.kind !== "text" || ids.values.length > MAX_IDS) return;
  const seen = new Map<string, string>();
  for (const id of ids.values) {
    const folded = id.normalize("NFKC").toLowerCase().trim();
    const other = seen.get(folded);
    if (other !== undefined) {
      const pair = `${quoted(other)} and ${quoted(id)}`;
      warn(`${path}: ids such as ${pair} differ only in letter case, spaces or Unicode form, and are two vertices`);
      return;
    }
    seen.set(folded, id);
  }
}
