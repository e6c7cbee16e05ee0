import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import type { BuiltinConnection } from "../../../src/systems/commanded/builtin-connection.js";
import { FUSEKI } from "../../../src/systems/fuseki/packaging.js";
import { findInstalled } from "../../../src/systems/install/installed.js";
import type { Packaging } from "../../../src/systems/install/packaging.js";
import { OXIGRAPH_SERVER } from "../../../src/systems/oxigraph-server/packaging.js";
import { RDF4J } from "../../../src/systems/rdf4j/packaging.js";
import { resolveSystem } from "../../../src/systems/resolve.js";
import type { Recovery } from "../../../src/systems/system.js";
import { ASSAY, runAssay } from "../../support/cli.js";
import { configFrom } from "../commanded/entries.js";
import { column, failureOf, isRunning, send, Yard } from "../managed.js";
import { COUNT, DATA, storeContract } from "../store-contract.js";

interface Row {
  readonly packaging: Packaging;
  /** After a read that timed out. */
  readonly recovery: Recovery;
  readonly java: boolean;
  /** How the message about a failed load begins. */
  readonly failedLoad?: string;
  /** ReMark's operations that are not `correct`. */
  readonly others: Readonly<Record<string, string>>;
}

const NO_ENTAILMENT = { "instances-by-entailment": "unsupported" };
const STORES: Row[] = [
  { packaging: OXIGRAPH_SERVER, recovery: "intact", java: false, others: NO_ENTAILMENT },
  { packaging: FUSEKI, recovery: "intact", java: true, others: NO_ENTAILMENT },
  { packaging: RDF4J, recovery: "intact", java: true, failedLoad: "RDF4J answered 500", others: NO_ENTAILMENT },
];

const NO_CONFIG = { systems: new Map() };
const REMARK = "run remark --scale 0.03 --samples 1 --json --system".split(" ");
/** A mount that only one command sees, and that ends with it. */
const PRIVATELY = ["--map-root-user", "--mount", "sh", "-c"];
const canMount = spawnSync("unshare", [...PRIVATELY, "true"]).status === 0;

function newYard(): Yard {
  const yard = new Yard();
  onTestFinished(() => yard.close());
  return yard;
}

/** The addresses at which anything listens on a port, in the hexadecimal of /proc. */
function listenersOn(port: string): string[] {
  const rows = ["tcp", "tcp6"].flatMap((table) => readFileSync(`/proc/net/${table}`, "utf8").split("\n"));
  return rows.flatMap((row) => {
    const [, address = "", at = ""] = /^\s*\d+: (\w+):(\w+) \S+ 0A /.exec(row) ?? [];
    return Number.parseInt(at, 16) === Number(port) ? address : [];
  });
}

describe.each(STORES)("$packaging.name", ({ packaging, recovery, java, others, failedLoad = "the loader" }) => {
  const { name, version } = packaging;
  const missing = !process.env.CI && !findInstalled(packaging);

  describe.skipIf(missing)("as a store", () => {
    storeContract(
      () => resolveSystem(name, NO_CONFIG),
      recovery,
      (started) => {
        test("discloses its packages, counts blocks, and listens on loopback only", async () => {
          const connection = started().connection as BuiltinConnection;
          expect(connection.disclosure).toMatchObject({
            version,
            configuration: { "installed packages": expect.stringContaining("sha256:") },
          });
          const { diskBytes } = await connection.footprint();
          expect(diskBytes).toBeGreaterThan(1e5);
          expect(diskBytes).toBeLessThan(20e6);
          expect(listenersOn(new URL(connection.queryUrl).port)).toEqual([
            expect.stringMatching(/^(0+FFFF0+)?0100007F$/),
          ]);
        });

        test("takes no new memory for each reply", async () => {
          const { connection } = started();
          const resident = async () => (await connection.footprint()).residentBytes as number;
          // A JVM takes memory once, to load and compile the code of a request.
          for (let sent = 0; sent < 60; sent++) await column(connection, COUNT);
          const before = await resident();
          for (let sent = 0; sent < 60; sent++) await column(connection, COUNT);
          expect((await resident()) - before).toBeLessThan(100e6);
        });

        test("is explained when it is killed, and comes back with what it had confirmed", async () => {
          const { connection } = started();
          const triple = "<urn:confirmed> <urn:by> <urn:store>";
          await send(connection, "update", `INSERT DATA { ${triple} }`);
          const pids = connection.processIds?.() ?? [];
          for (const pid of pids) process.kill(pid, "SIGKILL");
          expect((await failureOf(send(connection, "ask", "ASK {}"))).message).toContain("was killed by SIGKILL");
          expect([await connection.recover(60), pids.filter(isRunning)]).toEqual([recovery, []]);
          if (recovery === "emptied") return void (await connection.load(started().yard.file(DATA), 60));
          expect(await column(connection, COUNT)).toEqual([String(DATA.length + 1)]);
          await send(connection, "update", `DELETE DATA { ${triple} }`);
        });
      },
    );
  });

  test.skipIf(missing)("answers ReMark", async () => {
    const { code, stdout } = await runAssay([...REMARK, name]);
    const [run] = JSON.parse(stdout).runs;
    const failed = run.operations.filter(({ outcome }) => outcome !== "correct");
    expect(Object.fromEntries(failed.map(({ name, outcome }) => [name, outcome]))).toEqual(others);
    expect([code, run.operations.length]).toEqual([0, 27]);
  });

  test.skipIf(missing || !canMount)("says so when the disk fills during its load", () => {
    const yard = newYard();
    const small = 'mount -t tmpfs -o size=6m tmpfs "$TMPDIR" && "$@"; echo "left: $(ls "$TMPDIR")."';
    const args = [process.execPath, ASSAY, ...REMARK.with(3, "0.5"), name, "--only", "title-of-document"];
    const { stdout, stderr } = spawnSync("unshare", [...PRIVATELY, small, "sh", ...args], {
      cwd: yard.folder,
      encoding: "utf8",
      timeout: 240_000,
    });
    expect(stdout + stderr).toMatch(new RegExp(`ran out of disk space; free some in .* TMPDIR: ${failedLoad}`));
    expect(stdout).toContain("left: .");
  });

  test.skipIf(missing || !java)("says so when its heap is too small", async () => {
    const yard = newYard();
    const config = await configFrom(yard, `systems: { ${name}: { javaOptions: [-Xmx4m] } }`);
    const { message, exhausted } = await failureOf(yard.start(await resolveSystem(name, config)));
    expect(message).toMatch(/ran out of memory; it had -Xmx4m, so give it a larger -Xmx.*OutOfMemoryError/s);
    expect(message).not.toContain("Picked up");
    expect([exhausted, yard.left()]).toEqual(["memory", []]);
  });
});
