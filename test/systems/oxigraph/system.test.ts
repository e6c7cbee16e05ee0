import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../../src/package.js";
import { oxigraph } from "../../../src/systems/oxigraph/system.js";
import { runAssay, scratch } from "../../support/cli.js";
import { column, failureOf, send, Yard } from "../managed.js";
import { COUNT, DATA, storeContract } from "../store-contract.js";

describe("oxigraph", () => {
  storeContract(
    () => oxigraph("oxigraph"),
    "emptied",
    (started) => {
      test("discloses the installed version, and has no disk", async () => {
        const { connection } = started();
        expect(connection.disclosure).toEqual(oxigraph("other").disclosure);
        expect(connection.disclosure.version).toMatch(/^\d+\.\d+\.\d+/);
        expect(connection.reopen).toBeUndefined();
        expect(await connection.footprint()).not.toHaveProperty("diskBytes");
      });
    },
  );
});

test("a file of several chunks loads whole, and a WebAssembly trap is unsettled", async () => {
  const yard = new Yard();
  onTestFinished(() => yard.close());
  const connection = await yard.start(oxigraph("oxigraph"));
  const lines = Array.from({ length: 5000 }, (_, index) => `<urn:${index}> <urn:p> "${"é😀".repeat(100)}" .`);
  await connection.load(yard.file(lines), 60);
  expect(await column(connection, COUNT)).toEqual(["5000"]);
  expect(await column(connection, "SELECT DISTINCT ?x { ?s ?p ?x }")).toEqual(["é😀".repeat(100)]);

  const failure = await failureOf(
    send(connection, "ask", `ASK { FILTER ${"(".repeat(50_000)}1${")".repeat(50_000)} }`),
  );
  expect(failure).toMatchObject({ outcome: "error", state: "unsettled" });
  expect(failure.message).toContain("WebAssembly stopped");
});

test("a kept store answers over HTTP", async () => {
  const yard = new Yard();
  onTestFinished(() => yard.close());
  const connection = await yard.start(oxigraph("oxigraph"));
  await connection.load(yard.file(DATA), 60);
  const [, pid, url = ""] = /pid (\d+).*(http\S+sparql)/.exec(await connection.keep()) ?? [];
  onTestFinished(() => void process.kill(Number(pid), "SIGKILL"));
  await connection.stop();

  const update = new URLSearchParams({ update: "INSERT DATA { <urn:new> <urn:p> 1 }" });
  expect((await fetch(url, { method: "POST", body: update })).status).toBe(204);
  const answer = await (await fetch(`${url}?${new URLSearchParams({ query: COUNT })}`)).text();
  expect(JSON.parse(answer).results.bindings[0].x.value).toBe(String(DATA.length + 1));
  expect((await fetch(`${url}?query=nonsense`)).status).toBe(400);
  expect((await fetch(new URL("/sparql", url))).status).toBe(404);
});

describe("another release", () => {
  /** A project whose own oxigraph is a copy of ours under another number. */
  function project(version: string): { cwd: string; home: string } {
    const cwd = scratch();
    const home = join(cwd, "node_modules/oxigraph");
    cpSync(packageFile("node_modules/oxigraph"), home, { recursive: true });
    writeFileSync(join(home, "package.json"), JSON.stringify({ name: "oxigraph", version }));
    return { cwd, home };
  }

  test("is started from its home", async () => {
    const yard = new Yard();
    onTestFinished(() => yard.close());
    const connection = await yard.start(oxigraph("other", project("0.5.100")));
    await connection.load(yard.file(DATA), 60);
    expect(connection.disclosure.version).toBe("0.5.100");
    expect(await column(connection, COUNT)).toEqual([String(DATA.length)]);
  });

  test("is refused if its home is empty, or it is too old", () => {
    expect(() => oxigraph("other", { home: scratch() })).toThrow("holds no oxigraph package");
    expect(() => oxigraph("other", project("0.5.4"))).toThrow("holds oxigraph 0.5.4");
  });

  test.each([
    ["0.5.100", "0.5.100"],
    ["0.4.11", oxigraph("ours").disclosure.version],
  ])("%s in the user's project makes the system's version %s", async (installed, version) => {
    const { systems } = JSON.parse((await runAssay(["systems", "--json"], { cwd: project(installed).cwd })).stdout);
    expect(systems).toContainEqual(expect.objectContaining({ name: "oxigraph", available: true, version }));
  });
});
