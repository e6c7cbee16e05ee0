import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import { packageOrigin } from "../../src/package.js";

/** Of these paths only the type is pinned, since the value depends on the clock, the machine or a release. */
const VARYING = [
  /(seconds|_time|wall_time_s|MemoryBytes|_bytes|[._]teps|\.evps)$/i,
  /\.(project|ratio|version|started|ended|runtime|adapterLines)$/,
];

/** These are there only on some machines: counts of cache misses, and CPU times that were known exactly, and our commit. */
const IGNORED = /\.gail|\.medianCpuSeconds|\.cpuSamples|\.(generator|driver)\.commit/;

const MASKS: readonly (readonly [RegExp, string])[] = [
  [/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g, "<uuid>"],
  [/\d{4}-\d\d-\d\dT\d\d:\d\d:[\d.]+Z/g, "<time>"],
  [/[^\s"]*assay-test-\w{6}/g, "<folder>"],
  [/graph-assay@[\d.]+/g, "graph-assay@<version>"],
  [new RegExp(packageOrigin.source, "g"), "<this build>"],
  [/findings\/[0-9a-f]{8}/g, "findings/<run>"],
];

export interface Leeway {
  /** Nothing varies that `varying` does not name, as when the document comes from a stored ledger. */
  readonly exact?: boolean;
  /** Paths of which only the type is pinned, besides the usual ones. */
  readonly varying?: RegExp;
  /** Paths that hold a number or null, by how many samples there was time for. */
  readonly nullable?: RegExp;
  /** Paths that are left out, with all below them. */
  readonly ignored?: RegExp;
}

const typeOf = (value: unknown): string => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

function spell(value: unknown): string {
  if (Array.isArray(value)) return `<${value.length} items>`;
  if (typeOf(value) === "object") return "<object>";
  return MASKS.reduce((text, [pattern, mask]) => text.replace(pattern, mask), JSON.stringify(value));
}

/** Says a value once, with a count, where it repeats. */
function listed(texts: readonly string[]): string {
  const starts = texts.flatMap((text, at) => (text === texts[at - 1] ? [] : [at]));
  const counts = starts.map((start, at) => (starts[at + 1] ?? texts.length) - start);
  return starts.map((start, at) => (counts[at] === 1 ? texts[start] : `${texts[start]} × ${counts[at]}`)).join(", ");
}

/** One line for each key path, with the values that it has in the order of their arrays, or with their types. */
export function linesOf(document: unknown, { exact, varying, nullable, ignored }: Leeway = {}): string[] {
  const found = new Map<string, unknown[]>();
  const visit = (value: unknown, path: string): void => {
    if (value === undefined || ignored?.test(path) || IGNORED.test(path)) return;
    found.set(path, [...(found.get(path) ?? []), value]);
    if (Array.isArray(value)) for (const item of value) visit(item, `${path}[]`);
    else if (value && typeof value === "object")
      for (const [key, item] of Object.entries(value)) visit(item, `${path}.${key}`);
  };
  visit(document, "");
  return [...found].map(([path, values]) => {
    const open = nullable?.test(path);
    const varies = open || varying?.test(path) || (!exact && VARYING.some((pattern) => pattern.test(path)));
    const types = values.map(typeOf).map((type) => (open && /number|null/.test(type) ? "number or null" : type));
    return `${path || "."}: ${listed(varies ? [...new Set(types)].sort().map((type) => `<${type}>`) : values.map(spell))}`;
  });
}

/** The pinned lines that are gone, each with what stands at its path now. Lines that are new do not count. */
export function broken(pinned: readonly string[], lines: readonly string[]): { pinned: string; now: string }[] {
  const pathOf = (line: string): string => line.slice(0, line.indexOf(": "));
  return pinned
    .filter((line) => !lines.includes(line))
    .map((line) => ({ pinned: line, now: lines.find((other) => pathOf(other) === pathOf(line)) ?? "nothing" }));
}

/** Holds lines to `expected/NAME.txt`. With `ASSAY_PIN=1` it writes the file, unless that would change or lose a line. */
export function pinLines(name: string, lines: readonly string[]): void {
  const file = new URL(`expected/${name}.txt`, import.meta.url);
  const writing = process.env.ASSAY_PIN === "1";
  const pinned = readFileSync(file, { encoding: "utf8", flag: writing ? "a+" : "r" })
    .split(/\r?\n/)
    .filter(Boolean);
  const changes = broken(pinned, lines);
  if (writing && changes.length === 0) writeFileSync(file, `${lines.join("\n")}\n`);
  expect.soft(changes, `test/pins/expected/${name}.txt`).toEqual([]);
  expect(writing ? lines : pinned).not.toEqual([]);
}

export function pin(name: string, document: unknown, leeway?: Leeway): void {
  pinLines(name, linesOf(document, leeway));
}
