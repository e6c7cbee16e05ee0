/* The outline of BSBM's data: its tree of types, and who publishes what. Everything is numbered from 1. */
import type { JavaRandom } from "../java-random.js";
import { drawCount, drawLengths, freshStreams, type Lengths } from "./draws.js";

export interface ProductType {
  readonly number: number;
  /** The root's is 0. */
  readonly depth: number;
  readonly parent?: ProductType;
  /** Its own, without those of its ancestors. */
  readonly features: readonly number[];
}

/** Counts include what is held back for updates. */
export interface BsbmModel {
  readonly products: number;
  readonly offers: number;
  readonly reviews: number;
  readonly producers: number;
  readonly vendors: number;
  readonly sites: number;
  /** In the order of their numbers, which is breadth first. */
  readonly types: readonly ProductType[];
  readonly leaves: readonly ProductType[];
  /** The root's level comes first. */
  readonly lastTypeOfLevel: readonly number[];
  /** The words in the label and comment of each feature. They share a stream with the numbers of features. */
  readonly features: readonly Lengths[];
  producerOf(product: number): number;
  vendorOf(offer: number): number;
  siteOf(review: number): number;
}

export function bsbmModel(products: number): BsbmModel {
  const streams = freshStreams();
  const [offers, reviews] = [20 * products, 10 * products];
  const { levels, features } = treeOf(products, streams.features.values);
  const producerOf = owners(products, 50, streams.producers.sizes);
  const vendorOf = owners(offers, 2000, streams.vendors.sizes);
  const siteOf = owners(reviews, 10_000, streams.sites.sizes);
  return {
    products,
    offers,
    reviews,
    producers: producerOf(products),
    vendors: vendorOf(offers),
    sites: siteOf(reviews),
    types: levels.flat(),
    leaves: levels.at(-1) ?? [],
    lastTypeOfLevel: levels.map((level) => level.at(-1)?.number ?? 0),
    features,
    producerOf,
    vendorOf,
    siteOf,
  };
}

/** A type and its ancestors, the root last. */
export function lineageOf(type: ProductType): ProductType[] {
  return [type, ...(type.parent ? lineageOf(type.parent) : [])];
}

/** The children of each type, level by level. */
function branchingOf(products: number): number[] {
  const magnitude = Math.fround(Math.log10(Math.max(10, products)));
  const middle = Array.from({ length: Math.round(magnitude / 2) - 1 }, () => 8);
  const last = 2 << (Math.round(Math.fround(Math.fround(1.5 * magnitude) + 1)) % 3);
  return [2 * Math.round(magnitude), ...middle, last];
}

function treeOf(products: number, random: JavaRandom): { levels: ProductType[][]; features: Lengths[] } {
  const branching = branchingOf(products);
  const deepest = branching.length;
  const weights = (deepest * (deepest + 1)) / 2 - 1;
  const features: Lengths[] = [];
  let types = 1;
  const childOf = (parent: ProductType): ProductType => {
    const depth = parent.depth + 1;
    const weight = Math.min(depth + 1, deepest);
    const length = random.between(Math.floor((35 * weight) / weights), Math.floor((75 * weight) / weights));
    return {
      number: ++types,
      depth,
      parent,
      features: Array.from({ length }, () => features.push(drawLengths(random))),
    };
  };
  const levels: ProductType[][] = [[{ number: 1, depth: 0, features: [] }]];
  for (const length of branching) {
    levels.push((levels.at(-1) ?? []).flatMap((parent) => Array.from({ length }, () => childOf(parent))));
  }
  return { levels, features };
}

/** Shares 1..total out in runs of a drawn length, and tells which run holds a number. */
function owners(total: number, average: number, random: JavaRandom): (number: number) => number {
  const ends = [0];
  for (let end = 0; end < total; ends.push(end)) end += drawCount(random, average) + 1;
  return (number) => {
    let [below, owner] = [0, ends.length - 1];
    while (owner - below > 1) {
      const middle = (below + owner) >>> 1;
      if ((ends[middle] as number) < number) below = middle;
      else owner = middle;
    }
    return owner;
  };
}
