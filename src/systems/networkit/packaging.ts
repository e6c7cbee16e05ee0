import type { PythonAdapter } from "../python/system.js";

export const NETWORKIT: PythonAdapter = {
  name: "networkit",
  version: "11.2.2",
  title: "NetworKit (from Python, in memory)",
  modules: ["networkit", "numpy"],
  needs: (version) => [{ client: "pip", packages: [`networkit==${version}`, "numpy"] }],
};
