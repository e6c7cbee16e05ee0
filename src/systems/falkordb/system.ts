import { join } from "node:path";
import { InputError } from "../../errors.js";
import { engineSystem } from "../line/system.js";
import { findPackage, installedFile, missingPackages } from "../packages.js";
import { findProgram } from "../process/program.js";
import type { System } from "../system.js";
import { falkordbDisclosure } from "./disclosure.js";

const MODULE = "@falkordblite/linux-x64";
const CLIENT = "ioredis";
const REDIS = "install Redis 8 (conda-forge's redis-server), and put redis-server on the PATH or name it as binary";

/** FalkorDB's module in a Redis server, which a child process starts and speaks to. */
export function falkordb(name: string, { binary }: { readonly binary?: string } = {}): System {
  const [module, client] = [findPackage(MODULE, "falkordb"), findPackage(CLIENT, "falkordb")];
  if (!module || !client) missingPackages(`system ${name}`, [MODULE, CLIENT], ` (Linux on x64 only); then ${REDIS}`);
  const candidates = binary ? [binary] : [installedFile("redis", "bin", "redis-server"), "redis-server"];
  const server = candidates.map((candidate) => findProgram(candidate, ".")).find(Boolean);
  if (!server) throw new InputError(`system ${name}: there is no ${binary ?? "redis-server on the PATH"}`, REDIS);
  // The package's version is Redis's, followed by FalkorDB's.
  const known = falkordbDisclosure(module.version.replace(/^.*falkordb\./, ""));
  const args = [server, join(module.folder, "bin", "falkordb.so"), client.folder];
  return engineSystem(name, known, "dist/src/systems/falkordb/adapter.js", { args });
}
