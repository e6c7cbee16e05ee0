import type { Cells } from "../../operations/cell.js";
import { SystemFailure } from "../../operations/reply.js";
import type { Client, Procedure } from "../ldbc/workload.js";
import { cheapestPaths, type WeightedEdge } from "./cheapest-paths.js";
import { portionsOf } from "./portions.js";

const LOOP =
  "the language has no cheapest path over computed weights, so the client searches, and asks the store for the weighted edges of each frontier";
const MOST_HOPS = 4n;
const RECRUITS = 20;

async function idsOf(client: Client, file: string, values: Cells): Promise<bigint[]> {
  return (await client.select(file, values, { id: "integer" })).map(({ id }) => id as bigint);
}

/** Asks a query for the edges that leave `$frontier`. Its third column gives the weight. */
function edgesBy(client: Client, file: string, values: Cells, weightOf = (given: number) => given) {
  return async (vertices: readonly bigint[]): Promise<WeightedEdge[]> => {
    const edges: WeightedEdge[] = [];
    for (const frontier of portionsOf(vertices)) {
      const columns = { source: "integer", target: "integer", weight: "float" } as const;
      for (const { source, target, weight } of await client.select(file, { ...values, frontier }, columns)) {
        // With any other weight the search might never end.
        if (!(Number(weight) > 0) || source === null || target === null)
          throw new SystemFailure("error", `${file} gave an edge without both ends and a positive weight`);
        edges.push({ source: source as bigint, target: target as bigint, weight: weightOf(weight as number) });
      }
    }
    return edges;
  };
}

/** The query spells out the specification's hops: SPARQL's paths tell no length, and Cypher's take no parameter for it. */
export const EXPERTS: Procedure = {
  files: ["bi-10-four-hops"],
  async run(client, values) {
    if ((values.maxPathDistance as bigint) > MOST_HOPS)
      throw new SystemFailure("unsupported", `the query follows at most ${MOST_HOPS} hops`);
    return client.select("bi-10-four-hops", values, {
      personId: "integer",
      tagName: "string",
      messageCount: "integer",
    });
  },
};

export const TRUSTED_PATH: Procedure = {
  files: ["bi-15-edges"],
  loop: LOOP,
  async run(client, values) {
    const edges = edgesBy(client, "bi-15-edges", values);
    const [path] = await cheapestPaths([values.person1Id as bigint], [values.person2Id as bigint], edges);
    return [{ weight: path?.cost ?? -1 }];
  },
};

export const INTERACTION_PATH: Procedure = {
  files: ["bi-19-residents", "bi-19-edges"],
  loop: LOOP,
  async run(client, { city1Id = null, city2Id = null }) {
    const paths = await cheapestPaths(
      await idsOf(client, "bi-19-residents", { cityId: city1Id }),
      await idsOf(client, "bi-19-residents", { cityId: city2Id }),
      edgesBy(client, "bi-19-edges", {}, (replies) => Math.max(Math.round(40 - Math.sqrt(replies)), 1)),
    );
    return paths.map(({ origin, goal, cost }) => ({ person1Id: origin, person2Id: goal, totalWeight: BigInt(cost) }));
  },
};

export const RECRUITMENT: Procedure = {
  files: ["bi-20-employees", "bi-20-edges"],
  loop: LOOP,
  async run(client, values) {
    const employees = await idsOf(client, "bi-20-employees", values);
    const edges = edgesBy(client, "bi-20-edges", {});
    const paths = await cheapestPaths([values.person2Id as bigint], employees, edges);
    return paths
      .slice(0, RECRUITS)
      .map(({ goal, cost }) => ({ personId: goal, totalWeight: BigInt(Math.round(cost)) }));
  },
};
