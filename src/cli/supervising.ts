import { counted } from "../counted.js";
import { BASELINE, type KernelRun, type Supervise } from "../suites/kernels/trial.js";
import type { KernelFlags } from "./kernel-options.js";
import { type Batch, watch } from "./measuring.js";

/** Shows a bar during each run of kernels, and says how it went, on which layout and with how many threads. */
export function supervising(batch: Batch, options: KernelFlags): Supervise {
  return async (system, about, job) => {
    const subject = ({ json }: KernelRun): string => {
      const threads = json.threads && counted(json.threads, "thread");
      return [json.system, about, threads].filter(Boolean).join(", ");
    };
    // These describe the user's systems, and not a baseline that was added to them.
    const added = { ...options, label: undefined, commit: undefined, keep: false };
    const own = system.name === BASELINE && !options.system.includes(BASELINE) ? added : options;
    const [run] = await watch(
      system,
      batch,
      own,
      async (shared) => [await job({ ...shared, fitTimeout: options.fitTimeout })],
      subject,
    );
    return run as KernelRun;
  };
}
