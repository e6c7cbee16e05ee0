/** A parameter or a cell in Cypher or SQL. An integer is always a bigint, and a number is always a double. */
export type Value = null | boolean | bigint | number | string | readonly Value[] | { readonly [key: string]: Value };

/** The media type of rows of values. docs/systems/adapters.md describes it. */
export const ROWS_MEDIA_TYPE = "application/vnd.graph-assay.rows+json";

/**
 * The one JSON text of a value: integers with all their digits, doubles with a point or an exponent, and the keys of a
 * map in order. JSON has no NaN or infinities, so they become text.
 */
export function valueJson(value: Value): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number") {
    if (!Number.isFinite(value)) return `"${value}"`;
    return /[.e]/.test(String(value)) ? String(value) : `${value}.0`;
  }
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(valueJson).join(",")}]`;
  const entries = Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1));
  return `{${entries.map(([key, each]) => `${JSON.stringify(key)}:${valueJson(each)}`).join(",")}}`;
}
