import { afterEach, beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { checkCount } from "../../src/runner/rdf-checks.js";
import type { Session } from "../../src/runner/session.js";
import { readQueries } from "../../src/suites/queries/folder.js";
import { requestOf } from "../../src/suites/queries/instances.js";
import { lineSystem } from "../../src/systems/line/system.js";
import { endpointAt } from "../../src/systems/sparql/endpoint.js";
import { endpointSystem } from "../../src/systems/sparql/system.js";
import type { Connection, RdfFile } from "../../src/systems/system.js";
import { folderOf } from "../suites/queries/files.js";
import { type EndpointOptions, startEndpoint } from "../support/endpoint.js";
import { sessionOn } from "../support/experiment.js";
import { FOREGROUND, systemOf } from "./commanded/entries.js";
import { failureOf, Yard } from "./managed.js";
import { expectDataset, NAMED, rowsOf, UNNAMED } from "./named-graphs-contract.js";

const AWKWARD = [
  "BASE <http://e/a/b> PREFIX e: <urn:e:> # é",
  "CONSTRUCT {} WHERE {",
  "\te:f\\(x\\) <../p> 1.0E3, +5, 'caf\\u00E9'@en-GB FILTER(?a<?b&&?c>?d) }  ",
  "",
].join("\r\n");
const ALL_NAMED = "SELECT ?o { GRAPH ?g { ?s ?p ?o } }";

/** Declares no named graphs, and answers with the text that it was sent. */
const ECHO = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, op, text, named } = JSON.parse(line);
  const about = { protocol: 1, name: "echo", title: "echo", version: "1", capabilities: ["sparql"] };
  const reply = named ? { error: { message: "given named graphs" } } : op === "hello" ? about : { mediaType: "text/plain", body: text };
  console.log(JSON.stringify({ id, ...reply }));
});`;

let yard: Yard;
beforeEach(() => {
  yard = new Yard();
});
afterEach(() => yard.close());

async function onEndpoint(options?: EndpointOptions) {
  const endpoint = await startEndpoint(options);
  onTestFinished(() => endpoint.close());
  endpoint.store.update('INSERT DATA { <e:theirs> <e:p> "theirs" }');
  return { endpoint, connection: await yard.start(endpointSystem(endpointAt(endpoint.url))) };
}

async function sendAwkward(connection: Connection): Promise<string> {
  const [entry] = readQueries(folderOf({ "q.rq": AWKWARD })).entries;
  if (!entry) throw new Error("no query was read");
  return (await connection.prepare(requestOf(entry, {}, "confined")).send(60)).body.toString();
}

async function counted(connection: Connection, file: RdfFile): Promise<Session> {
  const session = sessionOn(connection, 60);
  await session.load(file);
  await checkCount(session, "after-load", file);
  return session;
}

describe("an endpoint that we did not start", () => {
  it("gets a query byte for byte", async () => {
    const { endpoint, connection } = await onEndpoint();
    await sendAwkward(connection);
    expect(endpoint.calls.at(-1)?.text).toBe(AWKWARD);
  });

  it("gets FROM if it ignores default-graph-uri", async () => {
    const { connection } = await onEndpoint({
      fault: ({ parameters, honest }) => {
        parameters.delete("default-graph-uri");
        return honest();
      },
    });
    await connection.load(yard.file(UNNAMED), 60);
    expect(await rowsOf(connection, "SELECT ?o { ?s <e:p> ?o }")).toEqual(["d"]);
  });

  it("gets only the default graph, and no time for that part of a load", async () => {
    const { endpoint, connection } = await onEndpoint();
    const { figures, tally } = await counted(connection, yard.dataset(UNNAMED, NAMED));
    expect([figures.triplesCounted, figures.loadSeconds, tally.taints]).toEqual([2, undefined, []]);
    expect(endpoint.quads()).toHaveLength(3);
    expect(await rowsOf(connection, "SELECT ?o { ?s <e:p> ?o }")).toEqual(["d"]);
    expect(await failureOf(rowsOf(connection, ALL_NAMED))).toMatchObject({ outcome: "unsupported" });
  });
});

it("sends an adapter a query byte for byte, and no named graphs unless it declares them", async () => {
  const connection = await yard.start(lineSystem({ name: "echo", command: [process.execPath, "-e", ECHO] }));
  await connection.load(yard.dataset(UNNAMED, NAMED), 60);
  expect(await sendAwkward(connection)).toBe(AWKWARD);
  await expect(rowsOf(connection, ALL_NAMED)).rejects.toThrow(/does not declare named-graphs/);
});

describe("a server that we start", () => {
  it.each([{}, { graph: "urn:data" }])("keeps the graphs, with the entry %j", async (entry) => {
    const connection = await yard.start(await systemOf(yard, { ...FOREGROUND, ...entry }));
    const { figures } = await counted(connection, yard.dataset(UNNAMED, NAMED));
    expect(figures).toMatchObject({ triplesCounted: 5, loadSeconds: expect.any(Number) });
    await expectDataset(connection);
  });

  it("takes an empty default graph, fails a wrong count, and does not split a blank node", async () => {
    const entry = { ...FOREGROUND, graphStoreUrl: "http://127.0.0.1:{port}/store" };
    const connection = await yard.start(await systemOf(yard, entry));
    const file = yard.dataset([], NAMED);
    const { tally } = await counted(connection, { ...file, named: file.named && { ...file.named, quads: 4 } });
    expect(tally.taints).toHaveLength(1);
    expect(await rowsOf(connection, ALL_NAMED)).toEqual(["g", "h", "h"]);

    await connection.clear(60);
    await connection.load(yard.dataset(UNNAMED, NAMED), 60);
    await expect(rowsOf(connection, ALL_NAMED)).rejects.toThrow(/a blank node is in two graphs/);
    expect(await rowsOf(connection, "SELECT ?o { ?s <e:p> ?o }")).toEqual(["d"]);
  });
});
