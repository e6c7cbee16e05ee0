import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { activityRecord } from "../../src/evidence/build.js";
import { link, open } from "../../src/evidence/rdf.js";
import { readAnswer } from "../../src/operations/answer.js";
import { withRelativePaths } from "../../src/secrets/paths.js";
import { publish, scrub, scrubJson, scrubSettings, withhold } from "../../src/secrets/scrub.js";
import { citableUrl, distinctUrl, publicArgument, publicUrl } from "../../src/secrets/urls.js";

const SECRET = `pä ss/"w+rd&<9>'~😀`;
const base64 = (plain: string): string => Buffer.from(plain).toString("base64");
const ORDINARY = { ONE: "1", ON: "true", LANG: "en", MODE: "assay", SIZE: "4096", BASE: "http://example.org/" };
withhold(
  { kind: "password", value: SECRET },
  { kind: "password", value: "dba" },
  { kind: "token", name: "USE_TOKEN", value: "1" },
  ...Object.entries(ORDINARY).map(([name, value]) => ({ kind: "value" as const, name, value })),
);

describe("a secret", () => {
  const json = JSON.stringify(SECRET).slice(1, -1);
  const ascii = json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  it.each([
    SECRET,
    encodeURIComponent(SECRET),
    encodeURIComponent(encodeURIComponent(SECRET)),
    encodeURIComponent(SECRET).toLowerCase(),
    encodeURI(SECRET),
    new URLSearchParams({ s: SECRET }).toString().slice(2),
    json,
    JSON.stringify(json).slice(1, -1),
    ascii.replaceAll("/", "\\/"),
    SECRET.replace("&", "&amp;")
      .replace("<", "&lt;")
      .replace(">", "&gt;")
      .replace('"', "&quot;")
      .replace("'", "&#x27;"),
    base64(SECRET),
    Buffer.from(SECRET).toString("base64url"),
  ])("is found as %s", (spelt) => {
    for (const origin of ["data", "message", "echo"] as const) expect(scrub(`(${spelt})`, origin)).toBe("(***)");
  });

  it.each(["a", "an", "ann"])("is found in Basic's token after the user %s", (user) => {
    expect(scrub(`Basic ${base64(`${user}:${SECRET}`)}`, "data")).toMatch(/^Basic \w{0,5}\*\*\*$/);
  });

  it("leaves no half in a parser's complaint", () => {
    const reply = { seconds: 1, mediaType: "application/json", body: Buffer.from(`${SECRET} is not known here`) };
    expect(() => readAnswer(reply, "select")).toThrow(/^(?!.*pä).*not valid SPARQL JSON/);
  });

  it("is found at any length", () => {
    const long = "x/".repeat(20_000);
    withhold({ kind: "token", value: long });
    expect(scrub(`a ${long} b`, "message")).toBe("a *** b");
  });
});

describe("an ordinary value", () => {
  it("changes no hash, number, IRI or datum of a record", () => {
    const fields = {
      "assay:contentHash": `rdf1:${"1dba4096".repeat(8)}`,
      "assay:seed": "1",
      "assay:cores": 4096,
      "assay:about": link("http://example.org/dba/en/1"),
      "assay:template": 'SELECT * { <http://example.org/dba?LANG=en> ?p "dba"@en, true, 1 }',
      "assay:message": "graph-assay: 1 of 4096 rows has <http://example.org/dba> and true in en",
    };
    const record = activityRecord(fields);
    for (const [name, value] of Object.entries(fields))
      expect(open(record).at(name as "assay:seed")).toBe(String(value));
    expect(record.text).not.toContain("***");
  });

  it("is masked in a system's words beside its name, or if it is a password", () => {
    expect(scrub('line 1: LANG=en {"SIZE":"4096"} dba, feedback, true', "echo")).toBe(
      'line 1: LANG=*** {"SIZE":"***"} ***, feedback, true',
    );
  });

  it("stays where it is also the system's name", () => {
    withhold({ kind: "password", name: "PW", value: "neo4j" });
    publish("neo4j");
    expect(scrub("neo4j: PW=neo4j", "echo")).toBe("neo4j: PW=***");
  });
});

it.each([
  ["jdbc:x://h;user=a;password=abc;ssl=1", "jdbc:x://h;user=a;password=***;ssl=1"],
  ["postgres://a:abc@h/db?k=v", "postgres://h/db?k=***"],
  ['-Dssl.keyStorePassword="a b" -Xmx8g', '-Dssl.keyStorePassword="***" -Xmx8g'],
  ['["run","--api-key","abc","--port","{port}"]', '["run","--api-key","***","--port","{port}"]'],
  ["curl -s -u a:abc -H 'Authorization: Bearer abc'", "curl -s -u a:*** -H 'Authorization: Bearer ***'"],
  ['run --password "$PW" http://h:{port}/?graph={graph}', 'run --password "$PW" http://h:{port}/?graph={graph}'],
  ["docker run --user 7:7 --tokenizer simple", "docker run --user 7:7 --tokenizer simple"],
])("shows the setting %s as %s", (options, shown) => {
  expect(scrubSettings({ options }).options).toBe(shown);
});

describe("a URL", () => {
  it("shows only the parameters that are marked", () => {
    const url = "http://ann:it's@h/q?db=a&default&k=v&0123456789abcdef#public=db&access_token=t";
    expect(publicUrl(url)).toBe("http://h/q?db=a&default&k=***&***#public=db");
    expect(citableUrl(url)).toBe("http://h/q?db=a&default");
    expect(publicArgument("--system=http://ann:12/x@h/")).toBe("--system=***");
  });

  it("keeps systems apart by a withheld value, but not by a password", () => {
    const [a, b] = [distinctUrl("http://h/q?db=a"), distinctUrl("http://h/q?db=b")];
    expect(a).toMatch(/^http:\/\/h\/q\?db=\*\*\*#withheld=[0-9a-f]{6}$/);
    expect([a === b, distinctUrl(a), scrubSettings({ a })]).toEqual([false, a, { a }]);
    expect(distinctUrl("http://u:one@h/q?password=one")).toBe("http://h/q?password=***");
    expect(scrubSettings({ peer: "http://h/?db=a" })).not.toEqual(scrubSettings({ peer: "http://h/?db=b" }));
  });
});

it("makes paths relative, and leaves URLs and the paths of JSON output alone", () => {
  const [own, home] = [join(process.cwd(), "a"), join(homedir(), "elsewhere")];
  expect(withRelativePaths(`at ${own}, -I${home} (/Users/bob/x) <${pathToFileURL(own)}>`)).toBe(
    "at ./a, -I~/elsewhere (~/x) <file:///***/a>",
  );
  expect(withRelativePaths(`http://h${own} http://h/home/page`)).toBe(`http://h${own} http://h/home/page`);
  expect(JSON.parse(JSON.stringify({ path: own, message: own }, scrubJson))).toEqual({ path: own, message: "./a" });
});
