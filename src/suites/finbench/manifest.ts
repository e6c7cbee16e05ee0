import { ldbcSuite } from "../ldbc/manifest.js";

export const manifest = ldbcSuite(
  { name: "finbench", version: "2", description: "the reads, writes and read-writes derived from LDBC FinBench" },
  async () => (await import("./workload.js")).FINBENCH,
);
