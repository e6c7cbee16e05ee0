// The failures of the Neo4j that we start. A shell script stands for Java, and the driver is the real one.
import { existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { packageFile } from "../../../src/package.js";
import { placeOf, RECEIPT } from "../../../src/systems/install/installed.js";
import { NEO4J_PACKAGING } from "../../../src/systems/neo4j/packaging.js";
import { neo4j } from "../../../src/systems/neo4j/system.js";
import { failureOf, isRunning, Yard } from "../managed.js";

let yard: Yard;
beforeEach(() => {
  yard = new Yard();
  vi.stubEnv("ASSAY_SYSTEMS", join(realpathSync(yard.folder), "systems"));
  const { version, needs } = NEO4J_PACKAGING;
  const folder = placeOf(NEO4J_PACKAGING, version);
  mkdirSync(join(folder, "lib"), { recursive: true });
  const needsJava17 = Uint8Array.of(0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 61);
  writeFileSync(join(folder, "lib", `neo4j-${version}.jar`), zipSync({ "A.class": needsJava17 }));
  symlinkSync(packageFile("node_modules"), join(folder, "node_modules"));
  writeFileSync(join(folder, RECEIPT), JSON.stringify({ folder, needs: needs(version), checksum: "sha256:0" }));
});
afterEach(() => yard.close());

function useJava(version: string, script: string): void {
  const home = join(yard.folder, "jdk");
  mkdirSync(join(home, "bin"), { recursive: true });
  writeFileSync(join(home, "bin", "java"), `#!/bin/sh\necho $$ >> "$JAVA_HOME/pids"\n${script}\n`, { mode: 0o755 });
  writeFileSync(join(home, "release"), `JAVA_VERSION="${version}"\n`);
  vi.stubEnv("JAVA_HOME", home);
}

function started(): number[] {
  const file = join(yard.folder, "jdk", "pids");
  return existsSync(file) ? readFileSync(file, "utf8").trim().split("\n").map(Number) : [];
}

/** Listens where neo4j.conf says, and ends at the first request. */
const DYING = `exec "${process.execPath}" -e '
  const port = /bolt.listen_address=:(\\d+)/.exec(fs.readFileSync("neo4j.conf", "utf8"))[1];
  net.createServer(() => { console.log("ERROR The database has panicked"); process.exit(7); })
    .listen(Number(port), "127.0.0.1", () => console.log("Bolt enabled on localhost. \\nINFO Started."));'`;

test("a Java that is too old is refused before anything starts", async () => {
  useJava("11.0.2", "exit 1");
  await expect(neo4j("neo4j", {})).rejects.toMatchObject({
    message: expect.stringMatching(/^system neo4j needs Java 17 or later, and .* is Java 11\.0\.2$/),
    fix: expect.stringContaining("JAVA_HOME"),
  });
  expect([started(), yard.left()]).toEqual([[], []]);
});

test.each([
  [
    "a port that is always taken",
    "echo 'Address 127.0.0.1:1 is already in use, cannot bind to it.'; exit 1",
    3,
    /^neo4j found a port taken at each of 3 starts; end the program that holds it: .*code 1 while starting.*already in use/s,
  ],
  [
    "a heap that is too small",
    "echo 'Terminating due to java.lang.OutOfMemoryError: Java heap space'; exit 3",
    1,
    /^neo4j ran out of memory; it had -Xmx16m, so give it a larger -Xmx in javaOptions.*code 3 while starting.*heap space$/s,
  ],
  ["a death in a request", DYING, 1, /^neo4j exited with code 7; its last messages were:.*has panicked$/s],
])("%s is explained, and leaves nothing", async (_, script, starts, expected) => {
  useJava("17.0.1", script);
  const connection = await yard.start(await neo4j("neo4j", { javaOptions: ["-Xmx16m"] }));
  expect(await failureOf(connection.noop(60))).toMatchObject({
    message: expect.stringMatching(expected),
    state: "unsettled",
  });
  await connection.stop();
  expect([started().map(isRunning), yard.left()]).toEqual([Array(starts).fill(false), []]);
});
