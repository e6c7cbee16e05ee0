import { ldbcSuite } from "../ldbc/manifest.js";

export const manifest = ldbcSuite(
  {
    name: "snb-bi",
    version: "2",
    description: "run the reads and daily batches of LDBC's SNB Business Intelligence workload, unaudited",
  },
  async () => (await import("./workload.js")).SNB_BI,
);
