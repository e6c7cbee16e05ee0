import { readdir, readFile, rm } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { codeOf, InputError, messageOf } from "../errors.js";
import { MASK } from "../secrets/secret.js";
import { stopLeftover, within } from "./commanded/stop.js";
import type { Config } from "./config.js";
import { endpointFromEntry, endpointFromUrl } from "./configured-endpoint.js";
import { describeLeftover, type Leftover, type Note, noteSchema, startTimeOf } from "./leftovers.js";
import { ProcessTree } from "./process/tree.js";
import { type Endpoint, publicUpdateUrl } from "./sparql/endpoint.js";
import { removeGraph } from "./sparql/own-graph.js";
import { HttpFailure } from "./sparql/response.js";

export interface Cleaned {
  readonly leftover: string;
  readonly result: "removed" | "in-use" | "failed";
  readonly message?: string;
}

const PATIENCE_SECONDS = 30;
/** A server is asked to stop before its processes are killed, and they go before the folder that they write in. */
const ORDER: readonly Leftover["kind"][] = ["server", "process", "directory", "nodes", "networks", "graph"];

/**
 * Removes what crashed or kept runs have left, as noted in `folder`.
 * @param options.systems URLs given again with their credentials, which notes do not hold
 */
export async function cleanUp(
  folder: string,
  config: Config,
  options: { readonly systems: readonly string[] },
): Promise<Cleaned[]> {
  const given = options.systems.flatMap((name) => endpointFromUrl(name) ?? []);
  const results: Cleaned[] = [];
  const notes: { path: string; note: Note }[] = [];
  for (const path of await notePaths(folder)) {
    try {
      notes.push({ path, note: noteSchema.parse(JSON.parse(await readFile(path, "utf8"))) });
    } catch (error) {
      // A live run may have cleared it meanwhile.
      if (codeOf(error) === "ENOENT") continue;
      const message = "this is not a note of something that graph-assay made; delete the file";
      results.push({ leftover: path, result: "failed", message });
    }
  }
  notes.sort((a, b) => ORDER.indexOf(a.note.leftover.kind) - ORDER.indexOf(b.note.leftover.kind));
  /** Folders of servers that could not be stopped. */
  const needed = new Set<string>();
  for (const { path, note } of notes) {
    const leftover = describeLeftover(note.leftover);
    const held = note.leftover.kind === "directory" && needed.has(note.leftover.directory);
    const user = held ? "its server has to be stopped first" : userOf(note, path);
    if (user) {
      results.push({ leftover, result: "in-use", message: user });
      continue;
    }
    try {
      await remove(note, config, given);
      await rm(path, { force: true });
      results.push({ leftover, result: "removed" });
    } catch (error) {
      if (note.leftover.kind === "server") needed.add(note.leftover.directory);
      results.push({ leftover, result: "failed", message: messageOf(error) + adviceFor(error, path) });
    }
  }
  return results;
}

async function notePaths(folder: string): Promise<string[]> {
  try {
    return (await readdir(folder)).filter((name) => name.endsWith(".json")).map((name) => join(folder, name));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw new InputError(`cannot read ${folder}: ${messageOf(error)}`, "check --ledger");
  }
}

/** Who may still be using a leftover. We cannot see another machine's processes, so its runs count as live. */
function userOf({ leftover, host, owner }: Note, path: string): string | undefined {
  if (host !== hostname()) {
    const remote = leftover.kind === "graph" || leftover.kind === "nodes" || leftover.kind === "networks";
    if (remote && !owner) return undefined;
    const otherwise = remote ? `remove "owner" from ${path}` : `delete ${path}`;
    return `it belongs to a run on ${host}; run assay cleanup there or, if that machine is gone, ${otherwise}`;
  }
  return owner && isRunning(owner.pid, owner.started) ? `the run in process ${owner.pid} still uses it` : undefined;
}

function isRunning(pid: number, started: string | undefined): boolean {
  return started !== undefined && startTimeOf(pid) === started;
}

async function remove({ leftover, started }: Note, config: Config, given: readonly Endpoint[]): Promise<void> {
  if (leftover.kind === "graph") {
    return removeGraph(endpointOf(leftover, config, given), leftover.graph, PATIENCE_SECONDS);
  }
  if (leftover.kind === "nodes") return (await import("./bolt/system.js")).removeLeftover(leftover, config);
  if (leftover.kind === "networks") return (await import("./cytoscape/system.js")).removeLeftover(leftover, config);
  if (leftover.kind === "server") return stopLeftover(leftover, config);
  if (leftover.kind === "process" && isRunning(leftover.pid, started)) {
    const tree = new ProcessTree(leftover.pid);
    tree.signal("SIGKILL");
    const ended = await within(PATIENCE_SECONDS, async () => !isRunning(leftover.pid, started) && !tree.isAlive());
    if (!ended) throw new Error(`it has not ended within ${PATIENCE_SECONDS} s of SIGKILL`);
  }
  if (leftover.directory) await rm(leftover.directory, { recursive: true, force: true, maxRetries: 3 });
}

/** Credentials go only to the URLs that they were given with, never to one that is only in a note. */
function endpointOf(leftover: Leftover & { kind: "graph" }, config: Config, given: readonly Endpoint[]): Endpoint {
  const { system, updateUrl } = leftover;
  const again = given.find((endpoint) => publicUpdateUrl(endpoint) === updateUrl);
  const entry = config.systems.get(system);
  if (entry?.kind === "endpoint") {
    const written = publicUpdateUrl({ name: system, queryUrl: entry.queryUrl, updateUrl: entry.updateUrl });
    if (written === updateUrl) return endpointFromEntry(system, entry);
  }
  // With stars for its parameters, the URL could reach another database, and find nothing to drop there.
  const whole = system === updateUrl && !updateUrl.includes(MASK);
  const endpoint = again ?? (whole ? endpointFromUrl(updateUrl) : undefined);
  if (endpoint) return endpoint;
  if (system === updateUrl)
    throw new InputError("its note withholds a part of the URL", "give it whole, as --system URL");
  throw new InputError(
    `assay.yaml has no system ${system} whose updates go to ${updateUrl}`,
    "give --config the file that the run used, or give that URL with --system",
  );
}

function adviceFor(error: unknown, path: string): string {
  if (error instanceof InputError) return `; ${error.fix}`;
  if (error instanceof HttpFailure && (error.status === 401 || error.status === 403)) {
    return "; give the URL again with its credentials, as --system URL";
  }
  return `; try again later, or delete ${path} if it is gone`;
}
