// The outer clauses of a SELECT query, from its tokens, so that the user's spelling and a vendor's syntax are kept.
import { isLayout, outermost, tokenise, unescaped } from "../../sparql-tokens.js";

export interface WrittenKey {
  /** The expression, without ASC or DESC. */
  readonly text: string;
  /** Where the key is a plain variable. */
  readonly variable?: string;
  readonly descending: boolean;
}

const AFTER_ORDER = /^((LIMIT|OFFSET)\d*|VALUES)$/i;

/** The place of the first piece that matches, or the end. */
function placeOf(pieces: readonly string[], pattern: RegExp): number {
  const place = pieces.findIndex((piece) => pattern.test(piece));
  return place < 0 ? pieces.length : place;
}

export function sortKeysIn(query: string): WrittenKey[] {
  const pieces = outermost(query);
  const clause = pieces.slice(placeOf(pieces, /^ORDER$/i) + 2, placeOf(pieces, AFTER_ORDER));
  const keys: WrittenKey[] = [];
  let start = 0;
  for (const [at, piece] of clause.entries()) {
    if (!/^[?$({]/.test(piece) && at < clause.length - 1) continue;
    const written = clause.slice(start, at + 1).join(" ");
    const text = written.replace(/^(ASC|DESC) /i, "");
    const [only, ...others] = tokenise(text).filter((token) => !isLayout(token) && !"()".includes(token.text));
    const variable = only?.kind === "variable" && others.length === 0 ? unescaped(only.text.slice(1)) : undefined;
    keys.push({ text, variable, descending: /^DESC /i.test(written) });
    start = at + 1;
  }
  return keys;
}

/**
 * A query with more columns, another LIMIT and no OFFSET.
 * @param variables what a `*` stands for
 */
export function widened(
  query: string,
  variables: readonly string[],
  columns: readonly string[],
  limit: number,
): string {
  const pieces = outermost(query);
  const body = placeOf(pieces, /^(FROM|WHERE)$|^\{/i);
  return [
    ...pieces.slice(0, body).flatMap((piece) => (piece === "*" ? variables.map((name) => `?${name}`) : piece)),
    ...columns,
    ...pieces.slice(body, placeOf(pieces, AFTER_ORDER)),
    `LIMIT ${limit}`,
    ...pieces.slice(placeOf(pieces, /^VALUES$/i)),
  ].join(" ");
}
