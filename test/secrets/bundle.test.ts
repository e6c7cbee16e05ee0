import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import { expect, it, onTestFinished } from "vitest";
import { systemRecord } from "../../src/evidence/records/things.js";
import { decodeSamples } from "../../src/evidence/samples.js";
import { packageFile } from "../../src/package.js";
import { loadConfig } from "../../src/systems/config.js";
import { resolveSystem } from "../../src/systems/resolve.js";
import { runAssay, scratch } from "../support/cli.js";
import { plain, startEndpoint } from "../support/endpoint.js";
import { when } from "../support/endpoint-faults.js";

/** Each secret holds this, which no encoding but base64 changes. */
const MARK = "zqplant";
const secret = (name: string): string => `${MARK}${name}/+ "7&`;
const word = (name: string): string => `${MARK}-${name}-7`;
const inBase64 = [0, 1, 2].map((offset) => btoa(" ".repeat(offset) + MARK).slice(offset * 2, 9));

/** The text of a file, and of whatever is packed in it. */
async function textsOf(name: string, bytes: Uint8Array): Promise<[string, string][]> {
  const raw = Buffer.from(bytes).toString("latin1");
  if (raw.startsWith("PAR1")) return [[name, raw + JSON.stringify(await decodeSamples(bytes))]];
  if (raw.startsWith("\x1f\x8b")) return textsOf(name, gunzipSync(bytes));
  if (!raw.startsWith("PK")) return [[name, raw]];
  return (await Promise.all(Object.entries(unzipSync(bytes)).map((entry) => textsOf(...entry)))).flat();
}

it("leaves no planted secret or private path in a bundle, a report, a record or the output", async () => {
  const home = join(scratch(), `${MARK}home`);
  const cwd = join(home, "work", `${MARK}project`);
  const store = await startEndpoint({
    fault: when(
      ({ text }) => text.includes("urn:crash"),
      ({ parameters }) => plain(500, `${parameters.get("tenant")} Basic ${btoa(`ann:${secret("auth")}`)}`),
    ),
  });
  onTestFinished(() => store.close());
  const program = {
    env: { PLAIN: MARK, LICENCE: secret("env"), ONE: 1, ON: true, LANGUAGE: "en", THREADS: 4 },
    secretEnv: ["HELD"],
    publicEnv: ["THREADS"],
    configuration: {
      adminPassword: secret("setting"),
      jdbc: `jdbc:x://h;password=${word("jdbc")}`,
      peer: `https://bob:${word("peer")}@h/?sig=${word("sig")}`,
      files: join(cwd, "db"),
      keys: join(home, ".keys"),
    },
  };
  const systems = {
    adapter: { command: [process.execPath, "leaky.mjs"], ...program },
    server: {
      start: [process.execPath, join(cwd, "leaky.mjs"), "crash", "--password", word("flag")],
      queryUrl: `http://127.0.0.1:{port}/sparql?k=${word("k")}`,
      ...program,
    },
    endpoint: {
      queryUrl: `${store.url}?infer=false&tenant=${encodeURIComponent(secret("tenant"))}#public=infer`,
      auth: { type: "basic", user: "ann", passwordEnv: "AUTH" },
    },
  };
  const files = {
    "assay.yaml": JSON.stringify({ systems }),
    "data.nt": '<urn:s> <urn:p> "1 true en"@en .\n',
    "q/a-wrong.rq": "SELECT ?o { ?s ?p ?o }",
    "q/b-crash.rq": "SELECT ?o { <urn:crash> ?p ?o }",
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  copyFileSync(packageFile("test/secrets/leaky.mjs"), join(cwd, "leaky.mjs"));
  const inherited = { INHERITED: word("inherited"), INHERITED_TOKEN: word("token") };
  const env = { HOME: home, HELD: secret("held"), AUTH: secret("auth"), ...inherited };
  const assay = async (code: number, ...args: string[]): Promise<string> => {
    const { stdout, stderr, ...ended } = await runAssay(args, { cwd, env });
    expect(ended.code, stderr).toBe(code);
    return stdout + stderr;
  };

  const source = `https://example.org/data.nt?v=2&dl=${word("source")}#public=v`;
  expect(await assay(0, "dataset", "import", "data.nt", "--source", source)).toContain("may hold a secret");
  const byUrl = store.urlOf(`/sparql?tenant=${word("url")}`, `${word("user")}:${word("password")}`);
  const names = [...Object.keys(systems), byUrl].flatMap((name) => ["--system", name]);
  const output = await assay(1, "run", "queries", "q", "--data", "data.nt", "--samples", "1", "--json", ...names);
  await Promise.all([
    assay(0, "export", "--out", "bundle.zip"),
    assay(0, "report", "--format", "html", "--out", "report.html"),
  ]);
  await assay(0, "verify", "bundle.zip");

  const stored = ["records", "blobs"].flatMap((folder) =>
    readdirSync(join(cwd, "assay-ledger", folder)).map((name) => join("assay-ledger", folder, name)),
  );
  const read = (name: string): Promise<[string, string][]> => textsOf(name, readFileSync(join(cwd, name)));
  const [bundle = [], ...others] = await Promise.all(["bundle.zip", "report.html", ...stored].map(read));
  const leak = new RegExp(`.{0,80}(${[MARK, ...inBase64].join("|")}).{0,40}`, "g");
  // The path of the data is for a script to open.
  const printed = output.replace(/"path": ".*"/g, "");
  const leaks = [...bundle, ...others.flat(), ["output", printed]].flatMap(([name, text = ""]) =>
    (text.match(leak) ?? []).map((found) => `${name}: ${found}`),
  );
  expect(leaks).toEqual([]);

  const bundled = bundle.map(([, text]) => text).join("\n");
  for (const kept of [
    "in ./db, with ~/.keys and INHERITED=***",
    "exited with code 7",
    "Server Error: *** Basic ***",
    '"value":"*** ***"',
    '"value":"1 true en","xml:lang":"en"',
    "infer=false&tenant=***",
    '"env THREADS"',
    "<https://example.org/data.nt?v=2>",
  ]) {
    expect(bundled.includes(kept), kept).toBe(true);
  }
});

it.each([
  (value: string) => ({ command: [process.execPath], env: { MODE: value } }),
  (value: string) => ({ start: "true", queryUrl: "http://127.0.0.1:{port}/", env: { MODE: value } }),
  (value: string) => ({ queryUrl: `http://store.test/?db=${value}` }),
  (value: string) => ({ queryUrl: `http://${value}:pw@store.test/` }),
  (value: string) => ({ queryUrl: "http://store.test/", configuration: { apiKey: value } }),
])("records two systems that differ only in a withheld value as two (%#)", async (entryWith) => {
  const path = join(scratch(), "assay.yaml");
  const nodes: string[] = [];
  for (const value of ["a", "b", "a"]) {
    writeFileSync(path, JSON.stringify({ systems: { mine: entryWith(value) } }));
    const { disclosure, managed } = await resolveSystem("mine", await loadConfig(path));
    nodes.push(systemRecord(disclosure, managed).node);
  }
  expect(nodes.map((node) => nodes.indexOf(node))).toEqual([0, 1, 0]);
});
