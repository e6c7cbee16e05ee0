import { hasKeyword } from "../../sparql-tokens.js";
import { readQueries } from "./folder.js";

/** The files with a query that makes a store fetch an address. */
export function reachingFiles(path: string): string[] {
  const { entries } = readQueries(path);
  const reaching = entries
    .flatMap((entry) => [entry, entry.parameterQuery ?? [], entry.check ?? []].flat())
    .filter(({ text }) => hasKeyword(text, "SERVICE") || hasKeyword(text, "LOAD"));
  return [...new Set(reaching.map(({ file }) => file))];
}
