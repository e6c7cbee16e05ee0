/* A request with its own data, and what the reference says of it. */
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writeQuads } from "../../operations/quads.js";
import { Reference } from "../../operations/reference/client.js";
import { Evaluator } from "../../operations/reference/evaluator.js";
import type { Referee } from "../../operations/reference/judging.js";
import { type GearName, type Ruling, STATE_QUERIES } from "../../operations/reference/question.js";
import type { RdfFile } from "../../operations/session.js";
import type { Trail } from "../../operations/trail.js";
import { Unanswerable } from "../../reference/sparql/algebra.js";
import { changed, type Dataset, DEFAULT, emptyDataset, graphOf, type Quad } from "../../reference/sparql/dataset.js";
import { indexed } from "../../reference/sparql/indexed.js";
import { parseUpdate } from "../../reference/sparql/parser/parse.js";
import type { Gear } from "../../reference/sparql/solution.js";
import { applyUpdates, type Store } from "../../reference/sparql/update.js";
import { hasKeyword, queryFormOf } from "../../sparql-tokens.js";
import { isWithinRules } from "./reasoning.js";

/** How a case is asked and judged, if not as the hunt's own are. */
export type Rules = Omit<Trail, "requests" | "united">;

export interface Case {
  readonly quads: readonly Quad[];
  /** Updates that are sent first, one by one. */
  readonly before?: readonly string[];
  /** A query or an update. */
  readonly text: string;
  readonly rules?: Rules;
}

export const isUpdate = (text: string): boolean => queryFormOf(text) === undefined;

/** Some data as `Trail.united` has it. @param named whether its graphs are asked for by name too */
function unitedOf(quads: readonly Quad[], named: boolean): Quad[] {
  const kept = quads.filter(isWithinRules);
  const triples = kept.map(([subject, predicate, object]): Quad => [subject, predicate, object]);
  return quadsOf(changed(emptyDataset(), "plus", named ? [...triples, ...kept] : triples));
}

/** A case for each query of a trail and for an update that ends it, the last first. */
export function casesOf(data: readonly Quad[], { requests, united, ...stated }: Trail): Case[] {
  const quads = united
    ? unitedOf(
        data,
        requests.some((text) => hasKeyword(text, "GRAPH")),
      )
    : data;
  const given = united && stated.entailment ? { ...stated, owl: true, entailsMore: true } : stated;
  const rules = Object.values(given).some(Boolean) ? given : undefined;
  const readsBack = requests.length > 1 && Object.values<string>(STATE_QUERIES).includes(requests.at(-1) ?? "");
  const asked = readsBack && isUpdate(requests.at(-2) ?? "") ? requests.slice(0, -1) : requests;
  const [updates, cases] = [[] as string[], [] as Case[]];
  // Cases with the same updates share their list, so that a store is given them once.
  let before: readonly string[] | undefined;
  for (const [at, text] of asked.entries()) {
    if (at < asked.length - 1 && isUpdate(text)) updates.push(text);
    else {
      if (updates.length > (before?.length ?? 0)) before = [...updates];
      cases.push({ quads, before, text, rules });
    }
  }
  return cases.reverse();
}

export function quadsOf(dataset: Dataset): Quad[] {
  return [DEFAULT, ...dataset.named.keys()].flatMap((graph): Quad[] => {
    const triples = graphOf(dataset, graph).triples();
    return graph === DEFAULT ? triples : triples.map((triple) => [...triple, graph]);
  });
}

/** What some updates make of some data, unless the standard leaves that open. */
export function quadsAfter(quads: readonly Quad[], updates: readonly string[]): Quad[] | undefined {
  try {
    const loaded: Store = { dataset: changed(emptyDataset(), "plus", quads) };
    const store = updates.reduce((state, text) => applyUpdates(parseUpdate(text), state, indexed), loaded);
    return store.doubt || store.open?.size ? undefined : quadsOf(store.dataset);
  } catch (error) {
    if (error instanceof Unanswerable) return undefined;
    throw error;
  }
}

/** Up to here the reference works in this thread, with no budget. Cutting a query can leave a product of its patterns. */
export const SMALL_QUADS = 100;

/** The reference on a small dataset. It remembers its last rulings, since each is asked for twice. */
export function refereeOn(quads: readonly Quad[], gear?: Gear): Referee {
  const evaluator = new Evaluator(changed(emptyDataset(), "plus", quads), gear);
  const rulings = new Map<string, Ruling>();
  return {
    async ask({ state, ...question }) {
      const key = JSON.stringify([state?.id, question]);
      for (let one = state; one; one = one.before) evaluator.learn({ ...one, before: one.before?.id });
      const ruling = rulings.get(key) ?? evaluator.rule(question, state?.id);
      if (rulings.size > 16) rulings.clear();
      rulings.set(key, ruling);
      return ruling;
    },
  };
}

interface Laid {
  readonly quads: readonly Quad[];
  file?: RdfFile;
  referee?: Referee;
  readonly threads: Map<GearName, Reference>;
}

/** One dataset at a time: as files when they are wanted, and with the reference on it. */
export class Table {
  #current?: Laid;
  #empty?: Promise<RdfFile>;

  constructor(
    private readonly scratch: string,
    private readonly limits: { readonly timeoutSeconds: number; readonly signal: AbortSignal },
  ) {}

  async file(quads: readonly Quad[]): Promise<RdfFile> {
    const current = await this.#turnTo(quads);
    current.file ??= await writeQuads(quads, this.scratch);
    return current.file;
  }

  /** It leaves the current dataset where it is, which a reference may still have to read. */
  emptyFile(): Promise<RdfFile> {
    this.#empty ??= writeQuads([], this.scratch);
    return this.#empty;
  }

  async referee(quads: readonly Quad[]): Promise<Referee> {
    const current = await this.#turnTo(quads);
    current.referee ??= quads.length <= SMALL_QUADS ? refereeOn(quads) : await this.reference(quads, "indexed");
    return current.referee;
  }

  /** In a thread of its own, and within its budget. */
  async reference(quads: readonly Quad[], gear: GearName): Promise<Reference> {
    const [{ threads }, file] = [await this.#turnTo(quads), await this.file(quads)];
    const options = { ...this.limits, gear, cache: join(dirname(file.path), "answers") };
    const reference = threads.get(gear) ?? new Reference({ file, hash: "" }, options);
    threads.set(gear, reference);
    return reference;
  }

  async clear(): Promise<void> {
    const { threads, file } = this.#current ?? {};
    this.#current = undefined;
    for (const reference of threads?.values() ?? []) await reference.stop();
    if (file) await rm(dirname(file.path), { recursive: true, force: true });
  }

  async #turnTo(quads: readonly Quad[]): Promise<Laid> {
    if (this.#current?.quads !== quads) await this.clear();
    this.#current ??= { quads, threads: new Map() };
    return this.#current;
  }
}
