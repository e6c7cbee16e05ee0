/* Reads WatDiv's query templates. */
import { basename, extname } from "node:path";
import { Draws } from "../../datasets/watdiv/draws.js";
import { isLiteralKind, Line } from "../../datasets/watdiv/language.js";
import { drawLiteral } from "../../datasets/watdiv/literals.js";
import { entitiesIn, type Model, typeIn } from "../../datasets/watdiv/model.js";
import { BASIC_NAME } from "../../datasets/watdiv/tools.js";
import { InputError, messageOf } from "../../errors.js";
import type { Query } from "../../reference/sparql/algebra.js";
import { type Parsed, parseSparql } from "../../reference/sparql/parser/parse.js";
import { prefixesOf, tokenise, unescaped } from "../../sparql-tokens.js";
import { iri } from "../../terms.js";
import { filled, type Mapping, type Template } from "./instances.js";
import { edgesOf, SHAPES, shapeOf } from "./shape.js";

const MAPPING = "#mapping NAME TYPE[@CLASS] [DISTRIBUTION], or #mapping NAME KIND [DISTRIBUTION [LEAST MOST]]";

/** What the official generator reads besides `#mapping`, and no published template uses. */
const UNREAD = /^\s*(#operation\b|#dynamic\b|\[[\d.]+\])/;

const isMapping = ({ fields }: Line): boolean => fields[0] === "#mapping";
const isBlank = ({ text }: Line): boolean => /^\s*(#.*)?$/.test(text);

function readMappings(lines: readonly Line[], model: Model): Map<string, Mapping> {
  const mappings = new Map<string, Mapping>();
  for (const line of lines.filter(isMapping)) {
    const literal = isLiteralKind(line.fields[2] ?? "");
    const [name = "", what = "", spread, ...range] = line.operands(literal ? [2, 3, 5] : [2, 3], MAPPING);
    if (!/^[\w-]+$/.test(name)) throw line.isNot(name, "a placeholder's name", "use letters and digits, without %");
    if (mappings.has(name)) throw line.error(`${name} has two mappings`, "remove one, or end each template with #end");
    const [type = "", limit] = what.split(/(?=@)/);
    mappings.set(
      name,
      literal
        ? { literals: line.literals(what, range, spread) }
        : { entities: entitiesIn(model, line, typeIn(model, line, type), limit), spread: line.spread(spread) },
    );
  }
  return mappings;
}

/** The query with the model's prefixes written out, as officially. Each line stays in its place. */
function expanded(lines: readonly Line[], model: Model, mappings: ReadonlyMap<string, Mapping>): string {
  const text = lines.map((line) => (isMapping(line) ? "" : line.text)).join("\n");
  const declared = prefixesOf(text);
  const tokens = tokenise(text);
  let [at, inPlaceholder] = [0, false];
  const pieces = tokens.map(({ kind, text: piece }, index) => {
    const line = lines[at] as Line;
    at += piece.split("\n").length - 1;
    if (kind === "other" && piece === "%") {
      const rest = tokens.slice(index, index + 20).map((token) => token.text);
      const name = /^%([\w-]+)%/.exec(rest.join(""))?.[1];
      inPlaceholder = !inPlaceholder;
      if (inPlaceholder && !mappings.has(name ?? "")) {
        const cause = name ? `%${name}% has no mapping` : "a % begins no placeholder";
        throw line.error(cause, `write %NAME%, and above the query ${MAPPING}`);
      }
    }
    const [, prefix = "", local] = (kind === "word" && /^([^:]*):(.*)$/s.exec(piece)) || [];
    if (local === undefined || declared.has(`${prefix}:`)) return piece;
    if (prefix === "_") return piece;
    const namespace = model.namespaces.get(prefix);
    if (namespace !== undefined) return iri(namespace + unescaped(local));
    throw line.error(`${model.source} does not declare the prefix ${prefix}:`, "declare it there, or with PREFIX");
  });
  return pieces.join("");
}

/** Parses one instance, with errors in the file's own lines. */
function queryOf(text: string, mappings: ReadonlyMap<string, Mapping>, lines: readonly Line[]): Query {
  const draws = new Draws("1", "example");
  const values = [...mappings].map(([name, mapping], at): [string, string] => [
    name,
    "literals" in mapping ? drawLiteral(mapping.literals, draws) : `<urn:placeholder:${at}>`,
  ]);
  const first = lines.find((line) => !isBlank(line)) as Line;
  let parsed: Parsed;
  try {
    parsed = parseSparql(filled(text, new Map(values)));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const [, cause = messageOf(error), number] = /^(.*) on line (\d+), column \d+$/s.exec(messageOf(error)) ?? [];
    const fix = "correct it; a literal's placeholder needs quotes, and each of several templates ends with #end";
    throw (lines[Number(number) - 1] ?? first).error(`the template is not SPARQL 1.1: ${cause.slice(0, 200)}`, fix);
  }
  const { query, extensions } = parsed;
  const fix = "use `assay run queries` for it";
  if (!query) throw first.error("the template is an update", fix);
  if (query.from || extensions.some(({ kind }) => kind === "service")) {
    throw first.error("the template has FROM or SERVICE, and so asks about other data", fix);
  }
  return query;
}

function readTemplate(name: string, lines: readonly Line[], model: Model): Template {
  const unread = lines.find(({ text }) => UNREAD.test(text));
  if (unread) {
    const cause = "#operation, #dynamic and lines with a [probability] are not supported";
    throw unread.error(cause, "use #mapping alone, or give the official generator's queries to `assay run queries`");
  }
  if (lines.every(isBlank)) throw (lines.find(isMapping) as Line).error("no query follows this mapping", "add one");
  const mappings = readMappings(lines, model);
  const text = expanded(lines, model, mappings);
  const edges = edgesOf(queryOf(text, mappings, lines).select);
  const named = BASIC_NAME.test(name) ? SHAPES["LSFC".indexOf(name.charAt(0))] : undefined;
  const shape = named ?? (edges ? shapeOf(edges) : "complex");
  return { name, shape, patterns: edges?.length, text: text.trim(), mappings };
}

/** The templates of one file, which are named after it. `#end` parts them, as in the official stress generator's output. */
export function readTemplates(text: string, path: string, model: Model): Template[] {
  const parts: Line[][] = [[]];
  for (const line of Line.all(text, path)) {
    if (line.fields[0] === "#end") parts.push([]);
    else parts.at(-1)?.push(line);
  }
  const written = parts.filter((lines) => lines.some((line) => isMapping(line) || !isBlank(line)));
  if (written.length === 0) throw new InputError(`${path} holds no template`, "write a SPARQL query in it");
  const name = basename(path, extname(path));
  return written.map((lines, at) => readTemplate(written.length > 1 ? `${name}-${at + 1}` : name, lines, model));
}
