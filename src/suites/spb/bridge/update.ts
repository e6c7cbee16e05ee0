import { Parser } from "n3";
import { SystemFailure } from "../../../operations/reply.js";
import { isLayout, keywordOf, type Token, tokenise } from "../../../sparql-tokens.js";
import { fromRdfJs, type Term, type Triple } from "../../../terms.js";

/** A triple with its named graph, if it has one. */
export interface Quad {
  readonly triple: Triple;
  readonly graph?: Term;
}

/** What the bridge can do in a store's place. */
export type Change = { readonly insert: readonly Quad[] } | { readonly clear: Term };

const textOf = (tokens: readonly Token[]): string => tokens.map(({ text }) => text).join("");

/** Splits tokens at those outside any braces that pass a test. Each part but the last ends with one. */
function split(tokens: readonly Token[], ends: (token: Token) => boolean): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    parts.at(-1)?.push(token);
    depth += Number(token.text === "{") - Number(token.text === "}");
    if (depth === 0 && ends(token)) parts.push([]);
  }
  return parts;
}

function readTrig(text: string): Quad[] {
  return new Parser({ format: "TriG" }).parse(text).map(({ subject, predicate, object, graph }) => ({
    triple: [fromRdfJs(subject), fromRdfJs(predicate), fromRdfJs(object)],
    graph: graph.termType === "DefaultGraph" ? undefined : fromRdfJs(graph),
  }));
}

/** The content of INSERT DATA is TriG, but for the dots round a GRAPH block. Braces round the other triples settle those. */
function asTrig(quadData: readonly Token[]): string {
  const blocks = split(quadData, ({ text }) => text === "}").map((part) => {
    const graph = part.findIndex((token) => keywordOf(token) === "GRAPH");
    const triples = graph < 0 ? part : part.slice(0, graph);
    const dot = triples.findIndex((token) => !isLayout(token));
    return `{ ${textOf(triples.slice(triples[dot]?.text === "." ? dot + 1 : 0))}\n} ${textOf(part.slice(triples.length))}`;
  });
  return blocks.join("\n");
}

/** The changes that an update asks for. They are read as RDF, so that each term keeps its spelling. */
export function changesIn(update: string): Change[] {
  let prologue = "";
  return split(tokenise(`${update}\n;`), ({ text }) => text === ";").flatMap((tokens): Change[] => {
    const start = tokens.findIndex((token) => /^(?!BASE$|PREFIX$)[A-Z]+$/.test(keywordOf(token)));
    prologue += `${textOf(tokens.slice(0, start))}\n`;
    if (start < 0) return [];
    const operation = tokens.slice(start, -1);
    const words = operation.filter((token) => !isLayout(token) && keywordOf(token) !== "SILENT");
    const form = words.slice(0, 2).map(keywordOf).join(" ");
    if (form === "INSERT DATA") {
      const [open, close] = [
        operation.findIndex(({ text }) => text === "{"),
        operation.findLastIndex(({ text }) => text === "}"),
      ];
      return [{ insert: readTrig(prologue + asTrig(operation.slice(open + 1, close))) }];
    }
    const clears = form === "CLEAR GRAPH" || form === "DROP GRAPH";
    const graph = clears && readTrig(`${prologue} ${words[2]?.text} a [] .`)[0]?.triple[0];
    if (graph) return [{ clear: graph }];
    throw new SystemFailure(
      "unsupported",
      `the bridge can only insert data and clear a graph for this store: ${textOf(operation).slice(0, 200)}`,
    );
  });
}
