import { type PythonAdapter, type PythonOptions, pythonSystem } from "../python/system.js";
import type { System } from "../system.js";
import { TULIP } from "./packaging.js";

const ADAPTER: PythonAdapter = {
  packaging: TULIP,
  title: "Tulip (from Python, in memory, without a display)",
  script: "src/systems/tulip/adapter.py",
  modules: ["tulip"],
  // Debian's package is for Debian's own Python, which need not be the first on the PATH.
  pythons: ["/usr/bin/python3", "python3"],
};

/** Tulip, in a Python process. It takes part in INVA only. */
export function tulip(name: string, options: PythonOptions = {}): Promise<System> {
  return pythonSystem(name, ADAPTER, options);
}
