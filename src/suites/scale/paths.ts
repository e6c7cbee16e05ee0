import type { Graph } from "../../datasets/graph/graph.js";
import { VERTEX_NAMESPACE } from "../../datasets/graph/rdf.js";
import type { Rows } from "../../operations/exchange.js";
import type { Verdict } from "../../operations/reply.js";
import type { Language } from "../../operations/request.js";
import { type Term, XSD } from "../../terms.js";
import { LIMIT, PATH_COLUMNS } from "./queries.js";

type Edge = readonly [source: number, target: number];

const DIFF_ROWS = 5;

/** The value of a literal that is a whole number, of whichever numeric datatype the system chose. */
export function wholeNumberOf(term: Term | null | undefined): number | undefined {
  const [, digits, datatype] = /^"\+?(\d{1,15})(?:\.0*)?"\^\^<(.*)>$/.exec(term ?? "") ?? [];
  return datatype?.startsWith(XSD) && datatype !== `${XSD}string` ? Number(digits) : undefined;
}

function vertexOf(term: Term | null | undefined, language: Language): number | undefined {
  if (language !== "sparql") return wholeNumberOf(term);
  const [, namespace, digits] = /^<(.*\/)(0|[1-9]\d{0,14})>$/.exec(term ?? "") ?? [];
  return namespace === VERTEX_NAMESPACE ? Number(digits) : undefined;
}

function edgesOf(path: readonly number[]): Edge[] {
  return path.slice(1).map((target, at) => [path[at] as number, target]);
}

/**
 * Judges the rows of a LIMIT query: they are as many as there can be, all different, and each a path of the graph. It
 * streams the edges, so its memory does not grow with the graph.
 */
export class PathOracle {
  /** Edges that an earlier answer named, so that a repeated answer costs no second pass. */
  private readonly found = new Set<string>();

  constructor(
    private readonly graph: Graph,
    private readonly signal?: AbortSignal,
  ) {}

  async check(answer: Rows, hops: 1 | 2, language: Language): Promise<Verdict> {
    const names = PATH_COLUMNS.slice(0, hops + 1);
    const columns = names.map((name) => answer.variables.indexOf(name));
    if (columns.includes(-1) || answer.variables.length !== names.length) {
      return { outcome: "wrong", message: `the columns are ${answer.variables.join(", ")}, not ${names.join(", ")}` };
    }
    const due = hops === 1 ? Math.min(LIMIT, this.graph.edgeCount) : await this.twoHopPathsUpTo(LIMIT);
    const { rows } = answer;
    if (rows.length !== due)
      return { outcome: "wrong", message: `it returned ${rows.length} rows, and ${due} are due` };

    const wrong = (what: string, isBad: (row: number) => boolean): Verdict | undefined => {
      const bad = rows.filter((_, row) => isBad(row));
      const diff = bad.slice(0, DIFF_ROWS).map((row) => `+ ${columns.map((at) => row[at] ?? "unbound").join(" ")}`);
      if (bad.length === 0) return undefined;
      return { outcome: "wrong", message: `${bad.length} of ${rows.length} rows ${what}`, diff: diff.join("\n") };
    };
    const paths = rows.map((row) => columns.map((at) => vertexOf(row[at], language) ?? -1));
    await this.lookUp(paths.flatMap(edgesOf));
    const firsts = new Map(paths.map((path, row) => [String(path), row] as const).reverse());
    return (
      wrong("are not paths of the graph", (row) => edgesOf(paths[row] ?? []).some((edge) => !this.has(edge))) ??
      wrong("repeat an earlier one", (row) => firsts.get(String(paths[row])) !== row) ?? {
        outcome: "correct",
        rows: rows.length,
        deviations: [],
      }
    );
  }

  private has(edge: Edge): boolean {
    return this.found.has(String(edge));
  }

  /** A merge of the wanted edges with the graph's, which come in the same order. */
  private async lookUp(edges: readonly Edge[]): Promise<void> {
    const wanted = edges.filter((edge) => !this.has(edge)).sort((x, y) => x[0] - y[0] || x[1] - y[1]);
    if (wanted.length === 0) return;
    let next = 0;
    for await (const { sources, targets } of this.graph.edges()) {
      this.signal?.throwIfAborted();
      for (let row = 0; row < sources.length; ) {
        const edge = wanted[next];
        if (!edge) return;
        const order = (sources[row] as number) - edge[0] || (targets[row] as number) - edge[1];
        if (order === 0) this.found.add(String(edge));
        if (order < 0) row++;
        else next++;
      }
    }
  }

  /** An edge leads from the lower id to the higher, so all edges into a vertex have passed before any out of it. */
  private async twoHopPathsUpTo(most: number): Promise<number> {
    const incoming = new Map<number, number>();
    let paths = 0;
    for await (const { sources, targets } of this.graph.edges()) {
      for (let row = 0; row < sources.length; row++) {
        paths += incoming.get(sources[row] as number) ?? 0;
        if (paths >= most) return most;
        incoming.set(targets[row] as number, (incoming.get(targets[row] as number) ?? 0) + 1);
      }
    }
    return paths;
  }
}
