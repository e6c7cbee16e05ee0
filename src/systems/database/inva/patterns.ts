import type { Handlers, InvaAnswer } from "../../../operations/inva/requests.js";
import { attributeHandlers } from "./attributes.js";
import { selectingHandlers, withDegrees } from "./selecting.js";
import { numberOf, type View, vectors, where } from "./view.js";

/** Where 003, 102, 201 and 300 stand in the census. An undirected network has no other class. */
const MUTUAL_CLASSES = [0, 2, 10, 15];

/** Matches each node of the scope as `x`, with how many others it is joined to as `neighbours`. */
function withNeighbours(view: View): string {
  return `${view.match("nodes")} OPTIONAL MATCH (x)-[r:LINK]-(n:Node)${where(view.holds("r"))}
    WITH x, count(DISTINCT n.id) AS neighbours`;
}

/** Matches each triangle once, whatever the directions, as the ids `u`, `v` and `w`. */
function triangles(view: View): string {
  // An undirected link is stored from its lower end.
  const step = view.directed ? "-" : "->";
  return `MATCH (a:Node)-[p:LINK]${step}(b:Node)-[q:LINK]${step}(c:Node), (a)-[s:LINK]${step}(c)
    ${where(view.holds("p", "q", "s"), "a.id < b.id AND b.id < c.id")}
    WITH DISTINCT a.id AS u, b.id AS v, c.id AS w`;
}

/** One row: the scope's `size`, its `pairs` of joined nodes, its `wedges` of two links and its `triangles`. */
function totals(view: View, counted: string): string {
  return `${counted}
    ${withNeighbours(view)}, triangles
    WITH triangles, 1.0 * count(x) AS size, sum(0.5 * neighbours) AS pairs,
      sum(0.5 * neighbours * (neighbours - 1)) AS wedges`;
}

/** @param stored of the node `x`, as the system keeps it. It counts the links outside a scope too. */
export function storedDegree(view: View, stored: string): Handlers {
  const text = (): string =>
    view.stamp === undefined ? `${view.match("nodes")} RETURN x.id, ${stored}` : countedDegrees(view);
  return { degree: async () => vectors(await view.rows(text()), "nodes", "values") };
}

function countedDegrees(view: View): string {
  return `${withDegrees(view)} RETURN x.id, degree`;
}

function patternHandlers(view: View): Handlers {
  return {
    degree: async () => vectors(await view.rows(countedDegrees(view)), "nodes", "values"),
    async "local-clustering"(): Promise<InvaAnswer> {
      const text = `${withNeighbours(view)}
        OPTIONAL MATCH (x)-[p:LINK]-(b:Node)-[q:LINK]-(c:Node)-[s:LINK]-(x)
        ${where(view.holds("p", "q", "s"), "b.id < c.id")}
        WITH DISTINCT x.id AS id, neighbours, b.id AS v, c.id AS w
        WITH id, neighbours, count(w) AS joined
        RETURN id, CASE WHEN neighbours < 2 THEN 0.0 ELSE 2.0 * joined / (neighbours * (neighbours - 1)) END`;
      return vectors(await view.rows(text), "nodes", "values");
    },
    ...triangleHandlers(view, () => `${triangles(view)} WITH count(u) AS triangles`),
  };
}

/**
 * The operations that follow from the number of triangles.
 * @param count gives the Cypher for one row with the scope's `triangles`
 */
export function triangleHandlers(view: View, count: () => Promise<string> | string): Handlers {
  return {
    "global-clustering": async () => ({
      value: await view.number(
        `${totals(view, await count())} RETURN CASE WHEN wedges = 0 THEN 0.0 ELSE 3 * triangles / wedges END`,
      ),
    }),
    async "triadic-census"(): Promise<InvaAnswer> {
      const [counts = []] = await view.rows(`${totals(view, await count())}
        WITH size, triangles, wedges - 3 * triangles AS two, pairs * (size - 2) - 2 * wedges + 3 * triangles AS one
        RETURN size * (size - 1) * (size - 2) / 6 - one - two - triangles, one, two, triangles`);
      const values = new Float64Array(16);
      for (const [at, place] of MUTUAL_CLASSES.entries()) values[place] = numberOf(counts[at]);
      return { values };
    },
  };
}

/** All that is the same Cypher in every system. Paths and algorithms are each system's own. */
export function cypherHandlers(view: View): Handlers {
  return { ...selectingHandlers(view), ...attributeHandlers(view), ...patternHandlers(view) };
}

/**
 * The operations that aggregate the distances between all pairs.
 * @param reach gives the Cypher for a row for each node of the scope: its `id`, how many `others` it reaches, and the
 * `total` and the `longest` of the distances to them, which are 0 if there are none
 */
export function distanceHandlers(view: View, reach: () => Promise<string> | string): Handlers {
  return {
    async closeness(): Promise<InvaAnswer> {
      const text = `${await reach()} RETURN id, CASE WHEN others = 0 THEN 0.0 ELSE 1.0 * others / total END`;
      return vectors(await view.rows(text), "nodes", "values");
    },
    diameter: async () => ({ value: await view.number(`${await reach()} RETURN max(longest)`) }),
    "average-path-length": async () => ({
      value: await view.number(`${await reach()} WITH sum(1.0 * others) AS pairs, sum(1.0 * total) AS hops
        RETURN CASE WHEN pairs = 0 THEN 0.0 ELSE hops / pairs END`),
    }),
  };
}
