import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import type { Child } from "../../../src/systems/process/child.js";
import { freePorts } from "../../../src/systems/process/ports.js";
import { Supervisor } from "../../../src/systems/process/supervisor.js";
import { locatePython } from "../../../src/systems/python/system.js";
import { SPARK } from "../../../src/systems/spark/packaging.js";

/** The client compiler alone, and no verifying of classes: these JVMs live for seconds. */
export const QUICK_START =
  "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote";

const DEFAULTS = `
spark.master.rest.enabled false
spark.driver.memory 768m
spark.executor.memory 768m
spark.sql.shuffle.partitions 2
spark.sql.codegen.wholeStage false
`;

/** A standalone master with two workers of one core, all on loopback. */
export async function startCluster(leftovers: string) {
  const { python } = await locatePython("spark", SPARK, {});
  const find = "from importlib import util; print(util.find_spec('pyspark').submodule_search_locations[0])";
  const home = execFileSync(python, ["-c", find], { encoding: "utf8" }).trim();
  const supervisor = await Supervisor.open("spark-cluster", leftovers);
  const { folder } = supervisor;
  writeFileSync(join(folder, "spark-defaults.conf"), DEFAULTS);
  const env = { SPARK_CONF_DIR: folder, JAVA_TOOL_OPTIONS: QUICK_START };
  const own = {
    SPARK_HOME: home,
    SPARK_LOCAL_IP: "127.0.0.1",
    SPARK_LOCAL_HOSTNAME: "localhost",
    SPARK_DAEMON_MEMORY: "256m",
  };
  const ports = await freePorts(6);
  const master = `spark://127.0.0.1:${ports[0]}`;
  const daemon = (type: string, at: number, ...args: string[]): Promise<Child> => {
    const address = ["--host", "127.0.0.1", "--port", `${ports[at]}`, "--webui-port", `${ports[at + 1]}`];
    const command = [join(home, "bin", "spark-class"), `org.apache.spark.deploy.${type}`, ...address, ...args];
    return supervisor.spawn(
      { command, cwd: folder, env: { ...env, ...own, PYSPARK_PYTHON: python } },
      (child) => child,
    );
  };
  const state = async () => (await fetch(`http://127.0.0.1:${ports[1]}/json/`)).json();
  const patiently = { timeout: 120_000, interval: 250 };
  try {
    await daemon("master.Master", 0);
    await vi.waitFor(state, patiently);
    const worker = (at: number) =>
      daemon("worker.Worker", at, "--cores", "1", "--memory", "1g", "--work-dir", join(folder, `work${at}`), master);
    const workers = [await worker(2), await worker(4)];
    await vi.waitFor(async () => expect((await state()).aliveworkers).toBe(2), patiently);
    return { master, env, workers, state, stop: () => supervisor.stop() };
  } catch (error) {
    await supervisor.stop();
    throw error;
  }
}
