import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { digestOf } from "../../datasets/checksum.js";
import type { Need } from "./packaging.js";

/** Where a client works. */
export interface Site {
  /** The installation. It is not there until a client makes it. */
  readonly folder: string;
  /** An empty folder beside it, which is removed afterwards. Commands run here. */
  readonly scratch: string;
  /** Throws unless the command succeeds. */
  run(...command: string[]): Promise<void>;
}

/** An ecosystem's own client. It runs with the user's settings, so that their mirrors and proxies apply. */
export interface Client<Own extends Need = Need> {
  readonly title: string;
  readonly program: string;
  /** How to get the program. */
  readonly fix: string;
  /** What it says if it cannot reach its registry. */
  readonly unreachable: RegExp;
  /** What it says if the registry has no such package or version. */
  readonly absent: RegExp;
  /** Resolves to a line for each package that came: what it is, and its hash. */
  get(program: string, need: Own, site: Site): Promise<string[]>;
}

export async function hashesIn(folder: string): Promise<string[]> {
  const lines: string[] = [];
  for (const name of await readdir(folder)) lines.push(`${name} sha256:${(await digestOf(join(folder, name))).sha256}`);
  return lines;
}
