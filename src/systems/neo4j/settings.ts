/* How a Neo4j that we start is set up. From its operations manual, and the neo4j.conf of its distribution. */
import { existsSync } from "node:fs";
import { mkdir, readdir, symlink, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import type { Installed } from "../install/installed.js";
import type { Command } from "../process/child.js";
import { type Java, type Jvm, jvm } from "../process/java.js";
import { machineBytes } from "../process/memory.js";
import { PLUGINS } from "./packaging.js";

/** What holds for all the processes of one start. */
export interface Setup {
  readonly installed: Installed;
  readonly java: Java;
  readonly javaOptions?: readonly string[];
  /** The memory envelope. */
  readonly memoryBytes?: number;
}

/** The settings for a store of one size. */
export interface Sized {
  readonly jvm: Jvm;
  readonly conf: Readonly<Record<string, string>>;
}

const MEBIBYTE = 2 ** 20;
/** Above this, a JVM's references take twice the room. */
const LARGEST_HEAP_BYTES = 31 * 2 ** 30;
/** The page cache grows in these steps, so that two loads of the same data disclose the same. */
const CACHE_STEP_MEBIBYTES = 256;
/** The makers' rule: the store's files, and a fifth more for their growth. */
const GROWTH = 1.2;

const ACCESS = [
  ...["java.nio", "java.io", "sun.nio.ch"].map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
  "--enable-native-access=ALL-UNNAMED",
  "-Dfile.encoding=UTF-8",
];

/** Those of the makers' that bear on speed, less AlwaysPreTouch, with which the memory would be whatever we allowed. */
export const SERVER_OPTIONS = [
  "-XX:+UseG1GC",
  "-XX:-OmitStackTraceInFastThrow",
  "-XX:+UnlockExperimentalVMOptions",
  "-XX:+TrustFinalNonStaticFields",
  "-XX:+DisableExplicitGC",
  "-Djdk.nio.maxCachedBufferSize=1024",
  "-Dio.netty.tryReflectionSetAccessible=true",
  "-Dlog4j2.disable.jmx=true",
];

/** Bolt on loopback, and no other way in or out. */
const ENCLOSED = {
  "server.default_listen_address": "127.0.0.1",
  "server.default_advertised_address": "127.0.0.1",
  "server.bolt.enabled": "true",
  "server.http.enabled": "false",
  "server.https.enabled": "false",
  "dbms.usage_report.enabled": "false",
  "server.bolt.telemetry.enabled": "false",
  "client.allow_telemetry": "false",
  "dbms.security.auth_enabled": "false",
  // LOAD CSV would read any file or URL.
  "dbms.security.allow_csv_import_from_file_urls": "false",
  "internal.dbms.cypher_ip_blocklist": "0.0.0.0/0,::/0",
};

/** The heap may take half of the memory and the page cache a quarter, which leaves a quarter to the JVM itself. */
export function sizedFor({ java, javaOptions, memoryBytes }: Setup, storeBytes: number): Sized {
  // The JVM's own choice, unless GDS's copies and a query's rows may need more.
  const wantedBytes = Math.min(Math.max(machineBytes() / 4, 4 * storeBytes), LARGEST_HEAP_BYTES);
  const steps = Math.max(Math.ceil((GROWTH * storeBytes) / MEBIBYTE / CACHE_STEP_MEBIBYTES), 1);
  const cache = Math.min(steps * CACHE_STEP_MEBIBYTES, Math.ceil((memoryBytes ?? machineBytes()) / 4 / MEBIBYTE));
  return {
    jvm: jvm(java, { wantedBytes, memoryBytes, javaOptions }),
    conf: {
      "server.memory.pagecache.size": `${cache}m`,
      // Or else each log file takes 256 MiB of the disk from the start. The one that the importer makes still does.
      "db.tx_log.preallocate": "false",
      "dbms.security.procedures.unrestricted": "gds.*",
    },
  };
}

/** Writes neo4j.conf. Neo4j loads every class in its plugins folder, so that gets only GDS's jars with procedures. */
export async function furnish({ installed }: Setup, { conf }: Sized, home: string, port?: number): Promise<void> {
  const address = port && { "server.bolt.listen_address": `:${port}`, "server.bolt.advertised_address": `:${port}` };
  const lines = Object.entries({ ...ENCLOSED, ...address, ...conf }).map(([key, value]) => `${key}=${value}\n`);
  await writeFile(join(home, "neo4j.conf"), lines.join(""));
  const [jars, plugins] = [join(installed.folder, PLUGINS), join(home, "plugins")];
  if (!existsSync(jars) || existsSync(plugins)) return;
  await mkdir(plugins);
  for (const name of await readdir(jars)) {
    if (name.startsWith("proc-")) await symlink(join(jars, name), join(plugins, name));
  }
}

function launching({ installed }: Setup, { jvm }: Sized, home: string, options: string[], folders: string[]): string[] {
  const [java = "", ...chosen] = jvm.command;
  const classPath = folders.map((folder) => join(installed.folder, folder, "*")).join(delimiter);
  return [java, ...ACCESS, `-Djava.io.tmpdir=${home}`, ...options, ...chosen, "-cp", classPath];
}

/** @param home holds neo4j.conf, and gets the data and the logs */
export function serverCommand(setup: Setup, sized: Sized, home: string): Command {
  const java = launching(setup, sized, home, SERVER_OPTIONS, ["lib", PLUGINS]);
  const main = ["org.neo4j.server.CommunityEntryPoint", `--home-dir=${home}`, `--config-dir=${home}`, "--console-mode"];
  return { command: [...java, ...main], cwd: home, env: sized.jvm.env };
}

/** What `neo4j-admin database import full` runs. It keeps its tables outside the heap, in the page cache's share. */
export function importCommand(setup: Setup, sized: Sized, home: string, options: readonly string[]): Command {
  const { memoryBytes } = setup;
  const room = memoryBytes === undefined ? [] : [`--max-off-heap-memory=${Math.floor(memoryBytes / 4)}`];
  const main = ["org.neo4j.cli.AdminTool", "database", "import", "full", "neo4j", ...room, ...options];
  return {
    command: [...launching(setup, sized, home, ["-XX:+UseParallelGC"], ["lib"]), ...main],
    env: { ...sized.jvm.env, NEO4J_HOME: home, NEO4J_CONF: home },
  };
}
