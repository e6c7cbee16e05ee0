import { InputError } from "../../errors.js";
import type { Parameters } from "../../operations/operation.js";
import { tokenise, unescaped } from "../../sparql-tokens.js";
import { fromRdfJs, iri, type Term, text, typed, XSD } from "../../terms.js";
import { TurtleParser } from "../../turtle-parser.js";
import type { QueryFile } from "./folder.js";
import { numberTypeOf } from "./numbers.js";

const QUOTED = /^"(?:[^"\\\n]|\\.)*"(?:@[\w-]+|\^\^(?:<[^<>\s]*>|[\w-]*:[\w-]+))?$/;

/** The term that a cell stands for. docs/suites/queries.md states the rule. */
export function termOf(cell: string, prefixes: ReadonlyMap<string, string>): Term {
  if (/^<[^<>\s]*>$/.test(cell)) return iri(unescaped(cell.slice(1, -1)));
  if (/^(https?:\/\/|urn:|mailto:)\S+$/i.test(cell)) return iri(cell);
  if (/^(true|false)$/i.test(cell)) return typed(cell.toLowerCase(), `${XSD}boolean`);
  const datatype = numberTypeOf(cell);
  if (datatype) return typed(cell, XSD + datatype);
  if (QUOTED.test(cell)) {
    const declared = [["xsd:", XSD], ...prefixes].map(([name, target]) => `PREFIX ${name} <${target}>\n`).join("");
    const [quad] = new TurtleParser().parse(`${declared}<urn:s> <urn:p> ${cell} .`);
    // The parser puts a language tag in lower case.
    if (quad) return fromRdfJs(quad.object).replace(/@[\w-]+$/, (tag) => cell.slice(-tag.length));
  }
  const [, prefix = "", local = ""] = /^([^\s:]*:)(\S+)$/.exec(cell) ?? [];
  const namespace = prefixes.get(prefix);
  return namespace === undefined ? text(cell) : iri(namespace + unescaped(local));
}

/** A placeholder that stayed a variable would turn a lookup into a scan. */
export function checkFilled({ path, placeholders = [] }: QueryFile, names: readonly string[], source: string): void {
  const open = placeholders.find((name) => !names.includes(name));
  if (open) throw new InputError(`${source} has no values for %${open}% of ${path}`, `add a column named ${open}`);
}

/** Puts each parameter, as one term, in the place of its variable. The rest of the text stays as it is. */
export function fill(template: string, parameters: Parameters): string {
  let clause = "";
  let [brackets, braces] = [0, 0];
  const spell = ({ kind, text: token }: { kind: string; text: string }): string => {
    if (kind === "word" && /^(SELECT|FROM|WHERE|BY|HAVING|LIMIT|OFFSET|VALUES)$/i.test(token))
      clause = token.toUpperCase();
    if (token === "{" || token === "}") [clause, braces] = ["", braces + (token === "{" ? 1 : -1)];
    if (token === "(" || token === ")") brackets += token === "(" ? 1 : -1;
    const name = unescaped(token.slice(1));
    if (kind !== "variable" || !Object.hasOwn(parameters, name)) return token;
    const term = parameters[name] as Term;
    if (clause === "LIMIT" || clause === "OFFSET")
      return ` ${/^"\+?(\d+)"\^\^<[^>]*#integer>$/.exec(term)?.[1] ?? term} `;
    if (brackets > 0) return ` ${term} `;
    // A subquery must not bind the name that the outer query is about to.
    if (clause === "SELECT") return `(${term} AS ${token}${"_".repeat(braces)})`;
    return clause === "BY" ? `(${term})` : ` ${term} `;
  };
  return tokenise(template).map(spell).join("");
}
