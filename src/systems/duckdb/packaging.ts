import type { Packaging } from "../install/packaging.js";

export const BINDING = "@duckdb/node-api";

/** The binding's version is DuckDB's with a revision of its own. */
export const DUCKDB: Packaging = {
  name: "duckdb",
  version: "2.0.0-r.1",
  needs: (version) => [{ client: "npm", packages: [`${BINDING}@${version}`] }],
};
