import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { afterEach, expect, test, vi } from "vitest";
import { javaFor, jvm } from "../../../src/systems/process/java.js";
import { scratch } from "../../support/cli.js";

afterEach(() => void vi.unstubAllEnvs());

/** A JDK that can only say its version: in its `release` file, or when it is run. */
function useJdk(version: string, described: boolean): void {
  const home = scratch();
  mkdirSync(join(home, "bin"));
  const script = described ? "exit 1" : `echo 'openjdk version "${version}"' >&2`;
  writeFileSync(join(home, "bin", "java"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  if (described) writeFileSync(join(home, "release"), `IMPLEMENTOR="Some"\nJAVA_VERSION="${version}"\n`);
  vi.stubEnv("JAVA_HOME", home);
}

function jarFor(release: number): string {
  const classFor = (wanted: number) => Uint8Array.of(0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, wanted + 44);
  const path = join(scratch(), "a.jar");
  const entries = {
    "META-INF/versions/99/A.class": classFor(99),
    "b/B.class": classFor(8),
    "a/A.class": classFor(release),
  };
  writeFileSync(path, zipSync(entries));
  return path;
}

test.each([
  ["1.8.0_402", false],
  ["17.0.15", true],
])("Java %s is refused for a jar that needs 21", async (version, described) => {
  useJdk(version, described);
  await expect(javaFor("store", jarFor(21), "a.A")).rejects.toMatchObject({
    message: expect.stringMatching(`store needs Java 21 or later, and .* is Java ${version}`),
    fix: expect.stringContaining("JAVA_HOME"),
  });
});

test("the heap is the makers', half an envelope, or the user's", async () => {
  useJdk("21", true);
  const java = await javaFor("store", jarFor(21), "a.A");
  const heaps = (needs: object) =>
    jvm(java, { wantedBytes: 2 ** 28, ...needs }).command.filter((word) => word.startsWith("-Xmx"));
  expect(java).toMatchObject({ version: "21 (Some)", release: 21 });
  expect(heaps({})).toEqual(["-Xmx256m"]);
  expect(heaps({ memoryBytes: 2 ** 28 })).toEqual(["-Xmx128m"]);
  expect(heaps({ memoryBytes: 2 ** 28, javaOptions: ["-Xmx9g"] })).toEqual(["-Xmx9g"]);
});
