import { readdirSync, readFileSync } from "node:fs";
import { packageFile } from "../../src/package.js";

export const INDEX = "docs/README.md";

const manual = readdirSync(packageFile("docs"), { recursive: true, encoding: "utf8" })
  .flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []))
  .sort();

/** Pages that make runs come before the guides and the reference, whose commands read them. */
export const PAGES = [
  ...new Set([
    "docs/start.md",
    "README.md",
    ...manual.filter((page) => /^docs\/(suites|systems)/.test(page)),
    ...manual,
  ]),
];

export const read = (page: string) => readFileSync(packageFile(page), "utf8");

export function blocks(page: string, language: string) {
  return [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n([\\s\\S]*?)^\`\`\``, "gm"))].map(
    (match) => match[1] ?? "",
  );
}

/** The arguments of each `assay` command in a page's shell examples. */
export function commands(page: string) {
  const lines = blocks(page, "sh").flatMap((block) => block.replaceAll("\\\n", " ").split("\n"));
  return lines.flatMap((line) => {
    const rest = /^(?: {2})?(?:\w+=\S+ )*(?:npx )?assay (.*)/.exec(line)?.[1];
    const words = [...(rest ?? "").matchAll(/'([^']*)'|"([^"]*)"|[#&|>].*|(\S+)/g)];
    return rest ? [words.flatMap(([, single, double, bare]) => single ?? double ?? bare ?? [])] : [];
  });
}
