import { execFile } from "node:child_process";
import { delimiter } from "node:path";
import { promisify } from "node:util";
import { InputError } from "../../errors.js";
import { packageFile } from "../../package.js";
import { lineSystem } from "../line/system.js";
import { systemCores } from "../process/cores.js";
import { findProgram } from "../process/program.js";
import type { System } from "../system.js";

/** An adapter of this package that is written in Python, on assay_protocol.py. */
export interface PythonAdapter {
  readonly product: string;
  readonly title: string;
  /** From the root of this package. */
  readonly script: string;
  /** What it imports from outside the standard library, the product first. */
  readonly modules: readonly string[];
  /** Tried in turn, unless the user names one. */
  readonly pythons: readonly string[];
  /** How to get the modules. */
  readonly install: string;
  readonly env?: Readonly<Record<string, string>>;
}

export interface PythonOptions {
  /** The user's own Python. No other is then taken in its place. */
  readonly binary?: string;
}

const FOLDER = "src/systems/python";
const PROBE_MILLISECONDS = 60_000;
/** Importing a scientific library from a cold disk is slow. */
const START_SECONDS = 120;

export async function pythonSystem(name: string, adapter: PythonAdapter, options: PythonOptions): Promise<System> {
  const { python, version } = await locatePython(name, adapter, options);
  const withThreads = (threads = systemCores()): System =>
    lineSystem({
      name,
      command: [python, "-B", packageFile(adapter.script)],
      env: {
        PYTHONPATH: [packageFile(FOLDER), process.env.PYTHONPATH].filter(Boolean).join(delimiter),
        ASSAY_ADAPTER_SOURCES: packageFile("src/systems"),
        // These are read once, as a library is loaded, and so before the adapter hears hello.
        OMP_NUM_THREADS: String(threads),
        OPENBLAS_NUM_THREADS: String(threads),
        MKL_NUM_THREADS: String(threads),
        ...adapter.env,
      },
      known: { name: adapter.product, title: adapter.title, version },
      startSeconds: START_SECONDS,
    });
  return { ...withThreads(), start: (given) => withThreads(given.threads).start(given) };
}

export async function locatePython(
  name: string,
  { modules, pythons, install }: PythonAdapter,
  { binary }: PythonOptions,
): Promise<{ python: string; version: string }> {
  const found = (binary ? [binary] : pythons).flatMap((candidate) => findProgram(candidate, ".") ?? []);
  if (binary && found.length === 0) {
    throw new InputError(`system ${name}: there is no program ${binary}`, "give the path of a Python 3 as its binary");
  }
  for (const python of found) {
    const probe = ["-B", packageFile(FOLDER, "probe.py"), ...modules];
    const said = await promisify(execFile)(python, probe, { timeout: PROBE_MILLISECONDS }).catch(() => undefined);
    if (said) return { python, version: said.stdout.trim() };
  }
  throw new InputError(
    `system ${name} needs ${modules.join(" and ")}, which ${binary ? `${binary} lacks` : "no Python that was tried has"}`,
    `${install}; or name a Python that has ${modules.length > 1 ? "them" : "it"} as the system's binary in assay.yaml`,
  );
}
