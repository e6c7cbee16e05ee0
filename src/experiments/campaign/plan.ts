import { v5 as nameBasedUuid } from "uuid";
import { sha256 } from "../../evidence/record.js";
import { fingerprintOf } from "../../secrets/secret.js";
import { publicArgument, secretsInUrl } from "../../secrets/urls.js";
import type { Campaign, Comparison } from "./file.js";

/** One command of a campaign: the unit that is finished or done again. */
export interface Cell {
  /** Its place in the whole campaign, from 1. */
  readonly number: number;
  readonly campaign: string;
  /** The same on every machine that has the same inputs. */
  readonly key: string;
  /** Shared by the cells of one comparison. */
  readonly batch: string;
  /** What follows `assay`. It may hold secrets. */
  readonly args: readonly string[];
  /** As a user would type it, without secrets. */
  readonly command: string;
  /** The name of its one system, unless the whole batch is its own. */
  readonly system?: string;
  readonly part: number;
  readonly place: string;
}

/** In these the systems share a baseline or settle the workload together, so one command runs them all. */
const JOINT_SUITES = ["analytics", "graphalytics", "inva"];

function typed(args: readonly string[]): string {
  const words = args.map(publicArgument).flatMap((word) => /^(--[\w-]+)=([^-].*)$/s.exec(word)?.slice(1) ?? word);
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

function cellsOf(campaign: string, comparison: Comparison): Omit<Cell, "number" | "part">[] {
  const { suite, systems, args, place, inputs = [], entries } = comparison;
  const entriesOf = (some: readonly string[]): string[] => some.flatMap((name) => entries?.get(name) ?? []);
  const joint = JOINT_SUITES.includes(suite);
  const argsOf = (some: readonly string[]): string[] => ["run", suite, ...args, ...some.map((s) => `--system=${s}`)];
  const identity = JSON.stringify(
    ["graph-assay campaign", campaign, typed(argsOf(joint ? systems : [])), inputs].flat(),
  );
  const batch = `urn:uuid:${nameBasedUuid(identity, nameBasedUuid.URL)}`;
  return (joint ? [systems] : systems.map((system) => [system])).map((some) => {
    const command = `assay ${typed(argsOf(some))}`;
    const system = joint ? undefined : publicArgument(some[0] ?? "");
    // A URL's user is no part of its name.
    const users = some.flatMap(secretsInUrl).filter(({ name }) => name === "user");
    const fingerprint = fingerprintOf(users, command) ?? [];
    return {
      campaign,
      key: sha256(JSON.stringify([campaign, command, inputs, entriesOf(some), fingerprint].flat())),
      batch,
      args: argsOf(some),
      command,
      system,
      place,
    };
  });
}

/** Every cell once. Comparisons are dealt to the parts in turn, and never split. */
export function planCampaign({ name, comparisons }: Campaign, parts = 1): Cell[] {
  const cells = new Map<string, Cell>();
  const turns = new Map<string, number>();
  for (const cell of comparisons.flatMap((comparison) => cellsOf(name, comparison))) {
    const turn = turns.get(cell.batch) ?? turns.size;
    turns.set(cell.batch, turn);
    if (!cells.has(cell.key)) cells.set(cell.key, { ...cell, number: cells.size + 1, part: (turn % parts) + 1 });
  }
  return [...cells.values()];
}
