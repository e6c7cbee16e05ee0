import { join } from "node:path";
import { findInstalled } from "../../../src/systems/install/installed.js";
import type { Packaging } from "../../../src/systems/install/packaging.js";

/** A path within the tested version of a system. If that is not installed, nothing is there. */
export function installedFile(packaging: Packaging, ...segments: string[]): string {
  return join(findInstalled(packaging)?.folder ?? `/not-installed/${packaging.name}`, ...segments);
}
