import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Parser, Store } from "n3";
import { expect } from "vitest";
import { callAssay } from "../support/call.js";
import { scratch } from "../support/cli.js";

export const ASSAY_NS = "https://w3id.org/graph-assay/ns#";
export const TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type";

/** A user's folder with these files, in which the command keeps its ledger. */
export function workplace(files: Readonly<Record<string, string>> = {}) {
  const cwd = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), content);
  }
  /** Runs a command line, and gives what it printed. */
  const assay = async (line: string, codes = [0]): Promise<string> => {
    const words = [...line.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
    const { code, stdout, stderr } = await callAssay(words, { cwd });
    expect(codes, `assay ${line}\n${stderr}`).toContain(code);
    return stdout;
  };
  const json = async (line: string, codes?: number[]) => JSON.parse(await assay(`${line} --json`, codes));
  return { cwd, ledger: join(cwd, "assay-ledger"), assay, json };
}

/** The records of a ledger or bundle, read from its files by a parser of their own. */
export function recordsIn(folder: string): Store {
  const names = readdirSync(join(folder, "records")).filter((name) => name.endsWith(".nt"));
  return new Store(names.flatMap((name) => new Parser().parse(readFileSync(join(folder, "records", name), "utf8"))));
}

/** What each run was asked to do, and on what. Workloads, operations and datasets are named by a hash of their fields. */
export function workloadsOf(ledger: string, runs: readonly { id: string }[]) {
  const store = recordsIn(ledger);
  const values = (node: string, term: string) =>
    store
      .getObjects(node, term, null)
      .map(({ value }) => value)
      .sort();
  const one = (node: string, term: string) => values(node, term).join();
  const nameOf = (node: string) => one(node, "http://purl.org/dc/terms/identifier");
  const named = (nodes: string[], of: (node: string) => string) =>
    Object.fromEntries(nodes.map((node) => [nameOf(node), of(node)]).sort());
  return runs.map(({ id }) => {
    const run = `urn:uuid:${id.replace("urn:uuid:", "")}`;
    const workload = one(run, `${ASSAY_NS}workload`);
    expect(workload, `the workload of ${id}`).toMatch(/^urn:graph-assay:workload:\w+$/);
    const operations = values(workload, `${ASSAY_NS}includes`);
    return {
      dataset: one(run, `${ASSAY_NS}dataset`),
      workload,
      ...Object.fromEntries(["suite", "suiteVersion", "seed"].map((term) => [term, one(workload, ASSAY_NS + term)])),
      parameters: named(values(workload, `${ASSAY_NS}parameter`), (node) =>
        one(node, "http://www.w3.org/1999/02/22-rdf-syntax-ns#value"),
      ),
      operationCount: operations.length,
      operations: named(operations, (node) => node),
    };
  });
}
