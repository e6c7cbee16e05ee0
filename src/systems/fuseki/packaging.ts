import type { Packaging } from "../install/packaging.js";

/** The one jar of the makers' own distribution. It holds the loader too. */
export const FUSEKI: Packaging = {
  name: "fuseki",
  version: "5.6.0",
  needs: (version) => [
    { client: "maven", packages: [`org.apache.jena:jena-fuseki-server:${version}`], without: ["*:*"] },
  ],
};
