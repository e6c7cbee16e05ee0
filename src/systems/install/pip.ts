import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { type Client, hashesIn } from "./client.js";

export const pip: Client = {
  title: "pip",
  program: "python3",
  fix: "install Python 3 with its venv module (apt-get install python3-venv), and put python3 on the PATH",
  unreachable: /Retrying \(Retry\(total=0|Could not fetch URL/,
  absent: /No matching distribution found/,

  async get(python, { packages }, { folder, scratch, run }) {
    await run(python, "-I", "-m", "venv", folder);
    const own = [join(folder, "bin", "python"), "-I", "-m", "pip", "--disable-pip-version-check", "--no-input"];
    // Wheels only: a source package would run its own code here, and give another binary on each machine.
    await run(...own, "download", "--only-binary=:all:", "--dest", scratch, "--", ...packages);
    const wheels = (await readdir(scratch)).map((name) => join(scratch, name));
    await run(...own, "--isolated", "install", "--no-index", "--no-deps", ...wheels);
    return hashesIn(scratch);
  },
};
