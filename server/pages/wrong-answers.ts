import { statSync } from "node:fs";
import { type Catalogue, unlessDamaged } from "../../src/evidence/catalogue.js";
import { niUri } from "../../src/evidence/record.js";
import type { Solution } from "../../src/evidence/results.js";
import type { Section } from "../../src/reporting/report.js";
import { bytes, type Cell, type Column, EMPTY } from "../../src/reporting/table.js";
import { HOW, REPLAY, WHOLE } from "../../src/reporting/views/failures.js";
import { textOf, valuesOf } from "../../src/reporting/views/view.js";
import { type Replay, replaysOfRun } from "./replays.js";

/** Of all the diffs in one table. A browser takes over a second to lay out more. */
const SHOWN_BYTES = 1e6;

const WHERE =
  "To replay, run both commands beside the ledger, or set ASSAY_LEDGER. The first writes the query, data and answers.";

const REMARKS: Column = { label: "note", kind: "block" };

/** Gives each diff whole while there is room, and otherwise says why it is the record's short one. */
function diffReader({ ledger }: Catalogue): (short: Cell, replay: Replay) => Cell {
  let room = SHOWN_BYTES;
  return (short, { blobs: { diff: hash }, tooLarge }) => {
    const cut = (why: string): Cell => ({ text: `${short.text}\n(The whole diff ${why}.)`.trimStart() });
    if (!hash) return tooLarge.includes("diff") ? cut("was too large to keep") : short;
    const size = statSync(ledger.blobPath(hash), { throwIfNoEntry: false })?.size ?? 0;
    const files = [{ name: "diff.txt", node: niUri(hash) }];
    if (size > room) return { ...cut(`has ${bytes(size)}, and is in diff.txt`), files };
    room -= size;
    const whole = unlessDamaged(new Map(), () => ledger.readBlob(hash));
    return whole ? { text: whole.toString().trimEnd(), files } : cut("is missing or damaged");
  };
}

/** Whether a section has a row for each failure of some runs, with its diff. */
export function listsDiffs({ results, tables: [table] }: Section): boolean {
  const { vars } = results.head;
  return vars.includes("run") && vars.includes("diff") && table?.rows.length === results.results.bindings.length;
}

/** A section whose wrong answers have their whole diffs and their commands, which no query can reach. */
export async function withWholeAnswers(catalogue: Catalogue, section: Section): Promise<Section> {
  const [table, ...others] = section.tables;
  if (!table || !listsDiffs(section)) return section;
  const { bindings } = section.results.results;
  const runs = valuesOf(bindings, "run").filter((node) => catalogue.entry(node)?.kind === "Run");
  const replays = new Map<string, Replay[]>();
  for (const run of runs) replays.set(run, await replaysOfRun(catalogue, run));
  const replayOf = (row: Solution): Replay | undefined =>
    replays
      .get(textOf(row, "run"))
      ?.find(({ name, step }) => name === (row.step ?? row.finding)?.value && (step === "operation") === !!row.plan);
  const found = bindings.map(replayOf);
  if (!found.some(Boolean)) return section;

  const read = diffReader(catalogue);
  const rows = table.rows.map((cells, at) => {
    const replay = found[at];
    if (!replay) return [...cells.filter((_, index) => table.columns[index] !== WHOLE), EMPTY, EMPTY];
    const shown = cells.flatMap((cell, index) => {
      const column = table.columns[index];
      return column === WHOLE ? [] : column?.label === "diff" ? read(cell, replay) : cell;
    });
    const files = cells[table.columns.indexOf(WHOLE)]?.files?.filter(({ name }) => name !== "diff.txt");
    return [...shown, { text: replay.commands.join("\n"), files }, { text: replay.remarks.join("\n") }];
  });
  const columns = [...table.columns.filter((column) => column !== WHOLE), REPLAY, REMARKS];
  const notes = [...table.notes.filter((note) => note !== HOW), WHERE];
  return { ...section, tables: [{ ...table, columns, rows, notes }, ...others] };
}
