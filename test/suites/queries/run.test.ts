import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { workloadRecords } from "../../../src/evidence/records/things.js";
import { KEPT_ROWS } from "../../../src/operations/expected.js";
import { SPILL } from "../../../src/operations/spill.js";
import { integer } from "../../../src/terms.js";
import { jsonReply, xmlReply } from "../../operations/replies.js";
import { runAssay, scratch } from "../../support/cli.js";
import { type Fault, plain } from "../../support/endpoint.js";
import { named, run, serve, trialOf } from "../../support/queries-run.js";
import { folderOf } from "./files.js";

const TURTLE = "<urn:a> <urn:n> 1 . <urn:b> <urn:n> 2 . <urn:c> <urn:n> 3 .";
const data = join(folderOf({ "data.ttl": TURTLE }), "data.ttl");
const ALL = "SELECT ?s { ?s <urn:n> ?n }";
const BUMP = "DELETE { ?s <urn:n> 1 } INSERT { ?s <urn:n> 9 } WHERE { ?s <urn:n> 1 }";
describe("a user's queries", () => {
  it("have one workload however the files were saved, and another for other parameters", async () => {
    const [system] = await serve();
    const node = async (files: Record<string, string>): Promise<string> =>
      workloadRecords((await trialOf(files, { systems: [system] })).choice).workload.node;
    const clean = { "q.rq": "PREFIX : <urn:>\nASK { ?s :n $n }\n", "q.csv": "n\n1\n2\n" };
    const saved = {
      "q.RQ": "\ufeff# why\r\nPREFIX : <urn:>\r\n\r\nASK { ?s :n $n } # so",
      "q.CSV": "\ufeffn\r\n1\r\n\r\n2",
    };
    expect(await node(saved)).toBe(await node(clean));
    expect(await node({ ...clean, "q.csv": "n\n1\n3\n" })).not.toBe(await node(clean));
  });

  it("are held to expected files, else to the reference, which judges an oracle too", async () => {
    const [[system], [oracle]] = [await serve(), await serve()];
    const number = (value: number): Buffer => xmlReply(["n"], [[integer(value)]]).body;
    const files = {
      "my folder/all.sparql": ALL,
      "row.rq": "SELECT ?n { $s <urn:n> ?n }",
      "row.csv": "s\nurn:a\nurn:b",
      "row.1.srx": number(1),
      "row.2.srx": number(2),
      "drawn.rq": "ASK { ?s <urn:n> 1 }",
      "drawn.params.rq": ALL,
      "graph.rq": "CONSTRUCT WHERE { ?s ?p 1 }",
      "graph.ttl": "<urn:b> <urn:n> 1 .",
    };
    const [other, own] = await run(files, { data, systems: [system, oracle], oracle });
    const outcomes = { row: "correct", graph: "wrong", "my folder/all": "correct", drawn: "correct" };
    const expected = Object.fromEntries(Object.entries(outcomes).map(([name, outcome]) => [name, { outcome }]));
    expect([other, own]).toMatchObject([expected, expected]);
  });

  it("run in a vendor's syntax, unchanged, though the oracle fails them", async () => {
    const text = `DEFINE sql:x 1 ${ALL}`;
    const vendor: Fault = (call) =>
      call.text === text
        ? plain(200, '{"head":{"vars":["s"]},"results":{"bindings":[]}}', { "content-type": "application/json" })
        : call.honest();
    const [[system, endpoint], [oracle]] = [await serve(vendor), await serve()];
    const [{ q } = {}] = await run(
      { "q.rq": text, "u.ru": "CLEAR ALL" },
      { data, systems: [system], oracle, allowUpdates: true },
    );
    expect(q).toMatchObject({ outcome: "unchecked", rewrites: [{ name: "default-graph-uri" }] });
    expect(q?.checking?.[0]).toMatch(/the oracle .* gave no answer/);
    expect(endpoint.calls.find((call) => call.text === text)?.parameters.get("default-graph-uri")).toBeTruthy();
    expect(endpoint.calls.some((call) => call.text.includes("CLEAR ALL"))).toBe(false);
  });

  it("need --data on a system that starts empty", async () => {
    await expect(trialOf({ "q.rq": ALL }, { systems: [await named("oxigraph")] })).rejects.toThrow(/--data is missing/);
  });

  it("show where systems disagree", async () => {
    const [[one], [two]] = [await serve(undefined, TURTLE), await serve(undefined, TURTLE.replace("urn:c", "urn:d"))];
    const folder = folderOf({ "differs.rq": ALL, "same.rq": "SELECT ?n { ?s ?p ?n }" });
    const cwd = scratch();
    const args = ["run", "queries", folder, "--system", one.name, "--system", two.name, "--quick", "--json"];
    const { code, stdout } = await runAssay(args, { cwd });
    const { runs } = JSON.parse(stdout);
    expect([code, runs[0].dataset.contentHash, runs[0].dataset.id]).toEqual([0, null, runs[1].dataset.id]);
    expect(runs[0].operations).toMatchObject([{ disagreesWith: [two.name] }, { disagreesWith: [] }]);
    const report = await runAssay(["report", "disagreements"], { cwd });
    expect(report.stdout.match(/differs|same/g)).toEqual(["differs", "differs"]);
  });
});

describe("a user's updates", () => {
  it.each([undefined, data])("never reach an endpoint unless allowed (data: %#)", async (file) => {
    const [system, endpoint] = await serve(undefined, TURTLE);
    const [{ u } = {}] = await run(
      { "u.ru": BUMP, "a.rq": "ASK {}" },
      { data: file, systems: [system], oracle: system },
    );
    expect(u).toMatchObject({ outcome: "unsupported", message: expect.stringContaining("--allow-updates") });
    expect(endpoint.calls.filter(({ text }) => text.includes("DELETE"))).toEqual([]);
  });

  it("never touch what an endpoint holds, even when allowed", async () => {
    const [system, endpoint] = await serve(undefined, TURTLE);
    const before = endpoint.quads();
    const files = { "a.ru": "DELETE WHERE { ?s ?p ?o }", "b.rq": ALL };
    await expect(run(files, { systems: [system], allowUpdates: true })).rejects.toThrow(/--allow-updates needs --data/);
    expect(endpoint.calls).toEqual([]);
    const [operations] = await run(files, { data, systems: [system], allowUpdates: true });
    expect(operations).toMatchObject({ a: { outcome: "correct" }, b: { rows: 3 } });
    expect(endpoint.quads()).toEqual(before);
  });

  it("are checked by the state they leave, and each meets the data as loaded", async () => {
    const [lazy, endpoint] = await serve((call) => (call.text.includes("DELETE") ? plain(200, "") : call.honest()));
    const [[honest], [oracle]] = [await serve(), await serve()];
    const files = {
      "bump.ru": BUMP,
      "move.ru": "DELETE { ?s ?p ?n } INSERT { ?s ?p ?m } WHERE { ?s ?p ?n BIND (?n + 1 AS ?m) }",
    };
    const [wrong, right] = await run(files, { data, systems: [lazy, honest], oracle, allowUpdates: true });
    expect(wrong?.bump).toMatchObject({ outcome: "wrong", message: expect.stringContaining("reading back") });
    expect(right).toMatchObject({ bump: { outcome: "correct", samples: 2 }, move: { outcome: "correct", samples: 2 } });
    expect(endpoint.quads()).toEqual([]);
  });
});

describe("long answers", () => {
  const digits = "{ 0 1 2 3 4 5 6 7 8 9 }";
  const where = `{ VALUES ?a ${digits} VALUES ?b ${digits} VALUES ?c ${digits} }`;
  const rows = Array.from({ length: 1000 }, (_, n) =>
    [n % 10, Math.floor(n / 10) % 10, Math.floor(n / 100)].map(integer),
  );
  const select = `SELECT ?a ?b ?c ${where}`;
  const lower = (): void => {
    Object.assign(SPILL, { aboveBytes: 1000 });
    Object.assign(KEPT_ROWS, { always: 10 });
  };

  it("are compared by digest, over HTTP and the line protocol", async () => {
    lower();
    const [[endpoint], [oracle]] = [await serve(), await serve()];
    const files = {
      "json.rq": select,
      "json.srj": jsonReply(["a", "b", "c"], rows).body,
      "xml.rq": select,
      "xml.srx": xmlReply(["a", "b", "c"], rows.with(5, rows[6] ?? [])).body,
      "graph.rq": `CONSTRUCT { <urn:s> <urn:p> ?n } { { ${select} } BIND (?a * 100 + ?b * 10 + ?c AS ?m) VALUES ?d { 0 500 } BIND (?m + ?d AS ?n) }`,
    };
    for (const operations of await run(files, { data, systems: [endpoint, await named("oxigraph")], oracle })) {
      expect(operations).toMatchObject({
        json: { outcome: "correct", rows: 1000 },
        xml: { outcome: "wrong", message: expect.stringContaining("not the right ones") },
        graph: { outcome: "correct", rows: 1500 },
      });
    }
  });

  it.each([
    [jsonReply(["a", "b", "c"], rows.slice(0, 500)).body.toString(), /500 of 1,000 rows, which looks like a row cap/],
    [jsonReply(["a", "b", "c"], rows).body.toString().slice(0, -2), /cut off/],
  ])("fail when they are cut short: %#", async (body, message) => {
    lower();
    const cut: Fault = (call) =>
      call.text === select ? plain(200, body, { "content-type": "application/json" }) : call.honest();
    const [[system], [oracle]] = [await serve(cut), await serve()];
    const [{ q } = {}] = await run({ "q.rq": select }, { systems: [system], oracle });
    expect(q?.message).toMatch(message);
  });
});
