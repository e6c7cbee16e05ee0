import { InputError } from "../../src/errors.js";
import type { Expression, Path, Pattern } from "../../src/reference/sparql/algebra.js";
import { partsOf } from "../../src/reference/sparql/variables.js";
import { checkSyntax, type LedgerQuery, readQuery } from "../../src/reporting/query.js";
import { outermost, tokenise } from "../../src/sparql-tokens.js";
import type { Limits } from "../limits.js";

type Part = Pattern | Expression | Path;

/** Lists that an engine folds into a tree as deep as they are long. */
const CHAINS = ["join", "union", "filter", "leftJoin", "call"];

function bracketDepth(text: string): number {
  let [depth, deepest] = [0, 0];
  for (const { text: token } of tokenise(text)) {
    if ("([{".includes(token)) deepest = Math.max(deepest, ++depth);
    else if (")]}".includes(token)) depth--;
  }
  return deepest;
}

function inside(part: Exclude<Part, string | number>): readonly Part[] {
  if ("path" in part) return [part.path];
  if (part.type === "negated") return part.predicates;
  return part.type === "sequence" || part.type === "alternative" ? [part.left, part.right] : partsOf(part as Pattern);
}

/** Without recursion, because the tree may be too deep for it. */
function treeDepth(root: Part): number {
  let deepest = 0;
  const open: [part: Part, depth: number][] = [[root, 0]];
  for (let next = open.pop(); next; next = open.pop()) {
    const [part, depth] = next;
    deepest = Math.max(deepest, depth);
    if (typeof part !== "object") continue;
    const children = inside(part);
    const isList = part.type === "call" && (part.name === "in" || part.name === "notin");
    const folded = part.type === "negated" || (CHAINS.includes(part.type) && !isList);
    const step = folded ? Math.max(1, children.length - 1) : Number(part.type !== "select" && part.type !== "triple");
    for (const child of children) open.push([child, depth + step]);
  }
  return deepest;
}

function checkDepth(depth: number, limits: Limits): void {
  if (depth <= limits.depth) return;
  throw new InputError(
    `the query is nested or chained ${depth.toLocaleString("en")} deep, and the limit is ${limits.depth}`,
    "flatten it, or list alternatives with VALUES or IN; `assay serve --max-depth` sets the limit",
  );
}

/** A visitor's query, ready to run, if it is one that the service answers. */
export function admitQuery(text: string, baseIri: string, limits: Limits): LedgerQuery {
  checkDepth(bracketDepth(text), limits);
  const query = readQuery(text, "the query", baseIri);
  const { query: parsed, extensions } = checkSyntax(text, "the query", baseIri);
  if (parsed) checkDepth(treeDepth(parsed.select), limits);
  if (extensions.some(({ kind }) => kind === "service")) {
    throw new InputError(
      "the query uses SERVICE, and this endpoint fetches nothing",
      "query several services together with `assay query --source URL`",
    );
  }
  // One row past the limit is enough to refuse an answer. LIMIT cannot follow a closing VALUES block.
  const unlimited = parsed?.form === "select" && parsed.select.limit === Number.POSITIVE_INFINITY;
  const open = unlimited && !outermost(text).some((piece) => /^VALUES$/i.test(piece));
  return open ? { ...query, text: `${query.text}\nLIMIT ${limits.rows + 1}` } : query;
}
