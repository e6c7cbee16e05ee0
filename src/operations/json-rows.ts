// Cuts SPARQL JSON results into batches of rows, which JSON.parse reads several times as fast as a streaming parser.

import { attempt } from "../errors.js";
import { isObject, isTextList, jsonSolution } from "./results-json.js";
import type { RowReader, Solution } from "./results-term.js";

const [QUOTE, COMMA, BACKSLASH] = [34, 44, 92];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];
/** The list of rows lies in the document and its `results`. */
const LIST_DEPTH = 3;
/** Of all that is not a row. It is parsed again for each of its lists. */
const FRAME = { longest: 16 * 2 ** 20, mostLists: 100 };

/** Whether a list that opens after this text is `results.bindings`. An earlier one of that name has been left empty. */
function opensRows(frame: string): boolean {
  return attempt(() => JSON.parse(`${frame}0}}`).results.bindings) === 0;
}

/** It only finds where rows end. Every character still passes through JSON.parse, with the rows or with their frame. */
export class JsonRowReader implements RowReader {
  /** The document so far, without its rows. */
  #frame = "";
  /** The rows that have begun and are not yet read; undefined outside their list. */
  #waiting: string | undefined;
  #rows = 0;
  #lists = 0;
  #afterComma = false;
  #depth = 0;
  #inString = false;
  /** Whether the last piece ended in a backslash. */
  #escaped = false;
  /** In the present piece, the last comma between two rows. */
  #comma = -1;

  constructor(private readonly onRow: (solution: Solution) => void) {}

  write(text: string): void {
    for (let from = 0; from < text.length; ) {
      const end = this.#nextBracket(text, from);
      if (this.#waiting === undefined) {
        this.#frame += text.slice(from, end);
        if (text[end] === "[" && this.#lists++ < FRAME.mostLists && opensRows(this.#frame)) this.#waiting = "";
        this.#frame += text.charAt(end);
      } else if (end < text.length) {
        this.#read(this.#waiting + text.slice(from, end), false);
        this.#waiting = undefined;
        this.#frame += text.charAt(end);
      } else if (this.#comma >= from) {
        this.#read(this.#waiting + text.slice(from, this.#comma), true);
        this.#waiting = text.slice(this.#comma + 1);
      } else this.#waiting += text.slice(from);
      from = end + 1;
    }
    if (this.#frame.length > FRAME.longest) throw new SyntaxError("most of it is not rows");
  }

  end(): readonly string[] {
    const document: unknown = JSON.parse(this.#frame);
    const variables = isObject(document) && isObject(document.head) ? document.head.vars : undefined;
    // A document that is this long and holds no row is something other than results.
    if (!isTextList(variables) || this.#rows === 0) throw new SyntaxError("it has no variables or no rows");
    return variables;
  }

  #read(rows: string, beforeComma: boolean): void {
    const batch: unknown[] = JSON.parse(`[${rows}]`);
    if (batch.length === 0 && (beforeComma || this.#afterComma)) throw new SyntaxError("a comma has no row beside it");
    this.#afterComma = beforeComma;
    this.#rows += batch.length;
    for (const row of batch) this.onRow(jsonSolution(row));
  }

  /** Where something next opens or closes at the depth of the list of rows, or else the text's length. */
  #nextBracket(text: string, from: number): number {
    let [at, depth, inString, comma] = [this.#escaped ? from + 1 : from, this.#depth, this.#inString, -1];
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (inString) {
        if (code === BACKSLASH) at++;
        else if (code === QUOTE) inString = false;
      } else if (code === QUOTE) inString = true;
      else if (code === COMMA) comma = depth === LIST_DEPTH ? at : comma;
      else if ((code === OPEN_LIST || code === OPEN_OBJECT) && ++depth === LIST_DEPTH) break;
      else if ((code === CLOSE_LIST || code === CLOSE_OBJECT) && depth-- === LIST_DEPTH) break;
    }
    [this.#depth, this.#inString, this.#comma, this.#escaped] = [depth, inString, comma, at > text.length];
    return Math.min(at, text.length);
  }
}
