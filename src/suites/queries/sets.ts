import { parse as parseYaml } from "yaml";
import { z } from "zod";
import { InputError, messageOf } from "../../errors.js";
import { tryParse } from "../../operations/reference/latitude.js";
import { sendable } from "./lexical.js";
import { delimitersOf, type Line, linesOf } from "./lines.js";
import { opensRequest, requestsIn } from "./split.js";
import { extensionOf, withLineFeeds } from "./text.js";

export const QUERY_EXTENSIONS = [".rq", ".ru", ".sparql"];
/** A file with one of these may hold queries, or anything else. */
export const SET_EXTENSIONS = [".txt", ".tsv", ".csv", ".yaml", ".yml"];

/** A query or update in a file. It has a name unless it is the whole file. */
export interface Member {
  readonly name?: string;
  readonly text: string;
}

/** Prose can begin with "Select" or "Add" too. */
const isRequest = (text = ""): boolean =>
  opensRequest(text) && (/\{[^}]*[?$<:%]/.test(text) || tryParse(text) !== undefined);

/** As qlever-control's `--queries-yml`. Its result files, and Sparqloscope, put the name in `query`. */
const YAML_SET = z.object({
  queries: z.array(
    z.union([
      z.object({ name: z.string(), query: z.string() }).transform(({ name, query }) => ({ name, text: query })),
      z
        .object({ query: z.string(), sparql: z.string() })
        .transform(({ query, sparql }) => ({ name: query, text: sparql })),
    ]),
  ),
});

function yamlSet(content: string, path: string): Member[] {
  if (!/^[ {]*["']?queries["']?\s*:/m.test(content)) return [];
  let value: unknown;
  try {
    value = parseYaml(content, { schema: "failsafe", logLevel: "error" });
  } catch (error) {
    const cause = messageOf(error).replace(/:?\n.*/s, "");
    throw new InputError(`${path} is not valid YAML: ${cause}`, "write each query as a block, after `query: |`");
  }
  const { data, error } = YAML_SET.safeParse(value);
  if (data) return data.queries;
  const index = error.issues[0]?.path[1];
  const cause =
    typeof index === "number" ? `item ${index + 1} of queries lacks a name or a query` : "queries is no list";
  throw new InputError(`${path}: ${cause}`, "write each as `- name: …` and `query: …`");
}

/** Lines of a name and a query that is not quoted, whatever separators and quotes it holds. */
function plainLines(content: string, delimiter: string): Line[] {
  return content.split("\n").flatMap((line, index) => {
    const [name = "", ...rest] = line.split(delimiter);
    while (rest.at(-1)?.trim() === "") rest.pop();
    const cells = [name.trim(), rest.join(delimiter).trim()];
    return cells.some(Boolean) ? [{ number: index + 1, cells }] : [];
  });
}

/** WDBench gives a number and a graph pattern, which its driver puts into SELECT *. */
function wrapped({ number, cells: [name = "", text = ""] }: Line): Line {
  const isPattern = /^\d+$/.test(name) && /^[?<{]\S*\s+\S/.test(text);
  return { number, cells: [name, isPattern ? `SELECT * WHERE { ${text} }` : text] };
}

/** A table with a name and a query in each row, as qlever-control's `--queries-tsv`. */
function tableSet(content: string, path: string): Member[] {
  let stray: Line | undefined;
  for (const delimiter of delimitersOf(path)) {
    const plain = plainLines(content, delimiter).map(wrapped);
    let quoted: Line[] = [];
    try {
      quoted = linesOf(content, delimiter);
    } catch {
      // Its quotes are SPARQL's, and not a table's.
    }
    // Only whole queries show that the first column has not been cut at a separator within one.
    const body = quoted.slice(isRequest(quoted[0]?.cells[0]) ? 0 : 1);
    if (body.length > 0 && body.every(({ cells: [text = ""] }) => isRequest(text) && tryParse(text))) {
      return body.map(({ cells: [text = "", name] }) => ({ name, text }));
    }
    const wide =
      quoted.every(({ cells }) => cells.length === quoted[0]?.cells.length) && !isRequest(plain[0]?.cells[1]);
    for (const lines of wide ? [quoted, plain] : [plain, quoted]) {
      const first = lines.findIndex(({ cells }) => cells.slice(1).some(isRequest));
      const column = lines[first]?.cells.findIndex((cell, index) => index > 0 && isRequest(cell));
      if (column === undefined) continue;
      // A title or a header may come first, but nothing that could be a query.
      const odd = lines.find(({ cells }, index) =>
        index < first ? cells.join().includes("{") : !opensRequest(cells[column] ?? ""),
      );
      if (!odd) return lines.slice(first).map(({ cells }) => ({ name: cells[0], text: cells[column] ?? "" }));
      stray ??= odd;
    }
  }
  if (!stray) return [];
  throw new InputError(`${path}, line ${stray.number}: it is not a name and a query`, "correct or remove the line");
}

/** Names that are unique whatever their case, and that can be typed after `--only` and be a file's. */
function named(members: readonly Member[]): Member[] {
  const taken = new Set<string>();
  return members.map(({ name = "", text }, index) => {
    // Sparqloscope adds a description in square brackets.
    const words = name.replace(/\s+\[.*\]$/, "").replace(/[\s\p{Cc}/\\]+/gu, " ");
    const stem = words.trim().replaceAll(" ", "-").replace(/^\.+/, "") || String(index + 1);
    let unique = stem;
    for (let count = 2; taken.has(unique.toLowerCase()); count++) unique = `${stem}-${count}`;
    taken.add(unique.toLowerCase());
    return { name: unique, text };
  });
}

/** The queries and updates in a file, in its order. There are none if it is a file of something else. */
export function membersOf(content: string, path: string): Member[] {
  const extension = extensionOf(path);
  if (extension === ".yaml" || extension === ".yml") return named(yamlSet(withLineFeeds(content), path));
  const isTable = extension === ".csv" || extension === ".tsv";
  if (!QUERY_EXTENSIONS.includes(extension) && (isTable || !isRequest(content))) {
    return named(tableSet(withLineFeeds(content), path));
  }
  const members = requestsIn(sendable(content), path).map((text) => ({ text }));
  return members.length > 1 ? named(members) : members;
}
