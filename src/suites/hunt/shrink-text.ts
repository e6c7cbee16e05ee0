/* The simpler texts that a request's text can become. They are cut from its tokens, so that its spelling stays as it was. */
import { isLayout, tokenise } from "../../sparql-tokens.js";

/** A token, or a pair of brackets with what stands between them. */
type Part = string | readonly [open: string, inside: readonly Part[], close: string];

const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "{": "}", "[": "]" };
/** The longest run of parts that is cut at once, unless it is half of a list or more. A triple and its dot are four. */
const LONGEST_CUT = 5;
/** Each gives way to COUNT where that fails too, so that one fault of all aggregates is one finding. */
const AGGREGATE = /^(SUM|AVG|MIN|MAX|SAMPLE|GROUP_CONCAT)$/i;
/** What may stand in for an expression. */
const STAND_INS = ["true", "false", "1", '"a"'];

/** Tokens, with those joined that mean something else apart: a literal and its type, a sign and its number, `<=`. */
function wordsOf(text: string): string[] {
  const words: string[] = [];
  let touching = false;
  for (const token of tokenise(text)) {
    const last = words.at(-1) ?? "";
    const joins =
      /^(?:<=|>=|!=|&&|\|\|)$/.test(last + token.text) ||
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

function spell(parts: readonly Part[]): string {
  const spelt = parts.map((part, at) => {
    if (typeof part === "string") return gapAt(parts, at) + part;
    const [open, inside, close] = part;
    return gapAt(parts, at) + [open, spell(inside), close].join(open === "{" && inside.length > 0 ? " " : "");
  });
  return spelt.join("");
}

/** What a pair of brackets, with the keyword or function before it, can give way to. */
function* standIns([open, inside]: Exclude<Part, string>): Generator<readonly Part[]> {
  yield inside;
  const commas = [-1, ...inside.flatMap((part, at) => (part === "," ? at : [])), inside.length];
  if (commas.length > 2)
    for (const [at, end] of commas.slice(1).entries()) yield inside.slice((commas[at] as number) + 1, end);
  for (const part of inside) if (open === "{" && typeof part !== "string" && part[0] === "{") yield part[1];
  // For an EXISTS.
  if (open === "{") for (const constant of ["true", "false"]) yield [["(", [constant], ")"]];
  if (open === "(") for (const constant of STAND_INS) yield [constant];
}

/** The outer changes come first, since they take the most away. */
function* simpler(parts: readonly Part[]): Generator<readonly Part[]> {
  const half = parts.length >> 1;
  if (half > LONGEST_CUT) yield* [parts.slice(0, half), parts.slice(half)];
  for (let length = Math.min(parts.length, LONGEST_CUT); length > 0; length--) {
    for (let at = parts.length - length; at >= 0; at--) yield parts.toSpliced(at, length);
  }
  const select = parts.findIndex((part) => typeof part === "string" && part.toUpperCase() === "SELECT");
  const where = parts.find((part) => part[0] === "{");
  if (select >= 0 && where) yield [...parts.slice(0, select + 1), "*", where];
  for (const [at, part] of parts.entries()) {
    if (typeof part === "string") {
      if (AGGREGATE.test(part)) yield parts.with(at, "COUNT");
      continue;
    }
    for (const standIn of standIns(part)) {
      for (let before = Math.min(at, 2); before >= 0; before--)
        yield parts.toSpliced(at - before, before + 1, ...standIn);
    }
  }
  for (const [at, part] of parts.entries()) {
    if (typeof part !== "string")
      for (const inside of simpler(part[1])) yield parts.with(at, [part[0], inside, part[2]]);
  }
}

function sizeOf(parts: readonly Part[]): number {
  return parts.reduce<number>(
    (sum, part) =>
      sum + (typeof part === "string" ? (AGGREGATE.test(part) ? 2 : part === "*" ? 0.5 : 1) : 2 + sizeOf(part[1])),
    0,
  );
}

/**
 * Cuts a text down until no one cut leaves a request that `fails`. Most cuts leave no valid request, which `fails` must see.
 * @returns the text as it was, if nothing could be cut
 */
export async function shrinkText(
  text: string,
  fails: (text: string) => Promise<boolean>,
  isLate: () => boolean,
): Promise<string> {
  let parts: readonly Part[] = nest(wordsOf(text).values());
  let least = text;
  const tried = new Set<string>();
  // A pass goes on where the last cut was made, and one more pass from the start follows any that made a cut.
  for (let [from, settled] = [0, false]; !settled; ) {
    let place = 0;
    let cut: readonly Part[] | undefined;
    for (const candidate of simpler(parts)) {
      if (place++ < from || sizeOf(candidate) >= sizeOf(parts)) continue;
      if (isLate()) return least;
      const spelt = spell(candidate);
      if (tried.has(spelt)) continue;
      tried.add(spelt);
      if (!(await fails(spelt))) continue;
      [cut, least] = [candidate, spelt];
      break;
    }
    [parts, from, settled] = cut ? [cut, place - 1, false] : [parts, 0, from === 0];
  }
  return least;
}
