/* A request as its tokens and brackets, so that it can be changed and its spelling stays as it was. */
import { isLayout, tokenise } from "../../sparql-tokens.js";

/** A token, or a pair of brackets with what stands between them. */
export type Part = string | readonly [open: string, inside: readonly Part[], close: string];
export type Parts = readonly Part[];

export const VARIABLE = /^[?$]./;
export const group = (...inside: Parts): Part => ["{", inside, "}"];
export const bracket = (...inside: Parts): Part => ["(", inside, ")"];

/** The same value, in a form that optimisers do not see through. */
export const veiled = (...term: Parts): Parts => ["COALESCE", bracket(...term)];
export const sameTerms = (one: Part, other: Part): Parts => [
  "FILTER",
  bracket("sameTerm", bracket(...veiled(one), ",", other)),
];

const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "{": "}", "[": "]", "<<": ">>", "{|": "|}" };

/** Tokens, with those joined that mean something else apart: a literal and its type, a sign and its number, `<=`. */
function wordsOf(text: string): string[] {
  const words: string[] = [];
  let touching = false;
  for (const token of tokenise(text)) {
    const last = words.at(-1) ?? "";
    const joins =
      /^(?:<=|>=|!=|&&|\|\||<<|>>|\{\||\|\})$/.test(last + token.text) ||
      /^["'].*["']@[a-z\d]+(?:-[a-z\d]+)*(?:-|--|--ltr|--rtl)$/is.test(last + token.text) ||
      (/^["']/.test(last) && (/^[@^]/.test(token.text) || last.endsWith("^^"))) ||
      (/^[+-]$/.test(last) && token.kind === "number");
    if (touching && joins) words[words.length - 1] += token.text;
    else if (!isLayout(token)) words.push(token.text);
    touching = !isLayout(token);
  }
  return words;
}

function nest(words: Iterator<string, undefined>, closer?: string): Part[] {
  const parts: Part[] = [];
  for (let { value } = words.next(); value !== undefined && value !== closer; { value } = words.next()) {
    const close = CLOSERS[value];
    parts.push(typeof close === "string" ? [value, nest(words, close), close] : value);
  }
  return parts;
}

/** What goes before a part. It changes only how the text looks. */
function gapAt(parts: readonly Part[], at: number): string {
  const [before, part] = [parts[at - 1], parts[at]];
  if (/^PREFIX$/i.test(String(parts[at - 3]))) return "\n";
  if (before === undefined || before === "!" || before === "^" || part === "," || part === "?") return "";
  if (typeof before !== "string") return " ";
  if (part === "*" || part === "+") return /^(\w*:|<.+>)/.test(before) ? "" : " ";
  return part?.[0] === "(" && /^(?!(VALUES|SELECT|DISTINCT|IN|BY|a)$)(xsd:)?\w+$/i.test(before) ? "" : " ";
}

export function spell(parts: readonly Part[]): string {
  const spelt = parts.map((part, at) => {
    if (typeof part === "string") return gapAt(parts, at) + part;
    const [open, inside, close] = part;
    return gapAt(parts, at) + [open, spell(inside), close].join(open[0] === "{" && inside.length > 0 ? " " : "");
  });
  return spelt.join("");
}

export const partsOf = (text: string): readonly Part[] => nest(wordsOf(text).values());

export const isWord = (part: Part | undefined, word: RegExp): part is string =>
  typeof part === "string" && word.test(part);

/** Changes each list of parts, the inner ones first. */
export function everywhere(parts: Parts, change: (parts: Parts, open?: string) => Parts, open?: string): Parts {
  const inner = parts.map(
    (part): Part => (typeof part === "string" ? part : [part[0], everywhere(part[1], change, part[0]), part[2]]),
  );
  return change(inner, open);
}

export const variablesIn = (parts: Parts): string[] =>
  parts.flatMap((part) => (typeof part !== "string" ? variablesIn(part[1]) : VARIABLE.test(part) ? part : []));
