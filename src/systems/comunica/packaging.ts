import type { Packaging } from "../install/packaging.js";

export const ENGINE = "@comunica/query-sparql-rdfjs";

export const COMUNICA: Packaging = {
  name: "comunica",
  version: "5.4.1",
  needs: (version) => [{ client: "npm", packages: [`${ENGINE}@${version}`] }],
};
