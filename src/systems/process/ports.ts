import { once } from "node:events";
import { connect } from "node:net";
import getPort from "get-port";
import { codeOf } from "../../errors.js";

/** Loopback ports that were free a moment ago, and that this process has not just given to another server. */
export function freePorts(count: number): Promise<number[]> {
  return Promise.all(Array.from({ length: count }, () => getPort({ host: "127.0.0.1" })));
}

/** Why an address takes no connection, or undefined if it takes one. Nothing is sent to it. */
export async function refusalAt(host: string, port: number, milliseconds: number): Promise<string | undefined> {
  const socket = connect(port, host);
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(milliseconds) });
    return undefined;
  } catch (error) {
    return codeOf(error) === "ABORT_ERR" ? "no answer" : (codeOf(error) ?? "refused");
  } finally {
    socket.destroy();
  }
}
