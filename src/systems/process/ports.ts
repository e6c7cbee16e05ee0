import getPort from "get-port";

/** Loopback ports that were free a moment ago, and that this process has not just given to another server. */
export function freePorts(count: number): Promise<number[]> {
  return Promise.all(Array.from({ length: count }, () => getPort({ host: "127.0.0.1" })));
}
