import type { PythonAdapter } from "../python/system.js";

export const IGRAPH: PythonAdapter = {
  name: "igraph",
  version: "1.0.0",
  title: "igraph (from Python, in memory)",
  modules: ["igraph", "numpy"],
  needs: (version) => [{ client: "pip", packages: [`igraph==${version}`, "numpy"] }],
};
