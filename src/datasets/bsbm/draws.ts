import { JavaRandom } from "../java-random.js";
import { quickNormal } from "./quick-normal.js";

export const SEED = 53223436;

/** An index, by one draw: the first whose cumulative share reaches it. */
export function weighted(shares: readonly number[]): (random: JavaRandom) => number {
  const before = (end: number): number => shares.slice(0, end).reduce((sum, share) => sum + share);
  const bounds = shares.slice(1).map((_, at) => before(at + 1) / before(shares.length));
  return (random) => {
    const unit = random.nextDouble();
    let index = 0;
    while (index < bounds.length && unit > (bounds[index] as number)) index++;
    return index;
  };
}

/** Each country, with its language and its share in per cent. */
export const COUNTRIES: ReadonlyMap<string, { readonly language: string; readonly share: number }> = new Map([
  ["US", { language: "en", share: 40 }],
  ["GB", { language: "en", share: 10 }],
  ["JP", { language: "ja", share: 10 }],
  ["CN", { language: "zh", share: 10 }],
  ["DE", { language: "de", share: 5 }],
  ["FR", { language: "fr", share: 5 }],
  ["ES", { language: "es", share: 5 }],
  ["RU", { language: "ru", share: 5 }],
  ["KR", { language: "ko", share: 5 }],
  ["AT", { language: "de", share: 5 }],
]);

const CODES = [...COUNTRIES.keys()];
const countryIndex = weighted([...COUNTRIES.values()].map(({ share }) => share));

export const drawCountry = (random: JavaRandom): string => CODES[countryIndex(random)] as string;

/** A normal value with a deviation of 1, drawn again until it lies in 0..limit. */
function normalWithin(random: JavaRandom, mean: number, limit: number): number {
  for (;;) {
    const value = mean + quickNormal(random.nextDouble());
    if (value >= 0 && value <= limit) return value;
  }
}

/** A count from 0, which falls half a unit short of `average`. */
export function drawCount(random: JavaRandom, average: number): number {
  return Math.floor((normalWithin(random, 3, Number.POSITIVE_INFINITY) / 3) * average);
}

/** One of 1..most, where 0..limit of a bell around `mean` is stretched over that range. */
export function drawBell(random: JavaRandom, mean: number, limit: number, most: number): number {
  return Math.floor((normalWithin(random, mean, limit) / limit) * most + 1);
}

/** In words. */
export interface Lengths {
  readonly label: number;
  readonly comment: number;
}

export function drawLengths(random: JavaRandom, shortestComment = 20, longestComment = 50): Lengths {
  return { label: random.between(1, 3), comment: random.between(shortestComment, longestComment) };
}

/** In milliseconds since 1970. */
export function drawInstant(random: JavaRandom, from: number, to: number): number {
  return Math.floor(random.nextDouble() * (to - from) + from);
}

/** Named streams, seeded in the order of their names. */
export function streamsOf<const Name extends string>(seeds: JavaRandom, ...names: Name[]): Record<Name, JavaRandom> {
  return Object.fromEntries(names.map((name) => [name, seeds.split()])) as Record<Name, JavaRandom>;
}

/** All streams, at their start. The order in which they are seeded is part of the benchmark. */
export function freshStreams() {
  const master = new JavaRandom(SEED);
  return {
    words: streamsOf(master, "labels", "texts", "names"),
    types: streamsOf(master, "dates", "values"),
    features: streamsOf(master, "values", "dates"),
    producers: streamsOf(master, "dates", "values", "countries", "sizes", "seeds"),
    vendors: streamsOf(master, "dates", "values", "countries", "sizes", "seeds"),
    sites: streamsOf(master, "dates", "values", "countries", "reviewDates", "rated", "products", "sizes", "reviews"),
  } as const;
}

export type Streams = ReturnType<typeof freshStreams>;
