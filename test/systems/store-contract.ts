import { Parser } from "n3";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Connection, Recovery, System } from "../../src/systems/system.js";
import { column, failureOf, send, Yard } from "./managed.js";
import { graphsContract } from "./named-graphs-contract.js";

const TEXT = 'é😀 \u2028 "quoted" \\ line\nbreak';
const NUMBERS = 3000;
export const DATA = [
  `<urn:a> <urn:text> ${JSON.stringify(TEXT)} .`,
  "<urn:a> <urn:part> _:loaded .",
  '_:loaded <urn:name> "loaded" .',
  ...Array.from({ length: NUMBERS }, (_, index) => `<urn:n:${index}> <urn:number> "${index}" .`),
];
export const COUNT = "SELECT (COUNT(*) AS ?x) { ?s ?p ?o }";
const ENDLESS = `SELECT (COUNT(*) AS ?x) { ?a <urn:number> ?b . ?c <urn:number> ?d . ?e <urn:number> ?f . ?g <urn:number> ?h
  FILTER (STRLEN(CONCAT(?b, ?d, ?f, ?h)) > 3) }`;

export interface Started {
  readonly yard: Yard;
  readonly connection: Connection;
}

/**
 * What every managed RDF store must do, as tests that share one start and run in order.
 * @param more registers tests that find the data loaded, and leave it so
 */
export function storeContract(
  system: () => System | Promise<System>,
  recovery: Recovery,
  more: (started: () => Started) => void,
): void {
  let yard: Yard;
  let connection: Connection;
  beforeAll(async () => {
    yard = new Yard();
    connection = await yard.start(await system());
  });
  afterAll(() => yard.close());

  test("loads a file and answers each form of query", async () => {
    expect(await connection.load(yard.file(DATA), 60)).toBeGreaterThan(0);
    expect(await column(connection, COUNT)).toEqual([String(DATA.length)]);
    expect(await column(connection, "SELECT ?x { <urn:a> <urn:text> ?x }")).toEqual([TEXT]);
    expect(await column(connection, "SELECT ?x { <urn:none> ?p ?x }")).toEqual([]);
    expect(new Set(await column(connection, "SELECT ?x { ?s <urn:number> ?x }")).size).toBe(NUMBERS);
    const ask = await send(connection, "ask", "ASK { <urn:a> <urn:part> [] }");
    expect(JSON.parse(ask.body.toString()).boolean).toBe(true);
    const graph = await send(connection, "graph", "CONSTRUCT { ?s <urn:text> ?o } WHERE { ?s <urn:text> ?o }");
    expect(new Parser().parse(graph.body.toString()).map((quad) => quad.object.value)).toEqual([TEXT]);
    expect(await connection.noop(60)).toBeGreaterThan(0);
  });

  test("makes new blank nodes in each update, and deletes them by pattern", async () => {
    for (const name of ["one", "two"]) {
      await send(connection, "update", `INSERT DATA { <urn:b> <urn:part> _:node . _:node <urn:name> "${name}" }`);
    }
    expect(new Set(await column(connection, "SELECT ?x { <urn:b> <urn:part> ?x . ?x <urn:name> ?n }")).size).toBe(2);
    await send(connection, "update", "DELETE WHERE { <urn:b> <urn:part> ?node . ?node <urn:name> ?name }");
    expect(await column(connection, COUNT)).toEqual([String(DATA.length)]);
  });

  test("reports a bad query and stays ready", async () => {
    expect(await failureOf(send(connection, "select", "SELECT {"))).toMatchObject({ outcome: "error", state: "ready" });
    expect(await column(connection, COUNT)).toEqual([String(DATA.length)]);
  });

  test("reports memory", async () => {
    const { residentBytes = 0, peakResidentBytes } = await connection.footprint();
    expect(residentBytes).toBeGreaterThan(10e6);
    expect(peakResidentBytes).toBeGreaterThanOrEqual(residentBytes);
  });

  more(() => ({ yard, connection }));

  test("recovers from a timeout, and a request prepared before it can still be sent", async () => {
    const count = connection.prepare({ dialect: "sparql", form: "select", text: COUNT });
    const failure = await failureOf(send(connection, "select", ENDLESS, 0.3));
    expect(failure).toMatchObject({ outcome: "timeout", state: "unsettled" });
    expect(await connection.recover(60)).toBe(recovery);
    const [row] = JSON.parse((await count.send(60)).body.toString()).results.bindings;
    expect(Number(row.x.value)).toBe(recovery === "intact" ? DATA.length : 0);
  });

  graphsContract(() => ({ yard, connection }));

  test("fails the load of a broken file", async () => {
    const broken = yard.file(['<urn:a> <urn:p> "fine" .', "<urn:a> <urn:p> .", '<urn:a> <urn:p> "fine too" .']);
    expect(await failureOf(connection.load(broken, 60))).toMatchObject({
      outcome: "error",
      // The store's own words. Virtuoso names the line after the fault.
      message: expect.stringMatching(/line:? 2|line 3: .*Missing object/),
    });
  });

  test("is empty after clear, and leaves nothing after stop", async () => {
    await connection.clear(60);
    expect(await column(connection, COUNT)).toEqual(["0"]);
    await Promise.all([connection.stop(), connection.stop()]);
    expect(yard.left()).toEqual([]);
  });
}
