import { resolve as resolveIri } from "relative-to-absolute-iri";
import { valueIn } from "../../grouped.js";
import { isLayout, keywordOf, type Token, tokenise, unescaped } from "../../sparql-tokens.js";
import { iri, type Term } from "../../terms.js";

/** The words that a graph's name can follow. */
const BEFORE_GRAPH = ["GRAPH", "FROM", "WITH", "USING", "NAMED", "COPY", "MOVE", "ADD", "SILENT", "TO"];
const CLOSING: Readonly<Record<string, string>> = { "{": "}", "(": ")" };

/** A request's text, to be added to by position. Positions count its tokens, less spaces and comments. */
export class Draft {
  readonly tokens: readonly Token[];
  /** Spaces and comments included. */
  readonly pieces: readonly Token[];
  readonly #edits = new Map<Token, { before: string; text: string; after: string }>();

  constructor(text: string) {
    this.pieces = tokenise(text);
    this.tokens = this.pieces.filter((token) => !isLayout(token));
  }

  /** A keyword in upper case, or a punctuation mark. */
  at(position: number): string {
    const token = this.tokens[position];
    return token?.kind === "other" ? token.text : keywordOf(token);
  }

  /** The position that follows a token or, if it opens a bracket, the bracket's end. */
  next(position: number): number {
    const [opening, closing] = [this.at(position), CLOSING[this.at(position)]];
    let [at, depth] = [position + 1, closing ? 1 : 0];
    for (; depth > 0 && at < this.tokens.length; at++) {
      depth += Number(this.at(at) === opening) - Number(this.at(at) === closing);
    }
    return at;
  }

  /** The first of these keywords or marks that is outside any bracket; else `end`. */
  find(sought: readonly string[], start = 0, end = this.tokens.length): number {
    let at = start;
    while (at < end && !sought.includes(this.at(at))) at = this.next(at);
    return Math.min(at, end);
  }

  /** Where these keywords are, at any depth. */
  all(sought: readonly string[], start = 0, end = this.tokens.length): number[] {
    const found: number[] = [];
    for (let at = start; at < end; at++) if (sought.includes(this.at(at))) found.push(at);
    return found;
  }

  has(...sought: string[]): boolean {
    return this.all(sought).length > 0;
  }

  /** Whether it can reach a graph other than the default one. In a query, WITH can only be a vendor's word. */
  get namesGraphs(): boolean {
    if (this.has("GRAPH", "FROM", "USING", "COPY", "MOVE", "ADD")) return true;
    return this.has("INSERT", "DELETE", "CLEAR", "DROP") && this.has("WITH", "NAMED", "ALL");
  }

  /** Whether a GRAPH between these positions is followed by a variable. */
  ranges(start?: number, end?: number): boolean {
    return this.all(["GRAPH"], start, end).some((at) => this.tokens[at + 1]?.kind === "variable");
  }

  /** The graphs that the text names. One that only the server can resolve stays as it is written. */
  graphs(): string[] {
    const prefixes = new Map<string, string>();
    let base: string | undefined;
    const resolve = (token: Token | undefined): string => {
      const written = unescaped(token?.text.slice(1, -1) ?? "");
      return base?.includes(":") ? resolveIri(written, base) : written;
    };
    const termOf = (token: Token): Term => {
      if (token.kind === "iri") return iri(resolve(token));
      const [prefix = ""] = /^[^:]*:/.exec(token.text) ?? [];
      const namespace = prefixes.get(prefix);
      return namespace === undefined ? token.text : iri(namespace + unescaped(token.text.slice(prefix.length)));
    };
    const graphs = new Set<string>();
    for (const at of this.all(["BASE", "PREFIX", ...BEFORE_GRAPH])) {
      const name = this.tokens[at + 1];
      if (this.at(at) === "BASE") base = resolve(name);
      else if (this.at(at) === "PREFIX") prefixes.set(name?.text ?? "", resolve(this.tokens[at + 2]));
      else if (name?.kind === "iri" || (name?.kind === "word" && name.text.includes(":"))) graphs.add(termOf(name));
    }
    return [...graphs];
  }

  before(position: number, text: string): void {
    if (position < this.tokens.length) this.#edit(position).before += `${text} `;
    else this.after(this.tokens.length - 1, text);
  }

  after(position: number, text: string): void {
    this.#edit(position).after += ` ${text}`;
  }

  replace(position: number, text: string): void {
    this.#edit(position).text = text;
  }

  /** The tokens from `start` up to `end`, as they were written, with what is between them. */
  written(start: number, end: number): string {
    const [first, last] = [start, end - 1].map((position) => this.pieces.indexOf(this.tokens[position] as Token));
    return this.pieces
      .slice(first, (last ?? 0) + 1)
      .map(({ text }) => text)
      .join("");
  }

  toString(): string {
    const spell = (token: Token, index: number): string => {
      const edit = this.#edits.get(token);
      if (!edit) return token.text;
      const gap = edit.before && this.pieces[index - 1]?.kind !== "space" ? " " : "";
      return gap + edit.before + edit.text + edit.after;
    };
    return this.pieces.map(spell).join("");
  }

  #edit(position: number): { before: string; text: string; after: string } {
    const token = this.tokens[position] as Token;
    return valueIn(this.#edits, token, () => ({ before: "", text: token.text, after: "" }));
  }
}
