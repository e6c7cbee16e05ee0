/** The items by key, each group in their order. Node 20 lacks `Map.groupBy`. */
export function grouped<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The items numbered from 0 up to `count`, `size` at a time. Each batch is made when it is asked for. */
export function* inBatches<Item>(count: number, size: number, itemAt: (index: number) => Item): Generator<Item[]> {
  for (let first = 0; first < count; first += size) {
    yield Array.from({ length: Math.min(size, count - first) }, (_, at) => itemAt(first + at));
  }
}
