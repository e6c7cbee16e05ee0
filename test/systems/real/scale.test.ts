import { expect, test } from "vitest";
import { Ledger } from "../../../src/evidence/ledger.js";
import { listSystems, resolveSystem } from "../../../src/systems/resolve.js";
import { scratch } from "../../support/cli.js";
import { climbed, endings } from "../../support/climb.js";

const NONE = { systems: new Map() };
const listed = await listSystems(NONE);
const absent = (name: string): boolean => !process.env.CI && !listed.find((each) => each.name === name)?.available;
const ledger = new Ledger(scratch());

for (const [name, language] of [
  ["graphforge", "cypher"],
  ["kuzu", "cypher"],
  ["ladybug", "cypher"],
  ["falkordb", "cypher"],
  ["duckdb", "sql"],
  ["virtuoso", "sparql"],
] as const) {
  test.skipIf(absent(name))(`${name} climbs to SCALE 10 with the contract's whole green`, async () => {
    const ladder = await climbed(await resolveSystem(name, NONE), { scales: [6, 10] }, { ledger });
    expect(endings(ladder), ladder.steps.at(-1)?.json.failure?.message).toEqual(["6 green", "10 green"]);
    const evidence = ladder.steps[1]?.json.evidence;
    expect(evidence).toMatchObject({
      gsi: "GU-03-XS-D02",
      workloads_run: ["generate", "ingest", "reopen", `${language}_limit_1hop`, `${language}_limit_2hop`],
      sut: { name },
    });
    expect(evidence?.rss_peak_bytes).toBeGreaterThan(5e7);
    expect(evidence?.disk_used_bytes).toBeGreaterThan(1e4);
  });
}
