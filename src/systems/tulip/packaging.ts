import type { Packaging } from "../install/packaging.js";

export const TULIP: Packaging = {
  name: "tulip",
  version: "6.0.0",
  needs: (version) => [{ client: "pip", packages: [`tulip-python==${version}`] }],
};
