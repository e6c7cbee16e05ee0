import { messageOf } from "../../errors.js";
import type { Pattern, Update } from "../../reference/sparql/algebra.js";
import { type Parsed, parseForServer } from "../../reference/sparql/parser/parse.js";
import { within } from "../../reference/sparql/variables.js";
import { type Token, tokenise, unescaped } from "../../sparql-tokens.js";
import { iri, type Term } from "../../terms.js";
import { type Place, refuse } from "./place.js";

/**
 * Reads an update that is about to be sent, with a parser, and refuses it unless it is standard and, where we have
 * only one graph, stays inside that.
 */
export function checkUpdate(text: string, place: Place): void {
  const tokens = tokenise(text);
  if (tokens.some(hidesSyntax)) refuse("stores differ on whether one of its \\u escapes is part of the syntax");
  if (/\r(?!\n)/.test(text)) refuse("stores differ on whether a lone CR ends a line");
  const { query, updates, extensions } = parse(tokens);
  if (query || updates.length === 0) refuse("its text is not of the form update");
  if (extensions.some(({ kind }) => kind === "service")) refuse("it names a service");
  if (!place.named && !updates.every((update) => staysIn(update, iri(place.graph)))) refuse("it names a graph");
}

/** SPARQL 1.1 (section 19.2) reads these escapes before anything else, and many stores only within strings and IRIs. */
function hidesSyntax({ kind, text }: Token): boolean {
  if (!text.includes("\\")) return false;
  const escaped = (text.match(/\\(?:u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)/gs) ?? []).filter(({ length }) => length > 2);
  const read = unescaped(escaped.join(""));
  if (kind === "string") return read.includes("\\") || read.includes(text.charAt(0));
  return (kind === "comment" ? /[\r\n]/ : kind === "iri" ? /[<>"{}\\\s]/ : /\p{ASCII}/u).test(read);
}

function parse(tokens: readonly Token[]): Parsed {
  // The parser takes `<?b&&?c>` for an IRI.
  const spell = ({ text }: Token, index: number): string => {
    const compares = text === "<" ? tokens[index + 1]?.text !== "=" : text === "=" && tokens[index - 1]?.text === "<";
    return compares ? `${text} ` : text;
  };
  try {
    return parseForServer(tokens.map(spell).join(""));
  } catch (error) {
    return refuse(`it is not SPARQL 1.1 (${messageOf(error)})`);
  }
}

const namesGraph = (pattern: Pattern): boolean =>
  within(pattern).some((part) => typeof part === "object" && part.type === "graph");

function staysIn(update: Update, graph: Term): boolean {
  if (update.type !== "modify" || update.with) return false;
  const { where, from } = update;
  if (![...update.insert, ...update.delete].every((quad) => quad[3] === graph)) return false;
  if (from) return from.named.length === 0 && from.default.every((name) => name === graph) && !namesGraph(where);
  // Without USING, it may read only as DELETE WHERE does, or not at all.
  const parts = where.type === "join" ? where.parts : [where];
  return parts.every((part) => part.type === "graph" && part.name === graph && !namesGraph(part.pattern));
}
