// The one way into the parser. It gives the algebra, so that Traqula's types stay in this folder.
import type * as Syntax from "@traqula/rules-sparql-1-1";
import { messageOf } from "../../../errors.js";
import { tokenise, unmistakable } from "../../../sparql-tokens.js";
import { type GraphName, type Node, type Query, Unanswerable, type Update } from "../algebra.js";
import { type Extension, Names, type ParseOptions } from "./names.js";
import { syntaxOf } from "./syntax.js";
import { translateGroup, translateSelect, translateTemplate, translateTriples } from "./translate.js";

export { prepareParser } from "./syntax.js";

/** A query or an update. */
export interface Parsed {
  readonly query?: Query;
  /** None in a query. */
  readonly updates: readonly Update[];
  /** Where there are any, the algebra shows the request's shape but cannot be evaluated. */
  readonly extensions: readonly Extension[];
  /** All that the text uses, resolved. */
  readonly iris: ReadonlySet<string>;
}

/** SPARQL 1.1 undoes `\u` escapes before it parses, and 1.2 as it does. These are the ones for which that shows. */
const REREAD_ESCAPE = /\\(u00|U000000)(22|27|5c|0a|0d)|\\\\u[\da-f]{4}/i;

function parse(text: string, options: ParseOptions): Parsed {
  const names = new Names(options);
  const { extensions, iris } = names;
  try {
    const syntax = syntaxOf(text, options);
    if (options.version && REREAD_ESCAPE.test(text))
      names.doubt = "SPARQL 1.1 and 1.2 read one of its escapes differently";
    if (syntax.type === "query") return { query: queryOf(syntax, names), updates: [], extensions, iris };
    const updates = syntax.updates.flatMap(({ context, operation }) => {
      names.declare(context);
      return operation ? updateOf(operation, names) : [];
    });
    return { updates, extensions, iris };
  } catch (error) {
    throw error instanceof RangeError ? new SyntaxError("it is too long, or nested or chained too deep") : error;
  }
}

/**
 * Parses SPARQL as most stores do, for which a `\u` escape within a string or a comment does not end it.
 * @throws an error that names the cause, and the line where there is one
 */
export function parseSparql(text: string, options: ParseOptions = {}): Parsed {
  // The parser would also find an escape in the string "\\u0041", unless its u is itself written as one.
  const plain =
    text.includes("\\") && !options.version
      ? tokenise(text)
          .map((token) => unmistakable(token).replace(/(\\\\)([uU])|\\./gs, hideLetter))
          .join("")
      : text;
  return parse(plain, options);
}

const hideLetter = (whole: string, backslash?: string, letter?: string): string =>
  backslash ? `${backslash}\\u00${letter === "u" ? 75 : 55}` : whole;

/** The same for a server that may declare prefixes and a base by itself, as Wikidata's does. Their IRIs are made up. */
export function parseForServer(text: string): Parsed {
  const base = "http://server.invalid/";
  const used = tokenise(text).flatMap(({ kind, text: word }) => (kind === "word" && /^[^:]*(?=:)/.exec(word)) || []);
  return parseSparql(text, { base, prefixes: Object.fromEntries(used.map((prefix) => [prefix, base])) });
}

/** What is malformed in a text, if anything. */
export function complaintAbout(text: string, version?: ParseOptions["version"]): string | undefined {
  try {
    parseSparql(text, { version });
    return undefined;
  } catch (error) {
    if (error instanceof Unanswerable) return undefined;
    if (!(error instanceof SyntaxError)) throw error;
    return error.message;
  }
}

/** A request that the standard alone gives a meaning. */
function standard(text: string, options: ParseOptions): Parsed {
  let parsed: Parsed;
  try {
    parsed = parse(text, options);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const cause = messageOf(error).slice(0, 200);
    const prefix = /^Unknown prefix: (.*)/.exec(cause)?.[1];
    throw new Unanswerable(
      prefix === undefined
        ? `the text is not SPARQL ${options.version ?? "1.1"} (${cause})`
        : `the text does not declare the prefix ${prefix}:`,
    );
  }
  const [first] = parsed.extensions;
  if (!first) return parsed;
  if (first.kind === "service") throw new Unanswerable("the query asks another service");
  const what = first.kind === "function" ? "no function of SPARQL 1.1" : "a vendor's extension";
  throw new Unanswerable(`${first.iri} is ${what}`);
}

/** @throws Unanswerable */
export function parseQuery(text: string, options: ParseOptions = {}): Query {
  const { query } = standard(text, options);
  if (!query) throw new Unanswerable("the text is not a query");
  return query;
}

/** @throws Unanswerable */
export function parseUpdate(text: string, options: ParseOptions = {}): readonly Update[] {
  const { query, updates } = standard(text, options);
  if (query) throw new Unanswerable("the text is not an update");
  return updates;
}

function queryOf(query: Syntax.Query, names: Names): Query {
  names.declare(query.context);
  const select = translateSelect(query, names);
  const { variables, base, doubt } = names;
  const common = { select, variables, base, doubt, from: names.dataset(query.datasets) };
  if (query.subType === "construct") {
    return { ...common, form: "construct", template: translateTemplate([query.template], names) };
  }
  if (query.subType !== "describe") return { ...common, form: query.subType };
  const resources = query.variables.flatMap((one): readonly Node[] =>
    one.type === "wildcard" ? select.slots : [names.node(one)],
  );
  return { ...common, form: "describe", resources };
}

function graphName(reference: Syntax.GraphRef, names: Names): GraphName {
  return reference.subType === "specific" ? names.term(reference.graph) : reference.subType;
}

function updateOf(operation: Syntax.UpdateOperation, names: Names): Update[] {
  const { variables, base, doubt } = names;
  const nothing = {
    type: "modify",
    variables,
    base,
    doubt,
    delete: [],
    insert: [],
    where: { type: "join", parts: [] },
  } as const;
  switch (operation.subType) {
    case "insertdata":
      return [{ ...nothing, insert: translateTemplate(operation.data, names) }];
    case "deletedata":
      return [{ ...nothing, delete: translateTemplate(operation.data, names) }];
    case "deletewhere": {
      const parts = operation.data.map((quads) =>
        quads.type === "graph"
          ? ({ type: "graph", name: names.node(quads.graph), pattern: translateTriples(quads.triples, names) } as const)
          : translateTriples(quads, names),
      );
      return [{ ...nothing, delete: translateTemplate(operation.data, names), where: { type: "join", parts } }];
    }
    case "modify":
      return [
        {
          ...nothing,
          with: operation.graph && names.term(operation.graph),
          from: names.dataset(operation.from),
          delete: translateTemplate(operation.delete, names),
          insert: translateTemplate(operation.insert, names),
          where: translateGroup(operation.where.patterns, names),
        },
      ];
    case "clear":
    case "drop":
      return [{ type: "clear", target: graphName(operation.destination, names) }];
    case "create":
      return [{ type: "create" }];
    case "load":
      return [{ type: "load", silent: operation.silent }];
    default: {
      const [source, target] = [graphName(operation.source, names), graphName(operation.destination, names)];
      return [{ type: operation.subType, source, target }];
    }
  }
}
