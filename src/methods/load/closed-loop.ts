import { strainSince } from "../../runner/strain.js";
import { type Drive, Window, type WindowOptions } from "./window.js";

/**
 * Clients that each send their next request when the last is answered. One whose request times out or breaks off sends
 * no more: were it to go on, giving up on a slow request would gain throughput.
 */
export async function closedLoop(clients: number, options: WindowOptions): Promise<Drive> {
  const { seconds, maxRequests, source, signal } = options;
  const before = performance.eventLoopUtilization();
  const window = new Window(options);
  const closes = window.opened + seconds * 1e3;
  let requests = 0;
  let ranOut: number | undefined;

  const client = async (): Promise<void> => {
    for (let now = performance.now(); now < closes && !ranOut && !signal.aborted; now = performance.now()) {
      const entry = requests < maxRequests ? source(requests) : undefined;
      if (!entry) {
        ranOut = now;
        return;
      }
      requests++;
      if (!(await window.send(entry, now))) return;
      // A system that refuses without any I/O would otherwise keep signals and timers waiting.
      if (requests % 4096 === 0) await new Promise(setImmediate);
    }
  };
  await Promise.all(Array.from({ length: clients }, client));
  signal.throwIfAborted();

  return { windowSeconds: ranOut ? (ranOut - window.opened) / 1e3 : seconds, requests, strain: strainSince(before) };
}
