import * as arrow from "apache-arrow";
import { InputError } from "../../errors.js";
import { type Field, tableOfRows, tableOfVectors } from "../literal-column.js";
import { fixedPoint } from "../model/spelling.js";
import type { GraphTable } from "../rdf-generator.js";
import { maxBytesOf } from "./ntriples.js";
import { type ClassPlan, type LiteralPlan, type NodePlan, type Plan, type ReferencePlan, termOf } from "./plan.js";

type Column = Field<number>;

/** @param batch gives the rows of the instances from `start` up to `end` */
function inBatches(
  name: string,
  { instances, instancesPerBatch, rowsPerGroup }: Record<"instances" | "instancesPerBatch" | "rowsPerGroup", number>,
  batch: (start: number, end: number) => arrow.Table,
): GraphTable {
  function* batches(advance: (steps: number) => void): Generator<arrow.Table> {
    for (let start = 0; start < instances; start += instancesPerBatch) {
      const end = Math.min(instances, start + instancesPerBatch);
      yield batch(start, end);
      advance(end - start);
    }
  }
  return { name, steps: instances, rowsPerGroup, batches };
}

/** A property that is not a nested node, with the way to it from the instance. */
interface Leaf {
  readonly steps: readonly string[];
  readonly property: LiteralPlan | ReferencePlan;
  /** Empty if the instance lacks a node on the way. */
  codes(index: number): number[];
}

/** Bounds a batch by the longest that its instances could be as N-Triples. */
const BATCH_BYTES = 32 << 20;
const BATCH_INSTANCES = 4096;

/** A node table for each class, and an edge table for each reference property. */
export function tablesOf(plan: Plan): GraphTable[] {
  return plan.classes.flatMap((owner) => {
    const leaves = leavesOf(owner, [], () => true);
    const edges = leaves.filter(({ property }) => property.kind === "reference");
    return [nodeTable(owner, leaves), ...edges.map((leaf) => edgeTable(owner, leaf))];
  });
}

function leavesOf(node: NodePlan, way: readonly string[], exists: (index: number) => boolean): Leaf[] {
  return node.properties.flatMap((property): Leaf[] => {
    const steps = [...way, property.name];
    if (property.kind === "node") {
      return property.nodes.flatMap((nested, copy) =>
        leavesOf(
          nested,
          property.maxCount > 1 ? [...steps, String(copy + 1)] : steps,
          (index) => exists(index) && copy < property.count(index),
        ),
      );
    }
    const codes = (index: number): number[] => {
      const count = exists(index) ? property.draw(index, property.codes) : 0;
      const drawn: number[] = [];
      for (let slot = 0; slot < count; slot++) drawn.push(property.codes[slot] as number);
      return drawn;
    };
    return [{ steps, property, codes }];
  });
}

function nodeTable(owner: ClassPlan, leaves: readonly Leaf[]): GraphTable {
  const types = owner.types.map((type) => type.slice(1, -1));
  const columns: Column[] = [
    { name: "id", type: new arrow.Int64(), cell: BigInt },
    { name: "iri", type: new arrow.Utf8(), cell: (index) => termOf(owner.naming, index).slice(1, -1) },
    { name: "rdf_type", type: new arrow.Utf8(), cell: (index) => types[owner.typeOf(index)] },
    ...leaves.flatMap(columnsOf),
  ];
  const names = columns.map(({ name }) => name.toLowerCase());
  const taken = names.find((name, at) => names.indexOf(name) < at);
  if (taken) {
    throw new InputError(
      `the Parquet table of ${owner.name} would have two columns named ${taken}`,
      "give the property another name with model:name",
    );
  }
  const instancesPerBatch = Math.min(BATCH_INSTANCES, Math.ceil(BATCH_BYTES / maxBytesOf(owner)));
  const sizes = { instances: owner.count, instancesPerBatch, rowsPerGroup: 16 * instancesPerBatch };
  return inBatches(owner.name, sizes, (start, end) => {
    const indexes = Array.from({ length: end - start }, (_, at) => start + at);
    return tableOfRows(indexes, columns);
  });
}

function columnsOf({ steps, property, codes }: Leaf): Column[] {
  if (property.kind !== "literal") return [];
  const column = (name: string, [type, value]: Cells): Column =>
    property.maxCount > 1
      ? { name, type: new arrow.List(new arrow.Field("element", type, true)), cell: (at) => codes(at).map(value) }
      : { name, type, cell: (at) => codes(at).map(value)[0] ?? null };
  const name = steps.join("_");
  const { languages, suffixOf } = property.spelling;
  const tags: Cells = [new arrow.Utf8(), (code) => languages[suffixOf(code)]];
  return [column(name, cellsOf(property)), ...(languages.length > 0 ? [column(`${name}_lang`, tags)] : [])];
}

type Cells = readonly [type: arrow.DataType, value: (code: number) => unknown];

function cellsOf({ form, spelling }: LiteralPlan): Cells {
  switch (form.kind) {
    case "integer":
      return [new arrow.Int64(), (code) => BigInt(code)];
    case "boolean":
      return [new arrow.Bool(), (code) => code === 1];
    case "double":
      return [new arrow.Float64(), fixedPoint(form.decimals)];
    case "decimal":
      return [
        new arrow.Decimal(form.decimals, 18, 128),
        (code) => new Uint32Array(BigInt64Array.of(BigInt(code), code < 0 ? -1n : 0n).buffer),
      ];
    case "date":
      return [new arrow.DateDay(), (code) => code * 86_400_000];
    case "dateTime":
      return [new arrow.TimestampMillisecond("UTC"), (code) => code * 1000];
    default:
      return [new arrow.Utf8(), (code) => spelling.lexical(code)];
  }
}

function edgeTable(owner: ClassPlan, { steps, property, codes }: Leaf): GraphTable {
  const instancesPerBatch = Math.ceil(131_072 / Math.max(1, property.maxCount));
  const sizes = { instances: owner.count, instancesPerBatch, rowsPerGroup: 1 << 20 };
  return inBatches([owner.name, ...steps].join("."), sizes, (start, end) => {
    const sources = new BigInt64Array((end - start) * property.maxCount);
    const targets = new BigInt64Array(sources.length);
    let rows = 0;
    for (let index = start; index < end; index++) {
      for (const target of codes(index)) {
        sources[rows] = BigInt(index);
        targets[rows++] = BigInt(target);
      }
    }
    return tableOfVectors([
      ["source", arrow.makeVector(sources.subarray(0, rows))],
      ["target", arrow.makeVector(targets.subarray(0, rows))],
    ]);
  });
}
