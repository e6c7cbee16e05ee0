// The algebra of https://www.w3.org/TR/sparql11-query/#sparqlAlgebra, as plain data.
import type { Term } from "../../terms.js";

/** A variable, as its place in a solution. A pattern's blank nodes are variables that no projection shows. */
export type Slot = number;

export type Node = Term | Slot;

export type Expression =
  | Node
  | { readonly type: "call"; readonly name: string; readonly args: readonly Expression[] }
  | { readonly type: "exists"; readonly pattern: Pattern };

export type Path =
  | Term
  | { readonly type: "inverse" | "zeroOrMore" | "oneOrMore" | "zeroOrOne"; readonly path: Path }
  | { readonly type: "sequence" | "alternative"; readonly left: Path; readonly right: Path }
  | { readonly type: "negated"; readonly predicates: readonly Term[] };

export interface Aggregate {
  readonly slot: Slot;
  readonly name: string;
  readonly distinct: boolean;
  /** For `*`, the variables of a whole solution. */
  readonly of: Expression | readonly Slot[];
  readonly separator: string;
}

export interface Comparator {
  readonly expression: Expression;
  readonly descending: boolean;
}

/** OrderBy, Project, Distinct or Reduced, and Slice, in that order. */
export interface Select {
  readonly type: "select";
  readonly pattern: Pattern;
  readonly order: readonly Comparator[];
  readonly slots: readonly Slot[];
  /** The text says `*`. */
  readonly star: boolean;
  readonly repeats: "all" | "distinct" | "reduced";
  readonly offset: number;
  readonly limit: number;
}

/** A basic graph pattern is the join of its triples, and the join of nothing is the empty pattern. */
export type Pattern =
  | { readonly type: "triple"; readonly subject: Node; readonly predicate: Node; readonly object: Node }
  | {
      /** SPARQL 1.2's `<<( … )>>` with a variable in it. `term` is any triple term in the graph that has these parts. */
      readonly type: "tripleTerm";
      readonly term: Slot;
      readonly subject: Node;
      readonly predicate: Node;
      readonly object: Node;
    }
  | { readonly type: "path"; readonly subject: Node; readonly path: Path; readonly object: Node }
  | { readonly type: "join" | "union"; readonly parts: readonly Pattern[] }
  | {
      readonly type: "leftJoin";
      readonly left: Pattern;
      readonly right: Pattern;
      readonly conditions: readonly Expression[];
    }
  | { readonly type: "minus"; readonly left: Pattern; readonly right: Pattern }
  | { readonly type: "filter"; readonly pattern: Pattern; readonly conditions: readonly Expression[] }
  | { readonly type: "extend"; readonly pattern: Pattern; readonly slot: Slot; readonly expression: Expression }
  | { readonly type: "graph"; readonly name: Node; readonly pattern: Pattern }
  | {
      readonly type: "values";
      readonly slots: readonly Slot[];
      readonly rows: readonly (readonly (Term | undefined)[])[];
    }
  | {
      readonly type: "group";
      readonly pattern: Pattern;
      /** None: all solutions are one group, even if there is no solution. */
      readonly keys: readonly { readonly expression: Expression; readonly slot?: Slot }[];
      readonly aggregates: readonly Aggregate[];
    }
  | Select;

export type PatternOf<Type extends Pattern["type"]> = Pattern & { readonly type: Type };

/**
 * A quad of a template, in the default graph if it names none. Its blank nodes are terms, made anew for each solution.
 * An object that is a template gives a triple term.
 */
export type Template = readonly [subject: Node, predicate: Node, object: Node | Template, graph?: Node];

/** FROM and FROM NAMED, or USING and USING NAMED. */
export interface DatasetClause {
  readonly default: readonly Term[];
  readonly named: readonly Term[];
}

/** What evaluating a pattern takes besides the data. */
export interface Setting {
  /** By slot. Those that the text does not write begin with a dot. */
  readonly variables: readonly string[];
  readonly base?: string;
  readonly from?: DatasetClause;
  /** Why a right store may read the text otherwise. */
  readonly doubt?: string;
}

export type Query = Setting & { readonly select: Select } & (
    | { readonly form: "select" | "ask" }
    | { readonly form: "construct"; readonly template: readonly Template[] }
    | { readonly form: "describe"; readonly resources: readonly Node[] }
  );

/** A named graph, or `default`. */
export type GraphName = Term;

export type Update =
  | (Setting & {
      readonly type: "modify";
      readonly with?: Term;
      readonly delete: readonly Template[];
      readonly insert: readonly Template[];
      readonly where: Pattern;
    })
  | { readonly type: "clear"; readonly target: GraphName | "named" | "all" }
  | { readonly type: "add" | "copy" | "move"; readonly source: GraphName; readonly target: GraphName }
  | { readonly type: "create" }
  | { readonly type: "load"; readonly silent: boolean };

/** The evaluator cannot say what is right. The message completes "the reference has no answer: …". */
export class Unanswerable extends Error {
  override readonly name = "Unanswerable";
}
