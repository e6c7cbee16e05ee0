import { existsSync, mkdtempSync } from "node:fs";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { checkAnswer, readBackOf } from "../../src/operations/inva/check.js";
import { EDITS, INTERACTIONS, isEdit, SCOPES } from "../../src/operations/inva/model.js";
import type { AttributeColumn, Network } from "../../src/operations/inva/network.js";
import { writeNetwork } from "../../src/operations/inva/network-files.js";
import type { Interaction, InvaOperation, Scope } from "../../src/operations/inva/requests.js";
import { SystemFailure } from "../../src/operations/reply.js";
import { packageFile } from "../../src/package.js";
import { Dice } from "../../src/suites/inva/dice.js";
import { drawInteraction, LIMITS } from "../../src/suites/inva/draw-interaction.js";
import { drawScope } from "../../src/suites/inva/draw-scope.js";
import { Exploration } from "../../src/suites/inva/oracle/exploration.js";
import { type Explorer, offeredOn } from "../../src/systems/explorer.js";
import { explorerOf } from "../../src/systems/explorer-of.js";
import type { Connection, System } from "../../src/systems/system.js";
import { Yard } from "./managed.js";

const TEXTS = ["plain", 'it\'s "quoted", \\ $x', "", "größe 😀", "true", "7"];

/** A dense part, a sparse part, a path, and isolated nodes. Its ids have gaps. */
export function sampleNetwork(directed: boolean, size = 40, seed = "1"): Network {
  const dice = new Dice(seed, "network");
  const nodes = Uint32Array.from({ length: size }, (_, row) => 2 + row + (row >> 2));
  const partOf = (row: number): number => [0.35, 0.7, 0.9].filter((end) => row >= end * size).length;
  const chance = (a: number, b: number): number =>
    partOf(a) === partOf(b) ? ([0.35, 6 / size, Number(Math.abs(a - b) === 1), 0][partOf(a)] as number) : 0;
  const links = [...nodes.keys()].flatMap((a) =>
    [...nodes.keys()].flatMap((b) => ((directed ? a !== b : a < b) && dice.unit() < chance(a, b) ? [[a, b]] : [])),
  );
  const columnsOf = (of: "nodes" | "links", length: number): AttributeColumn[] => [
    {
      name: `${of[0]}_score`,
      of,
      type: "number",
      values: Float64Array.from({ length }, () => dice.below(1e6) / 1e4 - 20),
    },
    { name: `${of[0]}_group`, of, type: "string", values: Array.from({ length }, () => dice.pick(TEXTS) ?? "") },
    { name: `${of[0]}_active`, of, type: "boolean", values: Uint8Array.from({ length }, () => dice.below(2)) },
    { name: `${of[0]}_size`, of, type: "number", values: Float64Array.from({ length }, () => dice.below(4) ** 3) },
  ];
  const endsOf = (end: number): Uint32Array => Uint32Array.from(links, (link) => nodes[link[end] as number] as number);
  const columns = [...columnsOf("nodes", size), ...columnsOf("links", links.length)];
  return { directed, nodes, sources: endsOf(0), targets: endsOf(1), columns };
}

export interface InvaContractOptions {
  /** Operations that the system is known to get wrong. Each must still fail at least once. */
  readonly knownFaults?: readonly InvaOperation[];
  /** Reads in each kind of scope and after all edits, but not after each drill-down: for a store that is slow at them. */
  readonly brief?: boolean;
}

/** Drives a system through every operation that it declares, in every kind of scope, as tests that share one start. */
export function invaContract(
  system: () => System | Promise<System>,
  { knownFaults = [], brief = false }: InvaContractOptions = {},
): void {
  const faulted = new Set<InvaOperation>();
  let yard: Yard;
  let connection: Connection;
  let explorer: Explorer;
  let loaded = false;
  beforeAll(async () => {
    yard = new Yard();
    connection = await yard.start(await system());
    explorer = (await explorerOf(connection)) as Explorer;
  }, 120_000);
  afterAll(() => yard.close());

  /** @returns the operations that were asked, and what went wrong */
  async function explore(network: Network): Promise<{ asked: Set<string>; faults: string[] }> {
    if (loaded) await connection.clear(60);
    loaded = true;
    const files = await writeNetwork(network, explorer.offer.format, mkdtempSync(join(yard.folder, "it's a ")));
    expect(await explorer.load(files, 60)).toBeGreaterThan(0);
    const offered = offeredOn(explorer.offer, network.directed);
    const [state, dice] = [new Exploration(network), new Dice("1", "contract")];
    const attributes = network.columns.map(({ name }) => name);
    const [asked, faults] = [new Set<string>(), [] as string[]];

    async function take(request: Scope | Interaction | undefined): Promise<void> {
      if (!request) return;
      asked.add(request.operation);
      const expected = state.take(request);
      let fault: string | undefined;
      try {
        const reply = await explorer.send(request, 60);
        expect(reply.seconds).toBeGreaterThan(0);
        const question = isEdit(request) ? readBackOf(request) : request;
        const { answer } = isEdit(request) ? await explorer.send(question, 60) : reply;
        const judgement = checkAnswer(question, expected, answer, network.directed);
        if (judgement.outcome === "wrong") fault = `${judgement.message} ${reply.text ?? ""}`;
      } catch (error) {
        if (!(error instanceof SystemFailure) || error.state !== "ready") throw error;
        fault = `${error.outcome}: ${error.message}`;
      }
      if (fault && knownFaults.includes(request.operation)) faulted.add(request.operation);
      else if (fault) faults.push(`${JSON.stringify(request)} in ${state.scope.nodes.length} nodes: ${fault}`);
    }

    const reads = INTERACTIONS.filter((name) => offered.includes(name) && !EDITS.includes(name));
    const edits = INTERACTIONS.filter((name) => offered.includes(name) && EDITS.includes(name));
    const interact = async (names: typeof reads): Promise<void> => {
      for (const name of names) await take(drawInteraction(name, { state, attributes, dice, limits: LIMITS }));
    };
    const select = async (operation: Scope["operation"], within: Scope["within"]): Promise<void> => {
      const draws = Array.from({ length: 5 }, () => drawScope(operation, within, state.baseOf({ within }), dice));
      const scope = draws.find(Boolean);
      await take(scope && { ...scope, attributes });
    };

    const kinds = SCOPES.filter((name) => offered.includes(name)).reverse();
    for (const [at, kind] of kinds.entries()) {
      await select(kind, "network");
      await interact(reads);
      await interact(dice.shuffled(edits));
      await select("scope-none", "scope");
      if (!brief) await interact(reads);
      await select(kinds[(at + 1) % kinds.length] ?? kind, "scope");
      await interact(brief ? edits : [...reads, ...edits]);
    }
    await select("scope-none", "network");
    await interact(reads);
    // A scope of one isolated node is where a library's defaults show.
    const node = network.nodes.findLast((id) => state.network.nodes.includes(id));
    if (offered.includes("scope-k-hop") && node !== undefined) {
      await take({ operation: "scope-k-hop", within: "network", attributes, node, hops: 1 });
      await interact(reads);
    }
    return { asked, faults };
  }

  test("declares the whole network as a scope, and source files that exist", () => {
    const { operations, sources } = explorer.offer;
    expect(operations).toContain("scope-none");
    expect(sources.length).toBeGreaterThan(0);
    expect(sources.filter((path) => !existsSync(resolve(packageFile("."), path)))).toEqual([]);
  });

  test.each([false, true])(
    "answers all that it declares, through edits (directed: %s)",
    { timeout: 300_000 },
    async (directed) => {
      const { asked, faults } = await explore(sampleNetwork(directed));
      expect(faults).toEqual([]);
      expect([...asked].sort()).toEqual(offeredOn(explorer.offer, directed).sort());
    },
  );

  test("explores a network without links or attributes", { timeout: 300_000 }, async () => {
    const none = new Uint32Array();
    const bare = { directed: false, nodes: Uint32Array.of(0, 1, 2, 3, 4), sources: none, targets: none, columns: [] };
    expect((await explore(bare)).faults).toEqual([]);
  });

  test("still has its known faults, and leaves nothing behind", async () => {
    expect([...faulted].sort()).toEqual([...knownFaults].sort());
    await connection.stop();
    expect(yard.left()).toEqual([]);
  });
}
