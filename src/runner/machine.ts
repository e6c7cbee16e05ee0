import { readFileSync, statfsSync, statSync } from "node:fs";
import os from "node:os";
import { attempt } from "../errors.js";
import type { Machine } from "../evidence/run.js";
import { machineCores } from "../systems/process/cores.js";

const GIB = 2 ** 30;

/** A file that the kernel or distribution may offer. */
function systemFile(path: string): string | undefined {
  return attempt(() => readFileSync(path, "utf8").trim());
}

/** The highest rate where the clock scales, since the current one would make each run's machine another node. */
function clockHertz(): number | undefined {
  const kilohertz = Number(systemFile("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq"));
  return kilohertz * 1e3 || Math.round((os.cpus()[0]?.speed ?? 0) / 100) * 1e8 || undefined;
}

function disk(folder: string): string {
  const { blocks, bsize } = statfsSync(folder);
  const { dev } = statSync(folder);
  const device = `/sys/dev/block/${(dev >> 8) & 0xfff}:${(dev & 0xff) | ((dev >> 12) & 0xfff00)}`;
  // A partition's device and queue belong to its parent.
  const property = (name: string): string | undefined =>
    systemFile(`${device}/${name}`) ?? systemFile(`${device}/../${name}`);
  const model = property("device/model");
  // Virtual disks have no model, and claim to rotate whatever lies under them.
  const kind = model && `${model} (${property("queue/rotational") === "1" ? "rotating" : "solid state"})`;
  return `${Math.round((blocks * bsize) / GIB)} GiB file system, ${kind ?? "device unknown"}`;
}

function operatingSystem(): string {
  const distribution = /^PRETTY_NAME="?([^"\n]+)/m.exec(systemFile("/etc/os-release") ?? "")?.[1];
  return [distribution, `${os.type()} ${os.release()}`, os.machine()].filter(Boolean).join(", ");
}

/** This machine, without its name or anything else that would identify its owner. */
export function describeMachine(): Machine {
  const memory = Math.min(os.totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return {
    cpuModel: os.cpus()[0]?.model.trim() || "unknown",
    cores: machineCores(),
    clockHertz: clockHertz(),
    // To a sixteenth of a GiB, since what the kernel sets aside varies from boot to boot.
    memoryBytes: Math.ceil(memory / (GIB / 16)) * (GIB / 16),
    disk: disk(os.tmpdir()),
    operatingSystem: operatingSystem(),
    runtime: `Node.js ${process.versions.node}`,
  };
}

/** Windows has none, and reports 0. */
export function loadAverage(): number | undefined {
  return process.platform === "win32" ? undefined : os.loadavg()[0];
}
