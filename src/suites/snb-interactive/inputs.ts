import { errorAt, quoted } from "../../datasets/graph/read/file.js";
import { filesLike, foldersWith, type Listing } from "../../datasets/tables/layout.js";
import { pipeRows } from "../../datasets/tables/lines.js";
import { InputError } from "../../errors.js";
import type { Cells } from "../../operations/cell.js";
import { parametersAt } from "../ldbc/cases.js";
import { mergedByDue } from "../ldbc/merge.js";
import type { Call, LdbcOperation } from "../ldbc/workload.js";
import { INSERTS } from "./inserts.js";

export type Update = Call & { readonly due: number };

const AS_WRITTEN = "use the file as the generator wrote it";

/** The files of the one folder below `--data` that has any. */
export function inputFiles(listing: Listing, files: string): string[] {
  const [folder, other] = foldersWith(listing, files);
  if (folder && other) {
    throw new InputError(
      `both ${folder.folder} and ${other.folder} hold ${files}`,
      "keep only one of them below --data",
    );
  }
  return folder ? filesLike(folder, files) : [];
}

export async function readParameters(path: string, { parameters: types }: LdbcOperation): Promise<Cells[]> {
  const all: Cells[] = [];
  let header: string[] | undefined;
  for await (const { fields, ...place } of pipeRows(path)) {
    if (header) {
      const named = Object.fromEntries(header.map((name, at) => [name, fields[at] ?? null]));
      all.push(parametersAt(place, named, types, AS_WRITTEN));
    } else if (/^\d+$/.test(fields[0] ?? "")) {
      throw errorAt(place, "the header is missing", `begin the file with ${Object.keys(types).join("|")}`);
    } else header = fields.map((name) => name.trim());
  }
  return all;
}

async function* streamOf(path: string): AsyncGenerator<Update> {
  let last = Number.NEGATIVE_INFINITY;
  for await (const { fields, ...place } of pipeRows(path)) {
    const [time = "", depends = "", type = "", ...rest] = fields;
    const operation = INSERTS[Number(type) - 1];
    if (!operation || !/^\d+$/.test(time) || !/^-?\d+$/.test(depends)) {
      throw errorAt(
        place,
        `${quoted(fields.join("|"))} does not begin as time|dependency|type, with a type from 1 to 8`,
        AS_WRITTEN,
      );
    }
    if (Number(time) < last) throw errorAt(place, "this update is due before the one above it", AS_WRITTEN);
    last = Number(time);
    const parameters = parametersAt(place, rest, operation.parameters, AS_WRITTEN);
    yield { operation, parameters, due: last, dependency: { stream: path, due: Number(depends) } };
  }
}

/** The updates of all streams in the order of their times, which puts each after those that it depends on. */
export function mergedUpdates(paths: readonly string[]): AsyncGenerator<Update> {
  return mergedByDue(paths.map(streamOf));
}
