/* Finds the user's copy of WatDiv, since its licence does not let us ship its model and templates. */
import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../errors.js";

const MODEL = join("model", "wsdbm-data-model.txt");
const TEMPLATES = "testsuite";

/** The names of the basic templates, whose letter gives their class. */
export const BASIC_NAME = /^[LSFC]\d+$/;

export const WHERE_TO_GET =
  "download WatDiv 0.6 from https://dsg.uwaterloo.ca/watdiv/watdiv_v06.tar, unpack it, and give its folder with --tools; it need not be built";

/** What the folder is called once it is unpacked, and in the repositories that hold it. */
const BELOW = ["", "watdiv", "watdiv_v06", join("watdiv", "watdiv_v06"), join("watdiv_v06", "watdiv")];

/** From its program, which is in bin/Release, or from one of its own files or folders. */
const WITHIN = /[\\/](model([\\/]wsdbm-data-model\.txt)?|testsuite|bin([\\/](Release|Debug)([\\/]watdiv)?)?)$/;

/** WatDiv's folder, from any of the usual ways to point at it, or else the path as it is. */
export function toolsFolder(given: string): string {
  const path = resolve(given.replace(/^~(?=$|[\\/])/, homedir()));
  const places = [...BELOW.map((name) => join(path, name)), path.replace(WITHIN, "")];
  return places.find((place) => existsSync(join(place, MODEL))) ?? given;
}

export function modelIn(tools: string): string {
  const path = join(toolsFolder(tools), MODEL);
  if (existsSync(path)) return path;
  const found = statSync(tools, { throwIfNoEntry: false });
  const cause = !found
    ? "does not exist"
    : found.isDirectory()
      ? `has no ${MODEL}`
      : "is a file, and not WatDiv's folder";
  throw new InputError(`--tools ${tools} ${cause}`, WHERE_TO_GET);
}

/** A file, or the `.txt` files of a folder, in the order of their names and the numbers in them. */
export function templateFiles(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => /^[^.].*\.txt$/i.test(name) && !/^readme\./i.test(name));
  return names.sort(new Intl.Collator("en", { numeric: true }).compare).map((name) => join(path, name));
}

export function basicTemplatesIn(tools: string): string[] {
  const folder = join(dirname(dirname(modelIn(tools))), TEMPLATES);
  return templateFiles(folder).filter((path) => BASIC_NAME.test(basename(path, ".txt")));
}
