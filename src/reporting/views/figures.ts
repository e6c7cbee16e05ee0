import type { Binding, SelectResults } from "../../evidence/results.js";
import { XSD } from "../../terms.js";
import type { ReportHeader } from "../header.js";
import type { Cell, Table } from "../table.js";
import { textOf } from "./view.js";

const fourDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });

/** Counts keep every digit. A share such as a density can be far below what fixed decimals show. */
function figureCell({ value = "", datatype }: Partial<Binding> = {}): Cell {
  if (datatype === `${XSD}integer`) return { text: BigInt(value).toLocaleString("en"), value: Number(value) };
  return datatype === `${XSD}double`
    ? { text: fourDigits.format(Number(value)), value: Number(value) }
    : { text: value };
}

/** A row for each ?figure, whose ?value is shown as its datatype suggests. */
export function figures({ results }: SelectResults, { title, notes }: ReportHeader): Table[] {
  const rows = results.bindings.map((row) => [{ text: textOf(row, "figure") }, figureCell(row.value)]);
  const columns = [{ label: "figure", kind: "text" } as const, { label: "value", kind: "number" } as const];
  return [{ title, columns, rows, notes }];
}
