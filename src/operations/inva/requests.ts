/* What an INVA workload asks of a system, as plain data. docs/suites/inva.md defines each operation. */

export type Table = "nodes" | "links";
export type Scalar = number | boolean | string;

/** `<` and `>=` are for numbers, and `=` for booleans and strings. */
export interface Filter {
  readonly attribute: string;
  readonly comparison: "<" | ">=" | "=";
  readonly value: Scalar;
}

/** Chooses the nodes and links that the interactions after it see. */
export type Scope = {
  /** Whether it selects from the whole network, or drills down into the current scope. */
  readonly within: "network" | "scope";
  /** The projection: interactions use no other attribute, though a later scope may. */
  readonly attributes: readonly string[];
} & (
  | { readonly operation: "scope-none" }
  | { readonly operation: "scope-node-filter"; readonly filter: Filter }
  | { readonly operation: "scope-link-filter"; readonly filter: Filter }
  | { readonly operation: "scope-k-hop"; readonly node: number; readonly hops: number }
);

interface Ends {
  readonly source: number;
  readonly target: number;
}

/** A value for every attribute of the table, projected or not. */
export type Row = Readonly<Record<string, Scalar>>;

/** Changes the network and the current scope alike, for good. */
export type Edit =
  | { readonly operation: "update-nodes"; readonly attribute: string }
  | { readonly operation: "update-links"; readonly attribute: string; readonly from: string }
  | { readonly operation: "add-node"; readonly node: number; readonly row: Row }
  | ({ readonly operation: "add-link"; readonly row: Row } & Ends)
  | { readonly operation: "delete-node"; readonly node: number }
  | ({ readonly operation: "delete-link" } & Ends)
  | { readonly operation: "update-node"; readonly node: number; readonly attribute: string; readonly value: number }
  | ({ readonly operation: "update-link"; readonly attribute: string; readonly value: number } & Ends);

/** One member for each name, so that `RequestOf` can pick it. */
type Each<Name extends string, Fields = unknown> = Name extends unknown ? { readonly operation: Name } & Fields : never;

export type GraphRead =
  | Each<"path-exists" | "shortest-path", Ends>
  | Each<"single-source-paths", { readonly source: number }>
  | Each<"clustering" | "components">
  | Each<"degree" | "closeness" | "betweenness" | "pagerank" | "local-clustering">
  | Each<"triadic-census" | "diameter" | "average-path-length" | "global-clustering">
  | Each<"layout" | "node-ordering">;

interface OfAttribute {
  readonly of: Table;
  readonly attribute: string;
}

export type AttributeRead =
  | Each<"custom-computation", OfAttribute & { readonly factor: number; readonly offset: number }>
  | Each<"count", { readonly of: Table; readonly filter?: Filter }>
  | Each<"encode", { readonly attribute: string; readonly smallest: number; readonly largest: number }>
  | Each<"toggle-labels", { readonly attribute: string; readonly visible: boolean }>
  | Each<"sort", OfAttribute & { readonly descending: boolean }>
  | Each<"statistical-test" | "scatter-plot", { readonly of: Table; readonly x: string; readonly y: string }>
  | Each<"minimum" | "maximum", OfAttribute>
  | Each<"distribution", OfAttribute & { readonly width?: number }>
  | Each<"outliers", OfAttribute & { readonly deviations: number }>;

export type Interaction = GraphRead | AttributeRead | Edit;

/** Sent after an edit, outside the clock. A system that declares any edit must answer it. */
export interface ReadBack {
  readonly operation: "read-back";
  readonly sum?: OfAttribute;
}

export type InvaRequest = Scope | Interaction | ReadBack;
export type InvaOperation = (Scope | Interaction)["operation"];
export type RequestOf<Name extends InvaRequest["operation"]> = Extract<InvaRequest, { readonly operation: Name }>;

/** A plain or typed array. A value that the system left undefined is NaN. */
export type Vector = ArrayLike<number>;

export const VECTORS = ["nodes", "sources", "targets", "values", "x", "y"] as const;

/**
 * What a system answers. Each operation uses a few fields. A row is a node, named in `nodes`, or a link, named in
 * `sources` and `targets`; the other vectors have an entry for each row. Rows come in any order unless said otherwise.
 */
export interface InvaAnswer extends Readonly<Partial<Record<(typeof VECTORS)[number], Vector>>> {
  readonly nodeCount?: number;
  readonly linkCount?: number;
  readonly value?: number | boolean;
  /** Of a distribution, with their counts in `values`. */
  readonly categories?: readonly Scalar[];
}

/** A function for each operation that an adapter has. */
export type Handlers<Result = InvaAnswer | Promise<InvaAnswer>> = {
  readonly [Name in InvaRequest["operation"]]?: (request: RequestOf<Name>) => Result;
};
