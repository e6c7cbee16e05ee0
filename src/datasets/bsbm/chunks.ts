/* BSBM's two files: the data to load, and the products that are held back from it as transactions. */
import { Bytes } from "../bytes.js";
import type { Chunk } from "../rdf-generator.js";
import { drawEntities } from "./draw-entities.js";
import type { Entity } from "./entities.js";
import type { BsbmModel } from "./model.js";
import { ENTITY_BYTES, EntityWriter } from "./ntriples.js";
import { END_OF_TRANSACTION } from "./transactions.js";
import type { Words } from "./words.js";

export interface Plan {
  readonly model: BsbmModel;
  readonly forwardChaining: boolean;
  /** The last products, each with its offers and reviews, that are held back. */
  readonly transactions: number;
  readonly words: Words;
}

const CHUNK_BYTES = 1 << 20;

/** A product's offers and reviews lie all over the data, so one pass gathers only so many, to bound its memory. */
const TRANSACTIONS_PER_PASS = 2500;

/** The product with which an entity would be held back, or 0. */
function productOf(entity: Entity): number {
  return entity.kind === "product" ? entity.number : "product" in entity ? entity.product : 0;
}

/** Its steps are the products, offers and reviews. */
export function dataChunks(plan: Plan): Generator<Chunk> {
  const last = plan.model.products - plan.transactions;
  return chunksOf(plan, drawEntities(plan.model), (entity) => productOf(entity) <= last);
}

export function* transactionChunks(plan: Plan, perPass = TRANSACTIONS_PER_PASS): Generator<Uint8Array> {
  for (const { bytes } of chunksOf(plan, heldBack(plan, perPass), () => true)) yield bytes;
}

function* heldBack({ model, transactions }: Plan, perPass: number): Generator<Entity | string> {
  for (let first = model.products - transactions + 1; first <= model.products; first += perPass) {
    const held = Array.from({ length: Math.min(perPass, model.products - first + 1) }, (): Entity[] => []);
    for (const entity of drawEntities(model)) {
      if (productOf(entity) >= first) held[productOf(entity) - first]?.push(entity);
    }
    for (const entities of held) yield* [...entities, END_OF_TRANSACTION];
  }
}

function* chunksOf(
  plan: Plan,
  items: Iterable<Entity | string>,
  wanted: (entity: Entity) => boolean,
): Generator<Chunk> {
  const writer = new EntityWriter(plan.model, plan.forwardChaining, plan.words);
  let [out, spare] = [new Bytes(CHUNK_BYTES + ENTITY_BYTES), new Bytes(CHUNK_BYTES + ENTITY_BYTES)];
  let [triples, steps] = [0, 0];
  for (const item of items) {
    if (typeof item === "string") out.appendText(item);
    else {
      if (wanted(item)) triples += writer.write(out, item);
      if (productOf(item) > 0) steps++;
    }
    if (out.length < CHUNK_BYTES) continue;
    yield { bytes: out.contents(), triples, steps };
    [out, spare, triples, steps] = [spare, out, 0, 0];
    out.length = 0;
  }
  yield { bytes: out.contents(), triples, steps };
}
