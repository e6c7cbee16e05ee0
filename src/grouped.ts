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

/** The value under a key, which is made and kept if there is none yet. */
export function valueIn<Key, Value>(
  map: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  make: () => Value,
): Value {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}

const groupings = new WeakMap<object, Map<string, unknown>>();

/**
 * As `grouped`, for looking items up in a loop. The list is indexed once, so it must not change afterwards.
 * @param way a name for `keyOf`, which tells it from other ways of grouping the same list
 */
export function groupedOnce<Item, Key>(
  items: readonly Item[],
  way: string,
  keyOf: (item: Item) => Key,
): ReadonlyMap<Key, readonly Item[]> {
  const ways = valueIn(groupings, items, () => new Map<string, unknown>());
  return valueIn(ways, way, () => grouped(items, keyOf)) as Map<Key, Item[]>;
}

/** Items are indexed by no more than this many of their first characters. */
const INITIAL = 4;

/** The items whose text begins with a prefix, in any letter case and in their order. `way` is as for `groupedOnce`. */
export function beginningWith<Item>(
  items: readonly Item[],
  way: string,
  textOf: (item: Item) => string | undefined,
  prefix: string,
): Item[] {
  const lower = prefix.toLowerCase();
  const length = Math.min(lower.length, INITIAL);
  const near = groupedOnce(items, `${length} of ${way}`, (item) => textOf(item)?.toLowerCase().slice(0, length));
  return near.get(lower.slice(0, length))?.filter((item) => textOf(item)?.toLowerCase().startsWith(lower)) ?? [];
}

const placesByName = new WeakMap<object, Map<string, number>>();

/** Where the first item of a name is, or -1. The list is indexed once, so it must not change afterwards. */
export function placeByName(items: readonly { readonly name: string }[], name: string): number {
  const index = () => new Map(items.map((item, at) => [item.name, at] as const).reverse());
  return valueIn(placesByName, items, index).get(name) ?? -1;
}

/** The item at `placeByName`. */
export function findByName<Item extends { readonly name: string }>(
  items: readonly Item[] | undefined,
  name: string,
): Item | undefined {
  return items?.[placeByName(items, name)];
}

/** The items numbered from 0 up to `count`, `size` at a time. Each batch is made when it is asked for. */
export function* inBatches<Item>(count: number, size: number, itemAt: (index: number) => Item): Generator<Item[]> {
  for (let first = 0; first < count; first += size) {
    yield Array.from({ length: Math.min(size, count - first) }, (_, at) => itemAt(first + at));
  }
}

/** How many of the places from 0 up to `count` a test holds for, where those come first. It is a binary search. */
export function countWhile(count: number, holds: (place: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (holds(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
