import type { Packaging } from "../install/packaging.js";

/** The tested version also comes with graph-assay. */
export const OXIGRAPH: Packaging = {
  name: "oxigraph",
  version: "0.5.11",
  needs: (version) => [{ client: "npm", packages: [`oxigraph@${version}`] }],
};
