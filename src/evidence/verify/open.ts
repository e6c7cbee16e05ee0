import { readFile, stat } from "node:fs/promises";
import { unreadable } from "../../datasets/file-bytes.js";
import { InputError } from "../../errors.js";
import { type Files, folderFiles } from "./files.js";
import { MAX_INFLATED_BYTES, zipFiles } from "./zip.js";

/** The files of a folder, or the bytes of a file. */
export async function openPath(path: string): Promise<Files | Buffer> {
  const refuse = (error: unknown): Promise<never> => Promise.reject(unreadable(path, error));
  const stats = await stat(path).catch(refuse);
  if (stats.isDirectory()) return folderFiles(path);
  if (!stats.isFile()) throw new InputError(`${path} is neither a file nor a folder`, "save it to a file first");
  if (stats.size > MAX_INFLATED_BYTES) {
    throw new InputError(`${path} is larger than 1 GB`, "split it or, if it is an archive, unpack it");
  }
  return readFile(path).catch(refuse);
}

/** The files of a folder or a ZIP archive. */
export async function openFiles(path: string): Promise<Files> {
  const opened = await openPath(path);
  return Buffer.isBuffer(opened) ? zipFiles(opened, path) : opened;
}
