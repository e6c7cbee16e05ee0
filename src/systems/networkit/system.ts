import { type PythonAdapter, type PythonOptions, pythonSystem } from "../python/system.js";
import type { System } from "../system.js";
import { NETWORKIT } from "./packaging.js";

const ADAPTER: PythonAdapter = {
  packaging: NETWORKIT,
  title: "NetworKit (from Python, in memory)",
  script: "src/systems/networkit/adapter.py",
  modules: ["networkit", "numpy"],
};

/** NetworKit, in a Python process. */
export function networkit(name: string, options: PythonOptions = {}): Promise<System> {
  return pythonSystem(name, ADAPTER, options);
}
