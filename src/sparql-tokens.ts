/** A piece of SPARQL. The pieces of a text, joined, are that text, whether or not it is valid. */
export interface Token {
  readonly kind: "string" | "iri" | "comment" | "variable" | "number" | "word" | "space" | "other";
  readonly text: string;
}

/** PN_CHARS_U of the grammar (SPARQL 1.1 Query, 19.8), and what may follow it in a name, less the hyphen. */
const FIRST = String.raw`A-Za-z_\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u02FF\u0370-\u037D\u037F-\u1FFF\u200C\u200D\u2070-\u218F\u2C00-\u2FEF\u3001-\uD7FF\uF900-\uFDCF\uFDF0-\uFFFD\u{10000}-\u{EFFFF}`;
const LATER = String.raw`${FIRST}\d\u00B7\u0300-\u036F\u203F\u2040`;
const CODE_POINT = String.raw`\\u[\da-fA-F]{4}|\\U[\da-fA-F]{8}`;
const LOCAL = String.raw`(?:[${LATER}:%]|\\.)(?:\.*(?:[${LATER}:%-]|\\.))*`;

const PATTERNS: Readonly<Record<Token["kind"], RegExp>> = {
  string: /"""(?:[^"\\]|\\.|"(?!""))*"""|'''(?:[^'\\]|\\.|'(?!''))*'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/,
  iri: /<[^<>"{}|^`\0- ]*>/,
  comment: /#[^\n\r]*/,
  variable: new RegExp(`[?$](?:[${LATER}]|${CODE_POINT})+`, "u"),
  // Without its sign, which may as well be an operator.
  number: /(?:\d+(?:\.\d+|\.(?=[eE][+-]?\d))?|\.\d+)(?:[eE][+-]?\d+)?/,
  // Prefixed names and language tags are words too, so that no part of one is taken for a keyword.
  word: new RegExp(`(?:[${FIRST}][${LATER}.-]*)?:(?:${LOCAL})?|@[A-Za-z]+(?:-[A-Za-z\\d]+)*|[${LATER}]+`, "u"),
  space: /\s+/,
  other: /./,
};
const KINDS = Object.keys(PATTERNS) as Token["kind"][];
const TOKEN = new RegExp(KINDS.map((kind) => `(${PATTERNS[kind].source})`).join("|"), "ysu");

export const keywordOf = (token: Token | undefined): string => (token?.kind === "word" ? token.text.toUpperCase() : "");

/** Follows the brackets of a text, to tell a less-than sign from the start of an IRI, as in `?a<?b&&?c>?d`. */
class Nesting {
  /** For each open bracket: whether it holds an expression, and whether a round bracket within it would. */
  readonly #open = [{ expression: false, opensOne: false }];
  #last: Token | undefined;
  /** The last two tokens were `<`. A bracket then holds the parts of a triple term. */
  #doubled = false;
  /** FILTER and BIND take one bracket, where the other clauses take any number. */
  #single = false;

  get expectsOperator(): boolean {
    const last = this.#last;
    if (!last || !this.#open.at(-1)?.expression) return false;
    return last.kind === "other" ? ")}".includes(last.text) : keywordOf(last) !== "DISTINCT";
  }

  pass(token: Token): void {
    const [within, keyword] = [this.#open.at(-1), keywordOf(token)];
    if (!within || isLayout(token)) return;
    const opensTriple = this.#doubled;
    this.#doubled = token.text === "<" && this.#last?.text === "<";
    this.#last = token;
    if (["SELECT", "BY", "HAVING", "FILTER", "BIND"].includes(keyword)) within.opensOne = true;
    else if (keyword === "VALUES") within.opensOne = false;
    else if (token.text === "(" || token.text === "{") {
      const expression = token.text === "(" && !opensTriple && (within.expression || within.opensOne);
      this.#open.push({ expression, opensOne: false });
      if (this.#single || token.text === "{") within.opensOne = false;
    } else if ((token.text === ")" || token.text === "}") && this.#open.length > 1) this.#open.pop();
    if (keyword === "FILTER" || keyword === "BIND") this.#single = true;
    else if (token.text === "(" || token.text === "{") this.#single = false;
  }
}

export function tokenise(text: string): Token[] {
  const tokens: Token[] = [];
  const nesting = new Nesting();
  for (let at = 0; at < text.length; ) {
    TOKEN.lastIndex = at;
    const match = TOKEN.exec(text) as RegExpExecArray;
    const kind = KINDS.find((_, index) => match[index + 1] !== undefined) ?? "other";
    const token: Token =
      kind === "iri" && nesting.expectsOperator ? { kind: "other", text: "<" } : { kind, text: match[0] };
    nesting.pass(token);
    tokens.push(token);
    at += token.text.length;
  }
  return tokens;
}

export function keywordsOf(text: string): string[] {
  return tokenise(text).map(keywordOf).filter(Boolean);
}

export function isLayout({ kind }: Token): boolean {
  return kind === "space" || kind === "comment";
}

/** The namespace of each declared prefix, such as `ex:`, as it is written. */
export function prefixesOf(text: string): Map<string, string> {
  const tokens = tokenise(text).filter((token) => !isLayout(token));
  return new Map(
    tokens.flatMap((token, index): [string, string][] => {
      const [name, target] = [tokens[index + 1], tokens[index + 2]];
      const declares = token.text.toUpperCase() === "PREFIX" && name && target?.kind === "iri";
      return declares ? [[name.text, unescaped(target.text.slice(1, -1))]] : [];
    }),
  );
}

/** A name or an IRI with its `\u` escapes, and a local name's escaped punctuation, read. */
export function unescaped(text: string): string {
  return text.replace(new RegExp(String.raw`${CODE_POINT}|\\[_~.!$&'()*+,;=/?#@%-]`, "g"), (sequence) => {
    if (sequence.length === 2) return sequence.slice(1);
    const code = Number.parseInt(sequence.slice(2), 16);
    return code > 0x10ffff ? sequence : String.fromCodePoint(code);
  });
}

const nestingOf = ({ text }: Token): number =>
  Number(text === "(" || text === "{") - Number(text === ")" || text === "}");

/** WITH opens a named subquery in Blazegraph. */
const AFTER_DATASET = /^(\{|WHERE|WITH|GROUP|HAVING|ORDER|LIMIT|OFFSET|VALUES)$/i;

/** The index of the token before which FROM belongs. */
export function datasetPlace(tokens: readonly Token[]): number {
  let [depth, previous] = [0, ""];
  const place = tokens.findIndex((token) => {
    const { text } = token;
    if (isLayout(token)) return false;
    if (depth === 0 && AFTER_DATASET.test(text) && !(text === "{" && /^CONSTRUCT$/i.test(previous))) return true;
    depth += nestingOf(token);
    previous = text;
    return false;
  });
  return place < 0 ? tokens.length : place;
}

const SHORT_ESCAPES: Readonly<Record<string, string>> = { "22": '"', "27": "'", "5c": "\\", "0a": "n", "0d": "r" };

/**
 * A store may undo `\u` escapes before it parses (SPARQL 1.1 Query, 19.2). None may then end a string or a comment,
 * or the store would read another query than the one that was checked.
 */
export function unmistakable({ kind, text }: Token): string {
  if (kind === "comment") return "";
  if (kind !== "string") return text;
  return text.replace(/\\(?:(?:u00|U000000)(22|27|5[cC]|0[aAdD])|.)/gs, (whole, code?: string) =>
    code ? `\\${SHORT_ESCAPES[code.toLowerCase()]}` : whole,
  );
}

/** The tokens outside all brackets, less the layout, and each outermost bracket as one piece. */
export function outermost(text: string): string[] {
  const pieces: string[] = [];
  let depth = 0;
  for (const token of tokenise(text)) {
    if (depth > 0) pieces[pieces.length - 1] += token.text;
    else if (!isLayout(token)) pieces.push(token.text);
    depth += nestingOf(token);
  }
  return pieces;
}

/** The keywords of a text, without its prefixed names and language tags. Two that no space parts are one. */
const bareWordsOf = (text: string): string[] => keywordsOf(text).filter((word) => !/[:@]/.test(word));

export const hasKeyword = (text: string, keyword: string): boolean =>
  bareWordsOf(text).some((word) => word.includes(keyword));

export const FORMS = new Map<string, "select" | "ask" | "graph">([
  ["SELECT", "select"],
  ["ASK", "ask"],
  ["CONSTRUCT", "graph"],
  ["DESCRIBE", "graph"],
]);

/** The form of a query, if the text begins as one does. */
export function queryFormOf(text: string): "select" | "ask" | "graph" | undefined {
  const first = bareWordsOf(text).find((word) => !["PREFIX", "BASE", "VERSION"].includes(word));
  return [...FORMS].find(([keyword]) => first?.startsWith(keyword))?.[1];
}
