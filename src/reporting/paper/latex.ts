/* Tables and prose for \input. A table needs booktabs, and is scaled to fit only if the document has graphicx. */
import { inBatches } from "../../grouped.js";
import { type Cell, type Column, cardsOf, EMPTY, type Table, textColumns } from "../table.js";
import type { Prose } from "./method.js";
import { tex, texProse, withMacros } from "./tex-text.js";

/** In characters, which at the size of a table are about 4.3 pt each. A gap between columns takes two. */
const WIDTH = { column: 60, page: 128, cell: 44, wideCell: 70, heading: 12 };

/** A float cannot break over pages, so a longer table is continued in another. */
const MOST_LINES = 44;

/** LaTeX holds only so many floats that wait for a page. */
const MOST_WAITING = 12;

/** TeX measures a caption on one line, and its lengths end at 5.7 m. */
const LONGEST_CAPTION = 240;

/** A code point that stands in for a character is this wide. */
const STAND_IN = 9;

function widthOf(text: string): number {
  return [...text].reduce((sum, character) => sum + (tex(character).startsWith("\\assay") ? STAND_IN : 1), 0);
}

/** Lines of at most some width, broken at a space if there is one. */
function wrapped(text: string, width: number): string[] {
  return text.split(/\r\n|[\n\r]/).flatMap((whole) => {
    const lines: string[] = [];
    let line = "";
    for (const character of whole.normalize("NFC").replaceAll("\t", "  ")) {
      if (widthOf(line + character) > width && line.trim() !== "") {
        const at =
          character === " "
            ? line.length
            : line.trimEnd().includes(" ", line.search(/\S/))
              ? line.lastIndexOf(" ")
              : line.length;
        lines.push(line.slice(0, at));
        line = line.slice(at + 1);
        if (character === " ") continue;
      }
      line += character;
    }
    return [...lines, line];
  });
}

/** A row whose cells have several lines, as several rows. @param low sets them on the last line, as for headings */
function linesOf(row: readonly Cell[], widthAt: (at: number) => number, low = false): Cell[][] {
  const texts = row.map(({ text }, at) => wrapped(text.trimEnd(), widthAt(at)));
  const height = Math.max(...texts.map(({ length }) => length));
  return Array.from({ length: height }, (_, line) =>
    row.map((cell, at) => ({
      ...cell,
      text: texts[at]?.[low ? line - height + (texts[at]?.length ?? 0) : line] ?? "",
    })),
  );
}

/** A view lines figures up with spaces, and a query is indented with them. */
function cellTex({ text, tone }: Cell): string {
  const source = tex(text).replace(/^ +| {2,}/g, (spaces, at: number) =>
    at === 0 ? `\\hphantom{${"0".repeat(spaces.length)}}` : ` \\hphantom{${"0".repeat(spaces.length - 1)}}`,
  );
  if (!text || !tone) return source;
  return { best: `\\textbf{${source}}`, muted: `\\textit{${source}}`, failure: `\\textit{${source}}$^\\dagger$` }[tone];
}

/** Queries and diffs do not fit a grid. Each row that has them becomes a heading with its blocks below. */
function asGrid(table: Table): Pick<Table, "columns" | "rows"> {
  const rows = cardsOf(table)?.flatMap(({ heading, blocks }) => [
    [EMPTY, { text: heading.map(({ text }) => text).join(" · "), tone: "best" } as const],
    ...blocks.map(({ label, text }) => [{ text: label, tone: "muted" } as const, { text }]),
  ]);
  return rows ? { columns: textColumns("", ""), rows } : table;
}

/** The columns that share a tabular. Where they do not all fit a page, those that tell the rows apart are repeated. */
function shares(rows: Table["rows"], widths: readonly number[]): number[][] {
  const keys = [0];
  const apart = (): boolean =>
    new Set(rows.map((row) => JSON.stringify(keys.map((at) => row[at]?.text)))).size === rows.length;
  while (!apart() && keys.length < widths.length && breadth([...keys, keys.length], widths) < WIDTH.page / 2)
    keys.push(keys.length);
  const all = [[...keys]];
  for (let at = keys.length; at < widths.length; at++) {
    const last = all.at(-1) ?? [];
    if (last.length > keys.length && breadth([...last, at], widths) > WIDTH.page) all.push([...keys, at]);
    else last.push(at);
  }
  return all;
}

const breadth = (columns: readonly number[], widths: readonly number[]): number =>
  columns.reduce((sum, at) => sum + (widths[at] ?? 0) + 2, -2);

interface Grid {
  readonly columns: readonly Column[];
  readonly head: readonly (readonly Cell[])[];
  readonly body: readonly (readonly Cell[])[];
  readonly wide: boolean;
}

/** A table in as many parts as it needs for each to fit a page. */
function gridsOf(table: Table): Grid[] {
  const { columns, rows } = asGrid(table);
  const body = rows.flatMap((row) => linesOf(row, () => (columns.length > 2 ? WIDTH.cell : WIDTH.wideCell)));
  const widest = (lines: readonly (readonly Cell[])[]): number[] =>
    columns.map((_, at) => lines.reduce((most, line) => Math.max(most, widthOf(line[at]?.text ?? "")), 0));
  const ofBody = widest(body);
  const labels = columns.map(({ label }) => ({ text: cut(label, LONGEST_CAPTION) }));
  const longestWord = (at: number): number => Math.max(...(labels[at]?.text ?? "").split(" ").map(widthOf));
  const room = (at: number): number => Math.max(WIDTH.heading, ofBody[at] ?? 0, Math.min(longestWord(at), WIDTH.cell));
  const head = labels.some(({ text }) => text) ? linesOf(labels, room, true) : [];
  const widths = widest([...head, ...body]);
  const height = Math.max(MOST_LINES - head.length, MOST_LINES / 2);
  return shares(rows, widths).flatMap((shown) => {
    const only = <Item>(items: readonly Item[]): Item[] => shown.flatMap((at) => items.slice(at, at + 1));
    const parts = Math.max(Math.ceil(body.length / height), 1);
    const pages = [...inBatches(body.length, Math.ceil(body.length / parts) || 1, (line) => only(body[line] ?? []))];
    const wide = breadth(shown, widths) > WIDTH.column;
    return (pages.length > 0 ? pages : [[]]).map((lines) => ({
      columns: only(columns),
      head: head.map(only),
      body: lines,
      wide,
    }));
  });
}

function cut(text: string, width: number): string {
  const [first = "", ...rest] = wrapped(text.replace(/\s+/g, " "), width);
  return rest.length > 0 ? `${first}…` : first;
}

function float({ columns, head, body, wide }: Grid, caption: string, label: string, notes: readonly string[]): string {
  const rows = (lines: Grid["body"]): string[] => lines.map((line) => `${line.map(cellTex).join(" & ")} \\\\`);
  const failed = body.some((line) => line.some(({ tone, text }) => tone === "failure" && text));
  const remarks = [...(failed ? ["† marks a failure."] : []), ...notes].map(texProse);
  const environment = wide ? "table*" : "table";
  return [
    `\\begin{${environment}}[tbp]`,
    "\\centering",
    `\\caption{${texProse(caption)}}`,
    `\\label{${label}}`,
    "\\smallskip\\footnotesize\\setlength{\\tabcolsep}{4pt}",
    `\\sbox0{\\begin{tabular}{@{}${columns.map(({ kind }) => (kind === "number" ? "r" : "l")).join("")}@{}}`,
    "\\toprule",
    ...(head.length > 0 ? [...rows(head), "\\midrule"] : []),
    ...rows(body),
    "\\bottomrule",
    "\\end{tabular}}",
    "\\providecommand{\\resizebox}[3]{#3}",
    "\\ifdim\\wd0>\\linewidth\\resizebox{\\linewidth}{!}{\\usebox0}\\else\\usebox0\\fi",
    ...(remarks.length > 0 ? ["\\par\\smallskip\\parbox{\\linewidth}{\\scriptsize\\raggedright", ...remarks, "}"] : []),
    `\\end{${environment}}\n`,
  ].join("\n");
}

/**
 * @param name makes the labels, which are `tab:NAME`, `tab:NAME-2` and so on
 * @param credit sentences for the foot of each table
 */
export function latexTables(tables: readonly Table[], name: string, credit: readonly string[]): string {
  const parts = tables.flatMap((table) =>
    gridsOf(table).map((grid, at, { length }) => ({
      grid,
      caption: `${cut(table.title, LONGEST_CAPTION)}${length > 1 ? ` (part ${at + 1} of ${length})` : ""}`,
      notes: at === length - 1 ? [table.lead ?? [], table.notes, credit].flat() : [],
    })),
  );
  const floats = parts.map(({ grid, caption, notes }, at) => {
    const label = `tab:${name.replace(/[^a-z\d]+/gi, "-")}${at > 0 ? `-${at + 1}` : ""}`;
    return `${at > 0 && at % MOST_WAITING === 0 ? "\\clearpage\n" : ""}${float(grid, caption, label, notes)}`;
  });
  return `% For \\input. It needs \\usepackage{booktabs}, and is scaled to fit if graphicx is loaded.\n${withMacros(floats.join("\n"))}`;
}

/** Paragraphs that cite the entries of `--format bibtex`. */
export function latexProse(paragraphs: readonly Prose[]): string {
  const written = (part: Prose[number]): string =>
    typeof part === "string"
      ? texProse(part)
      : part.cites.length > 0
        ? `~\\cite{${part.cites.map(({ key }) => key).join(",")}}`
        : "";
  // Hashes and versions leave few places to break a line at.
  const text = paragraphs.map((prose) => `{\\sloppy\n${prose.map(written).join("").replaceAll(". ", ".\n")}\n\\par}\n`);
  return `% For \\input. Its references are those of --format bibtex.\n${withMacros(text.join("\n"))}`;
}
