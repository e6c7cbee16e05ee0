import type { Node, Pattern } from "../../reference/sparql/algebra.js";

/** WatDiv's classes of queries, in the order of its reports. */
export const SHAPES = ["linear", "star", "snowflake", "complex"] as const;
export type Shape = (typeof SHAPES)[number];

/** A triple pattern's subject and object. */
export type Edge = readonly [Node, Node];

function degreesOf(edges: readonly Edge[]): Map<Node, number> {
  const degrees = new Map<Node, number>();
  for (const node of edges.flat()) degrees.set(node, (degrees.get(node) ?? 0) + 1);
  return degrees;
}

/**
 * Whichever way its edges point, a path is linear, a tree whose edges all meet in one node is a star, and a tree with a
 * node from which no other is over two steps away is a snowflake. Longer trees, cycles and products are complex.
 */
export function shapeOf(edges: readonly Edge[]): Shape {
  const degrees = degreesOf(edges);
  if (degrees.size !== edges.length + 1) return "complex";
  // With one node more than edges, it is a tree unless it has a cycle, which cutting off leaves never removes.
  let [rest, radius] = [edges, 0];
  for (; rest.length > 0; radius++) {
    const left = degreesOf(rest);
    const inner = rest.filter((edge) => edge.every((node) => left.get(node) !== 1));
    if (inner.length === rest.length) return "complex";
    rest = inner;
  }
  if ([...degrees.values()].every((degree) => degree <= 2)) return "linear";
  return radius === 1 ? "star" : radius === 2 ? "snowflake" : "complex";
}

/** The edges of a basic graph pattern, filtered or not, or nothing if it is another kind of pattern. */
export function edgesOf(pattern: Pattern): Edge[] | undefined {
  if (pattern.type === "triple") return [[pattern.subject, pattern.object]];
  if (["select", "filter", "extend", "group"].includes(pattern.type) && "pattern" in pattern) {
    return edgesOf(pattern.pattern);
  }
  if (pattern.type !== "join") return undefined;
  const parts = pattern.parts.map(edgesOf);
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}
