import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { packageFile } from "../../package.js";
import { builtinStore } from "../commanded/builtin.js";
import type { BuiltinEntry } from "../config-schema.js";
import { disclosedInstall, requireInstalled } from "../install/installed.js";
import { javaFor, jvm } from "../process/java.js";
import type { System } from "../system.js";
import { FUSEKI } from "./packaging.js";

/** As in the makers' start script, for any size: TDB2 maps its files outside the heap. */
const HEAP_BYTES = 4 * 2 ** 30;
const SERVER = "org.apache.jena.fuseki.main.cmds.FusekiMainCmd";
const LOGGING = `-Dlog4j.configurationFile=${pathToFileURL(packageFile("src/systems/fuseki/log4j2.properties"))}`;

/** Apache Jena's Fuseki on a TDB2 database. */
export async function fuseki(name: string, { version, javaOptions }: BuiltinEntry = {}): Promise<System> {
  const installed = requireInstalled(FUSEKI, version);
  const jar = join(installed.folder, "lib", `jena-fuseki-server-${installed.version}.jar`);
  const java = await javaFor(`fuseki ${installed.version}`, jar, SERVER);
  const store = builtinStore(name, ({ memoryBytes }) => {
    const { command, env, settings, moreMemory } = jvm(java, { wantedBytes: HEAP_BYTES, memoryBytes, javaOptions });
    const run = [...command, LOGGING, "-Djava.io.tmpdir={tempDir}", "-cp", jar];
    return {
      disclosure: {
        name: "fuseki",
        title: "Apache Jena Fuseki (TDB2, on disk, over HTTP)",
        version: installed.version,
        configuration: {
          ...disclosedInstall(installed),
          ...settings,
          load: "tdb2.tdbloader's default, the phased loader, from its launch to its exit",
          optimizer: "TDB2's default, without a statistics file",
          logging: "warnings only",
          http: "Fuseki's own settings, with its output buffers pooled",
        },
        storage: "on disk, memory-mapped copy-on-write B+trees with a node table",
        indexes: "SPO, POS, OSP; GSPO, GPOS, GOSP, SPOG, POSG, OSPG",
        threads: 1,
      },
      start: [
        ...run,
        "-Dassay.port={port}",
        SERVER,
        `--jetty=${packageFile("src/systems/fuseki/jetty.xml")}`,
        "--no-cors",
        "--tdb2",
        "--loc={dataDir}",
        "--update",
        "/data",
      ],
      env,
      queryPath: "/data/query",
      updatePath: "/data/update",
      load: { commands: [[...run, "tdb2.tdbloader", "--loc={dataDir}", "{file}"]] },
      survivesKill: true,
      moreMemory,
    };
  });
  return { ...store, jit: true };
}
