import type { Packaging } from "../install/packaging.js";

export const GRAPHFORGE: Packaging = {
  name: "graphforge",
  version: "0.5.2",
  needs: (version) => [{ client: "pip", packages: [`graphforge==${version}`, "numpy"] }],
};
