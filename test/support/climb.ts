import { packageFile } from "../../src/package.js";
import type { RecordedStep } from "../../src/suites/scale/record.js";
import { lineSystem } from "../../src/systems/line/system.js";
import type { System } from "../../src/systems/system.js";
import { experiment, type Staging } from "./experiment.js";

export const ENVELOPE = { memoryBytes: 2 ** 31, diskBytes: 2 ** 30, seconds: 100 };

/** The store of pairs-adapter.mjs, with a fault that shows from some SCALE on. */
export function pairsSystem(fault = "none", scale = 0, env?: Record<string, string>): System {
  const command = [process.execPath, packageFile("test/support/pairs-adapter.mjs"), fault, String(2 ** scale)];
  return lineSystem({ name: "pairs", command, env });
}

interface Choices {
  readonly envelope?: typeof ENVELOPE;
  readonly skips?: ReadonlyMap<number, string>;
  readonly [option: string]: unknown;
}

/** The steps that one command takes, and those that it finds taken. */
export async function climbed(systems: System | System[], choices: Choices, staging?: Staging, suite = "scale") {
  const { envelope = ENVELOPE, skips = new Map(), ...given } = choices;
  const limits = { maxRss: envelope.memoryBytes, maxDisk: envelope.diskBytes, timeout: envelope.seconds };
  const own = suite === "scale" && { track: "official", skip: [...skips].map((skip) => skip.join("=")) };
  const { runs, ...ladder } = await experiment(suite, { ...own, ...limits, ...given }, [systems].flat(), staging);
  const steps = runs.filter(({ json }) => !json.resumed) as RecordedStep[];
  return { ...ladder, steps, earlier: runs.filter(({ json }) => json.resumed) };
}

/** Each step's SCALE and how it ended. */
export function endings({ steps }: { steps: RecordedStep[] }): string[] {
  return steps.map(({ json: { evidence } }) => `${evidence.scale} ${evidence.error_class ?? "green"}`);
}
