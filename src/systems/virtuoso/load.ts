import { basename } from "node:path";
import { exhaustionIn } from "../../operations/exhaustion.js";
import { SystemFailure } from "../../operations/reply.js";
import type { Term } from "../../terms.js";
import type { Input } from "../commanded/description.js";
import { TEMPORARY } from "../commanded/recipe.js";
import type { Admin } from "./access.js";

/** Where the data goes. Virtuoso's own default graph is the union of all graphs, its system graphs included. */
export const DATA_GRAPH = "urn:graph-assay:data";

/** The `ll_state` of a file that the bulk loader has finished with, well or badly. */
const LOADER_DONE = "2";
const CREATED_AT_ONCE = 100;

/** Runs the bulk loader and a checkpoint, and gives their seconds. */
export async function loadInBulk(admin: Admin, { path, apart }: Input): Promise<number> {
  await create(admin, apart.named?.graphs ?? []);
  // The loader skips a name that it has seen before.
  await admin.sql("delete from DB.DBA.load_list");
  // Under a name of ours, the user's path never enters SQL or DirsAllowed.
  await admin.sql(`ld_add ('${TEMPORARY}/${basename(path)}', '${DATA_GRAPH}')`);
  const run = await admin.sql("rdf_loader_run ()");
  const status = await admin.sql("select coalesce (ll_error, cast (ll_state as varchar)) from DB.DBA.load_list");
  const said = status.lines.join(" ");
  if (said !== LOADER_DONE) {
    throw new SystemFailure(
      "error",
      `${admin.name} could not load ${apart.path}: ${said}`,
      "unsettled",
      exhaustionIn(said),
    );
  }
  // The loader writes no log, so until a checkpoint the data would not survive a restart.
  return run.seconds + (await admin.sql("checkpoint")).seconds;
}

/** Virtuoso refuses to DROP a graph that only the loader has made. */
async function create(admin: Admin, graphs: readonly Term[]): Promise<void> {
  for (let at = 0; at < graphs.length; at += CREATED_AT_ONCE) {
    const updates = graphs.slice(at, at + CREATED_AT_ONCE).map((graph) => `CREATE SILENT GRAPH ${graph}`);
    await admin.update(updates.join(" ;\n"));
  }
}
