import { SystemFailure } from "../../operations/reply.js";
import { BoltClient, type BoltServer } from "../bolt/client.js";
import type { Child, Command } from "../process/child.js";
import { settlesWithin } from "../process/deadline.js";
import { freePorts } from "../process/ports.js";
import type { Supervisor } from "../process/supervisor.js";

/** For a start or a shutdown, on a busy machine. */
export const PATIENCE_SECONDS = 300;
const POLL_SECONDS = 0.05;
/** Another program can take a port between our choosing it and Neo4j's binding it. */
const PORT_ATTEMPTS = 3;

/** One life of a Neo4j process. */
export interface Server {
  readonly child: Child;
  readonly boltUrl: string;
  readonly client: BoltClient;
}

/** @param configure writes the settings for a port, and gives the command */
export async function startServer(
  supervisor: Supervisor,
  configure: (port: number) => Promise<Command>,
  reach: Omit<BoltServer, "boltUrl">,
): Promise<Server> {
  for (let attempt = 1; ; attempt++) {
    // Given the port 0, it would not say which it got.
    const [port = 0] = await freePorts(1);
    const child = await supervisor.spawn(await configure(port), (spawned) => spawned);
    if (await comesOnline(reach.name, child)) {
      const boltUrl = `bolt://127.0.0.1:${port}`;
      return { child, boltUrl, client: new BoltClient({ ...reach, boltUrl }) };
    }
    if (attempt === PORT_ATTEMPTS || !/already in use/i.test(child.tail())) {
      throw child.failure(`${reach.name} ${await child.ended} while starting`);
    }
  }
}

/** Goes by the server's own log: an answer on the port could be another program's. False if the server ends first. */
async function comesOnline(name: string, child: Child): Promise<boolean> {
  const deadline = performance.now() + PATIENCE_SECONDS * 1000;
  while (!(await settlesWithin(POLL_SECONDS, child.ended))) {
    if (/Bolt enabled on .* Started\./s.test(child.tail())) return true;
    if (performance.now() > deadline) {
      await child.kill();
      throw new SystemFailure(
        "timeout",
        child.explain(`${name} did not start within ${PATIENCE_SECONDS} s`),
        "unsettled",
      );
    }
  }
  return false;
}
