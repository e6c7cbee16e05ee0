import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { AttributeColumn } from "../../src/operations/inva/network.js";
import { writeNetwork } from "../../src/operations/inva/network-files.js";
import type { InvaAnswer, InvaRequest } from "../../src/operations/inva/requests.js";
import type { Explorer } from "../../src/systems/explorer.js";
import { explorerOf } from "../../src/systems/explorer-of.js";
import type { System } from "../../src/systems/system.js";
import { Yard } from "./managed.js";

export interface SmallNetwork {
  readonly directed?: boolean;
  /** Numbered from 0. */
  readonly nodes: number;
  /** Ascending. */
  readonly links?: readonly (readonly [source: number, target: number])[];
  readonly columns?: readonly AttributeColumn[];
}

/** Starts a system for one test, with all of a small network as its scope. */
export async function exploring(
  system: System | Promise<System>,
  { directed = false, nodes, links = [], columns = [] }: SmallNetwork,
): Promise<(request: InvaRequest) => Promise<InvaAnswer>> {
  const yard = new Yard();
  onTestFinished(() => yard.close());
  const explorer = (await explorerOf(await yard.start(await system))) as Explorer;
  const network = {
    directed,
    nodes: Uint32Array.from({ length: nodes }, (_, id) => id),
    sources: Uint32Array.from(links, ([source]) => source),
    targets: Uint32Array.from(links, ([, target]) => target),
    columns,
  };
  await explorer.load(await writeNetwork(network, explorer.offer.format, mkdtempSync(join(yard.folder, "n"))), 60);
  const ask = async (request: InvaRequest): Promise<InvaAnswer> => (await explorer.send(request, 60)).answer;
  await ask({ operation: "scope-none", within: "network", attributes: columns.map(({ name }) => name) });
  return ask;
}
