import type { FindingJson, RunJson } from "../../evidence/json.js";
import { idOf } from "../../evidence/record.js";
import type { SelectResults, Solution } from "../../evidence/results.js";
import { findByName } from "../../grouped.js";
import { extensionFor } from "../../operations/write-answer.js";
import { type Cell, type Column, EMPTY, outcomeName, shortId, type Table } from "../table.js";
import { list } from "./list.js";
import { textOf, type View } from "./view.js";

export const WHOLE: Column = { label: "whole", kind: "block" };
export const REPLAY: Column = { label: "replay", kind: "block" };

const LEGEND = "In a diff, - is expected and + was received.";
export const HOW =
  "assay findings writes a folder with the query, both answers, the whole diff and the command that replays it.";

const isWrong = (row: Solution | undefined): boolean => outcomeName(textOf(row, "outcome")) === "wrong";

function wholeCell(row: Solution | undefined): Cell {
  if (!isWrong(row)) return EMPTY;
  const answer = extensionFor(textOf(row, "form"));
  const names = { sent: "sent.txt", expected: `expected.${answer}`, received: `received.${answer}`, whole: "diff.txt" };
  const files = Object.entries(names).flatMap(([part, name]) => (row?.[part] ? { name, node: textOf(row, part) } : []));
  return { text: `assay findings ${shortId(textOf(row, "run"))}`, files };
}

/** A list in which each wrong answer says where the whole of it is. */
export const failures: View = (results, report) =>
  list(results, report).map((table) => {
    const { bindings } = results.results;
    if (!bindings.some(isWrong)) return table;
    const rows = table.rows.map((cells, index) => [...cells, wholeCell(bindings[index])]);
    return { ...table, columns: [...table.columns, WHOLE], rows, notes: [...table.notes, LEGEND, HOW] };
  });

/** The tables of a report on runs that have just ended, whose wrong answers have their folders already. */
export function tablesWithFolders(
  sections: readonly { readonly results: SelectResults; readonly tables: readonly Table[] }[],
  runs: readonly RunJson[],
): Table[] {
  const byId = new Map(runs.map((run) => [run.id, run]));
  const findingOf = (row: Solution | undefined): FindingJson | undefined => {
    const run = byId.get(idOf(textOf(row, "run")));
    const steps = row?.plan ? run?.operations : run?.checks;
    return findByName(steps, textOf(row, "step"))?.finding;
  };
  return sections.flatMap(({ results, tables }) =>
    tables.map((table) => {
      if (table.columns.at(-1) !== WHOLE) return table;
      const rows = table.rows.map((cells, index) => {
        const finding = findingOf(results.results.bindings[index]);
        return finding
          ? [...cells.slice(0, -1), { text: finding.folder }, { text: finding.replay }]
          : [...cells, EMPTY];
      });
      return { ...table, columns: [...table.columns, REPLAY], rows, notes: table.notes.filter((note) => note !== HOW) };
    }),
  );
}
