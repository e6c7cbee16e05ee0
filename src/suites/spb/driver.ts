import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { unzipSync } from "fflate";
import { listFolder } from "../../datasets/tables/layout.js";
import { codeOf, InputError, messageOf } from "../../errors.js";
import { sha256 } from "../../evidence/record.js";
import type { LdbcIdentity } from "../../evidence/scale/ldbc.js";
import type { OperationLabel, Workload } from "../../operations/workload.js";
import { manifest as suite } from "./manifest.js";

/** The user's build of the official driver. */
export interface SpbDriver {
  readonly jar: string;
  /** Holds the jar, definitions.properties and data/. */
  readonly folder: string;
  readonly sha256: string;
  readonly version: string;
  readonly workload: Workload<OperationLabel> & LdbcIdentity;
}

export const WRITES = ["insert", "update", "delete"] as const;

const MANIFEST = "META-INF/MANIFEST.MF";
const BESIDE = [
  "definitions.properties",
  "data/ontologies",
  "data/datasets",
  "data/dictionaries",
  "data/sparql/aggregation/query1.txt",
];
const BUILD = "build ldbc/ldbc_spb_bm_2.0 with `ant build-basic-querymix`, and give the jar where it lies in dist/";

function manifestOf(jar: string): { bytes: Buffer; manifest: string } {
  try {
    const bytes = readFileSync(jar);
    const manifest = unzipSync(bytes, { filter: ({ name }) => name === MANIFEST })[MANIFEST];
    // A manifest's long lines go on after a space.
    return { bytes, manifest: new TextDecoder().decode(manifest).replace(/\r?\n /g, "") };
  } catch (error) {
    const cause = codeOf(error) === "ENOENT" ? "there is no such file" : messageOf(error);
    throw new InputError(`--driver: cannot read ${jar} as a jar: ${cause}`, BUILD);
  }
}

function operationsIn(folder: string): OperationLabel[] {
  const label = (name: string, group: string, file: string): OperationLabel => ({
    name,
    group,
    description: `the driver's ${file}`,
    template: readFileSync(join(folder, "data/sparql", file), "utf8").replaceAll("\r\n", "\n"),
  });
  const reads: OperationLabel[] = [];
  for (let number = 1; existsSync(join(folder, `data/sparql/aggregation/query${number}.txt`)); number++) {
    reads.push(label(`Q${number}`, "aggregation", `aggregation/query${number}.txt`));
  }
  return [...reads, ...WRITES.map((name) => label(name, "editorial", `editorial/${name}.txt`))];
}

/** The driver's mixes, by the number of their reads. */
const MIXES: Readonly<Record<number, string>> = { 12: "basic", 25: "advanced" };

/** The jar, and the files beside it that it reads. */
export async function driverFiles(jar: string): Promise<string[]> {
  const { folder, names } = await listFolder(dirname(jar));
  const wanted = /^(data\/|definitions\.properties$)/;
  return names.filter((name) => name === basename(jar) || wanted.test(name)).map((name) => join(folder, name));
}

export function openDriver(path: string): SpbDriver {
  const jar = resolve(path);
  const folder = dirname(jar);
  const { bytes, manifest } = manifestOf(jar);
  if (!/^Main-Class: .*\bTestDriver\s*$/m.test(manifest)) {
    throw new InputError(`--driver: ${path} is not SPB's driver, whose main class is TestDriver`, BUILD);
  }
  const needed = [...BESIDE, ...WRITES.map((name) => `data/sparql/editorial/${name}.txt`)];
  const missing = needed.find((name) => !existsSync(join(folder, name)));
  if (missing) throw new InputError(`--driver: there is no ${missing} beside ${path}`, BUILD);
  const operations = operationsIn(folder);
  const reads = operations.length - WRITES.length;
  const mix = MIXES[reads];
  if (!mix) throw new InputError(`--driver: data/sparql/aggregation has ${reads} queries, and not 12 or 25`, BUILD);
  return {
    jar,
    folder,
    sha256: sha256(bytes),
    version: /^Benchmark-Release-Version: (\S+)/m.exec(manifest)?.[1] ?? "unknown",
    workload: {
      suite: "spb",
      suiteVersion: suite.version,
      benchmark: "spb",
      workload: mix,
      specVersion: "2.0",
      operations,
    },
  };
}
