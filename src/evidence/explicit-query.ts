/*
 * Oxigraph 0.5 departs from SPARQL 1.1 in ways that a query can forestall by saying more. Text is only added, and on
 * an engine that follows the standard it changes no answer. docs/reference/ledger.md lists the faults that remain.
 */
import { isLayout, type Token, tokenise } from "../sparql-tokens.js";

/** Operands joined by operators of one precedence. */
interface Chain {
  /** The index of its first token. */
  start?: number;
  operators: number;
}

/** What lies between two brackets. Round ones are an expression among `clauses`, and a path or list in a `pattern`. */
interface Scope {
  holds: "clauses" | "pattern" | "expression";
  /** The keyword before the opening bracket, and its index. */
  readonly opener: { readonly word: string; readonly index: number };
  /** In a pattern: FILTER or BIND has been read, and its bracket is still to come. */
  expressionDue?: boolean;
  /** In a pattern: whether it has groups, and whether it has anything else. */
  groups?: boolean;
  more?: boolean;
  sum: Chain;
  product: Chain;
  afterOperand?: boolean;
}

/** What ends an arithmetic expression. The `!` and NOT before `=` and IN can pass for its last operand. */
const BOUNDARIES = new Set([",", ";", "=", "<", ">", "&", "|", "AS", "IN", "DISTINCT"]);
const SIGNS = new Set(["+", "-", "!"]);

class Additions {
  /** By the index of the token that they precede. */
  readonly before = new Map<number, string>();
  private readonly outer: Scope[] = [];
  private scope = scopeOf("clauses", { word: "", index: 0 });
  private previous = this.scope.opener;

  constructor(private readonly onlyBrackets: boolean) {}

  read({ text }: Token, index: number): void {
    const word = text.toUpperCase();
    if (word === ")" || word === "}") this.close(index);
    else {
      if (this.scope.holds === "expression") this.inExpression(word, index);
      if (this.scope.holds === "pattern") this.inPattern(word);
      if (word === "(" || word === "{") this.open(word);
    }
    this.previous = { word, index };
  }

  private add(index: number, text: string): void {
    this.before.set(index, (this.before.get(index) ?? "") + text);
  }

  private open(bracket: string): void {
    const { holds, expressionDue } = this.scope;
    const expression = bracket === "(" && (holds !== "pattern" || expressionDue);
    this.scope.expressionDue = false;
    this.outer.push(this.scope);
    this.scope = scopeOf(expression ? "expression" : "pattern", this.previous);
  }

  private close(index: number): void {
    const { opener, groups, more } = this.scope;
    this.scope = this.outer.pop() ?? this.scope;
    if (this.onlyBrackets) return;
    // Oxigraph takes the FILTER of an inner group for the OPTIONAL's own, unless that has one (18.2.2.6).
    if (opener.word === "OPTIONAL" && groups && !more) this.add(index, " FILTER (true) ");
    // It gives the result the language tag that all parts share, where a simple literal is due (18.5.1.7).
    if (opener.word === "GROUP_CONCAT") {
      this.add(opener.index, " STR(");
      this.add(index, ")");
    }
  }

  private inPattern(word: string): void {
    if (word === "{") this.scope.groups = true;
    else if (word !== ".") this.scope.more = true;
    // No space need follow a keyword.
    if (/^SELECT\w*$/.test(word)) this.scope.holds = "clauses";
    if (/^(FILTER|BIND)\w*$/.test(word)) this.scope.expressionDue = true;
  }

  /** Oxigraph groups `a - b - c` and `a / b * c` from the right. */
  private inExpression(word: string, index: number): void {
    const { scope } = this;
    const adds = scope.afterOperand && (word === "+" || word === "-");
    const multiplies = scope.afterOperand && (word === "*" || word === "/");
    const ends = BOUNDARIES.has(word);
    if (adds || multiplies) {
      const chain = adds ? scope.sum : scope.product;
      if (++chain.operators > 1) {
        this.add(chain.start ?? index, "(");
        this.add(index, ")");
      }
    } else if (!ends) {
      scope.sum.start ??= index;
      scope.product.start ??= index;
    }
    if (ends) scope.sum = { operators: 0 };
    if (ends || adds) scope.product = { operators: 0 };
    scope.afterOperand = !ends && !multiplies && !SIGNS.has(word);
  }
}

function scopeOf(holds: Scope["holds"], opener: Scope["opener"]): Scope {
  return { holds, opener, sum: { operators: 0 }, product: { operators: 0 } };
}

function extended(query: string, onlyBrackets: boolean): string {
  const tokens = tokenise(query);
  const additions = new Additions(onlyBrackets);
  for (const [index, token] of tokens.entries()) if (!isLayout(token)) additions.read(token, index);
  return tokens.map(({ text }, index) => (additions.before.get(index) ?? "") + text).join("");
}

/** The query with its arithmetic bracketed from the left: `10 - 2 - 3` becomes `(10 - 2 )- 3`. */
export function bracketed(query: string): string {
  return extended(query, true);
}

/** The query as Oxigraph must be asked it. */
export function explicit(query: string): string {
  return extended(query, false);
}
