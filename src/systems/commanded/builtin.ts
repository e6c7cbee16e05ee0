import { Supervisor } from "../process/supervisor.js";
import type { Connection, StartOptions, System } from "../system.js";
import { BuiltinConnection } from "./builtin-connection.js";
import { type Demands, type Description, discloseStore } from "./description.js";

/** A SPARQL server that we start, load and stop as its description says. */
export function builtinStore(name: string, describe: (demands: Demands) => Description): System {
  async function start({ leftovers, signal, ...given }: StartOptions): Promise<Connection> {
    const supervisor = await Supervisor.open(name, leftovers);
    return supervisor.starting(signal, async () => {
      const describeFor = (dataBytes: number): Description => describe({ ...given, dataBytes });
      const connection = new BuiltinConnection(name, describeFor, supervisor, leftovers);
      supervisor.beforeStop = () => connection.halt();
      await connection.open();
      return connection;
    });
  }

  return { name, disclosure: discloseStore(describe({ dataBytes: 0 })), managed: true, knownFailures: [], start };
}
