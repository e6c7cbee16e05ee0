/** The ids, pairs, rows or triples in one request. A SPARQL store parses them as text, and some refuse many more. */
export const PORTION = 1000;

export function* portionsOf<Item>(items: readonly Item[]): Generator<readonly Item[]> {
  for (let at = 0; at < items.length; at += PORTION) yield items.slice(at, at + PORTION);
}
