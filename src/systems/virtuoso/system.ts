import { InputError } from "../../errors.js";
import { disclosedInstall, requireInstalled } from "../install/installed.js";
import { Supervisor } from "../process/supervisor.js";
import { NamedGraphs } from "../sparql/named-graphs.js";
import { HttpFailure } from "../sparql/response.js";
import type { Connection, Disclosure, StartOptions, System } from "../system.js";
import { newSecret } from "./access.js";
import { VirtuosoConnection } from "./connection.js";
import { disclosedSettings, type Ini, settingsOf } from "./ini.js";
import { type Installation, locateVirtuoso } from "./locate.js";
import { VIRTUOSO } from "./packaging.js";
import { DATA_GRAPH, Server } from "./server.js";

export interface VirtuosoOptions {
  /** The virtuoso-t to run. */
  readonly binary?: string;
  readonly version?: string;
  /** Settings for virtuoso.ini, laid over ours. */
  readonly ini?: Ini;
}

/** Making a new database takes about ten seconds, and longer on a busy machine. */
const START_SECONDS = 180;
const PROBE_GRAPH = "urn:graph-assay:probe";
const INDEXES = `select sprintf ('%s %d %s', KEY_NAME, KP_NTH, "COLUMN") from DB.DBA.SYS_KEYS, DB.DBA.SYS_KEY_PARTS, DB.DBA.SYS_COLS
  where KEY_TABLE = 'DB.DBA.RDF_QUAD' and KEY_MIGRATE_TO is null and KP_KEY_ID = KEY_ID and KP_COL = COL_ID
    and KP_NTH < KEY_DECL_PARTS`;

/** Virtuoso Open Source, started on loopback in a scratch folder. */
export function virtuoso(name: string, options: VirtuosoOptions = {}): System {
  const usual = settingsOf(name, options.ini);
  const installation = locateVirtuoso(options.binary, options.version) ?? missing(name, options);

  async function start(given: StartOptions): Promise<Connection> {
    const { leftovers, timeoutSeconds, signal } = given;
    const settingsFor = (dataBytes: number): Ini => settingsOf(name, options.ini, { ...given, dataBytes });
    const settings = settingsFor(0);
    const supervisor = await Supervisor.open(name, leftovers);
    const patienceSeconds = Math.max(timeoutSeconds, START_SECONDS);
    const launch = { name, installation, settings, settingsFor, supervisor, secret: newSecret(), patienceSeconds };
    return supervisor.starting(signal, async () => {
      const server = await Server.start(launch, "empty");
      const disclosure = { ...disclose(installation, settings), indexes: await indexesOf(server) };
      const insertWhere = await refusesBlankNodes(server, patienceSeconds);
      const graphs = new NamedGraphs(DATA_GRAPH);
      await graphs.survey(server.client, patienceSeconds);
      return new VirtuosoConnection(launch, server, disclosure, insertWhere, graphs);
    });
  }

  return { name, disclosure: disclose(installation, usual), managed: true, knownFailures: [], start };
}

function disclose(installation: Installation, settings: Ini): Disclosure {
  const threads = Number(settings.Parameters?.ThreadsPerQuery);
  return {
    name: "virtuoso",
    title: "Virtuoso Open Source (on disk, over HTTP)",
    version: installation.version,
    transport: "http",
    configuration: {
      ...disclosedSettings(settings),
      ...disclosedInstall(installation.installed),
      load: "one bulk loader, then a checkpoint, both inside the clock",
      connections: process.platform === "linux" ? "replaced outside the clock, where a long reply could stall" : "kept",
      graph: `${DATA_GRAPH}, which queries name with default-graph-uri`,
    },
    storage: "on disk, a column-wise quad table with dictionaries of IRIs and literals",
    indexes: "unknown",
    ...(Number.isInteger(threads) && threads > 0 ? { threads } : {}),
  };
}

function missing(name: string, { binary, version }: VirtuosoOptions): never {
  const given = version ? undefined : binary || process.env.ASSAY_VIRTUOSO;
  if (!given) {
    const { folder } = requireInstalled(VIRTUOSO, version);
    throw new InputError(
      `system ${name}: the virtuoso-t in ${folder} does not run`,
      "delete that folder, and install it again",
    );
  }
  const place = `at ${given} (from ${binary ? "its binary setting" : "ASSAY_VIRTUOSO"})`;
  throw new InputError(
    `system ${name}: there is no virtuoso-t, with Virtuoso's isql beside it, ${place}`,
    "correct that; or remove it, and run assay systems install virtuoso",
  );
}

/** The quad table's indexes with their columns, such as "RDF_QUAD_SP (SP)", from the catalogue. */
async function indexesOf(server: Server): Promise<string> {
  const columns = new Map<string, string>();
  for (const line of (await server.sql(INDEXES)).lines.sort()) {
    const [index = "", , column = ""] = line.split(" ");
    columns.set(index, (columns.get(index) ?? "") + column);
  }
  return [...columns].map(([index, order]) => `${index} (${order})`).join(", ") || "unknown";
}

/** Asks the server itself, so that no build gets a rewrite that it does not need. */
async function refusesBlankNodes({ client }: Server, timeoutSeconds: number): Promise<boolean> {
  try {
    const text = `INSERT DATA { GRAPH <${PROBE_GRAPH}> { _:node <${PROBE_GRAPH}> 1 } }`;
    await client.send({ form: "update", text }, timeoutSeconds);
  } catch (error) {
    if (error instanceof HttpFailure && error.message.includes("SP031")) return true;
    throw error;
  }
  await client.send({ form: "update", text: `CLEAR GRAPH <${PROBE_GRAPH}>` }, timeoutSeconds);
  return false;
}
