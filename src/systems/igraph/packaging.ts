import type { Packaging } from "../install/packaging.js";

export const IGRAPH: Packaging = {
  name: "igraph",
  version: "1.0.0",
  needs: (version) => [{ client: "pip", packages: [`igraph==${version}`, "numpy"] }],
};
