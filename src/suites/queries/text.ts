import { readFileSync, statSync } from "node:fs";
import { extname } from "node:path";
import { InputError, orInputError } from "../../errors.js";

export const MOST_TEXT_BYTES = 16 * 2 ** 20;

export const extensionOf = (path: string): string => extname(path).toLowerCase();

export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, "\n");

/** Without a BOM, and with its line ends as they are. */
export function readText(path: string): string {
  const text = decoded(path);
  if (!/^\s*```/.test(text)) return text;
  throw new InputError(`${path} begins with a Markdown fence`, "remove the lines that start with ```");
}

function decoded(path: string): string {
  return orInputError(`${path} cannot be read`, "save it as UTF-8 text of at most 16 MiB", () => {
    if (statSync(path).size > MOST_TEXT_BYTES) throw new Error("it is over 16 MiB");
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  });
}
