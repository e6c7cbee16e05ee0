import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { within } from "../commanded/stop.js";
import { requireInstalled } from "../install/installed.js";
import { freePorts } from "../process/ports.js";
import { Supervisor } from "../process/supervisor.js";
import { SparqlClient } from "../sparql/client.js";
import type { Endpoint } from "../sparql/endpoint.js";
import { OXIGRAPH_SERVER } from "./packaging.js";

const START_SECONDS = 600;
/** The server of a process that was killed a moment ago may still hold the database. */
const LOCKED = /\block\b/i;
const LOCKED_TRIES = 50;
const DAMAGED = /corrupt|no such file|MANIFEST|CURRENT/i;

export interface Keeping {
  /** Of the database. It outlasts the server, and is emptied if the server finds it damaged. */
  readonly folder: string;
  readonly leftovers: string;
  readonly querySeconds: number;
}

/** A server for data of our own, and not under test. If it dies, it is started again at the same address. */
export async function keptServer({
  folder,
  leftovers,
  querySeconds,
}: Keeping): Promise<{ endpoint: Endpoint; stop(): Promise<void> }> {
  const { name } = OXIGRAPH_SERVER;
  const program = join(requireInstalled(OXIGRAPH_SERVER).folder, "bin", "oxigraph");
  const address = `127.0.0.1:${(await freePorts(1))[0]}`;
  const command = [program, "serve", "--location", folder, "--bind", address, "--timeout-s", String(querySeconds)];
  const [queryUrl, updateUrl] = [`http://${address}/query`, `http://${address}/update`];
  const supervisor = await Supervisor.open(name, leftovers);

  async function start(): Promise<void> {
    let emptied = false;
    for (let tries = 1; ; tries++) {
      await mkdir(folder, { recursive: true });
      const child = await supervisor.spawn({ command }, (spawned) => spawned);
      // Nothing is sent before the server says that the port is its own.
      const up = async (): Promise<boolean> => !child.running || child.tail().includes("Listening for requests");
      if (!(await within(START_SECONDS, up))) await child.kill();
      if (child.running) {
        const client = new SparqlClient({ queryUrl });
        await client.noop(60).finally(() => client.close());
        // Whoever asks next is told that the store cannot be reached.
        child.ended.then(() => (supervisor.closed ? undefined : start())).catch(() => {});
        return;
      }
      const said = child.tail();
      if (LOCKED.test(said) && tries < LOCKED_TRIES) await sleep(100);
      else if (LOCKED.test(said) || !DAMAGED.test(said) || emptied) throw child.failure(`${name} did not start`);
      else emptied = await rm(folder, { recursive: true }).then(() => true);
    }
  }

  await supervisor.starting(new AbortController().signal, start);
  // Without a transaction, what is posted goes to the bulk loader.
  const endpoint = { name, queryUrl, updateUrl, graphStoreUrl: `http://${address}/store?no_transaction` };
  return { endpoint, stop: () => supervisor.stop() };
}
