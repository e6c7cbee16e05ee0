import type { Cells } from "../../operations/cell.js";
import type { Call, Case, LdbcOperation, Script } from "./workload.js";

/** The cases of one file. */
export interface Expected {
  readonly path: string;
  readonly cases: readonly Case[];
  /** Names the file and its hash. */
  readonly note: string;
}

/** What is asked of every system of a command. */
export interface Agenda {
  readonly script: Script;
  readonly chosen: readonly LdbcOperation[];
  /** Cases that hold before the script, and after all its writes. Cases with writes of their own replace the script. */
  readonly before: readonly Expected[];
  readonly after: readonly Expected[];
  /** Whether writes are applied. Then all are, chosen or not, since they depend on each other. */
  readonly writes: boolean;
  /** The script ends before any more writes than these. */
  readonly mostWrites?: number;
  /** Whether all the script's reads are made. Otherwise cases stand for them, where there are any. */
  readonly allReads: boolean;
  /** The least number of timed samples that an operation's cases give. */
  readonly samples: number;
}

export interface Item extends Call {
  readonly stage: "before" | "script" | "after";
  /** Whether it is measured. Otherwise it only keeps the data as the later ones need it. */
  readonly chosen: boolean;
  readonly expected?: { readonly rows: readonly Cells[]; readonly note: string };
}

export function casesReplaceScript({ before }: Pick<Agenda, "before">): boolean {
  return before.some(({ cases }) => cases.some(({ operation }) => operation.kind === "write"));
}

function* casesOf(agenda: Agenda, stage: "before" | "after", writes: boolean): Generator<Item> {
  const reads: Item[] = [];
  for (const { cases, note } of agenda[stage]) {
    for (const { rows, ...call } of cases) {
      const writing = call.operation.kind === "write";
      if (writing && !writes) break;
      const expected = call.operation.result && { rows, note };
      const item = { ...call, stage, chosen: agenda.chosen.includes(call.operation), expected };
      if (item.chosen || writing) yield item;
      if (item.chosen && !writing) reads.push(item);
    }
  }
  if (casesReplaceScript(agenda) && writes) return;
  for (const operation of agenda.chosen) {
    const own = reads.filter((item) => item.operation === operation);
    for (let at = own.length; own.length > 0 && at < agenda.samples; at++) yield own[at % own.length] as Item;
  }
}

/** The reads whose cases take the place of the script's calls, so that none of their times is unchecked. */
export function covered(agenda: Agenda, writes: boolean): Set<LdbcOperation> {
  const files = agenda.allReads ? [] : [...agenda.before, ...(writes ? agenda.after : [])];
  return new Set(files.flatMap(({ cases }) => cases.map(({ operation }) => operation)));
}

/** @param writes false for a system that lacks any of the writes, whatever the agenda says */
export async function* itemsOf(agenda: Agenda, writes: boolean): AsyncGenerator<Item> {
  yield* casesOf(agenda, "before", writes);
  if (casesReplaceScript(agenda)) return;
  const passed = covered(agenda, writes);
  let written = 0;
  for await (const call of agenda.script.calls(writes)) {
    const chosen = agenda.chosen.includes(call.operation);
    const writing = call.operation.kind === "write";
    if (writing && written++ === agenda.mostWrites) break;
    if (writing || (chosen && !passed.has(call.operation))) yield { ...call, stage: "script", chosen };
  }
  if (writes) yield* casesOf(agenda, "after", writes);
}
