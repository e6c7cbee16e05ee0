import { hasKeyword } from "../../sparql-tokens.js";
import { readQueries } from "./folder.js";

/** The files with a query that makes a store fetch an address. */
export function reachingFiles(path: string): string[] {
  const { entries, used } = readQueries(path);
  const reaching = entries
    .flatMap((entry) => [entry, entry.parameterQuery ?? [], entry.check ?? []].flat())
    .filter(({ text }) => hasKeyword(text, "SERVICE") || hasKeyword(text, "LOAD"));
  // The path of one of a file's several queries goes on with its place there.
  return used.filter((file) => reaching.some((query) => query.path.startsWith(file)));
}
