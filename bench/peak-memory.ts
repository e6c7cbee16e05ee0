import { ProcessTree } from "../src/systems/process/tree.js";

/** This process's peak. Linux's `maxRSS` starts at the parent's size, so it serves only where there is no /proc. */
export function peakMegabytes(): number {
  const { peakResidentBytes } = new ProcessTree(process.pid, "descendants").memory();
  return (peakResidentBytes ?? process.resourceUsage().maxRSS * 1024) / 1e6;
}

/** The CPU seconds and peak megabytes with which report-usage.ts ended a process's standard error. */
export function usageIn(stderr: string): { cpu: number; peak: number } {
  const [, cpu, peak] = /^\[(\S+),(\S+)\]$/.exec(stderr.trim().split("\n").at(-1) ?? "") ?? [];
  return { cpu: Number(cpu), peak: Number(peak) };
}
