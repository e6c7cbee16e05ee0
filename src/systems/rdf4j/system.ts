import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { packageFile } from "../../package.js";
import { builtinStore } from "../commanded/builtin.js";
import type { Site } from "../commanded/description.js";
import type { BuiltinEntry } from "../config-schema.js";
import { disclosedInstall, requireInstalled } from "../install/installed.js";
import { javaFor, jvm } from "../process/java.js";
import type { System } from "../system.js";
import { needsOf, RDF4J } from "./packaging.js";
import { APPLICATION, createRepository, GRAPH, loadRepository, REPOSITORY } from "./rest.js";

/** As in the makers' container, for any size: the native store reads its files through the page cache. */
const HEAP_BYTES = 2 * 2 ** 30;

/** Tomcat's folder is the temporary one, and RDF4J's is that of the data. */
async function furnish({ dataDir, tempDir }: Site): Promise<void> {
  const places = { "server.xml": join(tempDir, "conf"), "logback.xml": join(dataDir, "server", "conf") };
  await mkdir(join(tempDir, "webapps"), { recursive: true });
  for (const [file, folder] of Object.entries(places)) {
    await mkdir(folder, { recursive: true });
    await copyFile(packageFile("src/systems/rdf4j", file), join(folder, file));
  }
  // Tomcat's own list of jars is made from its folder's path, and cannot hold a quote. The class path has them all.
  await writeFile(join(tempDir, "conf", "catalina.properties"), "common.loader=\n");
}

/** Eclipse RDF4J's native store, behind RDF4J Server in Tomcat. */
export async function rdf4j(name: string, { version, javaOptions }: BuiltinEntry = {}): Promise<System> {
  const installed = requireInstalled(RDF4J, version);
  const war = join(installed.folder, "webapps", `rdf4j-http-server-${installed.version}.war`);
  const lib = join(installed.folder, "lib");
  const needs = needsOf(installed.version);
  const java = await javaFor(`rdf4j ${installed.version}`, needs.java);
  const properties = Object.entries({
    "assay.port": "{port}",
    "assay.war": war,
    "catalina.home": "{tempDir}",
    "java.io.tmpdir": "{tempDir}",
    "org.apache.catalina.startup.EXIT_ON_INIT_FAILURE": "true",
    "org.eclipse.rdf4j.appdata.basedir": "{dataDir}",
    // In seconds. By default a transaction is closed after a minute, even in the middle of an upload.
    "rdf4j.server.txn.registry.timeout": "1000000",
  }).map(([key, value]) => `-D${key}=${value}`);
  const system = builtinStore(name, ({ memoryBytes }) => {
    const { command, env, settings, moreMemory } = jvm(java, { wantedBytes: HEAP_BYTES, memoryBytes, javaOptions });
    return {
      disclosure: {
        name: "rdf4j",
        title: "Eclipse RDF4J Server (native store, on disk, over HTTP)",
        version: installed.version,
        configuration: {
          ...disclosedInstall(installed),
          ...settings,
          container: `Tomcat ${needs.tomcat}`,
          load: "one upload in a transaction without isolation, from its start to its commit",
          repository: "the makers' template for a native store, with a third index; no forced sync, no inference",
          logging: "warnings only",
        },
        storage: "on disk, B-trees of statements with a value store",
        indexes: "spoc, posc, ospc",
        threads: 1,
      },
      start: [...command, ...properties, "-cp", join(lib, "*"), "org.apache.catalina.startup.Bootstrap", "start"],
      env,
      queryPath: REPOSITORY,
      updatePath: `${REPOSITORY}/statements`,
      readyPath: `${APPLICATION}/protocol`,
      graph: GRAPH,
      furnish,
      create: createRepository,
      load: loadRepository,
      logs: /^(logs|conf)$/,
      survivesKill: true,
      moreMemory,
    };
  });
  return { ...system, jit: true };
}
