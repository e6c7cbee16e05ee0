import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../errors.js";
import type { Client } from "./client.js";
import type { NpmNeed } from "./packaging.js";

type Locked = Record<string, { readonly version?: string; readonly integrity?: string }>;

/** The first three would be dangerous, or leave no hashes, if the user's settings decided them. */
const OPTIONS = [
  "--ignore-scripts",
  "--global=false",
  "--package-lock",
  "--include=optional",
  "--no-audit",
  "--no-fund",
];

export const npm: Client<NpmNeed> = {
  title: "npm",
  program: "npm",
  fix: "install npm, which comes with Node.js, and put it on the PATH",
  unreachable: /code (ENOTFOUND|EAI_AGAIN|ECONN\w+|ETIMEDOUT|ENETUNREACH|ENOTCACHED)/,
  absent: /code (ETARGET|E404|EBADPLATFORM)/,

  async get(program, { packages, script }, { folder, run }) {
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, "package.json"), '{ "private": true }\n');
    await run(program, "install", "--prefix", folder, ...OPTIONS, "--loglevel=http", "--", ...packages);
    const locked: Locked = JSON.parse(await readFile(join(folder, "package-lock.json"), "utf8")).packages;
    for (const wanted of packages) {
      // npm takes 1.2 for a range.
      const name = wanted.slice(0, wanted.lastIndexOf("@"));
      const got = locked[`node_modules/${name}`]?.version;
      if (`${name}@${got}` !== wanted)
        throw new InputError(`${wanted} is not an exact version`, `did you mean ${got}?`);
    }
    if (script) await run(process.execPath, join(folder, "node_modules", script));
    // The lock also lists the binaries of other platforms.
    return Object.entries(locked)
      .filter(([path]) => path !== "" && existsSync(join(folder, path)))
      .map(
        ([path, { version, integrity }]) =>
          `${path.replace(/^.*node_modules\//, "")}@${version} ${integrity ?? "bundled"}`,
      );
  },
};
