import { mkdir, readdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { escapeUTF8 } from "entities";
import { type Client, hashesIn } from "./client.js";
import type { MavenNeed } from "./packaging.js";

const COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";
const PARTS = ["groupId", "artifactId", "version", "type", "classifier"];

export const maven: Client<MavenNeed> = {
  title: "Maven",
  program: "mvn",
  fix: "install Maven and a JDK (apt-get install maven default-jdk-headless), and put mvn on the PATH",
  unreachable: /Could not transfer artifact|in offline mode/,
  absent: /Could not find artifact|was not found in/,

  async get(mvn, need, { folder, scratch, run }) {
    await writeFile(join(scratch, "pom.xml"), pomOf(need));
    const options = ["-DincludeScope=runtime", "-DexcludeTypes=pom", "-DoutputDirectory=copied"];
    // Without --update-snapshots, Maven remembers for a day that a version was not there.
    await run(mvn, "--batch-mode", "--strict-checksums", "--update-snapshots", COPY, ...options);
    const [copied, into] = [join(scratch, "copied"), join(folder, need.into ?? "lib")];
    const hashes = await hashesIn(copied);
    await mkdir(into, { recursive: true });
    for (const name of await readdir(copied)) await rename(join(copied, name), join(into, name));
    return hashes;
  },
};

function elementsOf(coordinates: string): string {
  return coordinates
    .split(":")
    .map((value, at) => `<${PARTS[at]}>${escapeUTF8(value)}</${PARTS[at]}>`)
    .join("");
}

function pomOf({ packages, without = [] }: MavenNeed): string {
  const exclusions = without.map((each) => `<exclusion>${elementsOf(each)}</exclusion>`).join("");
  const dependencies = packages.map(
    (each) => `<dependency>${elementsOf(each)}<exclusions>${exclusions}</exclusions></dependency>`,
  );
  return `<project>
  <modelVersion>4.0.0</modelVersion>
  ${elementsOf("graph-assay:installation:1")}
  <packaging>pom</packaging>
  <dependencies>${dependencies.join("\n")}</dependencies>
</project>
`;
}
