import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { familySync, GLIBC, versionSync } from "detect-libc";
import { InputError } from "../../errors.js";
import { engineSystem } from "../line/system.js";
import { findPackage, installedFile, isAtLeast, missingPackages } from "../packages.js";
import type { System } from "../system.js";
import { graphforgeDisclosure } from "./disclosure.js";

/** This picks the package with the binary for its platform. */
const ANY_PLATFORM = "@curatelabs/graphforge";
const LINUX = "@curatelabs/graphforge-linux-x64-gnu";
const LEAST_GLIBC = "2.39";

export interface GraphForgeOptions {
  /** A program and its arguments, to put before Node's path. */
  readonly launcher?: readonly string[];
  /** Where the launcher runs. */
  readonly folder?: string;
}

/** GraphForge's Node binding, in a child process. */
export function graphforge(name: string, options: GraphForgeOptions = {}): System {
  const found = findPackage(ANY_PLATFORM, "graphforge") ?? findPackage(LINUX, "graphforge");
  const { folder, version } = found ?? missingPackages(`system ${name}`, [LINUX], ` (it needs glibc ${LEAST_GLIBC})`);
  const launcher = options.launcher ?? usualLauncher(name);
  const known = graphforgeDisclosure(version);
  return engineSystem(name, known, "dist/src/systems/graphforge/adapter.js", {
    launcher,
    cwd: options.folder,
    args: [folder],
  });
}

/** Nothing where the machine's own C library will do, and else the loader that scripts/install-systems installs. */
function usualLauncher(name: string): string[] {
  const glibc = familySync() === GLIBC ? versionSync() : null;
  if (glibc === null || isAtLeast(glibc, LEAST_GLIBC)) return [];
  const root = installedFile("glibc", "x86_64-conda-linux-gnu", "sysroot");
  const loader = join(root, "lib64", "ld-linux-x86-64.so.2");
  const libraries = [join(root, "lib64"), join(root, "usr", "lib64")].join(delimiter);
  if (existsSync(loader)) return [loader, "--library-path", libraries];
  throw new InputError(
    `system ${name} needs glibc ${LEAST_GLIBC}, and this machine has ${glibc}`,
    `install conda-forge's sysroot_linux-64=${LEAST_GLIBC}, and name its loader as the launcher (docs/systems/graph-systems.md)`,
  );
}
