import { execFile } from "node:child_process";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { InputError } from "../../errors.js";
import { packageFile } from "../../package.js";
import type { BuiltinEntry } from "../config-schema.js";
import { disclosedInstall, findInstalled, type Installed, notInstalled } from "../install/installed.js";
import type { Packaging } from "../install/packaging.js";
import { lineSystem } from "../line/system.js";
import { systemCores } from "../process/cores.js";
import { findProgram } from "../process/program.js";
import type { System } from "../system.js";

/** An adapter of this package that is written in Python, on assay_protocol.py. It is adapter.py in its system's folder. */
export interface PythonAdapter extends Packaging {
  readonly title: string;
  /** What it imports from outside the standard library, the product first. */
  readonly modules: readonly string[];
  /** Tried in turn if the system is not installed. By default, python3 on the PATH. */
  readonly pythons?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

const FOLDER = "src/systems/python";
const PROBE_MILLISECONDS = 60_000;
/** Importing a scientific library from a cold disk is slow. */
const START_SECONDS = 120;

export async function pythonSystem(name: string, adapter: PythonAdapter, options: BuiltinEntry): Promise<System> {
  const { python, version, installed } = await locatePython(name, adapter, options);
  const withThreads = (threads = systemCores()): System =>
    lineSystem({
      name,
      command: [python, "-B", packageFile("src/systems", adapter.name, "adapter.py")],
      env: {
        PYTHONPATH: [packageFile(FOLDER), process.env.PYTHONPATH].filter(Boolean).join(delimiter),
        ASSAY_ADAPTER_SOURCES: packageFile("src/systems"),
        // These are read once, as a library is loaded, and so before the adapter hears hello.
        OMP_NUM_THREADS: String(threads),
        OPENBLAS_NUM_THREADS: String(threads),
        MKL_NUM_THREADS: String(threads),
        ...adapter.env,
      },
      known: { name: adapter.name, title: adapter.title, version },
      configuration: disclosedInstall(installed),
      startSeconds: START_SECONDS,
    });
  return { ...withThreads(), start: (given) => withThreads(given.threads).start(given) };
}

/** `binary` is the user's own Python. No other is then taken in its place. */
export async function locatePython(
  name: string,
  packaging: PythonAdapter,
  { binary, version }: BuiltinEntry,
): Promise<{ python: string; version: string; installed?: Installed }> {
  const { modules, pythons = ["python3"] } = packaging;
  const installed = binary ? undefined : findInstalled(packaging, version);
  if (installed) return { python: join(installed.folder, "bin", "python"), version: installed.version, installed };
  if (version !== undefined) notInstalled(packaging, version);
  const found = (binary ? [binary] : pythons).flatMap((candidate) => findProgram(candidate, ".") ?? []);
  if (binary && found.length === 0) {
    throw new InputError(`system ${name}: there is no program ${binary}`, "give the path of a Python 3 as its binary");
  }
  for (const python of found) {
    const probe = ["-B", packageFile(FOLDER, "probe.py"), ...modules];
    const said = await promisify(execFile)(python, probe, { timeout: PROBE_MILLISECONDS }).catch(() => undefined);
    if (said) return { python, version: said.stdout.trim() };
  }
  if (!binary) notInstalled(packaging);
  throw new InputError(
    `system ${name} needs ${modules.join(" and ")}, which ${binary} lacks`,
    `name another Python as its binary; or name none, and run assay systems install ${packaging.name}`,
  );
}
