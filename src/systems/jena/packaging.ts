import type { Packaging } from "../install/packaging.js";

export const JENA: Packaging = {
  name: "jena",
  version: "5.6.0",
  needs: (version) => [{ client: "maven", packages: [`org.apache.jena:jena-tdb2:${version}`] }],
};
