import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../../errors.js";
import { machineBytes } from "./memory.js";
import { findProgram } from "./program.js";

export interface Java {
  readonly program: string;
  /** Such as "17.0.15 (Debian)". */
  readonly version: string;
  /** Such as 17. */
  readonly release: number;
}

/** A JVM for a server or a loader. */
export interface Jvm {
  /** The program and its options, to which the class path and the main class are added. */
  readonly command: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** For the disclosure. */
  readonly settings: Readonly<Record<string, string>>;
  /** What to do when it runs out of memory. */
  readonly moreMemory: string;
}

export interface HeapNeeds {
  /** What the makers recommend for the data's size. */
  readonly wantedBytes: number;
  /** The memory envelope. */
  readonly memoryBytes?: number;
  /** The user's, which come last and so win. */
  readonly javaOptions?: readonly string[];
}

/** These could change what is measured without being disclosed. The locale lets Java open a path that is not ASCII. */
export const JAVA_ENVIRONMENT = { JAVA_TOOL_OPTIONS: "", JDK_JAVA_OPTIONS: "", _JAVA_OPTIONS: "", LC_ALL: "C.UTF-8" };
/** A JVM that outlives an OutOfMemoryError may hang or cut its answers short. Its counters file would outlive a kill. */
const SERVER_OPTIONS = ["-XX:+ExitOnOutOfMemoryError", "-XX:-UsePerfData"];
/** A class file's major version is its Java release plus this (JVM specification, table 4.1-A). */
const CLASS_VERSION_OFFSET = 44;
const LINUX_JDKS = "/usr/lib/jvm";
const VERSION_SECONDS = 60;

/** The java of JAVA_HOME, or else of the PATH. @param user what needs it, for the message if there is none */
export function locateJava(user: string): string {
  const { JAVA_HOME } = process.env;
  const java = findProgram(JAVA_HOME ? join(JAVA_HOME, "bin", "java") : "java", ".");
  if (java) return java;
  throw new InputError(
    `${user}: there is no java ${JAVA_HOME ? `in ${JAVA_HOME} (from JAVA_HOME)` : "on the PATH"}`,
    "install a JDK (apt-get install default-jdk-headless), and put java on the PATH or name its folder in JAVA_HOME",
  );
}

/**
 * As `locateJava`, if that can run the classes of a jar. No other is taken in its place, since Java affects the times.
 * @param jar or the release that is known to be needed
 * @param className the class to go by, in a jar that holds other projects' too
 */
export async function javaFor(user: string, jar: string | number, className = ""): Promise<Java> {
  const program = locateJava(user);
  const version = versionIn(dirname(dirname(realpathSync(program)))) ?? versionSaidBy(user, program);
  const release = releaseOf(version);
  const needed = typeof jar === "number" ? jar : await releaseNeededBy(jar, className.replaceAll(".", "/"));
  if (release >= needed) return { program, version, release };
  const homes = existsSync(LINUX_JDKS) ? readdirSync(LINUX_JDKS).map((name) => join(LINUX_JDKS, name)) : [];
  const other = homes.find((home) => releaseOf(versionIn(home) ?? "0") >= needed);
  throw new InputError(
    `${user} needs Java ${needed} or later, and ${program} is Java ${version}`,
    other ? `export JAVA_HOME=${other}` : `install Java ${needed} or later, and name its folder in JAVA_HOME`,
  );
}

export function setsHeap(javaOptions: readonly string[]): boolean {
  return javaOptions.some((option) => /^-Xmx|MaxRAM|MaxHeapSize/.test(option));
}

/** Stores keep their files in the page cache, so the heap gets at most half of an envelope, or of the machine. */
export function jvm({ program, version }: Java, { wantedBytes, memoryBytes, javaOptions = [] }: HeapNeeds): Jvm {
  const mebibytes = Math.ceil(Math.min(wantedBytes, (memoryBytes ?? machineBytes()) / 2) / 2 ** 20);
  const chosen = [...(setsHeap(javaOptions) ? [] : [`-Xmx${mebibytes}m`]), ...javaOptions];
  const options = [...SERVER_OPTIONS, ...chosen];
  return {
    command: [program, ...options],
    env: JAVA_ENVIRONMENT,
    settings: { java: version, "java options": options.join(" ") },
    moreMemory:
      `it had ${chosen.join(" ")}, so give it a larger -Xmx in javaOptions in assay.yaml` +
      (memoryBytes === undefined ? "" : ", or a larger memory envelope"),
  };
}

/** From a JDK's own description, which spares starting it. */
function versionIn(home: string): string | undefined {
  const file = join(home, "release");
  const text = existsSync(file) ? readFileSync(file, "utf8") : "";
  const [version, maker] = ["JAVA_VERSION", "IMPLEMENTOR"].map((key) => text.match(`(?:^|\n)${key}="(.+)"`)?.[1]);
  return version && (maker ? `${version} (${maker})` : version);
}

/** For a launcher that stands in front of the JDK, as on macOS. */
function versionSaidBy(user: string, program: string): string {
  const env = { ...process.env, ...JAVA_ENVIRONMENT };
  const { stderr } = spawnSync(program, ["-version"], { env, encoding: "utf8", timeout: VERSION_SECONDS * 1000 });
  const version = /version "(\d[^"]*)"/.exec(stderr ?? "")?.[1];
  if (version) return version;
  throw new InputError(`${user}: ${program} -version gives no version`, "name a working JDK's folder in JAVA_HOME");
}

/** Java 8 calls itself 1.8. */
function releaseOf(version: string): number {
  return Number.parseInt(version.replace(/^1\./, ""), 10);
}

/** By the first class whose path starts so, apart from those that only a newer Java looks at. */
async function releaseNeededBy(jar: string, start: string): Promise<number> {
  const { unzipSync } = await import("fflate");
  let seen = 0;
  const filter = ({ name }: { name: string }): boolean =>
    name.startsWith(start) && name.endsWith(".class") && !/^META-INF\/|-info\.class$/.test(name) && seen++ === 0;
  const [bytes] = Object.values(unzipSync(readFileSync(jar), { filter }));
  return bytes ? Buffer.from(bytes).readUInt16BE(6) - CLASS_VERSION_OFFSET : 0;
}
