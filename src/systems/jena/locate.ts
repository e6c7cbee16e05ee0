import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { InputError } from "../../errors.js";
import { findInstalled, type Installed, notInstalled } from "../install/installed.js";
import { locateJava } from "../process/java.js";
import { JENA } from "./packaging.js";

export interface Installation {
  readonly java: string;
  readonly jars: readonly string[];
  /** From the name of a jar, for the time before Jena has said it itself. */
  readonly version: string;
  /** Debian's jena-core.jar, whose Xerces resources are not where its classes look for them. */
  readonly misplacedResources?: string;
  readonly installed?: Installed;
}

const DEBIAN_FOLDER = "/usr/share/java";
/** Debian keeps every package's jars in one folder, and Jena's name no class path. */
const DEBIAN_JARS = `jena-arq jena-base jena-core jena-dboe-base jena-dboe-index jena-dboe-storage jena-dboe-trans-data
  jena-dboe-transaction jena-iri jena-tdb2 commons-codec commons-compress commons-csv commons-io commons-lang3
  dexx.collection gson guava httpclient-cache httpclient httpcore jackson-annotations jackson-core jackson-databind
  jakarta.json-api jcl-over-slf4j jsonld-java protobuf-util protobuf slf4j-api slf4j-nop thrift titanium-json-ld`;

/**
 * Finds the installed `version`; else Jena in `home`, JENA_HOME, what is installed or Debian's package. If a folder is
 * given, no other is taken in its place.
 */
export function locateJena(name: string, home?: string, version?: string): Installation {
  const given = version ? undefined : home || process.env.JENA_HOME;
  const installed = given ? undefined : findInstalled(JENA, version);
  const folder = given || installed?.folder;
  const jena = folder ? inFolder(resolve(folder)) : version ? undefined : fromDebian();
  if (jena) return { java: locateJava(`system ${name}`), ...jena, installed };
  if (!given) notInstalled(JENA, version);
  throw new InputError(
    `system ${name}: ${given} (from ${home ? "its home setting" : "JENA_HOME"}) has no lib/jena-tdb2-VERSION.jar`,
    "name the folder of an unpacked apache-jena; or name none, and run assay systems install jena",
  );
}

function inFolder(home: string): Omit<Installation, "java"> | undefined {
  const jars = jarsIn(join(home, "lib"));
  const version = versionIn(jars);
  return version === undefined ? undefined : { jars, version };
}

function fromDebian(): Omit<Installation, "java"> | undefined {
  const version = versionIn(jarsIn(DEBIAN_FOLDER));
  if (version === undefined) return undefined;
  const jars = DEBIAN_JARS.split(/\s+/).map((name) => join(DEBIAN_FOLDER, `${name}.jar`));
  return { jars, version, misplacedResources: join(DEBIAN_FOLDER, "jena-core.jar") };
}

function jarsIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.filter((name) => name.endsWith(".jar")).map((name) => join(folder, name));
}

function versionIn(jars: readonly string[]): string | undefined {
  return jars.map((jar) => /^jena-tdb2-(\d.*)\.jar$/.exec(basename(jar))?.[1]).find(Boolean);
}
