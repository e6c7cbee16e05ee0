import fc from "fast-check";
import { expect, it } from "vitest";
import { ColumnBuilder, compareText, gather, valueAt } from "../../../src/datasets/graph/columns.js";
import type { Column } from "../../../src/datasets/graph/graph.js";
import { columnOf, graphOf } from "./literals.js";

const cells = (column: Column) => Array.from({ length: column.values.length }, (_, row) => valueAt(column, row));

it("grows a column, and keeps its gaps", () => {
  const field = { name: "n", type: "integer" } as const;
  const builder = new ColumnBuilder(field, 0);
  builder.push(1);
  expect(builder.finish()).toEqual({ ...field, values: BigInt64Array.of(1n) });
  builder.push(undefined);
  builder.append(columnOf(field, [2n ** 62n, null, -5]));
  for (let n = 0; n < 40; n++) builder.push(n);
  expect(cells(builder.finish())).toEqual([
    1n,
    undefined,
    2n ** 62n,
    undefined,
    -5n,
    ...[...Array(40).keys()].map(BigInt),
  ]);
});

it.each([
  ["string", "a", "b"],
  ["boolean", true, false],
  ["float", 0.1, -2],
  ["integer", -1n, 2n ** 40n],
] as const)("gathers rows of a %s column", (type, first, last) => {
  const column = columnOf({ name: "x", type }, [first, undefined, last]);
  expect(cells(gather(column, [2, -1, 1, 0, 0]))).toEqual([last, undefined, undefined, first, first]);
  expect(gather(column, [0, 2]).missing).toBeUndefined();
});

it("orders text by its UTF-8 bytes", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "é", "\ud7ff", "\ue000", "\uffff", "😀", "𐀀"), maxLength: 3 });
  const agrees = (a: string, b: string) => Math.sign(compareText(a, b)) === Buffer.from(a).compare(Buffer.from(b));
  fc.assert(fc.property(text, text, agrees), { seed: 1, numRuns: 500 });
});

it("takes ids for integers only if all are spelled as such and fit 64 bits", () => {
  const idsOf = (...ids: string[]) => graphOf({ directed: true, ids, edges: [] }).vertices.ids;
  expect(idsOf("10", "-3", "9")).toEqual({ kind: "integer", values: BigInt64Array.of(-3n, 9n, 10n) });
  expect(idsOf("9", "010")).toEqual({ kind: "text", values: ["010", "9"] });
  expect(idsOf(String(2n ** 63n)).kind).toBe("text");
});
