import { describe, expect, onTestFinished, test } from "vitest";
import type { Dialect } from "../../../src/operations/operation.js";
import { listSystems, resolveSystem } from "../../../src/systems/resolve.js";
import { invaContract } from "../inva-contract.js";
import { Yard } from "../managed.js";

const NONE = { systems: new Map() };
const listed = await listSystems(NONE);
const absent = (name: string): boolean => !process.env.CI && !listed.find((each) => each.name === name)?.available;

/** Runs statements on an empty database, and gives the rows of the last. */
async function rowsAfter(name: string, statements: readonly string[]): Promise<unknown> {
  const yard = new Yard();
  onTestFinished(() => yard.close());
  const connection = await yard.start(await resolveSystem(name, NONE));
  const dialect = connection.capabilities[0] as Dialect;
  let body = "";
  for (const text of statements)
    body = (await connection.prepare({ dialect, form: "select", text }).send(60)).body.toString();
  return JSON.parse(body).rows;
}

describe.skipIf(absent("kuzu"))("kuzu", () => {
  // The link that DETACH DELETE leaves is also counted by the read-back of the edit after it.
  describe("contract", () =>
    invaContract(() => resolveSystem("kuzu", NONE), { knownFaults: ["delete-node", "update-node"] }));

  test("still leaves a link when it deletes a node that has lost one before", async () => {
    const rows = await rowsAfter("kuzu", [
      "CREATE NODE TABLE Node(id INT64 PRIMARY KEY); CREATE REL TABLE LINK(FROM Node TO Node)",
      "COPY Node FROM (UNWIND [0, 1, 2, 3] AS id RETURN id); COPY LINK FROM (UNWIND [1, 2, 3] AS id RETURN 0, id)",
      "MATCH (:Node {id: 0})-[x:LINK]->(:Node {id: 1}) DELETE x",
      "MATCH (x:Node {id: 0}) DETACH DELETE x",
      "MATCH (a:Node)-[x:LINK]->(b:Node) RETURN count(x)",
    ]);
    expect(rows).toEqual([[1]]);
  });
});

describe.skipIf(absent("ladybug"))("ladybug", () => invaContract(() => resolveSystem("ladybug", NONE)));

describe.skipIf(absent("falkordb"))("falkordb", () => {
  describe("contract", () => invaContract(() => resolveSystem("falkordb", NONE)));
});
