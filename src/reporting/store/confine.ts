import { InputError } from "../../errors.js";
import { bracketed } from "../../evidence/explicit-query.js";
import type { QueryOptions } from "../../evidence/ledger-index.js";
import type { Answer } from "../../operations/answer.js";
import { containsType, parseSparql, type Query } from "../../sparql-syntax.js";
import { datasetPlace, isLayout, prefixesOf, type Token, tokenise } from "../../sparql-tokens.js";
import { iri, type Term, XSD } from "../../terms.js";

/** Virtuoso takes an IRI of these schemes, wherever it stands, for one of its SQL procedures. */
const PROCEDURE = /^(bif|sql):/i;

/** Whether a query calls on more than standard SPARQL, and so could reach beyond the ledger's graphs. */
function usesExtension(node: unknown): boolean {
  if (typeof node !== "object" || node === null) return false;
  const {
    termType,
    value,
    datatype,
    function: called,
  } = node as Record<string, { value?: string } | string | undefined>;
  if (termType) return (termType === "NamedNode" && PROCEDURE.test(String(value))) || usesExtension(datatype);
  if (called && !(typeof called === "string" ? called : (called.value ?? "")).startsWith(XSD)) return true;
  return Object.values(node).some(usesExtension);
}

/** A store may join a relative namespace to a name before it resolves either. */
function spellsProcedure(tokens: readonly Token[], prefixes: ReadonlyMap<string, string>): boolean {
  return tokens.some(
    ({ kind, text }) => kind === "word" && PROCEDURE.test(text.replace(/^[^:]*:/, (name) => prefixes.get(name) ?? "")),
  );
}

const SHORT_ESCAPES: Readonly<Record<string, string>> = { "22": '"', "27": "'", "5c": "\\", "0a": "n", "0d": "r" };

/**
 * A store may undo `\u` escapes before it parses (SPARQL 1.1 Query, 19.2). None may then end a string or a comment,
 * or the store would read another query than the one that was checked.
 */
function unmistakable({ kind, text }: Token): string {
  if (kind === "comment") return "";
  if (kind !== "string") return text;
  return text.replace(/\\(?:(?:u00|U000000)(22|27|5[cC]|0[aAdD])|.)/gs, (whole, code?: string) =>
    code ? `\\${SHORT_ESCAPES[code.toLowerCase()]}` : whole,
  );
}

/** Virtuoso takes one BASE, and only before every PREFIX. So ours stands back for an absolute one that comes first. */
function baseFor(tokens: readonly Token[], baseIri: string | undefined): string {
  const [first, second] = tokens.filter((token) => !isLayout(token));
  const own = /^BASE$/i.test(first?.text ?? "") && URL.canParse(second?.text.slice(1, -1) ?? "");
  return baseIri === undefined || own ? "" : `BASE ${iri(baseIri)} `;
}

/** A query over some graphs and no others. Its names, numbers and strings stay as they are written. */
export function confined(
  query: string,
  graphs: readonly Term[],
  { dataset, baseIri }: QueryOptions,
): { form: Answer["form"]; text: string } {
  const tree = parseSparql(query, { baseIri }) as Query;
  if (dataset !== undefined || tree.from || containsType(tree, ["graph", "service"])) {
    throw new InputError(
      "in an outside store the ledger is one graph, and the query names others or uses SERVICE",
      "leave out GRAPH, FROM and SERVICE; the report `provenance` names a run's record",
    );
  }
  const tokens = tokenise(query);
  if (usesExtension(tree) || spellsProcedure(tokens, prefixesOf(query))) {
    throw new InputError("the query calls a function that is not SPARQL's", "leave it out");
  }
  const from = graphs.map((graph) => ` FROM ${graph} `).join("");
  const text = bracketed(
    baseFor(tokens, baseIri) + tokens.map(unmistakable).toSpliced(datasetPlace(tokens), 0, from).join(""),
  );
  if (!(parseSparql(text) as Query).from) throw new Error("the query was not confined to the ledger's graphs");
  return { form: tree.queryType === "SELECT" ? "select" : tree.queryType === "ASK" ? "ask" : "graph", text };
}
