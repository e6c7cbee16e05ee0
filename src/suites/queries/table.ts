import { distance } from "fastest-levenshtein";
import { InputError, messageOf } from "../../errors.js";
import type { Parameters } from "../../operations/operation.js";
import { tryParse } from "../../operations/reference/latitude.js";
import { prefixesOf, tokenise } from "../../sparql-tokens.js";
import { type Term, text } from "../../terms.js";
import type { QueryFile } from "./folder.js";
import { variablesOf } from "./lexical.js";
import { delimitersOf, type Line, linesOf } from "./lines.js";
import { doubtIn } from "./numbers.js";
import { checkFilled, termOf } from "./parameters.js";
import { readText, withLineFeeds } from "./text.js";

/** A saved answer has exactly the selected variables for its header, and never writes one with `$`. */
function checkNoAnswer(path: string, header: Line, names: readonly string[], template: QueryFile): void {
  const query = template.placeholders?.length ? undefined : tryParse(template.text)?.query;
  if (query?.form !== "select" || header.cells.some((cell) => cell[0] === "$")) return;
  const { star, slots } = query.select;
  const selected = star ? [...variablesOf(template.text)] : slots.map((slot) => query.variables[slot]);
  if (selected.toSorted().join() !== names.toSorted().join()) return;
  throw new InputError(
    `${path} looks like a saved result and not like parameters: its columns are just what ${template.path} selects`,
    `save an expected answer as .srj or .srx or, if these are parameters, write $${names[0]} in the header`,
  );
}

/** The variable of a template that a header's cell names. */
function variableOf(cell: string, variables: readonly string[]): string | undefined {
  const name = cell.replace(/^[?$]|^%+|%+$/g, "");
  return variables.find((own) => own === name) ?? variables.find((own) => own.toLowerCase() === name.toLowerCase());
}

interface Layout {
  readonly header: Line;
  readonly below: readonly Line[];
  /** The variable that each column fills. */
  readonly columns: readonly (string | undefined)[];
  /** The names of the columns that fill none, and are not marked as notes. */
  readonly strays: readonly string[];
  readonly delimiter: string;
}

/** The header is the first line that names only variables or, failing that, the first that names any. */
function layoutOf(path: string, template: QueryFile): Layout {
  const content = withLineFeeds(readText(path));
  const variables = [...variablesOf(template.text)];
  let fault = `no line names a variable of ${template.path} (${variables.join(", ")})`;
  let loose: Layout | undefined;
  for (const delimiter of delimitersOf(path)) {
    let lines: Line[];
    try {
      lines = linesOf(content, delimiter);
    } catch (error) {
      fault = messageOf(error);
      continue;
    }
    for (const [index, header] of lines.entries()) {
      const columns = header.cells.map((cell) => variableOf(cell, variables));
      const strays = header.cells.filter((cell, column) => cell !== "" && cell[0] !== "#" && !columns[column]);
      if (!columns.some(Boolean) || (loose && strays.length > 0)) continue;
      loose = { header, below: lines.slice(index + 1), columns, strays, delimiter };
      if (strays.length === 0) return loose;
    }
  }
  if (loose) return loose;
  throw new InputError(`${path}: ${fault}`, "start with a header that names the variable which each column fills");
}

/** A variable that is left open and has a like name, or that the query uses once and so joins nothing. */
function meantBy(stray: string, names: readonly string[], template: QueryFile): string | undefined {
  const uses = tokenise(template.text).flatMap(({ kind, text }) => (kind === "variable" ? text.slice(1) : []));
  const open = uses.filter((name) => !names.includes(name));
  const isLike = (name: string): boolean => distance(name.toLowerCase(), stray.toLowerCase()) <= name.length / 3;
  return open.find(isLike) ?? open.find((name) => open.indexOf(name) === open.lastIndexOf(name));
}

/** The rows of a table whose header, below any title, names variables of the template. */
export function readTable(path: string, template: QueryFile, warn: (message: string) => void = () => {}): Parameters[] {
  const layout = layoutOf(path, template);
  const names = layout.columns.filter((name) => name !== undefined);
  checkFilled(template, names, path);
  checkNoAnswer(path, layout.header, names, template);
  for (const stray of layout.strays) {
    const cause = `${path}, line ${layout.header.number}: the column "${stray}" is no variable of ${template.path}`;
    const meant = meantBy(stray, names, template);
    if (meant) throw new InputError(cause, `name it ${meant} if it is to fill that, or #${stray} if it holds notes`);
    warn(`${cause}, and is not used`);
  }
  return rowsOf(path, layout, prefixesOf(template.text));
}

function rowsOf(path: string, layout: Layout, prefixes: ReadonlyMap<string, string>): Parameters[] {
  const { header, below, columns, delimiter } = layout;
  const twice = columns.find((name, column) => name && columns.indexOf(name) < column);
  if (twice) throw new InputError(`${path}: two columns are named ${twice}`, "keep one");
  if (below.length === 0) throw new InputError(`${path} has no rows below its header`, "add a row of parameters");
  const refuse = (line: Line | undefined, cause: string, fix: string): never => {
    throw new InputError(`${path}, line ${line?.number}: ${cause}`, fix);
  };
  const rows = below.map((line): Parameters => {
    const { cells } = line;
    if (cells.join() === header.cells.join()) refuse(line, "the header is repeated", "remove the line");
    // A first column without a name holds R's or pandas' row names.
    if (cells.some((cell, column) => cell && column > 0 && !header.cells[column])) {
      refuse(line, "a value has no column", "put quotes round a value that holds the separator");
    }
    const read = (name: string, cell = ""): [string, Term] => {
      if (cell === "") refuse(line, `${name} has no value`, "fill the cell, or remove the row");
      try {
        return [name, termOf(cell, prefixes)];
      } catch {
        return refuse(line, `${cell} is not a valid literal`, "check its escapes, and declare its datatype's prefix");
      }
    };
    return Object.fromEntries(columns.flatMap((name, column) => (name ? [read(name, cells[column])] : [])));
  });
  for (const [column, name] of columns.entries()) {
    if (!name) continue;
    const cells = below.map((line) => line.cells[column] ?? "");
    const doubt = doubtIn(cells, (row) => rows[row]?.[name] === text(cells[row] ?? ""), delimiter === ";");
    if (doubt) refuse(below[doubt.row], doubt.cause, doubt.fix);
  }
  return rows;
}
