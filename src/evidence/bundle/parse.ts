import { isUtf8 } from "node:buffer";
import type { Quad } from "@rdfjs/types";
import { Parser } from "n3";
import { InputError, messageOf } from "../../errors.js";

/** Relative IRIs resolve against this, so that a file gives the same records wherever it lies. */
export const BASE = "https://import.invalid/";

/** The largest file of results that is parsed: about 400 ReMark runs as N-Triples. */
export const MAX_TEXT_BYTES = 50 * 2 ** 20;

export function decodeText(bytes: Uint8Array, source: string): string {
  if (bytes.length > MAX_TEXT_BYTES)
    throw new InputError(`${source} is larger than 50 MB`, "split it, or send a bundle");
  if (!isUtf8(bytes)) throw new InputError(`${source} is not UTF-8 text`, "save it as UTF-8");
  return new TextDecoder().decode(bytes);
}

/** Turtle, of which N-Triples is a part. */
export function parseTurtle(text: string, source: string): Quad[] {
  try {
    return new Parser({ format: "Turtle", baseIRI: BASE }).parse(text);
  } catch (error) {
    throw new InputError(`${source} is not Turtle: ${messageOf(error).slice(0, 300)}`, "correct that line");
  }
}

/** The parser's time grows steeply with nesting, and results need only a few levels. */
const MAX_DEPTH = 32;

export function checkDepth(value: unknown, source: string, depth = 0): void {
  if (depth > MAX_DEPTH) throw new InputError(`${source} is nested deeper than ${MAX_DEPTH} levels`, "flatten it");
  if (typeof value === "object" && value) for (const each of Object.values(value)) checkDepth(each, source, depth + 1);
}

/** JSON-LD whose contexts are all in the document. A key that means nothing is an error, not a loss. */
export async function parseJsonLd(text: string, source: string): Promise<Quad[]> {
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const place = position ? ` on line ${text.slice(0, Number(position)).split("\n").length}` : "";
    throw new InputError(`${source} is not JSON${place}: ${messageOf(error)}`, "correct its syntax");
  }
  checkDepth(document, source);
  const { JsonLdParser } = await import("jsonld-streaming-parser");
  const documentLoader = { load: () => Promise.reject(new Error("contexts are never fetched")) };
  const parser = new JsonLdParser({ baseIRI: BASE, documentLoader, strictValues: true });
  const quads: Quad[] = [];
  return new Promise((resolve, reject) => {
    parser.on("data", (quad: Quad) => quads.push(quad));
    parser.on("end", () => resolve(quads));
    parser.on("error", (error) => {
      const fix = "write the @context out in the file, and let it define every key";
      reject(new InputError(`${source} is not usable JSON-LD: ${messageOf(error).slice(0, 300)}`, fix));
    });
    parser.end(text);
  });
}

/** The results that `assay report --format html` embeds. */
export function parseReport(html: string, source: string): Promise<Quad[]> {
  const start = /<script [^>]{0,200}type="application\/ld\+json"[^>]{0,200}>/.exec(html);
  if (!start) throw new InputError(`${source} embeds no JSON-LD`, "give a report of `assay report --format html`");
  const from = start.index + start[0].length;
  return parseJsonLd(html.slice(from, html.indexOf("</script>", from)), source);
}
