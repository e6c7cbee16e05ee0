import type { PythonAdapter } from "../python/system.js";

/** PyPI has no wheel of it. */
export const SPARK: PythonAdapter = {
  name: "spark",
  version: "4.1.2",
  title: "Apache Spark (DataFrames and GraphX)",
  modules: ["pyspark", "pyarrow", "pandas"],
  needs: (version) => [{ client: "micromamba", packages: [`pyspark==${version}`, "python=3.11"] }],
};
