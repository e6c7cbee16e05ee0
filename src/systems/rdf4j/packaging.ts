import type { Packaging } from "../install/packaging.js";

/** RDF4J 6 moved from `javax.servlet` to Jakarta's API, and so from Tomcat 9 to 11. */
export function needsOf(version: string): { readonly tomcat: string; readonly java: number } {
  return Number.parseInt(version, 10) < 6 ? { tomcat: "9.0.111", java: 11 } : { tomcat: "11.0.29", java: 25 };
}

/** The makers' web application, and the container that they recommend for it. */
export const RDF4J: Packaging = {
  name: "rdf4j",
  version: "4.1.3",
  needs: (version) => [
    {
      client: "maven",
      packages: [`org.eclipse.rdf4j:rdf4j-http-server:${version}:war`],
      without: ["*:*"],
      into: "webapps",
    },
    { client: "maven", packages: [`org.apache.tomcat.embed:tomcat-embed-core:${needsOf(version).tomcat}`] },
  ],
};
