import type { Cell, Cells } from "../../operations/cell.js";
import type { Client, Procedure } from "../ldbc/workload.js";

export const LOAN_TOTALS = { sumLoanAmount: "float", numLoans: "integer" } as const;

const TRANSFERS = "complex-3-transfers";
const GUARANTEES = "complex-11-guarantees";
const LOANS = "complex-11-loans";

/** Kuzu's binding takes no list of integers on both sides of 2^53, so there ids travel as text. */
function listOf({ dialect }: Client, ids: readonly bigint[]): Cell {
  return dialect === "cypher-kuzu" ? ids.map(String) : ids;
}

/** The distance of each vertex from the start, by a query for those one step from `$frontier`. It ends at any goal. */
async function distances(client: Client, file: string, values: Cells, start: bigint, goal?: bigint) {
  const found = new Map([[start, 0n]]);
  for (let frontier = [start], distance = 1n; frontier.length > 0; distance++) {
    const rows = await client.select(file, { ...values, frontier: listOf(client, frontier) }, { nextId: "integer" });
    frontier = rows.map(({ nextId }) => nextId as bigint).filter((id) => !found.has(id));
    for (const id of frontier) found.set(id, distance);
    if (goal !== undefined && found.has(goal)) break;
  }
  return found;
}

/** TCR3, in a flavour that has this file. */
export const FEWEST_TRANSFERS: Procedure = {
  files: [TRANSFERS],
  loop: "the language has no shortest paths, so the client searches, with one query for each level",
  async run(client, values) {
    const found = await distances(client, TRANSFERS, values, values.id1 as bigint, values.id2 as bigint);
    return [{ shortestPathLength: found.get(values.id2 as bigint) ?? -1n }];
  },
};

/** TCR11. */
export const GUARANTEE_CHAIN: Procedure = {
  files: [GUARANTEES, LOANS],
  loop: "Cypher's paths cannot be truncated, so the client follows the chain of guarantees with one query for each step",
  async run(client, values) {
    const [, ...persons] = (await distances(client, GUARANTEES, values, values.id as bigint)).keys();
    if (persons.length === 0) return [{ sumLoanAmount: 0, numLoans: 0n }];
    return client.select(LOANS, { ...values, persons: listOf(client, persons) }, LOAN_TOTALS);
  },
};
