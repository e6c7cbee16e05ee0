import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { messageOf } from "../../errors.js";
import { SystemFailure } from "../../operations/reply.js";
import { startTimeOf } from "../leftovers.js";
import { runToEnd } from "../process/child.js";
import type { Supervisor } from "../process/supervisor.js";
import { ProcessTree, readProc } from "../process/tree.js";
import { listensAt } from "./address.js";
import { fill, type Values } from "./placeholders.js";
import type { Recipe } from "./recipe.js";
import { within } from "./stop.js";

/** A daemon may write its pid file a moment after it first answers. */
const PID_SECONDS = 5;
/** Programs that can hold a port for a server that runs elsewhere. */
const FORWARDERS = /^(docker|podman|nerdctl|rootlessport|slirp4netns|pasta|ssh|kubectl|socat)/;

/** Whether what the start command left in our session is the server itself, and not a client of it. */
export function isServer(started: ProcessTree, queryUrl: string): boolean {
  const pids = started.pids();
  return !pids.some((pid) => FORWARDERS.test(readProc(pid, "comm") ?? "")) && listensAt(queryUrl, pids);
}

/**
 * The process that the entry's `pid` or `pidFile` names, with its descendants.
 * @param since the start time of the start command; an older process cannot be the server
 */
export async function namedProcess(
  recipe: Recipe,
  supervisor: Supervisor,
  values: Values,
  since: string | undefined,
): Promise<ProcessTree | undefined> {
  const { pid: command, pidFile, folder } = recipe.entry;
  if (process.platform !== "linux" || !(command || pidFile)) return undefined;
  const read = async (): Promise<string> => {
    if (!command) return readFile(resolve(folder, fill(pidFile ?? "", values)), "utf8");
    const piped = { ...recipe.command(command, values), piped: true };
    const [child, output] = await supervisor.spawn(piped, (spawned) => [spawned, text(spawned.output)] as const);
    await runToEnd(child, "it", recipe.startSeconds);
    return output;
  };
  let tree: ProcessTree | undefined;
  let cause = "";
  await within(PID_SECONDS, async () => {
    try {
      tree = treeOf(await read(), since);
    } catch (error) {
      cause = messageOf(error);
    }
    return tree !== undefined || supervisor.closed;
  });
  if (tree) return tree;
  const source = command ? "pid command" : "pidFile";
  throw new SystemFailure("error", `the ${source} of ${recipe.name} does not name the server: ${cause}`, "unsettled");
}

function treeOf(said: string, since: string | undefined): ProcessTree {
  // Virtuoso's lock file has the form NAME=pid.
  const pid = Number(/^(?:\w+=)?(\d+)$/.exec(said.trim())?.[1]);
  if (!pid) throw new Error("it must give one process id and nothing else");
  const ticks = (time: string | undefined): number => Number(time?.split("/")[1]);
  if (ticks(startTimeOf(pid)) >= ticks(since)) return new ProcessTree(pid, "descendants");
  throw new Error(
    `no process ${pid} has started on this machine since the start command; an id from within a container will not do`,
  );
}
