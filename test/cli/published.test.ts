import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { sha256 } from "../../src/evidence/record.js";
import { callAssay } from "../support/call.js";
import { scratch } from "../support/cli.js";
import { EDGES } from "../support/graph-files.js";
import { startMirror } from "../support/mirror.js";

const PACKED = gzipSync(EDGES);

it("lists the published graphs, each with its address, checksum and citation", async () => {
  const { published } = JSON.parse((await callAssay(["dataset", "list", "--published", "--json"])).stdout);
  expect(new Set(published.map(({ sha256 }) => sha256)).size).toBe(published.length);
  expect(published.find(({ name }) => name === "snap:com-Orkut")).toMatchObject({
    url: "https://snap.stanford.edu/data/bigdata/communities/com-orkut.ungraph.txt.gz",
    citation: expect.stringMatching(/Ground-Truth.*SNAP Datasets/),
  });
  expect((await callAssay(["dataset", "list", "--published"])).stdout).toMatch(
    /snap:wiki-Vote +social +directed +7,115/,
  );
});

it("keeps nothing of a download that is not the pinned one", async () => {
  const cwd = scratch();
  await startMirror({ "/snap/wiki-Vote.txt.gz": PACKED });
  const { code, stderr } = await callAssay(["run", "inva", "--system", "reference", "--data", "SNAP:wiki-vote"], {
    cwd,
  });
  expect([code, stderr]).toEqual([
    2,
    expect.stringContaining(`came with the SHA-256 ${sha256(PACKED)}, and is pinned`),
  ]);
  expect(readdirSync(join(cwd, "assay-ledger", "cache", "published"))).toEqual([]);
});

it("asks for nothing that has no checksum, or in the wrong direction", async () => {
  const requested = await startMirror({});
  const refusal = async (...args: string[]) => (await callAssay(["dataset", "import", ...args])).stderr;
  expect(await refusal("snap:wiki-Votes")).toContain("the nearest name that has is snap:wiki-Vote");
  expect(await refusal("snap:wiki-Vote", "--undirected")).toMatch(/is directed.*--symmetrise/s);
  expect(requested).toEqual([]);
  expect(await refusal("snap:wiki-Vote")).toContain("HTTP 404");
});

it("takes a graph with the user's checksum, fetches it again only if it changed, and reports on it without a run", async () => {
  const cwd = scratch();
  const requested = await startMirror({ "/snap/mine.txt.gz": PACKED });
  const assay = (...args: string[]) => callAssay(args, { cwd });
  const fetch = () => assay("dataset", "import", "snap:mine", "--directed", "--sha256", sha256(EDGES), "--json");
  const first = await fetch();
  const { id, files } = JSON.parse(first.stdout).dataset;
  expect(first.stderr).toMatch(/cite: .*SNAP Datasets/);
  await assay("annotate", id, "--title", "Mine");
  await fetch();
  expect(requested).toHaveLength(1);
  writeFileSync(files[0].path, gzipSync("1 2\n"));
  expect(JSON.parse((await fetch()).stdout).dataset.id).toBe(id);
  expect(requested).toHaveLength(2);
  expect(JSON.parse((await assay("dataset", "show", id, "--json")).stdout).dataset).toMatchObject({
    title: "Mine",
    source: "https://snap.stanford.edu/data/mine.txt.gz",
    citation: expect.stringContaining("SNAP Datasets"),
  });

  for (const name of ["dataset", "profile", "degree-distribution", "lineage", "preprocessing"]) {
    const { code, stdout } = await assay("report", name, "--param", `data=${id}`, "--json");
    expect([name, code, JSON.parse(stdout).sections[0].results.results.bindings.length > 0]).toEqual([name, 0, true]);
  }
  expect((await assay("report", "diversity")).stdout).toMatch(/Mine +unknown +GD-/);
});
