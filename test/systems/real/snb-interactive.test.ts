import { describe, expect, it, onTestFinished } from "vitest";
import { conductOf } from "../../../src/suites/ldbc/conduct.js";
import { listSystems, resolveSystem } from "../../../src/systems/resolve.js";
import { callOf, TOUR, tourData, workloadOf } from "../../suites/snb-interactive/tour.js";
import { experiment } from "../../support/experiment.js";
import { folderOf, incorrect } from "../../support/ldbc.js";
import { configFrom } from "../commanded/entries.js";
import { Yard } from "../managed.js";

const listed = await listSystems({ systems: new Map() });
const absent = (name: string): boolean => !process.env.CI && !listed.find((each) => each.name === name)?.available;

/** These halve the CPU time of a start, and nothing is timed here. */
const QUICK = ["-XX:TieredStopAtLevel=1", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"];

async function toured(name: string, lines: string[], options: object = {}) {
  const yard = new Yard();
  onTestFinished(() => yard.close());
  const config = await configFrom(yard, JSON.stringify({ systems: { neo4j: { javaOptions: QUICK } } }));
  const system = { ...(await resolveSystem(name, config)), jit: false };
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

  // The manual lists these faults, which our own texts avoid. Each query is right, and should give 1.
  const ANN = "MATCH (ann:Person {id: 1})";
  for (const [system, query] of [
    ["graphforge", `${ANN} OPTIONAL MATCH (ann)-[:replyOf]->(other) WITH count(other) AS n RETURN 1 + n`],
    ["graphforge", `${ANN} RETURN CASE WHEN ann IN [ann] THEN 1 ELSE 0 END`],
    ["falkordb", `${ANN}<-[:hasCreator]-(:Message)-[:messageIsLocatedIn]->(place) RETURN count(*) - 1`],
  ] as const) {
    it.skipIf(absent(system))(`${system} is still wrong on ${query}`, async () => {
      const options = { queries: folderOf({ "IC13.cypher": query }), only: ["IC13"] };
      expect((await toured(system, ["IC13|1|2"], options)).operations).toMatchObject([{ outcome: "wrong" }]);
    });
  }
});
