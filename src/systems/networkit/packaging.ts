import type { Packaging } from "../install/packaging.js";

export const NETWORKIT: Packaging = {
  name: "networkit",
  version: "11.2.2",
  needs: (version) => [{ client: "pip", packages: [`networkit==${version}`, "numpy"] }],
};
