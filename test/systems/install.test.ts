import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { packageFile } from "../../src/package.js";
import { install } from "../../src/systems/install/install.js";
import { findInstalled, systemsFolder } from "../../src/systems/install/installed.js";
import { JENA } from "../../src/systems/jena/packaging.js";
import { resolveSystem, wantedFor } from "../../src/systems/resolve.js";
import { runAssay, scratch, startAssay } from "../support/cli.js";
import { isRunning } from "./managed.js";

const NONE = { systems: new Map() };
const PATIENT = { timeout: 60_000 };
const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");
afterEach(() => void vi.unstubAllEnvs());

/** An empty cache, and a PATH with stand-ins for the clients, in this process and those that it starts. */
function machine() {
  const [bin, home] = [scratch(), scratch()];
  for (const name of ["mvn", "python3", "npm", "micromamba", "java"]) {
    const script = `#!/bin/sh\nexec "${process.execPath}" "${packageFile("test/systems/install-client.mjs")}" ${name} "$@"\n`;
    writeFileSync(join(bin, name), script, { mode: 0o755 });
  }
  const [cache, log, go] = [join(home, "it's a $cache"), join(home, "log"), join(home, "go")];
  writeFileSync(log, "");
  const env = { PATH: bin, ASSAY_SYSTEMS: cache, CLIENT_LOG: log, CLIENT_GO: go, JAVA_HOME: "", JENA_HOME: "" };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const calls = () =>
    readFileSync(log, "utf8")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return {
    bin,
    cache,
    calls,
    go: () => writeFileSync(go, ""),
    left: (name: string) => readdirSync(join(cache, name)).sort(),
  };
}

const installed = async (word: string) =>
  install(wantedFor(word, NONE), { signal: new AbortController().signal, status() {} });
const receiptOf = ({ folder }: { folder: string }) =>
  JSON.parse(readFileSync(join(folder, "assay-receipt.json"), "utf8"));

test("two versions stand side by side, are listed, and are installed once", async () => {
  const { calls } = machine();
  const first = await runAssay(["systems", "install", "jena@5.5.0", "jena", "jena-rdfs", "--json"]);
  expect(first.stderr).toContain("installing jena 5.5.0 (1 of 3)");
  const checksumOf = (version: string) => `sha256:${sha256(`jena-tdb2-${version}.jar sha256:${sha256("bytes")}`)}`;
  expect(JSON.parse(first.stdout).installed).toMatchObject([
    { name: "jena", version: "5.5.0", checksum: checksumOf("5.5.0"), already: false },
    { name: "jena", version: "5.6.0", checksum: checksumOf("5.6.0"), already: false },
    { name: "jena", version: "5.6.0", already: true },
  ]);
  expect(calls()).toHaveLength(2);
  expect((await runAssay(["systems"])).stdout).toMatch(/^jena +yes +5\.6\.0 +5\.5\.0, 5\.6\.0 /m);

  const { name, disclosure } = await resolveSystem("jena@5.5.0", NONE);
  expect(name).toBe("jena@5.5.0");
  const configuration = { "installed packages": `5.5.0, ${checksumOf("5.5.0")}` };
  expect(disclosure).toMatchObject({ name: "jena", version: "5.5.0", configuration });
});

test.each([
  ["igraph", [`igraph-1.0.0.whl sha256:${sha256("bytes")}`, `numpy.whl sha256:${sha256("bytes")}`]],
  ["kuzu@0.10.0", ["kuzu@0.10.0 sha512-bytes"]],
  ["spark", ["one.conda sha256:bytes"]],
])("%s has a receipt with each package's hash, and discloses their checksum", async (word, packages) => {
  machine();
  const done = await installed(word);
  expect(receiptOf(done).packages).toEqual(packages);
  const { version, configuration } = (await resolveSystem(word, NONE)).disclosure;
  expect(version).toBe(done.version);
  expect(configuration["installed packages"]).toBe(`${version}, sha256:${sha256(packages.join("\n"))}`);
});

test("only the install script that a system names is run", async () => {
  const { calls } = machine();
  expect(existsSync(join((await installed("kuzu")).folder, "node_modules/kuzu/set-up"))).toBe(true);
  expect(existsSync(join((await installed("oxigraph@0.5.9")).folder, "node_modules/oxigraph/set-up"))).toBe(false);
  expect(calls().map(({ args }) => args.includes("--ignore-scripts"))).toEqual([true, true]);
});

test("assay.yaml names a version, for a run and for the install", async () => {
  machine();
  const cwd = scratch();
  writeFileSync(join(cwd, "assay.yaml"), "systems: { old: { builtin: jena, version: 5.4.0 } }");
  const refused = await runAssay(["run", "remark", "--system", "old"], { cwd });
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining("fix: assay systems install jena@5.4.0")]);
  expect((await runAssay(["systems", "install", "old"], { cwd })).code).toBe(0);
  expect(findInstalled(JENA, "5.4.0")?.version).toBe("5.4.0");
});

test.each([
  "virtuoso",
  "kuzu",
  "ladybug",
  "falkordb",
  "jena@5.5.0",
  "igraph@0.11.8",
  "oxigraph@0.5.9",
  "duckdb@1.4.0-r.1",
])("%s names the command if it is not installed", async (word) => {
  machine();
  await expect(resolveSystem(word, NONE)).rejects.toMatchObject({ fix: `assay systems install ${word}` });
});

test.each([
  "",
  "../1",
  "1/../../x",
  "--index-url=x",
  "1 other",
  "1:war",
  "1,<2",
  "^1.0.0",
  "1.*",
  "latest",
  "1\n",
  "$(a)",
])("the version %j reaches no client and no path", async (version) => {
  const { cache, calls } = machine();
  const refusal = { name: "InputError", fix: expect.stringContaining("an exact version") };
  await expect(installed(`jena@${version}`)).rejects.toMatchObject(refusal);
  await expect(resolveSystem(`jena@${version}`, NONE)).rejects.toMatchObject(refusal);
  await expect(resolveSystem(`virtuoso@${version}`, NONE)).rejects.toMatchObject(refusal);
  expect([calls(), existsSync(cache)]).toEqual([[], false]);
});

test.each([
  ["jena", "mvn", /with Maven, and there is no mvn on the PATH\n.*install Maven/],
  ["jenna", "java", /no system named jenna\n.*did you mean jena\?/],
  ["ligra", "java", /no package of ligra to install/],
])("%s is refused before anything is downloaded", async (word, missing, message) => {
  const { bin, calls } = machine();
  rmSync(join(bin, missing));
  const { code, stderr } = await runAssay(["systems", "install", "kuzu", word]);
  expect([code, stderr, calls()]).toEqual([2, expect.stringMatching(message), []]);
});

test.each([
  ["jena@9.9", "Could not find artifact a:b:jar:9.9", /Maven finds no org.apache.jena:jena-tdb2:9.9/, /we test 5.6.0/],
  [
    "jena",
    "Could not transfer artifact from https://me:hunter2@mirror.example/",
    /could not download.*mirror\.example/s,
    /network/,
  ],
  ["kuzu", "ENOSPC: No space left on device", /the disk is full/, /ASSAY_SYSTEMS/],
  ["kuzu@0.11", "", /kuzu@0.11 is not an exact version/, /did you mean 0.11.9/],
  ["igraph", "ensurepip is not available", /pip exited with code 1.*ensurepip/s, /python3-venv/],
])("%s fails plainly, and leaves nothing, on %j", async (word, said, message, fix) => {
  const { left } = machine();
  vi.stubEnv("CLIENT_DOES", said);
  const failure = await installed(word).catch((error) => error);
  expect(failure).toMatchObject({
    name: "InputError",
    message: expect.stringMatching(message),
    fix: expect.stringMatching(fix),
  });
  expect(failure.message).not.toContain("hunter2");
  expect(left(word.split("@")[0])).toEqual([]);
});

test.each(["SIGINT", "SIGKILL"] as const)("%s ends the client, and nothing half done stays", async (signal) => {
  const { calls, left } = machine();
  const { child, ended } = startAssay(["systems", "install", "kuzu"], { env: { CLIENT_DOES: "wait" } });
  await expect.poll(calls, PATIENT).toHaveLength(1);
  child.kill(signal);
  await ended;
  await expect.poll(() => isRunning(calls()[0].pid), PATIENT).toBe(false);
  if (signal === "SIGINT") expect(left("kuzu")).toEqual([]);
  await expect(resolveSystem("kuzu", NONE)).rejects.toThrow("not installed");
  const { folder } = await installed("kuzu");
  expect(left("kuzu")).toEqual(["0.11.3", basename(folder)]);
});

test("of two installs at once, the first to end stays, and the other takes it", async () => {
  const { calls, go, left } = machine();
  const slow = runAssay(["systems", "install", "jena", "--json"], {
    env: { CLIENT_DOES: "wait", CLIENT_BYTES: "other" },
  });
  await expect.poll(calls, PATIENT).toHaveLength(1);
  const first = await installed("jena");
  go();
  expect(JSON.parse((await slow).stdout).installed).toMatchObject([first]);
  expect(left("jena")).toEqual(["5.6.0", basename(first.folder)]);
});

test("an installation that was moved, or that holds other packages, is replaced", async () => {
  const { cache } = machine();
  await installed("jena");
  expect(findInstalled({ ...JENA, needs: () => [{ client: "maven", packages: ["a:b:1"] }] })).toBeUndefined();
  renameSync(cache, `${cache} moved`);
  vi.stubEnv("ASSAY_SYSTEMS", `${cache} moved`);
  expect(findInstalled(JENA)).toBeUndefined();
  const { folder } = await installed("jena");
  expect(readdirSync(join(folder, "..")).sort()).toEqual(["5.6.0", basename(folder)]);
});

test("the cache is the user's, and one that cannot be written to is named", async () => {
  const { bin } = machine();
  vi.stubEnv("ASSAY_SYSTEMS", "").stubEnv("XDG_CACHE_HOME", join(bin, "mvn"));
  expect(systemsFolder()).toBe(join(bin, "mvn/graph-assay/systems"));
  await expect(installed("jena")).rejects.toMatchObject({ fix: expect.stringContaining("ASSAY_SYSTEMS") });
});
