import type { Packaging } from "../install/packaging.js";

/** PyPI has no wheel of it. */
export const SPARK: Packaging = {
  name: "spark",
  version: "4.1.2",
  needs: (version) => [{ client: "micromamba", packages: [`pyspark==${version}`, "python=3.11"] }],
};
