import * as arrow from "apache-arrow";
import { lexicalForm, type Term, XSD } from "../terms.js";
import { tableOfData } from "./graph/arrow-columns.js";

/** A column of a table, and how a row gives its cell. */
export interface Field<Row> {
  readonly name: string;
  readonly type: arrow.DataType;
  cell(row: Row): unknown;
}

export const TEXT: arrow.DataType = new arrow.Utf8();

/** Every batch must have the same schema, whether or not it happens to hold a null. */
export function tableOfVectors(columns: readonly (readonly [string, arrow.Vector])[]): arrow.Table {
  return tableOfData(columns.map(([name, vector]) => [name, vector.data[0] as arrow.Data]));
}

export function tableOfRows<Row>(rows: readonly Row[], fields: readonly Field<Row>[]): arrow.Table {
  return tableOfVectors(
    fields.map(({ name, type, cell }) => {
      const builder = arrow.makeBuilder({ type, nullValues: [null] });
      for (const row of rows) builder.append(cell(row));
      return [name, builder.finish().toVector()];
    }),
  );
}

/** The types that lose nothing of a typed literal that fits their pattern. The first that all fit is taken. */
const KINDS: readonly { fits: RegExp; type: arrow.DataType; value(text: string): unknown }[] = [
  { fits: /^"(0|-?[1-9]\d{0,17})"\^/, type: new arrow.Int64(), value: BigInt },
  { fits: /^"-?(?=[\d.]{1,15}")(0|[1-9]\d*)(\.\d+)?"\^/, type: new arrow.Float64(), value: Number },
  { fits: /^"\d{4}-\d\d-\d\d"\^.*#date>$/, type: new arrow.DateDay(), value: Date.parse },
  {
    fits: /^"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d"\^.*#dateTime>$/,
    type: new arrow.TimestampMillisecond(),
    value: (text) => Date.parse(`${text}Z`),
  },
];

const tagOf = (term: Term): string | null =>
  term.endsWith('"') || term.endsWith(">") ? null : term.slice(term.lastIndexOf('"') + 2);

/** Learns a property's type from its values: a list if any vertex has several, with a second column for language tags. */
export class LiteralColumn {
  #kinds = KINDS;
  #several = false;
  #tagged = false;

  constructor(readonly name: string) {}

  /** The values of one vertex. */
  see(terms: readonly Term[]): void {
    this.#several ||= terms.length > 1;
    for (const term of terms) {
      this.#tagged ||= tagOf(term) !== null;
      if (this.#kinds.length === 0) continue;
      this.#kinds = term.endsWith(`<${XSD}string>`) ? [] : this.#kinds.filter(({ fits }) => fits.test(term));
    }
  }

  fields<Row>(termsOf: (row: Row) => readonly Term[]): Field<Row>[] {
    const field = (name: string, type: arrow.DataType, value: (term: Term) => unknown): Field<Row> =>
      this.#several
        ? { name, type: new arrow.List(new arrow.Field("element", type, true)), cell: (row) => termsOf(row).map(value) }
        : { name, type, cell: (row) => termsOf(row).map(value)[0] ?? null };
    const { type, value } = this.#kinds[0] ?? { type: TEXT, value: String };
    const values = field(this.name, type, (term) => value(lexicalForm(term)));
    return this.#tagged ? [values, field(`${this.name}_lang`, TEXT, tagOf)] : [values];
  }
}
