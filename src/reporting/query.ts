import { InputError, messageOf } from "../errors.js";
import { PREFIXES } from "../evidence/vocabulary.js";
import { containsType, parseSparql, type SparqlQuery } from "../sparql-syntax.js";
import { prefixesOf, tokenise } from "../sparql-tokens.js";

/** A user's query over the ledger, classified and with the usual prefixes declared. */
export interface LedgerQuery {
  readonly text: string;
  readonly form: "select" | "ask" | "graph";
  /** It has FROM or FROM NAMED, so its default graph is not the union. */
  readonly namesDataset: boolean;
  readonly usesService: boolean;
}

/** Declares the usual prefixes that a query leaves undeclared: after its own prologue, and without adding a line. */
function withPrefixes(text: string): string {
  const own = prefixesOf(text);
  const declarations = Object.entries(PREFIXES).flatMap(([prefix, namespace]) =>
    own.has(`${prefix}:`) || !text.includes(`${prefix}:`) ? [] : `PREFIX ${prefix}: <${namespace}> `,
  );
  const pieces = tokenise(text).map((token) => token.text);
  const form = pieces.findIndex((piece) => /^(SELECT|ASK|CONSTRUCT|DESCRIBE)/i.test(piece) && !piece.endsWith(":"));
  return pieces.toSpliced(form, 0, ...declarations).join("");
}

/** @param source names the query in messages */
export function readQuery(text: string, source: string, baseIri?: string): LedgerQuery {
  let parsed: SparqlQuery;
  try {
    parsed = parseSparql(text, { prefixes: PREFIXES, baseIri });
  } catch (error) {
    const cause = messageOf(error).replace(/Expecting [^\n]{200,}, got/, "Unexpected");
    throw new InputError(`${source}: ${cause}`, "correct the query; docs/reference/ledger.md has examples");
  }
  if (parsed.type === "update") throw new InputError(`${source} is an update`, "the ledger is read-only: send a query");
  if (parsed.type !== "query") throw new InputError(`${source} is empty`, "give a SELECT, ASK or CONSTRUCT query");
  return {
    text: withPrefixes(text),
    form: parsed.queryType === "SELECT" ? "select" : parsed.queryType === "ASK" ? "ask" : "graph",
    namesDataset: parsed.from !== undefined,
    usesService: containsType(parsed, ["service"]),
  };
}
