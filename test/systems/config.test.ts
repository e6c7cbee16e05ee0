import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, describe, expect, it, vi } from "vitest";
import { InputError } from "../../src/errors.js";
import { publicDisclosure } from "../../src/evidence/records/things.js";
import { packageFile } from "../../src/package.js";
import { type Config, loadConfig } from "../../src/systems/config.js";
import { configJsonSchema } from "../../src/systems/config-schema.js";
import { listSystems, resolveSystem } from "../../src/systems/resolve.js";

const folder = await mkdtemp(join(tmpdir(), "assay-test-"));
const path = join(folder, "assay.yaml");
const NONE: Config = { systems: new Map() };
const URL = "http://127.0.0.1:1/sparql";
const MINE = `systems:\n  mine:\n    queryUrl: ${URL}\n`;

afterAll(() => rm(folder, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

async function configOf(text: string | Buffer): Promise<Config> {
  await writeFile(path, text);
  return loadConfig(path);
}

/** The message and the fix, with the folder left out. */
async function complaintOf(promise: Promise<unknown>): Promise<string> {
  const error = await promise.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  const { message, fix } = error as InputError;
  return `${message} | ${fix}`.replaceAll(`${folder}/`, "");
}

describe("loadConfig", () => {
  it("has a current JSON Schema (renew it with vitest --update)", async () => {
    const schema = `${JSON.stringify(configJsonSchema(), null, 2)}\n`;
    await expect(schema).toMatchFileSnapshot(packageFile("schemas/assay.schema.json"));
  });

  it.each([
    ["as it is", (text: string) => text],
    ["with lone CRs", (text: string) => text.replaceAll("\n", "\r")],
    ["with a BOM and CRLF", (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["with a marker, comments and empty lines", (text: string) => `# mine\n---\n${text.replaceAll("\n", " # x\n\n")}`],
  ])("reads a file %s, with numbers as they were typed", async (_name, save) => {
    const config = await configOf(
      save(`${MINE}    version: 1.10\n    threads: 4\n    configuration: { cache: 010 }\n`),
    );
    expect(config.systems.get("mine")).toMatchObject({ version: "1.10", threads: 4, configuration: { cache: "010" } });
  });

  it.each(["", "# nothing\n", "systems:\n"])("finds no system in %j", async (text) => {
    expect((await configOf(text)).systems.size).toBe(0);
  });

  it.each([
    ["system:\n  a: 1\n", /^assay.yaml:1: system is not a known key \| did you mean systems\?/],
    ["systems:\n  - mine\n", /^assay.yaml:1: systems is not a map/],
    [`systems:\n  mine: http://u:hunter2@h/\n`, /^assay.yaml:2: systems.mine is not a map.*queryUrl/],
    [`systems:\n  mine:\n    query_url: ${URL}\n`, /^assay.yaml:3: systems.mine.query_url .* did you mean queryUrl\?/],
    [`systems:\n  mine:\n    url: ${URL}\n`, /did you mean queryUrl\?/],
    [`systems:\n  mine:\n    updateUrl: ${URL}\n`, /^assay.yaml:2: systems.mine.queryUrl is missing/],
    [`${MINE}    update: ${URL}\n`, /^assay.yaml:4: .* did you mean updateUrl\?/],
    [`${MINE}    updateUrl: u:hunter2@host/x\n`, /^assay.yaml:4: systems.mine.updateUrl is not valid \| .*http:/],
    [`${MINE}    title:\n`, /^assay.yaml:4: systems.mine.title is empty/],
    [`${MINE}    command: [x]\n`, /has both queryUrl and command/],
    [`${MINE}    threads: many\n`, /threads is not valid \| it must be a whole number/],
    [`${MINE}    knownFailures: coauthors\n`, /knownFailures is not valid \| it must be a list/],
    [`${MINE}    auth:\n      type: ntlm\n`, /^assay.yaml:5: systems.mine.auth.type .*basic, digest or bearer/],
    [`${MINE}    auth:\n      type: basic\n      password: hunter2\n`, /^assay.yaml:6: .*auth.password .*passwordEnv/],
    [`${MINE}    auth: { type: basic, user: a, password:hunter2 }\n`, /auth.password is not a known key/],
    [`${MINE}    auth: { type: basic, user: a, passwordEnv: hunter2 }\n`, /passwordEnv is not valid.*environment/],
    [`${MINE}    password: *hunter2\n`, /^assay.yaml:4: not valid YAML/],
    [`${MINE}    password: !hunter2\n`, /^assay.yaml:4: not valid YAML/],
    [`${MINE}    password: "hunter2\n`, /not valid YAML: a quote/],
    [`${MINE}\ttitle: x\n`, /^assay.yaml:4: .*tab \| indent with spaces/],
    [`\`\`\`yaml\n${MINE}\`\`\`\n`, /^assay.yaml:1: .*code fence \| remove/],
    [`${MINE}    title:\u00a0x\n`, /^assay.yaml:4: a no-break/],
    [`${MINE}    configuration:\n      \u00a0\u00a0buffers: 1\n`, /^assay.yaml:5: a no-break/],
    [`${MINE}  mine: {}\n`, /^assay.yaml:4: .*twice/],
    [`systems:\n  "http://u:hunter2@h": {}\n`, /^assay.yaml:2: systems has a name that is not valid/],
    ["systems:\n  mine:\n    command: python3 a.py\n", /command is not valid \| .*\[python3, adapter.py\]/],
    [Buffer.from(`\ufeff${MINE}`, "utf16le"), /is not UTF-8/],
  ])("names the place, the cause and the fix, and no secret: %j", async (text, expected) => {
    const complaint = await complaintOf(configOf(text));
    expect(complaint).toMatch(expected);
    expect(complaint).not.toContain("hunter2");
  });

  it("refuses a named file that is missing", async () => {
    expect(await complaintOf(loadConfig(join(folder, "other.yaml")))).toMatch(/other.yaml: there is no such file/);
  });
});

describe("resolveSystem", () => {
  it("takes credentials out of a URL", async () => {
    const system = await resolveSystem("http://ann:hunter%402@127.0.0.1:1/sparql?db=a&api_key=hunter3", NONE);
    expect(system.name.split("#withheld=")).toEqual([
      `${URL}?db=***&api_key=***`,
      expect.stringMatching(/^[0-9a-f]{6}$/),
    ]);
    expect(system.managed).toBe(false);
    expect(JSON.stringify(system)).not.toMatch(/ann|hunter/);
    expect((await resolveSystem("http://127.0.0.1:1", NONE)).name).toBe("http://127.0.0.1:1");
  });

  it.each(["ann:hunter2@localhost/sparql", "http://ann:hunter2/x@localhost/", "http://ann:12/hunter2@localhost/"])(
    "does not repeat the malformed URL %s",
    async (name) => {
      expect(await complaintOf(resolveSystem(name, NONE))).toMatch(/^(?!.*hunter2).*looks like a URL/);
    },
  );

  it("suggests a name", async () => {
    expect(await complaintOf(resolveSystem("oxygraph", NONE))).toMatch(/did you mean oxigraph\?/);
    expect(await complaintOf(resolveSystem("mien", await configOf(MINE)))).toMatch(/did you mean mine\?/);
    expect(await complaintOf(resolveSystem("constructor", NONE))).toMatch(/use oxigraph, .*comunica, virtuoso/);
  });

  it("discloses an endpoint as it is described", async () => {
    vi.stubEnv("STORE_TOKEN", "hunter2");
    const auth = "    auth: { type: bearer, tokenEnv: STORE_TOKEN }\n";
    const rest = "    title: Mine\n    configuration: { adminPassword: hunter3 }\n    knownFailures: [coauthors]\n";
    const system = await resolveSystem("mine", await configOf(MINE + auth + rest));
    expect(system).toMatchObject({
      knownFailures: ["coauthors"],
      disclosure: { title: "Mine", version: "unknown", configuration: { queryUrl: URL, authentication: "bearer" } },
    });
    expect(JSON.stringify(publicDisclosure(system.disclosure))).not.toContain("hunter");
  });

  it("gives a built-in its known failures, under its own name or another", async () => {
    const config = await configOf("systems:\n  oxigraph: { knownFailures: [a] }\n  other: { builtin: comunica }\n");
    expect(await resolveSystem("oxigraph", config)).toMatchObject({ managed: true, knownFailures: ["a"] });
    expect(await resolveSystem("other", config)).toMatchObject({ name: "other", disclosure: { name: "comunica" } });
  });

  it("finds an adapter from the file's folder", async () => {
    await writeFile(join(folder, "adapter"), "", { mode: 0o755 });
    const config = await configOf("systems:\n  mine: { command: [./adapter, 1] }\n");
    expect(await resolveSystem("mine", config)).toMatchObject({ name: "mine", managed: true });
  });

  it.each([
    [
      `queryUrl: "${URL}", auth: { type: digest, user: a, passwordEnv: UNSET_HERE }`,
      /:2: .*UNSET_HERE, which is not set/,
    ],
    ["command: [./absent]", /:2: systems.mine.command starts with .\/absent/],
    ["builtin: virtuoso, binary: ./absent", /no virtuoso-t.* at absent .*assay systems install virtuoso/],
    ["builtin: jena, home: ./absent", /absent \(from its home setting\) has no lib.*assay systems install jena/],
    ["builtin: virtuosso", /did you mean virtuoso\?/],
    ["builtin: oxigraph, ini: {}", /ini is not an option of oxigraph/],
    ["knownFailures: []", /does not say what it is/],
  ])("explains what is missing for { %s }, and lists it as not available", async (entry, expected) => {
    const config = await configOf(`systems:\n  mine: { ${entry} }\n`);
    expect(await complaintOf(resolveSystem("mine", config))).toMatch(expected);
    const listed = await listSystems(config);
    expect(listed[0]).toMatchObject({ name: "oxigraph", available: true, version: expect.stringMatching(/^\d/) });
    expect(listed.at(-1)).toMatchObject({ name: "mine", available: false, install: expect.stringContaining("; ") });
  });
});
