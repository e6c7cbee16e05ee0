import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Child } from "../process/child.js";
import { SparqlClient } from "../sparql/client.js";
import { comesOnline, onFreePorts, shutDown } from "../starting.js";
import { SQL_PATH, secure, UPDATE_PATH } from "./access.js";
import { iniText } from "./ini.js";
import type { Launch } from "./launch.js";

/** Where the data goes. Virtuoso's own default graph is the union of all graphs, its system graphs included. */
export const DATA_GRAPH = "urn:graph-assay:data";

const DATA = "data";
const LOG = { online: /^(?=.*HTTP server online at).* Server online at/s, portTaken: /Failed.*listen/i };

/** One life of a Virtuoso process. */
export class Server {
  readonly client: SparqlClient;
  readonly queryUrl: string;
  readonly updateUrl: string;
  readonly sqlAddress: string;
  readonly #admin: SparqlClient;

  private constructor(
    private readonly launch: Launch,
    readonly child: Child,
    readonly folder: string,
    sqlPort: number,
    httpPort: number,
  ) {
    this.sqlAddress = `127.0.0.1:${sqlPort}`;
    this.queryUrl = `http://127.0.0.1:${httpPort}/sparql`;
    this.updateUrl = `http://127.0.0.1:${httpPort}${UPDATE_PATH}?key=${launch.secret}`;
    this.#admin = new SparqlClient({ queryUrl: `http://127.0.0.1:${httpPort}${SQL_PATH}?key=${launch.secret}` });
    this.client = new SparqlClient({ queryUrl: this.queryUrl, updateUrl: this.updateUrl, defaultGraph: DATA_GRAPH });
  }

  /** Starts on a new database, or on the one that the last server left. */
  static start(launch: Launch, data: "empty" | "kept"): Promise<Server> {
    const { name, installation, settings, supervisor, patienceSeconds } = launch;
    return onFreePorts(name, 2, async ([sqlPort = 0, httpPort = 0]) => {
      const folder = data === "empty" ? await supervisor.emptyFolder(DATA) : join(supervisor.folder, DATA);
      if (data === "empty") await mkdir(join(folder, "www"));
      await rm(join(folder, "virtuoso.lck"), { force: true });
      await writeFile(join(folder, "virtuoso.ini"), iniText(settings, sqlPort, httpPort));
      const command = [installation.server, "+foreground", "+configfile", "virtuoso.ini"];
      const child = await supervisor.spawn({ command, cwd: folder }, (spawned) => spawned);
      await comesOnline(name, child, patienceSeconds, LOG);
      const server = new Server(launch, child, folder, sqlPort, httpPort);
      if (data === "empty") await secure(launch, server.sqlAddress);
      return server;
    });
  }

  /** Runs one SQL statement as the administrator, and gives the first column of its result and the seconds taken. */
  async sql(text: string, timeoutSeconds = this.launch.patienceSeconds): Promise<{ lines: string[]; seconds: number }> {
    const { body, seconds } = await this.#admin.send({ form: "update", text }, timeoutSeconds);
    return { lines: String(body).split("\n").filter(Boolean), seconds };
  }

  async disconnect(): Promise<void> {
    await Promise.all([this.client.close(), this.#admin.close()]);
  }

  async kill(): Promise<void> {
    await this.child.kill();
    await this.disconnect();
  }

  /** Checkpoints and ends the server. */
  async shutDown(): Promise<void> {
    await this.sql("checkpoint");
    await this.disconnect();
    await shutDown(this.launch.name, this.child, this.launch.patienceSeconds);
  }
}
