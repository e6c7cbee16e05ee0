import { InputError, messageOf } from "../errors.js";
import { PREFIXES } from "../evidence/vocabulary.js";
import { type Parsed, parseSparql } from "../reference/sparql/parser/parse.js";
import { hasKeyword, prefixesOf, queryFormOf, tokenise } from "../sparql-tokens.js";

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
export function checkSyntax(text: string, source: string, base?: string): Parsed {
  try {
    return parseSparql(text, { prefixes: PREFIXES, base });
  } catch (error) {
    throw new InputError(`${source}: ${messageOf(error)}`, "correct the query; docs/reference/ledger.md has examples");
  }
}

/** Reads only the tokens, since the parser takes longer to load than most queries to run. See `explaining`. */
export function readQuery(text: string, source: string, base?: string): LedgerQuery {
  const form = queryFormOf(text);
  if (!form) {
    const isUpdate = checkSyntax(text, source, base).updates.length > 0;
    if (isUpdate) throw new InputError(`${source} is an update`, "the ledger is read-only: send a query");
    throw new InputError(`${source} is empty`, "give a SELECT, ASK or CONSTRUCT query");
  }
  const [namesDataset, usesService] = [hasKeyword(text, "FROM"), hasKeyword(text, "SERVICE")];
  return { text: withPrefixes(text), form, namesDataset, usesService };
}

/** Runs a user's query. If it fails and has a syntax error, that is the error, in the lines of the user's own text. */
export async function explaining<Result>(text: string, source: string, run: () => Promise<Result>): Promise<Result> {
  try {
    return await run();
  } catch (error) {
    checkSyntax(text, source);
    throw error;
  }
}
