/* What systems offer for INVA, and which operations a workload for them may draw. */

import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { InputError } from "../../errors.js";
import { INTERACTIONS, INVA_OPERATIONS, placeOf, SCOPES } from "../../operations/inva/model.js";
import type { InvaOperation } from "../../operations/inva/requests.js";
import { SystemFailure } from "../../operations/reply.js";
import { packageFile } from "../../package.js";
import type { Entrant } from "../../runner/trial.js";
import { type InvaOffer, offeredOn } from "../../systems/explorer.js";
import { explorerOf } from "../../systems/explorer-of.js";
import type { StartOptions, System } from "../../systems/system.js";

export interface Offering {
  readonly system: Entrant;
  /** Absent if it could not be started. Its run then records why. */
  readonly offer?: InvaOffer;
  readonly adapterLines?: number;
  readonly easeRating?: number;
}

/** Lines that are neither blank nor a comment, in C's, Python's or SQL's manner. */
export function linesOfCode(source: string): number {
  const code = source.replace(/^\s*(\/\*[\s\S]*?\*\/|"""[\s\S]*?""")/gm, "");
  return code.split(/\r\n?|\n/).filter((line) => !/^\s*($|\/\/|#( |!|$)|-- )/.test(line)).length;
}

/** Undefined unless every file can be read. */
async function adapterLinesOf({ sources }: InvaOffer): Promise<number | undefined> {
  const paths = new Set(sources.map((path) => resolve(packageFile(), path)));
  const texts = await Promise.all([...paths].map((path) => readFile(path, "utf8"))).catch(() => []);
  return texts.length > 0 ? texts.reduce((sum, text) => sum + linesOfCode(text), 0) : undefined;
}

/** Starts a system only to hear what it offers. Undefined if it has no part in INVA. */
async function askOffer(system: System, options: Omit<StartOptions, "preloaded">): Promise<InvaOffer | undefined> {
  const connection = await system.start({ ...options, preloaded: false });
  try {
    return (await explorerOf(connection))?.offer;
  } finally {
    await connection.stop();
  }
}

export async function offeringOf(system: Entrant, options: Omit<StartOptions, "preloaded">): Promise<Offering> {
  try {
    const offer = await askOffer(system, options);
    if (offer?.operations.includes("scope-none")) return { system, offer, adapterLines: await adapterLinesOf(offer) };
  } catch (error) {
    options.signal.throwIfAborted();
    if (error instanceof SystemFailure) return { system };
    throw error;
  }
  throw new InputError(
    `${system.name} takes no part in INVA`,
    "leave it out; an adapter of your own must declare `inva` with scope-none, as docs/systems/inva.md describes",
  );
}

/** What `--only` names: operations, tasks or foci. Scopes are limited only if it names one, and so are interactions. */
export function namedOperations(only: readonly string[] = []): InvaOperation[] {
  const namesOf = (operation: InvaOperation): string[] => [operation, ...Object.values(placeOf(operation))];
  const wanted = only.map((name) => name.toLowerCase());
  const unknown = wanted.find((name) => !INVA_OPERATIONS.flatMap(namesOf).includes(name));
  if (unknown !== undefined) {
    throw new InputError(
      `--only: there is no operation, task or focus "${unknown}"`,
      `choose among ${INVA_OPERATIONS.join(", ")}`,
    );
  }
  return [SCOPES, INTERACTIONS].flatMap((kind: readonly InvaOperation[]) => {
    const named = kind.filter((operation) => namesOf(operation).some((name) => wanted.includes(name)));
    return named.length > 0 ? named : kind;
  });
}

/** Those of `wanted` that every system offers on such a network. */
export function commonOperations(
  wanted: readonly InvaOperation[],
  offerings: readonly Offering[],
  directed: boolean,
): InvaOperation[] {
  const common = wanted.filter((name) =>
    offerings.every(({ offer }) => !offer || offeredOn(offer, directed).includes(name)),
  );
  for (const [noun, kind] of [
    ["scope", SCOPES],
    ["interaction", INTERACTIONS],
  ] as const) {
    if (kind.some((name) => common.includes(name))) continue;
    const names = offerings.map(({ system }) => system.name).join(" and ");
    const among = wanted.length < INVA_OPERATIONS.length ? " among those of --only" : "";
    throw new InputError(
      `no ${noun}${among} is offered by ${offerings.length > 1 ? "all of " : ""}${names} on ${directed ? "a directed" : "an undirected"} network`,
      "add --all-operations, which records what a system lacks as unsupported, or choose other systems",
    );
  }
  return common;
}
