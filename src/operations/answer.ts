import { codeOf, messageOf } from "../errors.js";
import { scrub } from "../secrets/scrub.js";
import { fromRdfJs, XSD } from "../terms.js";
import { TurtleParser } from "../turtle-parser.js";
import { type Reply, SystemFailure } from "./reply.js";
import type { Answer, Request } from "./request.js";
import { jsonTerm, readJsonResults } from "./results-json.js";
import { type NestingTerm, readXmlResults } from "./results-xml.js";
import { readRows } from "./rows.js";
import { ROWS_MEDIA_TYPE } from "./value.js";

export type { Answer };

/** How terms are read from SPARQL results, and from graphs. */
export interface TermReaders {
  readonly json: typeof jsonTerm;
  readonly xml?: NestingTerm;
  readonly rdfJs: typeof fromRdfJs;
}

const RDF_11: TermReaders = { json: jsonTerm, rdfJs: fromRdfJs };

interface Syntax {
  readonly name: string;
  read(text: string, terms?: TermReaders): Answer;
}

function graphSyntax(name: "N-Triples" | "Turtle"): Syntax {
  return {
    name,
    read: (text, { rdfJs } = RDF_11) => ({
      form: "graph",
      triples: new TurtleParser({ format: name, blankNodePrefix: "" })
        .parse(text)
        .map(({ subject, predicate, object }) => [rdfJs(subject), rdfJs(predicate), rdfJs(object)]),
    }),
  };
}

const JSON_RESULTS: Syntax = { name: "SPARQL JSON results", read: (text, terms) => readJsonResults(text, terms?.json) };
const XML_RESULTS: Syntax = { name: "SPARQL XML results", read: (text, terms) => readXmlResults(text, terms?.xml) };

const RESULT_SYNTAXES = new Map([
  ["application/sparql-results+json", JSON_RESULTS],
  ["application/json", JSON_RESULTS],
  ["application/sparql-results+xml", XML_RESULTS],
  ["application/xml", XML_RESULTS],
  ["text/xml", XML_RESULTS],
  [ROWS_MEDIA_TYPE, { name: "JSON rows", read: readRows }],
]);

const GRAPH_SYNTAXES = new Map([
  ["application/n-triples", graphSyntax("N-Triples")],
  ["text/ntriples", graphSyntax("N-Triples")],
  // The media type of N-Triples before RDF 1.1.
  ["text/plain", graphSyntax("N-Triples")],
  ["text/turtle", graphSyntax("Turtle")],
  ["application/x-turtle", graphSyntax("Turtle")],
]);

const SHAPES = { select: "rows", ask: "a boolean", graph: "a graph" } as const;

const utf8 = new TextDecoder("utf-8", { fatal: true });

function decode(body: Buffer): string {
  try {
    return utf8.decode(body);
  } catch (error) {
    // A body too long for one string is a limit of the harness, not a fault of the system.
    if (codeOf(error) !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw error;
    throw new SystemFailure("error", "the reply is not valid UTF-8");
  }
}

/** A longer reply is an answer that broke off, and no page of errors. */
const ECHO_LENGTH = 65_536;

/** A parser quotes a few characters, in which half of a secret could not be found. So it gets the scrubbed text. */
function complaintOf(text: string, syntax: Syntax, error: unknown): string {
  const safe = scrub(text, text.length > ECHO_LENGTH ? "message" : "echo");
  if (safe === text) return messageOf(error);
  try {
    syntax.read(safe);
    return "it breaks at a value that is withheld";
  } catch (again) {
    return messageOf(again);
  }
}

function parse(text: string, syntax: Syntax, terms?: TermReaders): Answer {
  try {
    return syntax.read(text, terms);
  } catch (error) {
    const cause = text === "" ? "it is empty" : complaintOf(text, syntax, error).split("\n", 1).join("").slice(0, 200);
    throw new SystemFailure("error", `the reply is cut off or is not valid ${syntax.name}: ${cause}`);
  }
}

export function syntaxOf(reply: Reply, form: Request["form"]): Syntax {
  const syntax = (form === "graph" ? GRAPH_SYNTAXES : RESULT_SYNTAXES).get(reply.mediaType);
  if (syntax === undefined) {
    const found = reply.mediaType === "text/html" ? "an HTML page (text/html)" : reply.mediaType || "of no media type";
    const wanted = form === "graph" ? "N-Triples or Turtle" : "SPARQL results in JSON or XML";
    throw new SystemFailure("error", `the reply is ${found}, not ${wanted}`);
  }
  return syntax;
}

/**
 * The boolean that a table stands for. Virtuoso's has the column __ASK_RETVAL, with 1 for true and 0 or no row for false.
 * Any other must be one cell of the type xsd:boolean, so that the answer to some other query is not taken for one.
 */
function booleanIn(answer: Answer): Answer | undefined {
  if (answer.form !== "select" || answer.variables.length !== 1 || answer.rows.length > 1) return undefined;
  const named = answer.variables[0]?.toLowerCase() === "__ask_retval";
  if (answer.rows.length === 0) return named ? { form: "ask", value: false, asTable: true } : undefined;
  const [, value, datatype] = /^"(true|false|1|0)"(?:\^\^<(.*)>)?$/.exec(answer.rows[0]?.[0] ?? "") ?? [];
  if (value === undefined || !(named || datatype === `${XSD}boolean`)) return undefined;
  return { form: "ask", value: value === "true" || value === "1", asTable: true };
}

/**
 * Parses the reply to a query.
 * @throws SystemFailure when the reply cannot be read, or is not of the shape that the query asks for
 */
export function readAnswer<Form extends Exclude<Request["form"], "update">>(
  reply: Reply,
  form: Form,
  terms?: TermReaders,
): Extract<Answer, { form: Form }> {
  const syntax = syntaxOf(reply, form);
  const parsed = parse(decode(reply.body), syntax, terms);
  const answer = (form === "ask" && booleanIn(parsed)) || parsed;
  if (answer.form !== form) {
    throw new SystemFailure("error", `the reply holds ${SHAPES[answer.form]}, but the query asks for ${SHAPES[form]}`);
  }
  return answer as Extract<Answer, { form: Form }>;
}
