import { markdownTable } from "markdown-table";
import { printable, withoutControls } from "../../printable.js";
import { type Card, type Cell, cardsOf, type Table, verdictsFirst } from "../table.js";

/** Text that stays text in Markdown: no markup, HTML, mention or reference to an issue. */
export function markdownText(text: string): string {
  return printable(text.replace(/\r(?!\n)/g, "\n"))
    .replace(/[\\`*_[\]<>|&~$]/g, "\\$&")
    .replace(/@|[#!](?=\d)/g, "$&&#8203;")
    .replaceAll("\n", "<br>");
}

function markdownCell({ text, tone }: Cell): string {
  const escaped = markdownText(text.replace(/(?<=\S) {2,}/g, " "));
  return escaped && (tone === "failure" || tone === "best") ? `**${escaped}**` : escaped;
}

/** A code block that no text in it can end. */
export function fenced(text: string, language = "text"): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${withoutControls(text.trimEnd())}\n${fence}`;
}

function grid({ columns, rows }: Table): string {
  return markdownTable([columns.map(({ label }) => markdownText(label)), ...rows.map((row) => row.map(markdownCell))], {
    align: columns.map(({ kind }) => (kind === "number" ? "r" : "l")),
    alignDelimiters: false,
  });
}

/** A query or a diff keeps its lines only in a code block, and a table cannot hold one. */
function cardParts({ heading, blocks }: Card): string[] {
  const details = blocks.flatMap(({ text, label }) =>
    text.includes("\n")
      ? [`${markdownText(label)}:`, fenced(text, label === "diff" ? "diff" : "text")]
      : `${markdownText(label)}: ${markdownText(text)}`,
  );
  return [`#### ${heading.map(markdownCell).join(" · ")}`, ...details];
}

function markdownOf(table: Table): string {
  const { title, lead = "", columns, notes } = table;
  const body = columns.length > 0 && (cardsOf(table)?.flatMap(cardParts).join("\n\n") ?? grid(table));
  const parts = [`### ${markdownText(title)}`, markdownText(lead), body, notes.map(markdownText).join("\n")];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

/** GitHub refuses a comment of more than 65,536 characters. This leaves room for what a job adds. */
const COMMENT_BYTES = 60_000;
const LONGEST = { briefCell: 120, text: 2000 };

function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

function abridged(table: Table, cellLength: number): Table {
  const [title = "", lead, ...notes] = [table.title, table.lead ?? "", ...table.notes].map((text) =>
    shortened(text, LONGEST.text),
  );
  const rows = table.rows.map((row) => row.map((cell) => ({ ...cell, text: shortened(cell.text, cellLength) })));
  return { ...table, title, lead, rows, notes };
}

/** The verdicts with what changed, and then all else folded away, as far as a comment has room for it. */
function forReview(tables: readonly Table[]): string {
  let [room, whole] = [COMMENT_BYTES, true];
  const fitted = (table: Table): string[] => {
    for (let count = table.rows.length; ; count >>= 1) {
      const text = markdownOf({ ...table, rows: table.rows.slice(0, count) });
      const fits = Buffer.byteLength(text) < room;
      if (fits) room -= Buffer.byteLength(text) + 1;
      whole &&= fits;
      if (fits || count <= 1) return fits ? [text] : [];
    }
  };
  const seen = tables.flatMap((one) =>
    one.brief ? fitted(abridged({ ...one, ...one.brief }, LONGEST.briefCell)) : [],
  );
  const folded = verdictsFirst(tables).flatMap((one) => fitted(abridged({ ...one, lead: "" }, LONGEST.text)));
  const cut = whole ? [] : ["Some rows are left out, to fit a comment. `assay report` shows them all.\n"];
  const summary = "<details>\n<summary>All operations, and how they were measured</summary>\n";
  return [...seen, summary, ...cut, ...folded, "</details>\n"].join("\n");
}

export function markdownTables(tables: readonly Table[]): string {
  return tables.some(({ brief }) => brief) ? forReview(tables) : tables.map(markdownOf).join("\n");
}
