/* A request with its own data, and what the reference says of it. */
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writeQuads } from "../../operations/quads.js";
import { Reference } from "../../operations/reference/client.js";
import { Evaluator } from "../../operations/reference/evaluator.js";
import type { Referee } from "../../operations/reference/judging.js";
import type { Ruling } from "../../operations/reference/question.js";
import type { RdfFile } from "../../operations/session.js";
import { changed, emptyDataset, type Quad } from "../../reference/sparql/dataset.js";
import type { Gear } from "../../reference/sparql/solution.js";

export interface Case {
  readonly quads: readonly Quad[];
  /** A query or an update. */
  readonly text: string;
}

/** Up to here the reference works in this thread, with no budget. Cutting a query can leave a product of its patterns. */
export const SMALL_QUADS = 100;

/** The reference on a small dataset. It remembers its last rulings, since each is asked for twice. */
export function refereeOn(quads: readonly Quad[], gear?: Gear): Referee {
  const evaluator = new Evaluator(changed(emptyDataset(), "plus", quads), gear);
  const rulings = new Map<string, Ruling>();
  return {
    async ask(question) {
      const key = JSON.stringify(question);
      const ruling = rulings.get(key) ?? evaluator.rule(question);
      if (rulings.size > 16) rulings.clear();
      rulings.set(key, ruling);
      return ruling;
    },
  };
}

/** One dataset at a time: as files when they are wanted, and with the reference on it. */
export class Table {
  #current?: { readonly quads: readonly Quad[]; file?: RdfFile; referee?: Referee };

  constructor(
    private readonly scratch: string,
    private readonly limits: { readonly timeoutSeconds: number; readonly signal: AbortSignal },
  ) {}

  async file(quads: readonly Quad[]): Promise<RdfFile> {
    const current = await this.#turnTo(quads);
    current.file ??= await writeQuads(quads, this.scratch);
    return current.file;
  }

  async referee(quads: readonly Quad[]): Promise<Referee> {
    const current = await this.#turnTo(quads);
    if (quads.length <= SMALL_QUADS) current.referee ??= refereeOn(quads);
    else {
      const file = await this.file(quads);
      current.referee ??= new Reference(
        { file, hash: "" },
        { ...this.limits, cache: join(dirname(file.path), "answers") },
      );
    }
    return current.referee;
  }

  async clear(): Promise<void> {
    const { referee, file } = this.#current ?? {};
    this.#current = undefined;
    if (referee instanceof Reference) await referee.stop();
    if (file) await rm(dirname(file.path), { recursive: true, force: true });
  }

  async #turnTo(quads: readonly Quad[]): Promise<{ file?: RdfFile; referee?: Referee }> {
    if (this.#current?.quads !== quads) await this.clear();
    this.#current ??= { quads };
    return this.#current;
  }
}
