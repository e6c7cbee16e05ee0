// Fills dist/bundled with the libraries of which we use one file's worth, so that users need not install their packages.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { build } from "rolldown";

const OUT = "dist/bundled";
/** The code takes each as `#bundled/NAME`. */
const LIBRARIES = [
  "@observablehq/plot",
  "graphology",
  "graphology-communities-louvain",
  "graphology-layout-forceatlas2",
  "linkedom",
];
/** Single modules. Every command that reads a record needs these, and unbundled they are some fifty files to load. */
const MODULES = ["rdf-ext/DataFactory.js", "rdf-ext/DatasetFactory.js", "grapoi/Grapoi.js"];
const YASGUI = "node_modules/@zazuko/yasgui";

const jsonIn = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

/** Some packages' folders, and those of all that they depend on. */
function withDependencies(roots) {
  const folders = new Set(roots);
  for (const folder of folders) {
    for (const name of Object.keys(jsonIn(folder, "package.json").dependencies ?? {})) {
      const places = createRequire(resolve(folder, "package.json")).resolve.paths(`${name}/`);
      folders.add(places.map((place) => join(place, name)).find(existsSync));
    }
  }
  return [...folders];
}

function licenceOf(folder) {
  const { name, version, license, author } = jsonIn(folder, "package.json");
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  // What is in the public domain needs no notice.
  if (texts.length === 0 && license !== "CC0-1.0") {
    if (!author) throw new Error(`${name} has no licence file, and names no author`);
    const terms = readFileSync(`scripts/licences/${license}.txt`, "utf8").trim();
    texts.push(`Copyright (c) ${author.name ?? author}\n\n${terms}`);
  }
  return [`===== ${name} ${version} =====`, ...texts].join("\n\n");
}

mkdirSync(OUT, { recursive: true });
for (const file of ["yasgui.min.js", "yasgui.min.css"]) copyFileSync(join(YASGUI, "build", file), join(OUT, file));
for (const name of LIBRARIES) {
  const output = { file: join(OUT, `${name}.cjs`), format: "cjs", exports: name === "graphology" ? "named" : "auto" };
  // linkedom does without canvas.
  await build({ input: name, platform: "node", external: ["canvas"], output });
}
const reached = [];
for (const name of MODULES) {
  const output = { file: join(OUT, name.replace(/js$/, "mjs")), paths: { "readable-stream": "node:stream" } };
  const built = await build({ input: name, platform: "node", external: ["readable-stream"], output });
  reached.push(...built.output[0].moduleIds);
}
const folders = withDependencies([YASGUI, ...LIBRARIES.map((name) => join("node_modules", name))]);
folders.push(...reached.flatMap((file) => /.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0] ?? []));
writeFileSync(join(OUT, "LICENCES.txt"), `${[...new Set(folders.map(licenceOf))].sort().join("\n\n\n")}\n`);
