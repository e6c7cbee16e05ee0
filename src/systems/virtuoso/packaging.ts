import type { Packaging } from "../install/packaging.js";

export const VIRTUOSO: Packaging = {
  name: "virtuoso",
  version: "7.2.16",
  needs: (version) => [{ client: "micromamba", packages: [`virtuoso-opensource==${version}`] }],
};
