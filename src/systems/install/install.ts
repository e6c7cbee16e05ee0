/*
 * Virtual environments and conda prefixes cannot be moved. So each attempt works in a folder of its own that stays where
 * it is, and a link to that folder takes the version's name once all is there. Attempts need no lock.
 */
import { createHash, randomBytes } from "node:crypto";
import { mkdir, readdir, readlink, realpath, rename, rm, symlink, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { codeOf, InputError, isNoRoom, messageOf } from "../../errors.js";
import { partialIn, sweepPartials } from "../../partial-files.js";
import { findProgram } from "../process/program.js";
import type { Client } from "./client.js";
import {
  findInstalled,
  type Installed,
  placeOf,
  RECEIPT,
  type Receipt,
  requireInstalled,
  systemsFolder,
} from "./installed.js";
import { maven } from "./maven.js";
import { micromamba } from "./micromamba.js";
import { npm } from "./npm.js";
import type { Need, Packaging } from "./packaging.js";
import { pip } from "./pip.js";
import { ELSEWHERE, runClient, type Watching } from "./run-client.js";

const CLIENTS: Record<Need["client"], Client> = { pip, maven, npm, micromamba };
const ATTEMPT = /^\d[\w.-]*_[\da-f]{8}$/;

export interface Wanted {
  readonly packaging: Packaging;
  readonly version: string;
}

interface Step {
  readonly need: Need;
  readonly client: Client;
  readonly program: string;
}

/** It throws if a client is missing. */
export function stepsOf({ packaging, version }: Wanted): Step[] {
  return packaging.needs(version).map((need) => {
    const client = CLIENTS[need.client];
    const program = findProgram(client.program, ".");
    if (program) return { need, client, program };
    const message = `${packaging.name} is installed with ${client.title}, and there is no ${client.program} on the PATH`;
    throw new InputError(message, client.fix);
  });
}

/** Installs one version of a system, whole or not at all. */
export async function install(wanted: Wanted, watching: Watching): Promise<Installed> {
  try {
    await attempt(wanted, watching);
  } catch (error) {
    if (!isNoRoom(error) && !["EACCES", "EROFS", "ENOTDIR", "EPERM", "EEXIST"].includes(codeOf(error) ?? ""))
      throw error;
    throw new InputError(`cannot install into ${systemsFolder()}: ${messageOf(error)}`, ELSEWHERE);
  }
  return requireInstalled(wanted.packaging, wanted.version);
}

async function attempt(wanted: Wanted, watching: Watching): Promise<void> {
  const { packaging, version } = wanted;
  const place = placeOf(packaging, version);
  const steps = stepsOf(wanted);
  await mkdir(dirname(place), { recursive: true });
  const parent = await realpath(dirname(place));
  await sweep(parent);
  const folder = join(parent, `${version}_${randomBytes(4).toString("hex")}`);
  const [link, work] = [partialIn(parent), partialIn(parent)];
  try {
    await symlink(basename(folder), link);
    const packages: string[] = [];
    for (const [at, { need, client, program }] of steps.entries()) {
      const scratch = join(work, String(at));
      await mkdir(scratch, { recursive: true });
      const job = { subject: `${packaging.name} ${version}`, tested: packaging.version, client, need, scratch };
      const run = (...command: string[]): Promise<void> => runClient(command, job, watching);
      packages.push(...(await client.get(program, need, { folder, scratch, run })));
    }
    const checksum = `sha256:${createHash("sha256").update(packages.sort().join("\n")).digest("hex")}`;
    const receipt: Receipt = { folder, version, checksum, needs: packaging.needs(version), packages };
    await writeFile(join(folder, RECEIPT), `${JSON.stringify(receipt, null, 2)}\n`);
    watching.signal.throwIfAborted();
    // Another attempt may have got there first, and be in use by now.
    if (findInstalled(packaging, version)) return;
    await rm(place, { recursive: true, force: true });
    await rename(link, place);
  } finally {
    for (const path of [link, work]) await rm(path, { recursive: true, force: true });
    await sweep(parent);
  }
}

/** Removes the folders that no link leads to: of attempts that failed or were killed, and of what has been replaced. */
async function sweep(parent: string): Promise<void> {
  await sweepPartials(parent);
  // An attempt makes its link before its folder, so the folders are listed first.
  const folders = (await readdir(parent)).filter((name) => ATTEMPT.test(name));
  const links = (await readdir(parent, { withFileTypes: true })).filter((entry) => entry.isSymbolicLink());
  const held = await Promise.all(links.map(({ name }) => readlink(join(parent, name)).catch(() => undefined)));
  // A link that has just gone may have taken another name.
  if (held.includes(undefined)) return;
  for (const name of folders.filter((each) => !held.includes(each))) {
    await rm(join(parent, name), { recursive: true, force: true, maxRetries: 3 });
  }
}
