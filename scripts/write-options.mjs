// Writes docs/reference/options.md from the schemas of the built package.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gateEntry, reproduceEntry, runEntry } from "../dist/src/experiments/entry-options.js";
import { METHODS } from "../dist/src/methods/registry.js";
import { fieldsOf, flagName } from "../dist/src/options/schema.js";
import { markdownText } from "../dist/src/reporting/render/markdown.js";
import { allSuites } from "../dist/src/suites/registry.js";

const INTRODUCTION = `# Options

Each option is a flag of \`assay run\` and \`assay gate\`, and a key in [the library](library.md).
[A campaign](../guides/campaigns.md) takes the flag without its leading dashes. \`...\` marks several values, or a list.
\`npm run docs:options\` writes this page from the options' schemas.
`;

const code = (text) => `\`${text.replaceAll("|", "\\|")}\``;

/** Code spans stay as they are. */
const prose = (text) => text.replace(/`[^`]*`|[^`]+/g, (part) => (part.startsWith("`") ? part : markdownText(part)));

function rowOf({ key, value, about, off, argument, required, usual }) {
  const [, meaning = about, said] = /^(.*) \(default: ([^()]*)\)$/.exec(about) ?? [];
  const name = flagName(key);
  const flags = [
    ...(usual === true ? [] : [argument ? `<${key}>` : [name, value ?? []].flat().join(" ")]),
    ...(off ? [name.replace("--", "--no-")] : []),
  ];
  const fallback = required ? "required" : usual === undefined ? prose(said ?? "") : code(String(usual));
  return [flags.map(code).join(", "), code(key), fallback, prose(meaning)];
}

/** Its columns are padded, as the formatter wants them. */
function section(title, schema) {
  const [head, rows] = [["flag", "key", "default", "what it does"], fieldsOf(schema).map(rowOf)];
  const widths = head.map((_, at) => Math.max(...[head, ...rows].map((row) => row[at].length)));
  const line = (cells) => `| ${cells.map((cell, at) => cell.padEnd(widths[at])).join(" | ")} |\n`;
  return `### ${title}\n\n${[head, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("")}`;
}

export async function optionsPage() {
  // Suites that share a schema share a table.
  const suites = new Map();
  for (const { name, options } of await allSuites()) suites.set(options, [...(suites.get(options) ?? []), name]);
  const methods = Object.entries(METHODS).filter(([, { options }]) => fieldsOf(options).length > 0);
  return [
    INTRODUCTION,
    "## Systems\n",
    section("Of a run", runEntry),
    section("Of a gate", gateEntry),
    section("Of a reproduction", reproduceEntry),
    "## Methods\n",
    ...methods.map(([name, { options }]) => section(name, options)),
    "## Suites\n",
    ...[...suites].map(([options, names]) => section(names.join(", "), options)),
  ].join("\n");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  writeFileSync(new URL("../docs/reference/options.md", import.meta.url), await optionsPage());
}
