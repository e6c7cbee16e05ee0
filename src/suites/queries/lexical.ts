import type { Request } from "../../operations/operation.js";
import { FORMS, keywordsOf, type Token, tokenise, unescaped } from "../../sparql-tokens.js";

export const UPDATES = ["INSERT", "DELETE", "LOAD", "CLEAR", "CREATE", "DROP", "COPY", "MOVE", "ADD", "MODIFY"];

/** Some stores carry out an update that is sent as a query, so an update's keyword anywhere makes the text one. */
export function formOf(text: string): Request["form"] | undefined {
  const words = keywordsOf(text);
  if (words.some((word) => UPDATES.includes(word))) return "update";
  return FORMS.get(words.find((word) => FORMS.has(word)) ?? "");
}

export function variablesOf(query: string): Set<string> {
  return new Set(
    tokenise(query).flatMap((token) => (token.kind === "variable" ? [unescaped(token.text.slice(1))] : [])),
  );
}

/** The text without its comments, blank lines and indentation, which are no part of a workload's identity. */
export function essenceOf(text: string): string {
  let [essence, gap] = ["", ""];
  for (const token of tokenise(text)) {
    if (token.kind === "space") gap = gap === "\n" || /[\r\n]/.test(token.text) ? "\n" : " ";
    else if (token.kind !== "comment") [essence, gap] = [essence + (essence && gap) + token.text, ""];
  }
  return essence;
}

/**
 * A file's text as it is sent. Line ends within long strings become line feeds, so that it means the same however it
 * was saved. So does a lone CR, which does not end a comment for Virtuoso or Comunica.
 */
export function sendable(text: string): string {
  const spell = ({ kind, text: token }: Token): string =>
    token.replace(kind === "string" ? /\r\n?/g : /\r(?!\n)/g, "\n");
  return text.includes("\r") ? tokenise(text).map(spell).join("") : text;
}
