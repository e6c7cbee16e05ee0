import { EventEmitter } from "node:events";
import type { Quad } from "@rdfjs/types";
import { InputError, messageOf } from "../../errors.js";
import { TurtleParser } from "../../turtle-parser.js";
import { caseKeeping } from "./language-tags.js";

/** Relative IRIs resolve against this, so that a file gives the same triples wherever it lies. */
export const RDF_BASE = "https://import.invalid/";

/** Turns pieces of text into batches of quads. `bytes` is the length of the whole text. JSON-LD takes no `base`. */
export type Reader = (
  text: AsyncIterable<string>,
  file: { name: string; bytes: number; base?: string },
) => AsyncIterable<Quad[]>;

export function syntaxError(
  name: string,
  line: number | string | undefined,
  format: string,
  cause: string,
): InputError {
  return new InputError(
    `${name}${line ? `, line ${line},` : ""} is not ${format}: ${cause.slice(0, 300)}`,
    "correct it or, if the file is in another format, give it that format's extension",
  );
}

export function turtleFamily(format: string): Reader {
  return async function* (text, { name, base = RDF_BASE }) {
    const input = new EventEmitter();
    const quads: Quad[] = [];
    new TurtleParser({ format, baseIRI: base, factory: caseKeeping }).parse(input, (error, quad) => {
      if (quad) quads.push(quad);
      if (!error) return;
      const [, cause = messageOf(error), line] = /^(.*) on line (\d+)\.$/s.exec(messageOf(error)) ?? [];
      throw syntaxError(name, line, format, cause);
    });
    for await (const piece of text) {
      input.emit("data", piece);
      yield quads.splice(0);
    }
    input.emit("end");
    yield quads;
  };
}
