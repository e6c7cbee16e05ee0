import { type PythonAdapter, type PythonOptions, pythonSystem } from "../python/system.js";
import type { System } from "../system.js";
import { IGRAPH } from "./packaging.js";

const ADAPTER: PythonAdapter = {
  packaging: IGRAPH,
  title: "igraph (from Python, in memory)",
  script: "src/systems/igraph/adapter.py",
  modules: ["igraph", "numpy"],
};

/** igraph, in a Python process. */
export function igraph(name: string, options: PythonOptions = {}): Promise<System> {
  return pythonSystem(name, ADAPTER, options);
}
