import { SystemFailure } from "../operations/reply.js";
import { within } from "./commanded/stop.js";
import type { Child } from "./process/child.js";
import { freePorts } from "./process/ports.js";

/** Another program can take a port between our choosing it and the server's binding it. */
const PORT_TRIES = 3;

/** Another program has the port that the server was to listen on. */
export class PortTaken extends SystemFailure {
  constructor(message: string) {
    super("error", message);
  }
}

/** Starts a server on so many free ports, and on others if `start` finds one taken. */
export async function onFreePorts<T>(name: string, count: number, start: (ports: number[]) => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await start(await freePorts(count));
    } catch (error) {
      if (!(error instanceof PortTaken)) throw error;
      if (tries < PORT_TRIES) continue;
      const cause = `${name} found a port taken at each of ${PORT_TRIES} starts`;
      throw new SystemFailure("error", `${cause}; end the program that holds it: ${error.message}`, "unsettled");
    }
  }
}

/** Waits for a server to start. It goes by the server's own log: an answer on the port could be another program's. */
export async function comesOnline(
  name: string,
  child: Child,
  seconds: number,
  log: Readonly<Record<"online" | "portTaken", RegExp>>,
): Promise<void> {
  if (!(await within(seconds, async () => !child.running || log.online.test(child.tail())))) {
    await child.kill();
    throw new SystemFailure("timeout", child.explain(`${name} did not start within ${seconds} s`), "unsettled");
  }
  if (child.running) return;
  const failure = child.failure(`${name} ${await child.ended} while starting`);
  throw log.portTaken.test(child.tail()) ? new PortTaken(failure.message) : failure;
}

/** Asks a server to end, as its makers would. */
export async function shutDown(name: string, child: Child, seconds: number): Promise<void> {
  child.signal("SIGTERM");
  if (await child.finish(seconds)) return;
  throw new SystemFailure("timeout", `${name} did not shut down within ${seconds} s`, "unsettled");
}
