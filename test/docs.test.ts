import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, it } from "vitest";
import { optionsPage } from "../scripts/write-options.mjs";
import { assayProgram } from "../src/cli/program.js";
import { Catalogue } from "../src/evidence/catalogue.js";
import { select } from "../src/index.js";
import { packageFile } from "../src/package.js";
import { readReport } from "../src/reporting/definition.js";
import { indexOf } from "../src/reporting/local.js";
import { planReport, runReport } from "../src/reporting/report.js";
import { ledgerWith } from "./support/evidence.js";
import { blocks, commands, INDEX, PAGES as pages, read } from "./support/manual.js";

it("shows only commands and options that the program takes", async () => {
  const examples = pages.flatMap(commands);
  expect(examples.length).toBeGreaterThan(30);
  for (const args of examples) {
    const program = (await assayProgram(args)).hook("preAction", () => Promise.reject(new Error("accepted")));
    await expect(program.parseAsync(args, { from: "user" }), args.join(" ")).rejects.toThrow("accepted");
  }
});

it("shows queries and a report that find rows", async () => {
  const { ledger } = await ledgerWith({ times: { a: 0.001 } });
  const inline = commands("docs/reference/ledger.md").flatMap(([, query = ""]) =>
    query.startsWith("SELECT") ? query : [],
  );
  for (const query of [...blocks("docs/reference/ledger.md", "sparql"), ...inline]) {
    expect((await select(ledger.directory, query)).results.bindings, query).toHaveLength(1);
  }
  writeFileSync(ledger.path("example.rq"), blocks("docs/reference/reports.md", "sparql")[0] ?? "");
  const catalogue = await Catalogue.open(ledger);
  const plan = planReport(
    new Map([["own", readReport(ledger.path("example.rq"))]]),
    "own",
    { factor: ["1"] },
    catalogue,
  );
  expect((await runReport(plan, indexOf(catalogue, plan.scope).select))[0]?.tables[0]?.rows).toHaveLength(1);
});

it("links only to files and headings that exist", () => {
  const anchors = (file: string) =>
    [...readFileSync(file, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title = ""]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...pages, "CHANGELOG.md"].flatMap((page) =>
    [
      ...read(page)
        .replace(/^```[\s\S]*?^```/gm, "")
        .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
    ].flatMap(([link, path, anchor]) => {
      const file = path ? join(dirname(packageFile(page)), path) : packageFile(page);
      return existsSync(file) && (!anchor || anchors(file).includes(anchor)) ? [] : `${page} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

it("is named in messages and comments only by pages that exist", () => {
  const named = ["src", "server", "reports"]
    .flatMap((folder) => readdirSync(packageFile(folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .flatMap(
      (entry) => readFileSync(join(entry.parentPath, entry.name), "utf8").match(/(?<!\/)docs\/[\w/-]+\.md/g) ?? [],
    );
  expect(named.length).toBeGreaterThan(10);
  expect(named.filter((page) => !pages.includes(page))).toEqual([]);
});

it("has the options as the schemas give them: run `npm run docs:options` if not", async () => {
  const page = read("docs/reference/commands.md");
  expect(page.replace(/ +/g, " ")).toContain("| `--reference-time <seconds>` | `600` | the time that");
  expect(page.replace(/ +/g, " ")).toContain("| `--no-baseline` | | do not add the single-thread");
  expect(page).toBe(await optionsPage());
});

it("lists every page and every named report", () => {
  expect(pages.filter((page) => !read(INDEX).includes(`(${relative("docs", page)})`))).toEqual(["README.md", INDEX]);
  const reports = readdirSync(packageFile("reports")).map((file) => `\`${file.replace(".rq", "")}\``);
  expect(reports.filter((name) => !read("docs/reference/reports.md").includes(name))).toEqual([]);
});
