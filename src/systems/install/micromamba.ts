import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Client } from "./client.js";

export const micromamba: Client = {
  title: "micromamba",
  program: "micromamba",
  fix: "install micromamba, a single program that needs no root (https://mamba.readthedocs.io), and put it on the PATH",
  unreachable: /Download error|Could not resolve host|Subdir .* not loaded/,
  absent: /does not exist|nothing provides|Could not solve for environment/,

  async get(program, { packages }, { folder, run }) {
    await run(
      program,
      "create",
      "--yes",
      "--prefix",
      folder,
      "--override-channels",
      "--channel=conda-forge",
      ...packages,
    );
    const records = join(folder, "conda-meta");
    const lines: string[] = [];
    for (const name of (await readdir(records)).filter((each) => each.endsWith(".json"))) {
      const { fn, sha256, md5 } = JSON.parse(await readFile(join(records, name), "utf8"));
      lines.push(`${fn} ${sha256 ? `sha256:${sha256}` : `md5:${md5}`}`);
    }
    return lines;
  },
};
