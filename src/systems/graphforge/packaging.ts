import type { PythonAdapter } from "../python/system.js";

/** Its wheel runs on glibc 2.17, where its Node binding needs 2.39. */
export const GRAPHFORGE: PythonAdapter = {
  name: "graphforge",
  version: "0.5.2",
  title: "GraphForge (embedded, on disk)",
  modules: ["graphforge", "numpy"],
  needs: (version) => [{ client: "pip", packages: [`graphforge==${version}`, "numpy"] }],
};
