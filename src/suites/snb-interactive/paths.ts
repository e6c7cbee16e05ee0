import type { Client, Procedure } from "../ldbc/workload.js";

const FRIENDS = "path-friends";
const WEIGHTS = "path-weights";
const LOOP = "the language has no shortest paths, so the client searches from both ends, with one query for each level";

/** One end's search: for each person reached, those on the level before who know them. */
interface Search {
  readonly parents: Map<bigint, bigint[]>;
  frontier: bigint[];
}

interface Meeting {
  readonly searches: readonly [Search, Search];
  readonly length: number;
  /** Where the searches met. Every shortest path goes through exactly one. */
  readonly persons: readonly bigint[];
}

async function advance(client: Client, search: Search): Promise<void> {
  const rows = await client.select(
    FRIENDS,
    { frontier: search.frontier },
    { personId: "integer", friendId: "integer" },
  );
  const level = new Map<bigint, bigint[]>();
  for (const { personId, friendId } of rows as { personId: bigint; friendId: bigint }[]) {
    if (!search.parents.has(friendId)) level.set(friendId, [...(level.get(friendId) ?? []), personId]);
  }
  for (const [person, parents] of level) search.parents.set(person, parents);
  search.frontier = [...level.keys()];
}

/** Each round reaches someone new or is the last, so it ends. */
async function meet(client: Client, ends: readonly bigint[]): Promise<Meeting | undefined> {
  const searches = ends.map((end): Search => ({ parents: new Map([[end, []]]), frontier: [end] })) as [Search, Search];
  for (let length = 0; searches.every(({ frontier }) => frontier.length > 0); length++) {
    const [one, other] = searches;
    const persons = one.frontier.filter((person) => other.parents.has(person));
    // The system is asked even about a path of no edges, since an execution must have a time.
    if (persons.length > 0 && length === 0) await advance(client, other);
    if (persons.length > 0) return { searches, length, persons };
    await advance(client, one.frontier.length <= other.frontier.length ? one : other);
  }
  return undefined;
}

/** From the search's end to the person. */
function pathsTo(search: Search, person: bigint): bigint[][] {
  const parents = search.parents.get(person) ?? [];
  if (parents.length === 0) return [[person]];
  return parents.flatMap((parent) => pathsTo(search, parent).map((path) => [...path, person]));
}

function pathsThrough({ searches: [one, other], persons }: Meeting): bigint[][] {
  return persons.flatMap((person) =>
    pathsTo(one, person).flatMap((head) =>
      pathsTo(other, person).map((tail) => [...head, ...tail.toReversed().slice(1)]),
    ),
  );
}

export const SHORTEST_LENGTH: Procedure = {
  files: [FRIENDS],
  loop: LOOP,
  async run(client, { person1Id, person2Id }) {
    const meeting = await meet(client, [person1Id, person2Id] as bigint[]);
    return [{ shortestPathLength: BigInt(meeting?.length ?? -1) }];
  },
};

export const WEIGHTED_PATHS: Procedure = {
  files: [FRIENDS, WEIGHTS],
  loop: `${LOOP}, and adds up the weights that one more query gives`,
  async run(client, { person1Id, person2Id }) {
    const meeting = await meet(client, [person1Id, person2Id] as bigint[]);
    if (!meeting) return [];
    const paths = pathsThrough(meeting);
    const columns = { authorId: "integer", addresseeId: "integer", weight: "float" } as const;
    const rows = await client.select(WEIGHTS, { persons: [...new Set(paths.flat())] }, columns);
    const weights = new Map(
      rows.map(({ authorId, addresseeId, weight }) => [`${authorId} ${addresseeId}`, Number(weight)]),
    );
    const between = (one?: bigint, other?: bigint): number =>
      (weights.get(`${one} ${other}`) ?? 0) + (weights.get(`${other} ${one}`) ?? 0);
    return paths
      .map((path) => ({
        personIdsInPath: path,
        pathWeight: path.reduce((sum, person, at) => sum + between(path[at - 1], person), 0),
      }))
      .sort((a, b) => b.pathWeight - a.pathWeight);
  },
};
