import { execFile } from "node:child_process";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { InputError, messageOf } from "../../errors.js";
import { areIntact, digestOf } from "../checksum.js";
import { type DownloadOptions, download } from "../download.js";
import { withScratch } from "../staging.js";
import type { PublishedGraph } from "./list.js";
import { PUBLISHERS } from "./names.js";

/** The checksums of a folder's files by name. It is written last, so a folder without it holds no graph. */
const MANIFEST = ".checked.json";

/** A mirror has a folder for each publisher, laid out as the publisher's own. */
function addressOf({ publisher, url }: PublishedGraph): string {
  const mirror = process.env.ASSAY_DATA_MIRROR?.replace(/\/+$/, "");
  return mirror ? `${mirror}/${publisher}/${url.slice(PUBLISHERS[publisher].base.length)}` : url;
}

/** The plain files below a folder. A link is never followed, since an archive may have made it. */
async function filesIn(folder: string): Promise<string[]> {
  const files: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) files.push(...(await filesIn(join(folder, entry.name))));
    else if (entry.isFile()) files.push(join(folder, entry.name));
  }
  return files;
}

/** Node.js 20 reads neither bzip2 nor Zstandard, so the machine's `tar` does. */
async function unpacked(archive: string, signal?: AbortSignal): Promise<string[]> {
  const [cwd, name] = [dirname(archive), basename(archive)];
  await mkdir(join(cwd, "files"));
  try {
    await promisify(execFile)("tar", ["-xf", name, "--no-same-owner", "-C", "files"], { cwd, signal });
  } catch (error) {
    signal?.throwIfAborted();
    const needed = name.endsWith(".zst") ? "zstd" : "bzip2";
    const cause = messageOf(error)
      .replace(/^Command failed.*\n/, "")
      .trim()
      .split("\n")[0];
    throw new InputError(
      `cannot unpack ${name}: ${cause}`,
      `check that tar and ${needed} are installed, and try again`,
    );
  }
  return filesIn(join(cwd, "files"));
}

async function checkedNames(folder: string, signal?: AbortSignal): Promise<string[]> {
  const checksums: Record<string, string> = await readFile(join(folder, MANIFEST), "utf8")
    .then(JSON.parse)
    .catch(() => ({}));
  const files = Object.entries(checksums).map(([name, sha256]) => ({ path: join(folder, name), sha256 }));
  return (await areIntact(files, signal)) ? Object.keys(checksums) : [];
}

/** Downloads, unpacks and checks a graph, unless `out` has it already. Gives the path of the file to read. */
export async function fetchPublished(graph: PublishedGraph, options: Omit<DownloadOptions, "sha256">): Promise<string> {
  const { out, signal } = options;
  const isMain = (path: string): boolean => PUBLISHERS[graph.publisher].main.test(basename(path));
  const folder = join(out, graph.sha256);
  const known = (await checkedNames(folder, signal)).find(isMain);
  if (known) return join(folder, known);
  return withScratch(out, async (scratch) => {
    const served = await download(addressOf(graph), { ...options, out: scratch });
    const files = isMain(served) ? [served] : await unpacked(served, signal);
    const [main, other] = files.filter(isMain);
    if (!main || other) {
      throw new InputError(`${graph.name} does not hold exactly one graph`, "unpack it yourself, and import its file");
    }
    const { sha256 } = await digestOf(served, signal);
    if (sha256 !== graph.sha256 && (await digestOf(main, signal, main === served)).sha256 !== graph.sha256) {
      throw new InputError(
        `${graph.name} came with the SHA-256 ${sha256}, and is pinned to ${graph.sha256}`,
        `try again; if you trust what is served now, give its checksum to \`assay dataset import ${graph.name} --sha256\``,
      );
    }
    // A checksum of the graph's file vouches for nothing else in its archive.
    const vouched = sha256 === graph.sha256 ? files : [main];
    const checksums: Record<string, string> = {};
    await rm(folder, { recursive: true, force: true });
    await mkdir(folder, { recursive: true });
    for (const file of vouched) {
      checksums[basename(file)] = (await digestOf(file, signal)).sha256;
      await rename(file, join(folder, basename(file)));
    }
    await writeFile(join(folder, MANIFEST), JSON.stringify(checksums));
    return join(folder, basename(main));
  });
}
