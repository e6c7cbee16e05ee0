import { ldbcSuite } from "../ldbc/manifest.js";

export const manifest = ldbcSuite(
  {
    name: "snb-interactive",
    version: "2",
    description: "LDBC's SNB Interactive workload: reads among a stream of inserts",
  },
  async () => (await import("./workload.js")).SNB_INTERACTIVE,
  "mixes",
);
