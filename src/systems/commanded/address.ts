import { readdirSync, readlinkSync } from "node:fs";
import { codeOf } from "../../errors.js";
import { refusalAt } from "../process/ports.js";
import { readProc } from "../process/tree.js";
import { hostOf, portOf } from "../sparql/proxy.js";

const CONNECT_MILLISECONDS = 2000;
/** The state of a listening socket in /proc/net/tcp. */
const LISTEN = "0A";

/** The host and port of the first of these URLs at which something accepts a connection. Nothing is sent to it. */
export async function answering(urls: readonly string[]): Promise<string | undefined> {
  for (const [host, url] of new Map(urls.map((each) => [new URL(each).host, new URL(each)])))
    if (!(await refusalAt(hostOf(url), Number(portOf(url)), CONNECT_MILLISECONDS))) return host;
  return undefined;
}

/** Whether one of these processes itself listens on the URL's port. Without /proc the answer is no. */
export function listensAt(url: string, pids: readonly number[]): boolean {
  const port = Number(portOf(new URL(url)));
  const sockets = new Set(
    ["net/tcp", "net/tcp6"]
      .flatMap((table) => (readProc(process.pid, table) ?? "").split("\n"))
      .map((row) => row.trim().split(/\s+/))
      .filter(([, local, , state]) => state === LISTEN && Number(`0x${local?.split(":")[1]}`) === port)
      .map((row) => `socket:[${row[9]}]`),
  );
  return pids.some((pid) =>
    (ifVisible(() => readdirSync(`/proc/${pid}/fd`)) ?? []).some((descriptor) =>
      sockets.has(ifVisible(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`)) ?? ""),
    ),
  );
}

/** A process or descriptor may be gone by now, or be another user's. */
function ifVisible<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "ESRCH", "EACCES", "EPERM"].includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}
