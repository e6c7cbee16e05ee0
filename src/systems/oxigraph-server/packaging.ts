import type { Packaging } from "../install/packaging.js";

export const OXIGRAPH_SERVER: Packaging = {
  name: "oxigraph-server",
  version: "0.5.13",
  needs: (version) => [{ client: "pip", packages: [`oxigraph==${version}`] }],
};
