import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { builtinStore } from "../../../src/systems/commanded/builtin.js";
import type { Demands, Description, Site } from "../../../src/systems/commanded/description.js";
import type { Connection } from "../../../src/systems/system.js";
import { sessionOn } from "../../support/experiment.js";
import { column, failureOf, isRunning, send, Yard } from "../managed.js";
import { COUNT, DATA } from "../store-contract.js";
import { FOREGROUND, pidOf, STORE } from "./entries.js";

const FEW = DATA.slice(0, 5);
const LOAD = [...STORE, "load", "{file}", "{dataDir}"];
const SMALL: Description = {
  disclosure: { name: "small", title: "Small", version: "1", configuration: {}, storage: "a file", indexes: "none" },
  start: FOREGROUND.start,
  queryPath: "/sparql",
  updatePath: "/sparql",
  load: { commands: [LOAD] },
  survivesKill: true,
  moreMemory: "raise its heap",
};
const linux = process.platform === "linux";
let yard: Yard;
beforeEach(() => {
  yard = new Yard();
});
afterEach(() => yard.close());

function start(changes: Partial<Description> | ((demands: Demands) => Partial<Description>) = {}): Promise<Connection> {
  const describe = (demands: Demands) => ({
    ...SMALL,
    ...(typeof changes === "function" ? changes(demands) : changes),
  });
  return yard.start(builtinStore("small", describe));
}

const shell = (script: string): string[] => ["/bin/sh", "-c", script, "sh", "{dataDir}", "{file}"];

/** Listens, on a port that the system gave to the store, and keeps what it is sent. */
async function squat(port: string, heard: string[]): Promise<void> {
  const stranger = createServer((socket) => socket.on("data", (data) => heard.push(String(data))));
  onTestFinished(() => void stranger.close());
  await once(stranger.listen(Number(port), "127.0.0.1"), "listening");
}

describe("a built-in store", () => {
  test("is charged its loaders' time, memory and CPU, and not its logs", async () => {
    const greedy = "const kept = Buffer.alloc(4e8, 1); while (process.cpuUsage().user < 4e5) kept.reverse()";
    const commands = [LOAD, [process.execPath, "-e", greedy], shell('head -c 2000000 /dev/urandom > "$1/LOG"')];
    const connection = await start({ load: { commands }, logs: /^LOG$/ });
    const before = connection.cpuSeconds() ?? 0;
    expect(await connection.load(yard.file(FEW), 60)).toBeGreaterThan(0.3);
    expect(await column(connection, COUNT)).toEqual(["5"]);
    const { diskBytes, residentBytes, peakResidentBytes } = await connection.footprint();
    expect(diskBytes).toBeLessThan(1e5);
    if (!linux) return;
    expect((connection.cpuSeconds() ?? 0) - before).toBeGreaterThan(0.3);
    expect(peakResidentBytes).toBeGreaterThan(4e8);
    expect(residentBytes).toBeLessThan(4e8);
  });

  test("is made and loaded while it runs, with the settings for the data's size", async () => {
    const made: number[] = [];
    const connection = await start(({ dataBytes }) => ({
      disclosure: { ...SMALL.disclosure, configuration: { cache: dataBytes > 0 ? "large" : "small" } },
      create: async () => void made.push(dataBytes),
      async load({ origin }, { path, mediaType }) {
        expect(mediaType).toBe("application/n-quads");
        await fetch(`${origin}/store?default`, { method: "POST", body: readFileSync(path) });
        return 7;
      },
    }));
    const data = yard.dataset(FEW, ['_:loaded <urn:name> "too" <urn:g> .']);
    const bytes = statSync(data.path).size + statSync(data.named?.path ?? "").size;
    expect(await connection.load(data, 60)).toBe(7);
    expect([made, connection.disclosure.configuration.cache]).toEqual([[0, bytes], "large"]);
    expect(await column(connection, "SELECT ?x { <urn:a> <urn:part> ?b GRAPH ?g { ?b ?p ?x } }")).toEqual(["too"]);
  });

  test.runIf(linux).each([
    ["offline, has no memory per triple", SMALL.load, false],
    ["while it runs, has memory per triple", async () => 1, true],
  ])("loaded %s", async (_, load, known) => {
    const session = sessionOn(await start({ load }), 60);
    await session.load(yard.file(FEW));
    const { emptyMemoryBytes, restingMemoryBytes, peakMemoryBytes } = session.figures;
    expect(emptyMemoryBytes !== undefined).toBe(known);
    expect(peakMemoryBytes).toBeGreaterThanOrEqual(restingMemoryBytes as number);
  });

  test("keeps its data when a read times out, and not when a write does", async () => {
    const connection = await start();
    await connection.load(yard.file(FEW), 60);
    const endless = [..."abcdefghij"].map((name) => `VALUES ?${name} { 0 1 2 3 4 5 6 7 8 9 }`).join(" ");
    const count = `SELECT (COUNT(*) AS ?x) { ${endless} }`;
    await failureOf(send(connection, "select", count, 0.2));
    expect([await connection.recover(60), await column(connection, COUNT)]).toEqual(["intact", ["5"]]);
    await failureOf(send(connection, "update", `INSERT { <urn:a> <urn:b> ?x } WHERE { ${count} }`, 0.2));
    expect([await connection.recover(60), await column(connection, COUNT)]).toEqual(["emptied", ["0"]]);
  });
});

describe("when something goes wrong", () => {
  test.runIf(linux)("a port that is taken during the start is given up, and nothing is sent to it", async () => {
    const heard: string[] = [];
    const ports: string[] = [];
    let taking: Promise<void> | undefined;
    async function furnish({ port, tempDir }: Site): Promise<void> {
      if (ports.push(port) > 1) return writeFileSync(join(tempDir, "go"), "");
      const launched = () => readFileSync(join(tempDir, "launched"), "utf8");
      taking = expect
        .poll(launched, { timeout: 30_000 })
        .toBe("")
        .then(() => squat(port, heard));
    }
    const slow = 'touch "$0/launched"; test -f "$0/go" || sleep 60; exec "$@"';
    const connection = await start({ furnish, start: ["/bin/sh", "-c", slow, "{tempDir}", ...SMALL.start] });
    await taking;
    expect([await column(connection, COUNT), ports.length, heard]).toEqual([["0"], 2, []]);
  });

  test("ports that are always taken end the start", async () => {
    const heard: string[] = [];
    const { message } = await failureOf(start({ furnish: ({ port }) => squat(port, heard) }));
    expect(message).toMatch(/port taken at each of 3 starts; end the program that holds it.*127\.0\.0\.1:\d+/);
    expect([heard, yard.left()]).toEqual([[], []]);
  });

  test.each<[string, string, string | undefined, RegExp]>([
    ["a fault of syntax, with exit code 0", "echo Bad line 2", undefined, /loader of small failed.*Bad line 2/s],
    ["a fault of syntax, and a hang", "echo Bad line 2; sleep 600", undefined, /loader of small failed.*Bad line 2/s],
    [
      "a full disk",
      "echo No space left on device; exit 1",
      "disk",
      /ran out of disk space; free some in .*scratch, or name a larger disk in TMPDIR.*No space left/s,
    ],
    [
      "a small heap",
      "echo java.lang.OutOfMemoryError; for n in $(seq 20); do printf '\\tat a.B.c(B.java:1)\\n'; done; exit 3",
      "memory",
      /ran out of memory; raise its heap.*code 3.*OutOfMemoryError$/s,
    ],
  ])("a loader that meets %s is explained", async (_, script, exhausted, expected) => {
    const connection = await start({ load: { commands: [shell(script)], failsOn: /^Bad/ } });
    const failure = await failureOf(connection.load(yard.file(FEW), 60));
    expect([failure.outcome, failure.exhausted, failure.message]).toEqual([
      "error",
      exhausted,
      expect.stringMatching(expected),
    ]);
    await connection.stop();
    expect(yard.left()).toEqual([]);
  });

  test("a running server whose disk is full is quoted", async () => {
    const { message, state } = await failureOf(send(await start({ updatePath: "/full" }), "update", "CLEAR ALL"));
    expect(message).toMatch(/ran out of disk space; free some in .*answered 500.*cannot extend the index/s);
    expect(state).toBe("ready");
  });

  test("a server that dies is quoted, and comes back with its data", async () => {
    const connection = await start();
    await connection.load(yard.file(FEW), 60);
    const { message } = await failureOf(send(connection, "ask", "ASK { <urn:die> ?p ?o }"));
    expect(message).toMatch(/^small exited with code 7; its last messages were:\s+giving up/);
    expect(await connection.recover(60)).toBe("intact");
    const pid = await pidOf(connection);
    process.kill(pid, "SIGKILL");
    expect((await failureOf(send(connection, "ask", "ASK {}"))).message).toMatch(
      /probably ran out of memory; raise its heap: small was killed by SIGKILL/,
    );
    await connection.stop();
    expect([isRunning(pid), yard.left()]).toEqual([false, []]);
  });
});
