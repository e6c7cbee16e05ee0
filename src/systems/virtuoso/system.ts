import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../errors.js";
import { builtinStore } from "../commanded/builtin.js";
import type { Description, Site } from "../commanded/description.js";
import { DATA } from "../commanded/recipe.js";
import type { BuiltinEntry } from "../config-schema.js";
import { disclosedInstall, requireInstalled } from "../install/installed.js";
import { HttpFailure } from "../sparql/response.js";
import type { System } from "../system.js";
import { Admin, newSecret, secure, UPDATE_PATH } from "./access.js";
import { disclosedSettings, type Ini, iniText, settingsOf } from "./ini.js";
import { DATA_GRAPH, loadInBulk } from "./load.js";
import { type Installation, locateVirtuoso } from "./locate.js";
import { VIRTUOSO } from "./packaging.js";

/** Making a new database takes about ten seconds, and longer on a busy machine. */
const START_SECONDS = 180;
const PROBE_GRAPH = "urn:graph-assay:probe";
const INDEXES = `select sprintf ('%s %d %s', KEY_NAME, KP_NTH, "COLUMN") from DB.DBA.SYS_KEYS, DB.DBA.SYS_KEY_PARTS, DB.DBA.SYS_COLS
  where KEY_TABLE = 'DB.DBA.RDF_QUAD' and KEY_MIGRATE_TO is null and KP_KEY_ID = KEY_ID and KP_COL = COL_ID
    and KP_NTH < KEY_DECL_PARTS`;

/** Virtuoso Open Source, started on loopback in a scratch folder. */
export function virtuoso(name: string, options: BuiltinEntry = {}, secret = newSecret()): System {
  // A wrong setting is reported before a missing installation.
  settingsOf(name, options.ini);
  const installation = locateVirtuoso(options.binary, options.version) ?? missing(name, options);
  const adminAt = (site: Site, seconds: number): Admin => new Admin(name, site, secret, seconds);
  const updatePath = `${UPDATE_PATH}?key=${secret}`;
  return builtinStore(name, (demands) => {
    const settings = settingsOf(name, options.ini, demands);
    return {
      disclosure: disclose(installation, settings),
      start: [installation.server, "+foreground", "+configfile", `${DATA}/virtuoso.ini`],
      queryPath: "/sparql",
      updatePath,
      graph: DATA_GRAPH,
      byProtocol: true,
      online: /^(?=.*HTTP server online at).* Server online at/s,
      startSeconds: Math.max(demands.timeoutSeconds ?? 0, START_SECONDS),
      async furnish({ dataDir, port, port2 }) {
        await mkdir(join(dataDir, "www"), { recursive: true });
        await rm(join(dataDir, "virtuoso.lck"), { force: true });
        await writeFile(join(dataDir, "virtuoso.ini"), iniText(settings, Number(port2), Number(port)));
      },
      async create(site, seconds, supervisor) {
        const admin = adminAt(site, seconds);
        await secure(admin, installation.isql, supervisor);
        return { indexes: await indexesOf(admin), insertWhere: await refusesBlankNodes(admin) };
      },
      load: (site, input, seconds) => loadInBulk(adminAt(site, seconds), input),
      checkpoint: (site, seconds) => adminAt(site, seconds).sql("checkpoint"),
      login: ({ origin, port2 }) => `update URL: ${origin}${updatePath}\nisql: 127.0.0.1:${port2} dba ${secret}\n`,
      survivesKill: true,
    };
  });
}

function disclose(installation: Installation, settings: Ini): Description["disclosure"] {
  const threads = Number(settings.Parameters?.ThreadsPerQuery);
  return {
    name: "virtuoso",
    title: "Virtuoso Open Source (on disk, over HTTP)",
    version: installation.version,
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

function missing(name: string, { binary, version }: BuiltinEntry): never {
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
async function indexesOf(admin: Admin): Promise<string> {
  const columns = new Map<string, string>();
  for (const line of (await admin.sql(INDEXES)).lines.sort()) {
    const [index = "", , column = ""] = line.split(" ");
    columns.set(index, (columns.get(index) ?? "") + column);
  }
  return [...columns].map(([index, order]) => `${index} (${order})`).join(", ") || "unknown";
}

/** Asks the server itself, so that no build gets a rewrite that it does not need. */
async function refusesBlankNodes(admin: Admin): Promise<boolean> {
  try {
    await admin.update(`INSERT DATA { GRAPH <${PROBE_GRAPH}> { _:node <${PROBE_GRAPH}> 1 } }`);
  } catch (error) {
    if (error instanceof HttpFailure && error.message.includes("SP031")) return true;
    throw error;
  }
  await admin.update(`CLEAR GRAPH <${PROBE_GRAPH}>`);
  return false;
}
