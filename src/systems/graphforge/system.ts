import { type PythonAdapter, type PythonOptions, pythonSystem } from "../python/system.js";
import type { System } from "../system.js";
import { GRAPHFORGE } from "./packaging.js";

const ADAPTER: PythonAdapter = {
  packaging: GRAPHFORGE,
  title: "GraphForge (embedded, on disk)",
  script: "src/systems/graphforge/adapter.py",
  modules: ["graphforge", "numpy"],
};

/** GraphForge, in a Python process. Its wheel runs on glibc 2.17, where its Node binding needs 2.39. */
export function graphforge(name: string, options: PythonOptions = {}): Promise<System> {
  return pythonSystem(name, ADAPTER, options);
}
