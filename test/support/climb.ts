import { Ledger } from "../../src/evidence/ledger.js";
import { packageFile } from "../../src/package.js";
import { type Climb, type ClimbOptions, climb } from "../../src/suites/scale/climb.js";
import { planScale, type ScaleChoices } from "../../src/suites/scale/plan.js";
import { lineSystem } from "../../src/systems/line/system.js";
import type { System } from "../../src/systems/system.js";
import { scratch } from "./cli.js";

export const ENVELOPE = { memoryBytes: 2 ** 31, diskBytes: 2 ** 30, seconds: 100 };

/** The store of pairs-adapter.mjs, with a fault that shows from some SCALE on. */
export function pairsSystem(fault = "none", scale = 0, env?: Record<string, string>): System {
  const command = [process.execPath, packageFile("test/support/pairs-adapter.mjs"), fault, String(2 ** scale)];
  return lineSystem({ name: "pairs", command, env });
}

export function climbOptions(options: Partial<ClimbOptions> = {}): ClimbOptions {
  return { ledger: options.ledger ?? new Ledger(scratch()), signal: new AbortController().signal, ...options };
}

export function climbed(
  systems: System | System[],
  choices: Partial<ScaleChoices>,
  options?: Partial<ClimbOptions>,
): Promise<Climb> {
  const plan = planScale([systems].flat(), { track: "official", envelope: ENVELOPE, ...choices });
  return climb(plan, climbOptions(options));
}

/** Each step's SCALE and how it ended. */
export function endings({ steps }: Climb): string[] {
  return steps.map(({ json: { evidence } }) => `${evidence.scale} ${evidence.error_class ?? "green"}`);
}
