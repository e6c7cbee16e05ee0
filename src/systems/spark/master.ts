import { InputError } from "../../errors.js";
import { refusalAt } from "../process/ports.js";

const CONNECT_MILLISECONDS = 10_000;
const MASTER = /^(local(\[(\d+|\*)(,\d+)?\])?|yarn|spark:\/\/[\w.-]+:\d{1,5}(,[\w.-]+:\d{1,5})*|k8s:\/\/[^\s@]+)$/;

function refusalOf(address: string): Promise<string | undefined> {
  const [host = "", port] = address.split(":");
  return refusalAt(host, Math.min(Number(port), 65_535), CONNECT_MILLISECONDS);
}

export function checkMaster(master: string): void {
  if (MASTER.test(master)) return;
  throw new InputError("the Spark master is not valid", "give spark://HOST:PORT, local[N], yarn or k8s://URL");
}

/** Spark itself would try a standalone master that is not there for a minute, and then fail in a page of Java. */
export async function reachMaster(master: string): Promise<void> {
  checkMaster(master);
  if (!master.startsWith("spark://")) return;
  const refusals = await Promise.all(master.slice("spark://".length).split(",").map(refusalOf));
  if (refusals.includes(undefined)) return;
  throw new InputError(
    `cannot connect to the Spark master ${master} (${refusals.join(", ")})`,
    "check its address, and that it is running; then run the same command again",
  );
}
