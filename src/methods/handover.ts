/*
 * The worker threads of OpenMP and the like spin for some milliseconds after their work, in case more comes. They would keep
 * a core from the system whose turn is next, which can make a short request take 30 times as long.
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { Session } from "../runner/session.js";

/** LLVM's OpenMP spins longest, for 200 ms. */
const MOST_MILLISECONDS = 250;
/** A system that has not come to rest so often in a row always has work, and is not waited for again. */
const MOST_MISSES = 3;

/** The cores are one for the whole process. */
let holder: WeakRef<Session> | undefined;
const misses = new WeakMap<Session, number>();

/** Gives a system the cores. If one with several threads had them last, it is first left to come to rest. */
export async function handOver(to: Session | undefined): Promise<void> {
  const from = holder?.deref();
  holder = to && new WeakRef(to);
  if (!from || from === to || (from.connection.disclosure.threads ?? 1) < 2) return;
  const [missed, deadline] = [misses.get(from) ?? 0, performance.now() + MOST_MILLISECONDS];
  if (missed >= MOST_MISSES) return;
  let works = from.gauges.cpu.works();
  for (; works && performance.now() < deadline; works = from.gauges.cpu.works()) await sleep(1);
  misses.set(from, works ? missed + 1 : 0);
}
