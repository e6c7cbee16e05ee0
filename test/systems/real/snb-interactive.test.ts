import { describe, expect, it, onTestFinished } from "vitest";
import type { Dialect } from "../../../src/operations/operation.js";
import { conductOf } from "../../../src/suites/ldbc/conduct.js";
import { resolveSystem } from "../../../src/systems/resolve.js";
import { callOf, TOUR, tourData, workloadOf } from "../../suites/snb-interactive/tour.js";
import { experiment } from "../../support/experiment.js";
import { incorrect } from "../../support/ldbc.js";
import { Yard } from "../managed.js";
import { absent, quickSystem } from "../quick.js";

const NONE = { systems: new Map() };

function newYard(): Yard {
  const yard = new Yard();
  onTestFinished(() => yard.close());
  return yard;
}

async function toured(name: string, lines: string[], options: object = {}) {
  const system = await quickSystem(name);
  const given = { data: tourData(), maxRss: 2 ** 31, timeout: 120, ...options };
  const conduct = conductOf(workloadOf(lines.map(callOf)));
  return (await experiment("snb-interactive", given, [system], { conduct })).runs[0].json;
}

describe("SNB Interactive", { timeout: 300_000 }, () => {
  for (const [system, loops] of [
    ["graphforge", ["IC13", "IC14", "INS1"]],
    ["falkordb", []],
    ["neo4j", []],
  ] as const) {
    it.skipIf(absent(system))(`${system} agrees with the reference on every operation`, async () => {
      const run = await toured(system, TOUR);
      expect(incorrect(run)).toEqual([]);
      expect(run.evidence).toMatchObject({ pass: true, ldbc: { complete: true } });
      expect(run.operations.filter(({ rewrites }) => rewrites.length > 0).map(({ name }) => name)).toEqual(loops);
      expect(run.operations.filter(({ name, rows }) => !name.startsWith("INS") && !rows)).toEqual([]);
    });
  }

  it.skipIf(absent("ladybug"))("ladybug's clients keep out of each other's transactions", async () => {
    // Its binding refuses to give an integer beyond 2^53.
    const small = (text: string): string => text.replaceAll("90071992547409", "9");
    const lines = TOUR.flatMap((line) => [small(line), "IS2|7"]);
    expect(incorrect(await toured("ladybug", lines, { data: tourData(small), clients: 8 }))).toEqual([]);
  });

  // The manual lists these faults, which our own texts avoid. Each query should give 2.
  for (const [system, faults] of Object.entries({
    graphforge: [
      ["MATCH (a:A) OPTIONAL MATCH (a)-[:S]->(b) WITH count(b) AS n RETURN 2 + n", /\[\[3]]/],
      ["MATCH (a:A) RETURN CASE WHEN a IN [a] THEN 2 ELSE 0 END", /\[\[0]]/],
      ["MATCH (:A {id: 0})-[:R*0..]->(b:B) WITH count(b.id) AS n RETURN 2 + n", /number of columns/],
      ["MATCH (b:B) WITH b.id AS id ORDER BY id LIMIT 1 WHERE id > 2 RETURN 2 + count(id)", /\[\[3]]/],
    ],
    falkordb: [
      ["MATCH (:A)-[:R]->(:B)-[:S]->(c) RETURN count(*)", /\[\[1]]/],
      ["MATCH (b:B) WITH b.id AS id ORDER BY id LIMIT 1 WHERE id > 2 RETURN 2 + count(id)", /\[\[3]]/],
      ["MATCH (a:A) OPTIONAL MATCH (a)-[:R]->(b:B)-[:R]->(c:C) RETURN 2 + count(b.id)", /\[\[4]]/],
    ],
  } as const)) {
    it.skipIf(absent(system))(`${system} still has its known faults`, async () => {
      const connection = await newYard().start(await resolveSystem(system, NONE));
      const dialect = connection.capabilities[0] as Dialect;
      const ask = (text: string): Promise<string> =>
        connection
          .prepare({ dialect, form: "select", text })
          .send(60)
          .then(({ body }) => String(body), String);
      await ask("CREATE (a:A {id: 1})-[:R]->(:B {id: 2})-[:S]->(c:C {id: 4}), (a)-[:R]->(:B {id: 3})-[:S]->(c)");
      for (const [query, fault] of faults) expect(await ask(query), query).toMatch(fault);
    });
  }
});
