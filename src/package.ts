import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const manifest = createRequire(import.meta.url).resolve("#package");

/** The version of graph-assay. */
export const packageVersion: string = JSON.parse(readFileSync(manifest, "utf8")).version;

/** The absolute path of a file shipped with the package, from source and compiled code alike. */
export function packageFile(...segments: string[]): string {
  return join(dirname(manifest), ...segments);
}

/** What this build was made from: the hash of `src`, as a URI, and its commit if it was built in a git checkout. */
export const packageOrigin: { readonly source: string; readonly commit: string | null } = JSON.parse(
  readFileSync(packageFile("dist/bundled/origin.json"), "utf8"),
);
