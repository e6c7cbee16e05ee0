import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { SNB_BI } from "../../../src/suites/snb-bi/workload.js";
import { folderWith, networkFiles } from "../../suites/snb-bi/network.js";
import { incorrect, ranLdbc } from "../../support/ldbc.js";
import { absent, quickSystem } from "../quick.js";

describe("SNB BI in Cypher", { timeout: 300_000 }, () => {
  for (const name of ["falkordb", "graphforge"]) {
    it.skipIf(absent(name))(`${name} gives the worked answers before and after the batches`, async () => {
      const data = folderWith(networkFiles());
      const expected = [join(data, "before.csv"), join(data, "after.csv")];
      const run = await ranLdbc(SNB_BI, await quickSystem(name), { data, expected, samples: 1 });
      expect(incorrect(run)).toEqual([]);
      expect(run.operations).toHaveLength(30);
      const looping = run.operations.filter(({ rewrites }) => rewrites.length > 0);
      expect(looping.map(({ name }) => name)).toEqual(["BI15a", "BI15b", "BI19a", "BI19b", "BI20a", "BI20b"]);
    });
  }
});
