import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import which from "which";
import { findInstalled, type Installed, requireInstalled } from "../install/installed.js";
import { VIRTUOSO } from "./packaging.js";

export interface Installation {
  readonly server: string;
  readonly isql: string;
  /** With the build number, such as 7.2.5.3229. */
  readonly version: string;
  readonly installed?: Installed;
}

const SERVER = "virtuoso-t";
const USAGE_MILLISECONDS = 10_000;

/**
 * Finds the installed version that is `wanted`; else Virtuoso from `binary`, ASSAY_VIRTUOSO, what is installed or the
 * PATH. The two settings may be the server, its folder or the installation's prefix. If one is given and is wrong, no
 * other build is taken in its place.
 */
export function locateVirtuoso(binary?: string, wanted?: string): Installation | undefined {
  const given = binary || process.env.ASSAY_VIRTUOSO;
  const installed = wanted ? requireInstalled(VIRTUOSO, wanted) : given ? undefined : findInstalled(VIRTUOSO);
  for (const server of candidates(installed?.folder ?? (given || SERVER))) {
    const version = /^Virtuoso.*\nVersion (\d[\d.]*\d)/m.exec(usageOf(server))?.[1];
    const isql = version && isqlBeside(server);
    if (version && isql) return { server, isql, version, installed };
  }
  return undefined;
}

function candidates(given: string): string[] {
  if (given.includes("/")) return [resolve(given), resolve(given, SERVER), resolve(given, "bin", SERVER)];
  return (which.sync(given, { all: true, nothrow: true }) ?? []).map((path) => resolve(path));
}

/** unixODBC has a program called isql too, so the name alone does not do. */
function isqlBeside(server: string): string | undefined {
  return [dirname(realpathSync(server)), dirname(server)]
    .flatMap((folder) => ["isql-vt", "isql-v", "isql"].map((name) => join(folder, name)))
    .find((path) => /OpenLink.*Interactive SQL/.test(usageOf(path)));
}

function usageOf(program: string): string {
  if (!existsSync(program)) return "";
  const { stdout, stderr } = spawnSync(program, ["-?"], {
    encoding: "utf8",
    timeout: USAGE_MILLISECONDS,
    killSignal: "SIGKILL",
  });
  return `${stdout ?? ""}${stderr ?? ""}`;
}
