import type { Need, Packaging } from "../install/packaging.js";
import { TESTED_VERSIONS } from "../packages.js";

/** The makers' list of what their open build of the Graph Data Science library holds. */
const GDS_MODULES = ["proc", "proc-sysinfo", "opengds-extension", "open-model-catalog", "open-write-services"];

/** A release of GDS runs on one line of Neo4j only. */
export function gdsVersionFor(version: string): string | undefined {
  return version.startsWith("5.26.") ? "2.13.9" : undefined;
}

export const PLUGINS = "plugins";

export const NEO4J_PACKAGING: Packaging = {
  name: "neo4j",
  version: "5.26.30",
  needs(version): Need[] {
    const gds = gdsVersionFor(version);
    const packages = GDS_MODULES.map((module) => `org.neo4j.gds:${module}:${gds}`);
    return [
      { client: "maven", packages: [`org.neo4j:neo4j:${version}`] },
      ...(gds ? [{ client: "maven", packages, into: PLUGINS } as const] : []),
      { client: "npm", packages: [`neo4j-driver@${TESTED_VERSIONS["neo4j-driver"]}`] },
    ];
  },
};
