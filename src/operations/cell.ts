import { isSafeNumber } from "lossless-json";
import { timeOf } from "../datasets/tables/time.js";
import { lexicalForm, type Term } from "../terms.js";
import { parseValue } from "./rows.js";
import type { Value } from "./value.js";

/** What a parameter or a result column holds. In text, a list's items are apart by `;` and a record's fields by `,`. */
export type CellType =
  | "integer"
  | "float"
  | "boolean"
  | "string"
  | "time"
  | { readonly list: CellType; readonly unordered?: boolean; readonly separator?: string }
  | { readonly record: CellTypes; readonly separator?: string };

/** By name, in their order. */
export type CellTypes = { readonly [name: string]: CellType };

/** A value as it is in every dialect. An integer is a bigint, a float a number and a time a date. */
export type Cell = null | boolean | bigint | number | string | Date | readonly Cell[] | Cells;
export type Cells = { readonly [name: string]: Cell };

/** A value is not of its declared type. */
export class CellError extends Error {
  override readonly name = "CellError";
}

const NUMERAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const TRUTHS = new Map([
  ["true", true],
  ["1", true],
  ["false", false],
  ["0", false],
]);
export function showCell(cell: Cell | Value): string {
  if (cell instanceof Date) return cell.toISOString();
  if (Array.isArray(cell)) return `[${cell.map(showCell).join(", ")}]`;
  if (cell !== null && typeof cell === "object") return `(${Object.values(cell).map(showCell).join(", ")})`;
  return typeof cell === "string" ? JSON.stringify(cell) : String(cell);
}

function scalarOf(text: string, type: Extract<CellType, string>): Cell | undefined {
  if (type === "string") return text;
  const bare = text.trim();
  if (type === "boolean") return TRUTHS.get(bare.toLowerCase());
  if (type === "time") return Number.isNaN(timeOf(bare)) ? undefined : new Date(timeOf(bare));
  if (!NUMERAL.test(bare)) return undefined;
  if (type === "float") return Number(bare);
  if (/^[+-]?\d+$/.test(bare)) return BigInt(bare);
  // A sum may come as 3.0. A long id that comes so has been rounded.
  return isSafeNumber(bare) && Number.isSafeInteger(Number(bare)) ? BigInt(Number(bare)) : undefined;
}

/** The parts of a list or record, which may be given as JSON or between separators. */
function partsOf(given: Value, separator: string): Value {
  if (typeof given !== "string") return given;
  if (/^(\[.*\]|\{.*\})$/s.test(given)) {
    try {
      return parseValue(given);
    } catch {
      // It is text in brackets.
    }
  }
  return given === "" ? [] : given.split(separator);
}

function compoundOf(given: Value, type: Exclude<CellType, string>): Cell | undefined {
  if ("list" in type) {
    const parts = partsOf(given ?? [], type.separator ?? ";");
    if (!Array.isArray(parts)) return undefined;
    const items = parts.map((part) => cellOf(part, type.list));
    return type.unordered ? items.sort((a, b) => (showCell(a) < showCell(b) ? -1 : 1)) : items;
  }
  return cellsOf(partsOf(given, type.separator ?? ","), type.record);
}

/** Reads text, JSON or a driver's value as a type. A missing list is an empty one. @throws CellError */
export function cellOf(given: Value, type: CellType): Cell {
  if (given === null && !(typeof type === "object" && "list" in type)) return null;
  const cell =
    typeof type === "object"
      ? compoundOf(given, type)
      : typeof given === "object"
        ? undefined
        : scalarOf(String(given), type);
  if (cell !== undefined) return cell;
  throw new CellError(`${showCell(given).slice(0, 80)} is no ${typeof type === "object" ? "list" : type}`);
}

/** For each wanted name its place among the given ones: by name if all are there, and else by position. */
function placesOf(given: readonly string[], wanted: readonly string[]): number[] {
  const names = given.map((name) => name.toLowerCase());
  const places = wanted.map((name) => names.indexOf(name.toLowerCase()));
  if (!places.includes(-1)) return places;
  if (given.length === wanted.length) return wanted.map((_, at) => at);
  throw new CellError(`there are ${given.length} values where these ${wanted.length} are due: ${wanted.join(", ")}`);
}

/** Reads a list of values or a map of them. @throws CellError */
export function cellsOf(given: Value, types: CellTypes): Cells {
  if (given === null || typeof given !== "object")
    throw new CellError(`${showCell(given)} is no list or map of values`);
  const values = Object.values(given);
  const places = placesOf(Object.keys(given), Object.keys(types));
  return Object.fromEntries(
    Object.entries(types).map(([name, type], at) => {
      try {
        return [name, cellOf(values[places[at] as number] ?? null, type)];
      } catch (error) {
        throw error instanceof CellError ? new CellError(`${name}: ${error.message}`) : error;
      }
    }),
  );
}

/** A literal's text, or an IRI in its brackets. */
export function textOfTerm(term: Term | null): string | null {
  return term?.startsWith('"') ? lexicalForm(term) : term;
}

/** As it is bound in Cypher and SQL, where a time is milliseconds since 1970. */
export function valueOfCell(cell: Cell): Value {
  if (cell instanceof Date) return BigInt(cell.getTime());
  if (cell === null || typeof cell !== "object") return cell;
  if (Array.isArray(cell)) return cell.map(valueOfCell);
  return Object.fromEntries(Object.entries(cell).map(([name, each]) => [name, valueOfCell(each)]));
}
