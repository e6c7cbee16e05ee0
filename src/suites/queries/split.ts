import { InputError } from "../../errors.js";
import { FORMS, isLayout, keywordOf, prefixesOf, type Token, tokenise } from "../../sparql-tokens.js";
import { UPDATES } from "./lexical.js";

const PROLOGUE = ["PREFIX", "BASE", "DEFINE"];
const OPENING = new RegExp(
  String.raw`^(?:\s|#[^\r\n]*[\r\n])*(?:${[...PROLOGUE, ...FORMS.keys(), ...UPDATES, "WITH"].join("|")})\b`,
  "i",
);
/** What people put between queries, besides comments and blank lines. */
const RULE = /^[;=-]$/;

export const opensRequest = (text: string): boolean => OPENING.test(text);

const textOf = (tokens: readonly Token[]): string => tokens.map(({ text }) => text).join("");

/** Whether an update goes on with this keyword, given its words and signs outside all brackets since its last one. */
function goesOn(since: readonly string[], keyword: string): boolean {
  const [last = "", next] = since;
  if (FORMS.has(last) || FORMS.has(keyword)) return false;
  if (since.includes(";") || last === "WITH" || last === "MODIFY") return true;
  return keyword === "INSERT" && last === "DELETE" && next !== "DATA" && !since.includes("WHERE");
}

/** The index of each request's first token, and whether the last one closes its brackets. */
function startsOf(tokens: readonly Token[]): { starts: number[]; closed: boolean } {
  const starts = [0];
  let depth = 0;
  let since: string[] = [];
  let prologue: number | undefined;
  for (const [index, token] of tokens.entries()) {
    if (token.kind === "other" && "({".includes(token.text)) depth++;
    if (token.kind === "other" && ")}".includes(token.text)) depth = Math.max(0, depth - 1);
    if (depth > 0 || isLayout(token)) continue;
    const keyword = keywordOf(token);
    // Before a brace, WITH opens one of Blazegraph's named subqueries.
    const graph =
      keyword === "WITH" && tokens.slice(index + 1, index + 9).find((next) => !isLayout(next))?.text !== "{";
    if (FORMS.has(keyword) || UPDATES.includes(keyword) || graph) {
      if (since.length > 0 && !goesOn(since, keyword)) starts.push(prologue ?? index);
      [since, prologue] = [[keyword], undefined];
    } else if (PROLOGUE.includes(keyword)) prologue ??= index;
    else if (since.length > 0) since.push(keyword || token.text);
  }
  return { starts, closed: depth === 0 };
}

/** Gives each request the declarations that it uses and that an earlier one made. */
function withDeclarations(requests: readonly (readonly Token[])[]): string[] {
  const declared = new Map<string, string>();
  let base = "";
  return requests.map((tokens) => {
    const text = textOf(tokens);
    const own = prefixesOf(text);
    const used = new Set(tokens.flatMap(({ kind, text }) => (kind === "word" && /^[^:]*:/.exec(text)?.[0]) || []));
    const lent = [...used].filter((prefix) => declared.has(prefix) && !own.has(prefix));
    const lines = lent.map((prefix) => `PREFIX ${prefix} <${declared.get(prefix)}>\n`);
    const words = tokens.filter((token) => !isLayout(token));
    const at = words.findIndex((token) => keywordOf(token) === "BASE");
    const inherited = at < 0 ? base : "";
    if (at >= 0) base = `BASE ${words[at + 1]?.text}\n`;
    for (const [prefix, namespace] of own) declared.set(prefix, namespace);
    return inherited + lines.join("") + text;
  });
}

/** The queries and updates in a text, however they are set apart. A text that holds one is left as it is. */
export function requestsIn(text: string, path: string): string[] {
  const tokens = tokenise(text);
  const { starts, closed } = startsOf(tokens);
  const requests = starts.map((start, index) => {
    const own = tokens.slice(start, starts[index + 1]);
    return own.slice(0, own.findLastIndex((token) => !isLayout(token) && !RULE.test(token.text)) + 1);
  });
  const last = closed ? [] : textOf(requests.at(-1) ?? []).split("\n");
  if (last.filter((line) => /^\S.*\{/.test(line) && opensRequest(line)).length > 1) {
    const line = textOf(tokens.slice(0, starts.at(-1))).split("\n").length;
    const cause = "a bracket of this query is never closed, so the queries after it cannot be told apart";
    throw new InputError(`${path}, line ${line}: ${cause}`, "close it, or remove the query");
  }
  return requests.length > 1 ? withDeclarations(requests) : [text];
}
