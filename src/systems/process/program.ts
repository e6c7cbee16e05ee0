import { delimiter, resolve } from "node:path";
import which from "which";

/** The file that a command's first word stands for, if it is run in `folder`. */
export function findProgram(program: string, folder: string, path = process.env.PATH ?? ""): string | undefined {
  const inFolder = (name: string): string => resolve(folder, name);
  const folders = path.split(delimiter).map(inFolder).join(delimiter);
  return which.sync(program.includes("/") ? inFolder(program) : program, { path: folders, nothrow: true }) ?? undefined;
}
