import { closeSync, openSync, readSync } from "node:fs";
import { fromRdfJs, type RdfJsTerm, type Term, XSD } from "../../terms.js";
import { TurtleParser } from "../../turtle-parser.js";
import { type Dataset, DEFAULT, emptyDataset, withGraphs } from "./dataset.js";
import { Bytes } from "./dictionary.js";
import { Graph } from "./graph.js";

const CHUNK_BYTES = 2 ** 20;
const [LINE_FEED, SPACE, BACKSLASH] = [10, 32, 92];

/** A file in pieces that end with a line. Each is overwritten by the next. */
function* piecesOf(path: string): Generator<Buffer> {
  const file = openSync(path, "r");
  try {
    let [buffer, held] = [Buffer.allocUnsafe(CHUNK_BYTES), 0];
    for (;;) {
      if (held === buffer.length) buffer = Buffer.concat([buffer], 2 * held);
      const read = readSync(file, buffer, held, buffer.length - held, null);
      const end = read === 0 ? held : buffer.lastIndexOf(LINE_FEED, held + read - 1) + 1;
      yield buffer.subarray(0, end);
      if (read === 0) return;
      held = buffer.copy(buffer, 0, end, held + read);
    }
  } finally {
    closeSync(file);
  }
}

/** A list of ids that grows. */
class IdList {
  #ids = new Int32Array(48);
  #length = 0;

  push(s: number, p: number, o: number): void {
    if (this.#length === this.#ids.length) {
      const larger = new Int32Array(2 * this.#length);
      larger.set(this.#ids);
      this.#ids = larger;
    }
    this.#ids[this.#length++] = s;
    this.#ids[this.#length++] = p;
    this.#ids[this.#length++] = o;
  }

  get ids(): Int32Array {
    return this.#ids.subarray(0, this.#length);
  }
}

/** A literal may be written with more escapes than src/terms.ts gives it. */
function literalIn(written: string): Term {
  if (!/\\[^"\\nr]/.test(written.replaceAll("\\\\", ""))) return written;
  const [quad] = new TurtleParser({ format: "N-Triples" }).parse(`<urn:s> <urn:p> ${written} .`);
  return fromRdfJs(quad?.object as RdfJsTerm);
}

const AS_STRING = Buffer.from(`^^<${XSD}string>`);

/** Whether the term that ends here has the datatype that a plain literal has anyway. */
function endsInString(piece: Buffer, end: number): boolean {
  for (let back = 1; back <= AS_STRING.length; back++) {
    if (piece[end - back] !== AS_STRING[AS_STRING.length - back]) return false;
  }
  return true;
}

/**
 * Reads files that we wrote ourselves: one statement on a line, with one space between its terms.
 * @param quads the named graphs, as N-Quads
 */
export function loadDataset(triples: string, quads?: string): Dataset {
  const empty = emptyDataset();
  const { dictionary } = empty.default;
  const lists = new Map<number, IdList>();
  for (const path of quads === undefined ? [triples] : [triples, quads]) {
    for (const piece of piecesOf(path)) {
      const bytes = new Bytes(piece);
      let backslash = piece.indexOf(BACKSLASH);
      for (
        let start = 0, end = piece.indexOf(LINE_FEED);
        end >= 0;
        start = end + 1, end = piece.indexOf(LINE_FEED, start)
      ) {
        if (end === start) continue;
        const second = piece.indexOf(SPACE, start) + 1;
        const third = piece.indexOf(SPACE, second) + 1;
        const fourth = path === quads ? piece.lastIndexOf(SPACE, end - 3) + 1 : end - 1;
        const graph = path === quads ? dictionary.idOf(bytes, fourth, end - 2, true) : 0;
        const escaped = backslash >= 0 && backslash < end;
        if (escaped) backslash = piece.indexOf(BACKSLASH, end);
        const stop = endsInString(piece, fourth - 1) ? fourth - 1 - AS_STRING.length : fourth - 1;
        const object = escaped
          ? dictionary.add(literalIn(piece.toString("utf8", third, stop)))
          : dictionary.idOf(bytes, third, stop, true);
        const list = lists.get(graph) ?? (lists.set(graph, new IdList()).get(graph) as IdList);
        list.push(
          dictionary.idOf(bytes, start, second - 1, true),
          dictionary.idOf(bytes, second, third - 1, true),
          object,
        );
      }
    }
  }
  return withGraphs(
    empty,
    [...lists].map(([id, { ids }]) => [id ? dictionary.term(id) : DEFAULT, new Graph(dictionary).plus(ids)]),
  );
}
