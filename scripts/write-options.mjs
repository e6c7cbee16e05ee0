// Writes the last section of docs/reference/commands.md from the schemas of the built package.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { bisectEntry, gateEntry, reproduceEntry, runEntry } from "../dist/src/experiments/entry-options.js";
import { METHODS } from "../dist/src/methods/registry.js";
import { fieldsOf, flagName } from "../dist/src/options/schema.js";
import { markdownText } from "../dist/src/reporting/render/markdown.js";
import { allSuites } from "../dist/src/suites/registry.js";

const PAGE = new URL("../docs/reference/commands.md", import.meta.url);
const HEADING = "\n## Options\n";
const INTRODUCTION = `
Each option is a flag of \`assay run\` and \`assay gate\`. Its key in [the library](library.md) is its name in camel case, and
\`false\` there stands for \`--no-\`. \`...\` marks several values, or a list. \`npm run docs:options\` writes this section from
the options' schemas.
`;

const code = (text) => `\`${text.replaceAll("|", "\\|")}\``;

/** Code spans stay as they are. */
const prose = (text) => text.replace(/`[^`]*`|[^`]+/g, (part) => (part.startsWith("`") ? part : markdownText(part)));

function rowOf({ key, value, about, off, argument, required, usual }) {
  const [, meaning = about, said] = /^(.*) \(default: ([^()]*)\)$/.exec(about) ?? [];
  const name = flagName(key);
  const negated = name.replace("--", "--no-");
  if (usual === true) return [code(negated), "", prose(off)];
  const flags = [argument ? `<${key}>` : [name, value ?? []].flat().join(" "), ...(off ? [negated] : [])];
  const fallback = required ? "required" : usual === undefined ? prose(said ?? "") : code(String(usual));
  return [flags.map(code).join(", "), fallback, prose(meaning)];
}

const rowsOf = (schema) => fieldsOf(schema).map(rowOf);

/** Its columns are padded, as the formatter wants them. */
function section(title, rows) {
  const head = ["flag", "default", "what it does"];
  const widths = head.map((_, at) => Math.max(...[head, ...rows].map((row) => row[at].length)));
  const line = (cells) => `| ${cells.map((cell, at) => cell.padEnd(widths[at])).join(" | ")} |\n`;
  return `### ${title}\n\n${[head, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("")}`;
}

/** Each flag's commonest row, if several suites have it. */
function sharedOf(rows) {
  const uses = (row) => rows.filter((other) => String(other) === String(row)).length;
  const repeated = rows.filter((row) => uses(row) > 1).sort((a, b) => uses(b) - uses(a));
  return repeated.filter((row) => row === repeated.find(([flag]) => flag === row[0]));
}

function suiteSection(title, rows, shared) {
  const isShared = (row) => shared.some((other) => String(other) === String(row));
  const own = rows.filter((row) => !isShared(row));
  const others = rows.filter(isShared).map(([flag]) => flag.replace(/ .*`/, "`"));
  return section(title, own) + (others.length > 0 ? `\n[Shared](#shared-by-suites): ${others.join(", ")}.\n` : "");
}

export async function optionsPage() {
  // Suites that share a schema share a table.
  const names = new Map();
  for (const { name, options } of await allSuites()) names.set(options, [...(names.get(options) ?? []), name]);
  const shared = sharedOf([...names.keys()].flatMap(rowsOf));
  const methods = Object.entries(METHODS).filter(([, { options }]) => fieldsOf(options).length > 0);
  return [
    readFileSync(PAGE, "utf8").split(HEADING)[0] + HEADING + INTRODUCTION,
    section("The systems of a run", rowsOf(runEntry)),
    section("The systems of a gate", rowsOf(gateEntry)),
    section("A bisection", rowsOf(bisectEntry)),
    section("A reproduction", rowsOf(reproduceEntry)),
    ...methods.map(([name, { options }]) => section(name, rowsOf(options))),
    section("Shared by suites", shared),
    ...[...names].map(([options, suites]) => suiteSection(suites.join(", "), rowsOf(options), shared)),
  ].join("\n");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(PAGE, await optionsPage());
