import { HADOOP_LAYOUTS, SPARK_LAYOUT } from "../../datasets/snb/layouts.js";
import { SNB_SCHEMA } from "../../datasets/snb/schema.js";
import { packageFile } from "../../package.js";
import type { LdbcWorkload } from "../ldbc/workload.js";
import { manifest } from "./manifest.js";
import { READS } from "./reads.js";
import { biScript } from "./script.js";
import { DELETES, INSERTS } from "./writes.js";

/** The Business Intelligence workload of LDBC's Social Network Benchmark. Its reads also run on Interactive's graph. */
export const SNB_BI: LdbcWorkload = {
  suite: "snb-bi",
  suiteVersion: manifest.version,
  benchmark: "snb",
  workload: "bi",
  specVersion: "BI, as in ldbc_snb_docs f163761af04364b694bd00378647e40b396c438d",
  schema: SNB_SCHEMA,
  layouts: [SPARK_LAYOUT, ...HADOOP_LAYOUTS],
  queries: packageFile("src", "suites", "snb-bi", "queries"),
  operations: [...READS, INSERTS, DELETES],
  script: biScript,
};
