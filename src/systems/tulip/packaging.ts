import type { PythonAdapter } from "../python/system.js";

/** It takes part in INVA only. */
export const TULIP: PythonAdapter = {
  name: "tulip",
  version: "6.0.0",
  title: "Tulip (from Python, in memory, without a display)",
  modules: ["tulip"],
  // Debian's package is for Debian's own Python, which need not be the first on the PATH.
  pythons: ["/usr/bin/python3", "python3"],
  needs: (version) => [{ client: "pip", packages: [`tulip-python==${version}`] }],
};
