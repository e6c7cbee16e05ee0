import { join } from "node:path";
import { InputError } from "../../errors.js";
import type { BuiltinEntry } from "../config-schema.js";
import { engineSystem } from "../line/system.js";
import { locatePackage } from "../packages.js";
import { findProgram } from "../process/program.js";
import type { System } from "../system.js";
import { falkordbDisclosure } from "./disclosure.js";
import { CLIENT, FALKORDB, MARK, MODULE } from "./packaging.js";

const REDIS = "install Redis 8 (conda-forge's redis-server), and put redis-server on the PATH or name it as binary";

/** FalkorDB's module in a Redis server, which a child process starts and speaks to. */
export function falkordb(name: string, { binary, version }: BuiltinEntry = {}): System {
  const module = locatePackage(MODULE, FALKORDB, version);
  const { installed } = module;
  const client = installed ? join(installed.folder, "node_modules", CLIENT) : locatePackage(CLIENT, FALKORDB).folder;
  const server = findProgram(
    binary ?? (installed ? join(installed.folder, "bin", "redis-server") : "redis-server"),
    ".",
  );
  if (!server) throw new InputError(`system ${name}: there is no ${binary ?? "redis-server on the PATH"}`, REDIS);
  const known = falkordbDisclosure(module.version.split(MARK).at(-1) ?? module.version);
  const args = [server, join(module.folder, "bin", "falkordb.so"), client];
  return engineSystem(name, known, "dist/src/systems/falkordb/adapter.js", { args, installed });
}
