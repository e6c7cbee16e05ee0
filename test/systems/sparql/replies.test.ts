import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import { checkReply } from "../../../src/operations/check.js";
import { SPILL } from "../../../src/operations/spill.js";
import { SparqlClient } from "../../../src/systems/sparql/client.js";
import { integer, type Term, text, XSD } from "../../../src/terms.js";
import { type Fault, plain } from "../../support/endpoint.js";
import { compressed } from "../../support/endpoint-faults.js";
import { run, serve } from "../../support/queries-run.js";

const DATA = '<urn:a> <urn:b> "é" .\n';
const SELECT = { form: "select", text: "SELECT ?o { ?s ?p ?o }" } as const;
const XML = `\n<sparql><head><variable name="o"/></head><results><result><binding name="o"><literal>é</literal></binding></result></results></sparql>`;
const FILES = {
  "rows.rq": SELECT.text,
  "rows.srx": XML,
  "graph.rq": "CONSTRUCT WHERE { ?s ?p ?o }",
  "graph.nt": DATA,
  "yes.rq": "ASK { ?s ?p ?o }",
  "yes.srj": '{"boolean":true}',
};

async function outcomes(fault: Fault, files: Record<string, string> = FILES) {
  const [operations = {}] = await run(files, { systems: [(await serve(fault, DATA))[0]] });
  return Object.values(operations).map(({ outcome, deviations }) => [outcome, ...deviations].join(": "));
}

async function connect(fault: Fault, maxReplyBytes?: number) {
  const [, endpoint] = await serve(fault, DATA);
  const client = new SparqlClient({ queryUrl: endpoint.url, maxReplyBytes });
  onTestFinished(() => client.close().then(() => {}));
  return client;
}

describe("a compressed reply", () => {
  it.each([
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["br", brotliCompressSync],
  ])("is correct in %s, and recorded as such", async (coding, encode) => {
    expect(await outcomes(compressed(coding, encode))).toEqual(
      Array(3).fill(`correct: the reply came compressed (${coding})`),
    );
  });

  it.each([
    ["long once inflated", 9, 1],
    ["long as it comes, and sent to a file", 0, 0],
  ])("is spilled when it is %s", async (_name, level, memoryShare) => {
    Object.assign(SPILL, { aboveBytes: 5000, memoryShare });
    const fault = compressed("gzip", (body) => gzipSync(" ".repeat(1e6) + body, { level }));
    const reply = await (await connect(fault, 1e4)).prepare({ ...SELECT, user: "confined" })(20);
    expect(reply.inflatingSeconds).toBeGreaterThan(0);
    expect(JSON.parse(String(await reply.spill?.whole())).results.bindings).toMatchObject([{ o: { value: "é" } }]);
  });

  it("is inflated no further than a plain one is kept", async () => {
    const bomb = gzipSync(Buffer.alloc(5e6));
    const client = await connect(
      compressed("gzip", () => bomb),
      1e5,
    );
    await expect(client.send(SELECT, 20)).rejects.toThrow(/inflates to more than the 100,000 bytes/);
    Object.assign(SPILL, { aboveBytes: 1e4, mostBytes: 1e6 });
    await expect(client.prepare({ ...SELECT, user: "confined" })(20)).rejects.toMatchObject({ name: "HarnessFault" });
  });

  it.each([
    ["gzip", (body: string) => gzipSync(body).subarray(0, -9), /is cut off or is not valid gzip/],
    ["zstd", Buffer.from, /compressed with zstd/],
  ])("is the store's error when its %s cannot be read", async (coding, encode, message) => {
    const sent = (await connect(compressed(coding, encode))).send(SELECT, 20);
    await expect(sent).rejects.toMatchObject({ outcome: "error", message: expect.stringMatching(message) });
  });

  it.each([
    [503, "Query timed out", /its own time limit/],
    [400, "bad syntax ".repeat(1e5), /400 Bad Request: bad syntax/],
  ])("keeps the words of a refusal with %i", async (status, body, message) => {
    const client = await connect((call) =>
      compressed("gzip", gzipSync)({ ...call, honest: () => plain(status, body) }),
    );
    await expect(client.send(SELECT, 20)).rejects.toThrow(message);
  });
});

describe("a reply without a media type", () => {
  const bare = (body: string) => ({ status: 200, headers: {}, body });
  const noted = (type: string) => `correct: the reply named no media type, and was read as ${type}`;

  it("is read as what was asked for", async () => {
    const fault: Fault = ({ text, honest }) => bare(text === SELECT.text ? XML : honest().body);
    const types = ["text/turtle", "application/sparql-results+xml", "application/sparql-results+json"];
    expect(await outcomes(fault)).toEqual(types.map(noted));
  });

  it("is read when it is long, too", async () => {
    SPILL.aboveBytes = 100;
    const found = await outcomes(() => bare(XML), { "rows.rq": SELECT.text, "rows.srx": XML });
    expect(found).toEqual([noted("application/sparql-results+xml")]);
  });

  it("is an error if it is a page", async () => {
    expect(await outcomes(() => bare("<html>Sign in</html>"))).toEqual(["error", "error", "error"]);
  });
});

describe("an ASK that is answered with a table", () => {
  const table = (name: string, cells: readonly Term[]): string => {
    const bindings = cells.map((cell) => {
      const [, value, datatype] = /^"(.*)"(?:\^\^<(.*)>)?$/.exec(cell) ?? [];
      return { [name]: { type: "literal", value, datatype } };
    });
    return JSON.stringify({ head: { vars: [name] }, results: { bindings } });
  };
  const DEVIATION = "the ASK was answered with a table, not a boolean";

  it.each([
    ["__ASK_RETVAL", [integer(1)], "correct"],
    ["__ask_retval", [text("1")], "correct"],
    ["answer", [`"true"^^<${XSD}boolean>`], "correct"],
    ["__ASK_RETVAL", [integer(0)], "wrong"],
    ["__ASK_RETVAL", [], "wrong"],
    ["__ASK_RETVAL", [integer(2)], "error"],
    ["__ASK_RETVAL", [integer(1), integer(1)], "error"],
    ["count", [integer(1)], "error"],
    ["s", [], "error"],
  ])("of ?%s with %j is %s where true is right", (name, cells, outcome) => {
    const reply = { seconds: 1, mediaType: "application/json", body: Buffer.from(table(name, cells)) };
    const verdict = checkReply(reply, "ask", { rule: "boolean", value: true });
    expect(verdict).toMatchObject({ outcome, ...(outcome === "correct" && { deviations: [DEVIATION] }) });
  });

  it("is noted for a user's query", async () => {
    const fault = () => plain(200, table("__ASK_RETVAL", []), { "content-type": "application/json" });
    const files = { "no.rq": "ASK { ?s ?s ?s }", "no.srj": '{"boolean":false}' };
    expect(await outcomes(fault, files)).toEqual([`correct: ${DEVIATION}`]);
  });
});

it("states the charset of a form", async () => {
  const client = await connect(({ request }) => plain(200, request.headers["content-type"] ?? ""));
  expect(String((await client.send(SELECT, 20)).body)).toBe("application/x-www-form-urlencoded; charset=UTF-8");
});
