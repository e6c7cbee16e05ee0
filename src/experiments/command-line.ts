/* Commands for a user to read and type. None is ever run from here. */
import { publicArgument } from "../secrets/urls.js";

/** One value of an option, without any secret in a URL. A switch has no value, and the argument no name. */
export function wordsOf(name: string | undefined, value: string | number | boolean): string[] {
  if (typeof value === "boolean") return [`--${name}`];
  const word = publicArgument(String(value));
  if (name === undefined) return [word];
  return word.startsWith("-") ? [`--${name}=${word}`] : [`--${name}`, word];
}

/** A command for a POSIX shell. */
export function commandLine(args: readonly string[]): string {
  const word = (arg: string): string => (/^[\w@%+=:,./-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`);
  return ["assay", ...args].map(word).join(" ");
}
