/* A request with its own data, and what the reference says of it. */
import { randomUUID } from "node:crypto";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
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
const LINES_AT_ONCE = 10_000;

export function nQuads(quads: readonly Quad[]): string {
  return quads.map((quad) => `${quad.filter(Boolean).join(" ")} .\n`).join("");
}

function* pieces(quads: readonly Quad[]): Generator<string> {
  for (let at = 0; at < quads.length; at += LINES_AT_ONCE) yield nQuads(quads.slice(at, at + LINES_AT_ONCE));
}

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
  #current?: { readonly quads: readonly Quad[]; folder?: string; file?: RdfFile; referee?: Referee };

  constructor(
    private readonly scratch: string,
    private readonly limits: { readonly timeoutSeconds: number; readonly signal: AbortSignal },
  ) {}

  async file(quads: readonly Quad[]): Promise<RdfFile> {
    const current = await this.#turnTo(quads);
    if (current.file) return current.file;
    const folder = join(this.scratch, randomUUID());
    const [path, namedPath] = [join(folder, "data.nt"), join(folder, "named.nq")];
    const [triples, named] = [quads.filter((quad) => !quad[3]), quads.filter((quad) => quad[3])];
    await mkdir(folder);
    await writeFile(path, pieces(triples));
    await writeFile(namedPath, pieces(named));
    const graphs = [...new Set(named.map((quad) => quad[3] as string))];
    const file: RdfFile = {
      path,
      format: "ntriples",
      triples: triples.length,
      ...(named.length > 0 && { named: { path: namedPath, quads: named.length, graphs } }),
    };
    return Object.assign(current, { folder, file }).file;
  }

  async referee(quads: readonly Quad[]): Promise<Referee> {
    const current = await this.#turnTo(quads);
    if (quads.length <= SMALL_QUADS) current.referee ??= refereeOn(quads);
    current.referee ??= new Reference(
      { file: await this.file(quads), hash: "" },
      { ...this.limits, cache: join(current.folder as string, "answers") },
    );
    return current.referee;
  }

  async clear(): Promise<void> {
    const { referee, folder } = this.#current ?? {};
    this.#current = undefined;
    if (referee instanceof Reference) await referee.stop();
    if (folder) await rm(folder, { recursive: true, force: true });
  }

  async #turnTo(quads: readonly Quad[]): Promise<{ folder?: string; file?: RdfFile; referee?: Referee }> {
    if (this.#current?.quads !== quads) await this.clear();
    this.#current ??= { quads };
    return this.#current;
  }
}
