import { mkdir, readFile, writeFile } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { InputError, messageOf } from "../../errors.js";
import { packageFile } from "../../package.js";
import type { BuiltinEntry } from "../config-schema.js";
import { disclosedInstall } from "../install/installed.js";
import { lineSystem } from "../line/system.js";
import { runToEnd } from "../process/child.js";
import { JAVA_ENVIRONMENT, setsHeap } from "../process/java.js";
import type { Supervisor } from "../process/supervisor.js";
import type { StartOptions, System } from "../system.js";
import { type Installation, locateJena } from "./locate.js";

const START_SECONDS = 120;
const SHADED = "org/apache/jena/ext/";
/** The JVM's own warnings would go among the replies, and its counters file would outlive a kill. */
const QUIET = ["-Xlog:disable", "-Xlog:all=warning:stderr", "-XX:+DisplayVMOutputToStderr", "-XX:-UsePerfData"];

/** Apache Jena's TDB2, in a JVM that speaks the line protocol. */
export function jena(name: string, { home, version, entailment, javaOptions = [] }: BuiltinEntry = {}): System {
  const installation = locateJena(name, home, version);
  const system = lineSystem({
    name,
    command: [installation.java, ...QUIET, ...javaOptions],
    env: JAVA_ENVIRONMENT,
    startSeconds: START_SECONDS,
    async build(supervisor: Supervisor, { memoryBytes }: StartOptions): Promise<string[]> {
      const classes = await compile(name, installation, supervisor);
      // TDB2 maps its files outside the heap, so the heap gets half of an envelope, or of the machine.
      const half =
        memoryBytes === undefined ? "-XX:MaxRAMPercentage=50" : `-Xmx${Math.ceil(memoryBytes / 2 / 2 ** 20)}m`;
      const heap = setsHeap(javaOptions) ? [] : [half];
      return [...heap, "-cp", [classes, ...installation.jars].join(delimiter), "JenaAdapter", entailment ?? "none"];
    },
    known: {
      name: "jena",
      title: `Apache Jena (TDB2, on disk${entailment ? ", RDFS on request" : ""})`,
      version: installation.version,
    },
    configuration: {
      ...disclosedInstall(installation.installed),
      load: `the phased bulk loader${entailment ? ", then reading the RDFS schema" : ""}, inside the clock`,
      updates: "one write transaction each, committed inside the clock",
      results: "SPARQL JSON or N-Triples, written by the engine inside the clock",
      "resting memory": "taken after a full garbage collection; it includes mapped pages of the database",
      ...(javaOptions.length > 0 && { javaOptions: javaOptions.join(" ") }),
      ...(entailment && { entailment: "RDFSFactory.datasetRDFS at query time, only for requests that need it" }),
    },
  });
  return { ...system, jit: true };
}

/** In a JVM of its own: launched as source, the compiler would count towards Jena's memory and CPU time. */
async function compile(name: string, installation: Installation, supervisor: Supervisor): Promise<string> {
  const { java, jars, misplacedResources } = installation;
  const classes = await supervisor.emptyFolder("classes");
  const compiler = [java, ...QUIET, "-XX:TieredStopAtLevel=1", "-m", "jdk.compiler/com.sun.tools.javac.Main"];
  const source = packageFile("src/systems/jena/JenaAdapter.java");
  const command = [...compiler, "-proc:none", "-cp", jars.join(delimiter), "-d", classes, source];
  const child = await supervisor.spawn({ command, env: JAVA_ENVIRONMENT }, (spawned) => spawned);
  await runToEnd(child, `compiling the adapter of ${name}`, START_SECONDS).catch((error: unknown) => {
    throw new InputError(messageOf(error), "use a JDK: 11 or later for Jena 4, 17 for Jena 5 and 21 for Jena 6");
  });
  if (misplacedResources) await copyResources(misplacedResources, classes);
  return classes;
}

async function copyResources(jar: string, classes: string): Promise<void> {
  const { unzipSync } = await import("fflate");
  const resources = unzipSync(await readFile(jar), {
    filter: ({ name }) => name.startsWith(`${SHADED}xerces/`) && name.endsWith(".properties"),
  });
  for (const [name, bytes] of Object.entries(resources)) {
    const path = join(classes, name.slice(SHADED.length));
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, bytes);
  }
}
