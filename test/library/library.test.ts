import { execFile } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import {
  generateGraph,
  generateRemark,
  listDatasets,
  type ProgressEvent,
  query,
  report,
  run,
} from "../../src/index.js";
import { packageFile } from "../../src/package.js";
import { scratch } from "../support/cli.js";
import { blocks } from "../support/manual.js";
import { serve } from "../support/queries-run.js";

const PAGE = "docs/reference/library.md";

/** A user's project that has the package installed. */
function project(): string {
  const folder = scratch();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(packageFile(), join(folder, "node_modules", "graph-assay"));
  symlinkSync(packageFile("node_modules", "@types"), join(folder, "node_modules", "@types"));
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  return folder;
}

it("runs the manual's examples, which print what their comments say", async () => {
  const cwd = project();
  const examples = blocks(PAGE, "js");
  for (const [at, code] of examples.entries()) writeFileSync(join(cwd, `${at}.js`), code);
  writeFileSync(join(cwd, "all.js"), examples.map((_, at) => `await import("./${at}.js");`).join("\n"));
  const said = [...examples.join("").matchAll(/; \/\/ (.*)/g)].map(([, line]) => `${line}\n`);
  expect(said.length).toBeGreaterThan(5);
  expect(await promisify(execFile)(process.execPath, ["all.js"], { cwd })).toEqual({
    stdout: said.join(""),
    stderr: "",
  });
});

it("has types that take each suite's options, and refuse others", async () => {
  const cwd = project();
  copyFileSync(packageFile("test/library/types.ts"), join(cwd, "types.ts"));
  for (const [at, code] of blocks(PAGE, "ts").entries()) writeFileSync(join(cwd, `${at}.ts`), code);
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: "nodenext", types: ["node"] };
  writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  const compiled = await promisify(execFile)(packageFile("node_modules/.bin/tsc"), [], { cwd }).catch((error) => error);
  expect([compiled.stdout, compiled.code]).toEqual(["", undefined]);
});

it("has types that need no more than an install has", async () => {
  const cwd = project();
  const installed = join(cwd, "node_modules", "graph-assay");
  rmSync(installed);
  const isTypes = (path: string): boolean => !extname(path) || path.endsWith(".d.ts");
  cpSync(packageFile("dist/src"), join(installed, "dist/src"), {
    recursive: true,
    filter: (path) => isTypes(basename(path)),
  });
  copyFileSync(packageFile("package.json"), join(installed, "package.json"));
  rmSync(join(cwd, "node_modules", "@types"));
  const { dependencies } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  for (const name of [...Object.keys(dependencies), "@types/node"]) {
    mkdirSync(dirname(join(cwd, "node_modules", name)), { recursive: true });
    symlinkSync(packageFile("node_modules", name), join(cwd, "node_modules", name));
  }
  copyFileSync(packageFile("test/library/types.ts"), join(cwd, "types.ts"));
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", types: ["node"] };
  writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  const compiled = await promisify(execFile)(packageFile("node_modules/.bin/tsc"), [], { cwd }).catch((error) => error);
  expect([compiled.stdout, compiled.code]).toEqual(["", undefined]);
});

it("loads no suite, system, runner or generator when it is imported", () => {
  const files = new Set([packageFile("dist/src/index.js")]);
  for (const file of files) {
    for (const [, path] of readFileSync(file, "utf8").matchAll(/^(?:import|export) (?:.* from )?"(\.[^"]+)"/gm))
      files.add(join(dirname(file), path));
  }
  expect(files).toContain(packageFile("dist/src/evidence/ledger.js"));
  expect(
    [...files].filter((file) => /\/src\/(suites\/.+\/|systems\/|runner\/|datasets\/(?!graph\/graph\.js))/.test(file)),
  ).toEqual([]);
});

it("stops a run when it is aborted, cleans the endpoint, and leaves an interrupted experiment", async () => {
  const [[, endpoint], ledger, controller, reason] = [
    await serve(),
    scratch(),
    new AbortController(),
    new Error("stop"),
  ];
  const onProgress = (event: ProgressEvent): void => {
    if (event.type === "step" && endpoint.store.size > 0) controller.abort(reason);
  };
  const options = { ledger, system: endpoint.url, scale: 0.01, signal: controller.signal, onProgress };
  await expect(run("remark", options)).rejects.toBe(reason);
  expect(endpoint.quads()).toEqual([]);
  expect((await report({ ledger })).experiment).toMatchObject({ verdict: "interrupted" });
});

it.each([
  ["a graph", (options) => generateGraph({ ...options, generator: "graph500", scale: 8 })],
  ["ReMark's data", (options) => generateRemark({ ...options, scale: 0.5 })],
])("tells of generating %s, and records nothing once that is aborted", async (_, generate) => {
  const [ledger, controller, reason, types] = [scratch(), new AbortController(), new Error("stop"), new Set()];
  const onProgress = ({ type }: ProgressEvent): void => {
    types.add(type);
    if (type === "step") controller.abort(reason);
  };
  await expect(generate({ ledger, signal: controller.signal, onProgress })).rejects.toBe(reason);
  expect([...types]).toEqual(["begin", "step", "end"]);
  expect(await listDatasets({ ledger })).toEqual([]);
});

it("refuses a wrong key or format from a program without types", async () => {
  const ledger = scratch();
  await expect(run("remark", { ledger, system: "oxigraph", sample: 1 })).rejects.toThrow("--sample does not go with");
  await expect(query("ASK {}", { ledger, format: "xml" })).rejects.toThrow('there is no format "xml"');
  await expect(query("ASK {}", { ledger, format: "turtle" })).rejects.toThrow("is for CONSTRUCT");
  await expect(report({ ledger })).rejects.toThrow("holds no run");
  expect(await query("CONSTRUCT { <urn:a> <urn:b> 1 } {}", { ledger })).toMatchObject([{ "@id": "urn:a" }]);
});
