import type { Term } from "../terms.js";
import type { TermReaders } from "./answer.js";
import type { Verdict } from "./reply.js";
import type { Answer, Request, Row } from "./request.js";

/**
 * How a column may differ between right answers, as far as the query's text shows: freely; in ways that are `unknown`;
 * by the `rounding` of floats, or of a `quotient` too; as the `extreme` of values that may have no order; or in the
 * order of its joined parts.
 */
export type Leeway = "any" | "unknown" | "rounding" | "quotient" | "extreme" | { readonly separator: string };
export type Leeways = ReadonlyMap<string, Leeway>;

/** An answer without its rows. The digest does not depend on the order of rows or columns. */
export interface Summary {
  readonly form: "summary";
  readonly variables: readonly string[];
  readonly size: number;
  readonly digest: string;
  /** If they were asked for, the rows of which the digest says too little: with a blank node, or a literal that it respells. */
  readonly irregular?: readonly Row[];
}

export interface ScanOptions {
  /** A spilled answer with more rows than this is only summarised. */
  readonly keepRows: number;
  /** A summary keeps its irregular rows, unless there are more than this. */
  readonly keepIrregular?: number;
  /** What the digest leaves out. */
  readonly leeways?: Leeways;
  /** Repeats of a row do not count. */
  readonly asSet?: boolean;
  /** In place of those of RDF 1.1, for a reply that is held in memory. */
  readonly terms?: TermReaders;
}

/** Reads one answer, as often as it is called. It throws a `SystemFailure` if the answer cannot be read. */
export type Reading = (options: ScanOptions) => Promise<Answer | Summary>;

/** Judges the answers to a query that may have several right ones. */
export type Standard = (read: Reading) => Promise<Verdict>;

export interface Probe {
  readonly request: Request;
  readonly standard: Standard;
  /** What the system must answer before the update, for its answer afterwards to say anything about the update. */
  readonly before?: Standard;
  /** A lesser probe, for a system that fails `before`, as one does that cuts off long answers. */
  readonly instead?: Probe;
}

/** A cell with whatever right answers may differ in taken out. */
export function settled(cell: Term | null, leeway: Leeway | undefined): Term | null {
  if (leeway === undefined) return cell;
  if (leeway === "any" || leeway === "unknown") return '"(any)"';
  if (cell === null || !cell.startsWith('"')) return cell;
  if (leeway === "extreme") return /"@[\w-]+$/.test(cell) ? '"(any)"' : cell;
  if (leeway === "rounding") return /#(float|double)>$/.test(cell) ? '"(a number)"' : cell;
  if (leeway === "quotient") return '"(a number)"';
  const end = cell.lastIndexOf('"');
  const parts = cell.slice(1, end).split(leeway.separator).sort();
  return `"${parts.join(leeway.separator)}${cell.slice(end)}`;
}
