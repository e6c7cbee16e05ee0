/* The inputs of the whole commands. Each is made once for each size, outside the clock, from a seed of its own. */
import { execFile } from "node:child_process";
import { createWriteStream } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { inBatches } from "../src/grouped.js";
import { packageFile } from "../src/package.js";
import { assay, buildLedger } from "./large-ledger.js";

/** Makes an input of some size at a path, to which it may add an extension. */
export type Input = (path: string, size: number) => Promise<string>;

/** A number below `limit` that depends on `index` alone, and is more often small. */
function skewed(index: number, limit: number): number {
  const mixed = Math.imul(index ^ (index >>> 15), 0x2c1b3c6d);
  return Math.floor(((Math.imul(mixed ^ (mixed >>> 12), 0x297a2d39) >>> 0) / 2 ** 32) ** 2 * limit);
}

function lines(extension: string, lineAt: (index: number, size: number) => string): Input {
  return async (path, size) => {
    function* text(): Generator<string> {
      for (const batch of inBatches(size, 10_000, (index) => `${lineAt(index, size)}\n`)) yield batch.join("");
    }
    await pipeline(text, createWriteStream(path + extension));
    return path + extension;
  };
}

const ends = (index: number, size: number): number[] => [2 * index, 2 * index + 1].map((at) => skewed(at, size / 8));

export const edges = lines(".txt", (index, size) => ends(index, size).join(" "));

export const textEdges = lines(".txt", (index, size) =>
  ends(index, size)
    .map((end) => `user-${end.toString(36)}`)
    .join("\t"),
);

/** A folder of small graphs, each of another size. */
export const graphs: Input = async (path, size) => {
  await mkdir(path);
  for (let at = 0; at < size; at++) await edges(join(path, `graph-${at}`), 1000 + 8 * at);
  return path;
};

/** Each cell is a short run on data of its own. */
export const campaign: Input = async (path, size) => {
  const matrix = { seed: Array.from({ length: size }, (_, at) => at + 1) };
  const options = { scale: 0.01, samples: 1, only: "coauthors" };
  await writeFile(
    `${path}.yaml`,
    JSON.stringify({ runs: [{ suite: "remark", systems: "oxigraph", matrix, options }] }),
  );
  return `${path}.yaml`;
};

/** People with a class, a name, an age, a town and six friends. */
export const triples = lines(".nt", (index, size) => {
  const [person, field] = [Math.floor(index / 10), index % 10];
  const statement = [
    "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://example.org/Person>",
    `<http://example.org/name> "Person ${person}"@en`,
    `<http://example.org/age> "${18 + skewed(index, 70)}"^^<http://www.w3.org/2001/XMLSchema#integer>`,
    `<http://example.org/town> <http://example.org/town/${skewed(index, 500)}>`,
  ][field];
  const friend = `<http://example.org/person/${(person + field * 1009 + skewed(person, 997)) % (size / 10)}>`;
  return `<http://example.org/person/${person}> ${statement ?? `<http://example.org/knows> ${friend}`} .`;
});

async function withQueries(path: string, count: number, size: number, text: (at: number) => string): Promise<string> {
  await mkdir(join(path, "queries"), { recursive: true });
  await triples(join(path, "data"), size);
  for (let at = 0; at < count; at++) await writeFile(join(path, "queries", `q${at}.rq`), text(at));
  return path;
}

/** These three are folders with `queries` and `data.nt`. */
export const lookups: Input = (path, size) =>
  withQueries(path, size, 20_000, (at) => `SELECT ?p ?o { <http://example.org/person/${at}> ?p ?o }`);

export const oneLongAnswer: Input = (path, size) => withQueries(path, 1, size, () => "SELECT * { ?s ?p ?o }");

/** Oxigraph subtracts from the right. */
export const oneWrongAnswer: Input = (path, size) =>
  withQueries(path, 1, size, () => "SELECT (SUM(?age - 10 - 2) AS ?sum) { ?person <http://example.org/age> ?age }");

export const ledger: Input = async (path, size) => {
  await buildLedger(path, size);
  return path;
};

export const bundle: Input = async (path, size) => {
  await assay("export", "--out", `${path}.zip`, "--ledger", await ledger(path, size));
  return `${path}.zip`;
};

/** A ledger with one run of some queries, which may have failed. */
function ledgerOfRun(input: Input): Input {
  return async (path, size) => {
    const folder = await input(`${path}-input`, size);
    const words = [join(folder, "queries"), "--data", join(folder, "data.nt"), "--system", "oxigraph"];
    await assay("run", "queries", ...words, "--samples", "3", "--label", "one", "--ledger", path).catch((error) => {
      if (error.code !== 1) throw error;
    });
    return path;
  };
}

export const wideLedger = ledgerOfRun(lookups);
export const failedLedger = ledgerOfRun(oneWrongAnswer);

/** A bundle of one quick run of ReMark at some scale. */
export const bundledRun: Input = async (path, size) => {
  await assay("run", "remark", "--system", "oxigraph", "--quick", "--scale", String(size), "--ledger", path);
  await assay("export", "--out", `${path}.zip`, "--ledger", path);
  return `${path}.zip`;
};

/** A graph in Graphalytics' three files, with no official answers. Gives its properties. */
export const graphalytics: Input = async (path, size) => {
  const [stem, vertices] = [join(path, "graph"), size / 10];
  await mkdir(path);
  await lines(".v", String)(stem, vertices);
  // Each vertex has ten arcs, into different tenths of the others: the format allows no loop or duplicate.
  await lines(".e", (index) => {
    const [from, tenth] = [Math.floor(index / 10), Math.floor((vertices - 1) / 10)];
    return `${from} ${(from + 1 + (index % 10) * tenth + skewed(index, tenth)) % vertices} ${1 + skewed(index, 99)}`;
  })(stem, size);
  const properties = {
    ...{ "vertex-file": "graph.v", "edge-file": "graph.e", directed: true },
    ...{ "edge-properties.names": "weight", "edge-properties.types": "real" },
    algorithms: "bfs, cdlp, lcc, pr, sssp, wcc",
    ...{ "bfs.source-vertex": 0, "sssp.source-vertex": 0, "sssp.weight-property": "weight" },
    ...{ "cdlp.max-iterations": 5, "pr.damping-factor": 0.85, "pr.num-iterations": 10 },
  };
  const text = Object.entries(properties).map(([key, value]) => `graph.graph.${key} = ${value}\n`);
  await writeFile(`${stem}.properties`, text.join(""));
  return `${stem}.properties`;
};

/**
 * A folder with `queries` and `data.nt` that is also a repository of some commits, the first of which is tagged `good`. Its
 * system `mine` is Oxigraph, and from two thirds of the way it loses a triple.
 */
export const repository: Input = async (path, size) => {
  await withQueries(path, 1, 1000, () => "SELECT (COUNT(*) AS ?triples) { ?s ?p ?o }");
  const settings = ["user.name=Bench", "user.email=bench@example.org", "commit.gpgSign=false", "tag.gpgSign=false"];
  const git = (...words: string[]) =>
    promisify(execFile)("git", [...settings.flatMap((setting) => ["-c", setting]), ...words], { cwd: path });
  await git("init");
  const mine = { command: [process.execPath, "store.mjs"] };
  await writeFile(join(path, "assay.yaml"), JSON.stringify({ systems: { mine } }));
  const adapter = JSON.stringify(pathToFileURL(packageFile("dist/bench/lossy-adapter.js")));
  for (let at = 0; at < size; at++) {
    const lost = at < (2 * size) / 3 ? 0 : 1;
    await writeFile(join(path, "store.mjs"), `await (await import(${adapter})).serveLosing(${lost});\n`);
    await git("add", "--all");
    await git("commit", "--allow-empty", "--message", `Commit ${at}`);
    if (at === 0) await git("tag", "good");
  }
  return path;
};
