import { delimiter, resolve } from "node:path";
import which from "which";
import { SystemFailure } from "../../operations/reply.js";
import type { Child } from "./child.js";

/** The file that a command's first word stands for, if it is run in `folder`. */
export function findProgram(program: string, folder: string, path = process.env.PATH ?? ""): string | undefined {
  const inFolder = (name: string): string => resolve(folder, name);
  const folders = path.split(delimiter).map(inFolder).join(delimiter);
  return which.sync(program.includes("/") ? inFolder(program) : program, { path: folders, nothrow: true }) ?? undefined;
}

/** Waits for a program that takes no input. Unless it exits with 0 in time, this throws with its last output. */
export async function runToEnd(child: Child, what: string, seconds: number): Promise<void> {
  child.input.end();
  if (!(await child.finish(seconds))) {
    const message = `${what} did not end within ${Number(seconds.toPrecision(3))} s and was killed`;
    throw new SystemFailure("timeout", child.explain(message), "unsettled");
  }
  if (!child.succeeded) throw child.failure(`${what} ${await child.ended}`);
}
