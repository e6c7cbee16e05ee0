import type { Packaging } from "../install/packaging.js";

export const MODULE = "@falkordblite/linux-x64";
export const CLIENT = "ioredis";
/** The package's version is Redis's, this, and FalkorDB's. */
export const MARK = "-falkordb.";

export const FALKORDB: Packaging = {
  name: "falkordb",
  version: "4.16.3",
  needs: (version) => [
    // The redis-server in the module's own package needs a newer glibc than Debian 12 has.
    { client: "micromamba", packages: ["redis-server==8.8.0"] },
    {
      client: "npm",
      packages: [`${MODULE}@${version.includes(MARK) ? version : `8.2.3${MARK}${version}`}`, `${CLIENT}@6.2.0`],
    },
  ],
};
