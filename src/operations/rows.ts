import { isInteger, parse } from "lossless-json";
import { integer, type Term, text, typed, XSD } from "../terms.js";
import type { Answer } from "./request.js";
import { isTextList } from "./results-json.js";
import { type Value, valueJson } from "./value.js";

const RDF_JSON = "http://www.w3.org/1999/02/22-rdf-syntax-ns#JSON";

/** JSON in which a number with neither a point nor an exponent is an integer, of any size. */
export function parseValue(json: string): Value {
  return parse(json, null, (digits) => (isInteger(digits) ? BigInt(digits) : Number(digits))) as Value;
}

/** The term that stands for a value in an answer. A list or a map is an rdf:JSON literal. */
export function termOfValue(value: Value): Term | null {
  if (value === null) return null;
  if (typeof value === "string") return text(value);
  if (typeof value === "bigint") return integer(value);
  if (typeof value === "boolean") return typed(String(value), `${XSD}boolean`);
  if (typeof value === "number" && Number.isFinite(value)) return typed(String(value), `${XSD}double`);
  return typeof value === "number" ? text(String(value)) : typed(valueJson(value), RDF_JSON);
}

/** Reads `{ "columns": [...], "rows": [[...], ...] }`. */
export function readRows(json: string): Answer {
  const { columns, rows } = Object(parseValue(json));
  if (!isTextList(columns)) throw new SyntaxError('"columns" is not a list of names');
  if (!Array.isArray(rows)) throw new SyntaxError('"rows" is not a list');
  const terms = rows.map((row: Value, index) => {
    if (Array.isArray(row) && row.length === columns.length) return row.map(termOfValue);
    throw new SyntaxError(`row ${index + 1} is not a list with one value for each column`);
  });
  return { form: "select", variables: columns, rows: terms };
}
