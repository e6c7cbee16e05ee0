import type { Column, Graph } from "../../datasets/graph/graph.js";
import { collect } from "../../datasets/graph/memory.js";
import { requireRoom } from "../../datasets/graph/to-csr.js";
import { InputError } from "../../errors.js";
import type { AttributeColumn, Network } from "../../operations/inva/network.js";
import type { Table } from "../../operations/inva/requests.js";

/** Beyond this, a sum of squares could overflow. */
const LARGEST = 1e100;
const NAME_LENGTH = 40;
/** The oracle holds a network, a scope and a copy of each during an edit, and lists of neighbours. */
const COPIES = 4;
const LIST_BYTES = 48;

export interface Attributed {
  readonly network: Network;
  /** How it differs from the dataset. */
  readonly notices: readonly string[];
}

/** A dataset in the form that docs/systems/inva.md promises a system. A vertex's id becomes its index. */
export async function attributed(graph: Graph): Promise<Attributed> {
  const { directed, vertices, edgeCount, edgeFields } = graph;
  if (vertices.count === 0) throw new InputError("the graph has no nodes to explore", "give another --data");
  requireRoom(graph, 2 * edgeCount, edgeCount * (COPIES * 8 * (1 + edgeFields.length) + LIST_BYTES));
  const { sources, targets, columns: linkColumns } = await collect(graph);
  const notices: string[] = [];
  const names = new Set<string>();

  function convert(of: Table, column: Column): AttributeColumn {
    const plain = column.name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
    let name = `${of.charAt(0)}_${plain.replace(/[^a-z0-9]+/g, "_").slice(0, NAME_LENGTH) || "_"}`;
    while (names.has(name)) name += "_";
    names.add(name);
    const { converted, filled } = withEveryValue(name, of, column);
    const blank = { number: "0", boolean: "false", string: "the empty string" }[converted.type];
    if (filled > 0) notices.push(`${name} has no usable value in ${filled} ${of}, which get ${blank}`);
    return converted;
  }

  const columns = [
    ...vertices.columns.map((column) => convert("nodes", column)),
    ...linkColumns.map((column) => convert("links", column)),
  ];
  if (columns.length === 0) notices.push("the dataset has no attributes, so the workload filters and compares none");
  const nodes = new Uint32Array(vertices.count).map((_, id) => id);
  return { network: { directed, nodes, sources, targets, columns }, notices };
}

function withEveryValue(name: string, of: Table, column: Column): { converted: AttributeColumn; filled: number } {
  let filled = 0;
  const fill = <Value>(value: Value, row: number, blank: Value, usable = true): Value => {
    if (usable && !column.missing?.[row]) return value;
    filled++;
    return blank;
  };
  const converted = ((): AttributeColumn => {
    if (column.type === "string")
      return { name, of, type: "string", values: column.values.map((text, row) => fill(text, row, "")) };
    if (column.type === "boolean")
      return { name, of, type: "boolean", values: column.values.map((bit, row) => fill(bit, row, 0)) };
    const numbers = column.type === "float" ? column.values : Float64Array.from(column.values, Number);
    // Adding 0 turns -0 into 0.
    return {
      name,
      of,
      type: "number",
      values: numbers.map((value, row) => fill(value + 0, row, 0, Math.abs(value) <= LARGEST)),
    };
  })();
  return { converted, filled };
}
