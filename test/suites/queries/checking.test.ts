import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { KEPT_ROWS } from "../../../src/operations/expected.js";
import { BUDGET, Reference } from "../../../src/operations/reference/client.js";
import { SPILL } from "../../../src/operations/spill.js";
import { endpointAt } from "../../../src/systems/sparql/endpoint.js";
import { endpointSystem } from "../../../src/systems/sparql/system.js";
import { integer, typed, XSD } from "../../../src/terms.js";
import { jsonReply } from "../../operations/replies.js";
import { scratch } from "../../support/cli.js";
import { type Fault, plain } from "../../support/endpoint.js";
import { capRows, editRows, isUpdate, when } from "../../support/endpoint-faults.js";
import { run, serve, shared } from "../../support/queries-run.js";
import { folderOf } from "./files.js";

const fileOf = (name: string, text: string): string => join(folderOf({ [name]: text }), name);
const data = fileOf("data.ttl", "<urn:a> <urn:n> 1 . <urn:b> <urn:n> 2 . <urn:c> <urn:n> 3 ; <urn:m> 5 .");
const number = (value: number): Buffer => jsonReply(["v"], [[integer(value)]]).body;
const answering = (text: string, body: Buffer): Fault =>
  when(
    (call) => call.text === text,
    () => plain(200, body.toString(), { "content-type": "application/json" }),
  );

/** The test endpoint is Oxigraph, which makes this 11. */
const CHAIN = "SELECT (10 - 2 - 3 AS ?v) {}";
const note = (pattern: RegExp) => expect.arrayContaining([expect.stringMatching(pattern)]);

describe("with the data at hand", () => {
  it("the reference convicts a store, with no option", async () => {
    const [system] = await serve();
    const [{ q }] = await run({ "q.rq": CHAIN }, { data, systems: [system] });
    expect(q).toMatchObject({ outcome: "wrong", diff: expect.stringMatching(/- \?v="5".*\n\+ \?v="11"/) });
  });

  it("a wrong oracle convicts nobody, and is named", async () => {
    const [[right], [oracle], [twin]] = [await serve(answering(CHAIN, number(5))), await serve(), await serve()];
    const [first, second] = await run({ "q.rq": CHAIN }, { data, systems: [right, twin], oracle });
    expect(first.q).toMatchObject({ outcome: "correct", checking: note(/^the reference finds the oracle .* wrong/) });
    expect(second.q).toMatchObject({
      outcome: "wrong",
      message: expect.stringMatching(/finds the oracle .* wrong as well/),
    });
  });

  it("an expected file stands, and the reference says who is wrong", async () => {
    const [system] = await serve();
    const sum = "SELECT (SUM(?n) AS ?v) { ?s <urn:n> ?n }";
    const files = {
      "file.rq": sum,
      "file.srj": number(7),
      "store.rq": CHAIN,
      "store.srj": number(5),
      ...Object.fromEntries(
        [1, 2].flatMap((n) => [
          [`tie${n}.rq`, "SELECT ?v { ?s <urn:n> ?v } LIMIT 1"],
          [`tie${n}.srj`, number(n)],
        ]),
      ),
    };
    const [operations] = await run(files, { data, systems: [system] });
    expect(operations).toMatchObject({
      file: {
        outcome: "wrong",
        message: expect.stringContaining("the reference sides with the system: file.srj is wrong"),
      },
      store: { outcome: "wrong", message: expect.stringContaining("the reference sides with store.srj") },
      tie1: { outcome: "correct" },
      tie2: { outcome: "correct" },
    });
  });

  it("a store may tell language tags apart by their capitals", async () => {
    const asking = (tag: string): string => `ASK { ?s ?p "colour"@${tag} }`;
    const [system] = await serve(
      when(
        ({ text }) => text.includes('ASK { ?s ?p "'),
        () => plain(200, '{"boolean":false}', { "content-type": "application/json" }),
      ),
    );
    const files = { "same.rq": asking("en-GB"), "other.rq": asking("en-gb") };
    const [{ same, other }] = await run(files, {
      data: fileOf("tags.ttl", '<urn:a> <urn:l> "colour"@en-GB .'),
      systems: [system],
    });
    expect([same.outcome, other.outcome]).toEqual(["wrong", "unchecked"]);
  });

  it("a query past the reference's budget is unchecked, says why, and leaves the next one checked", async () => {
    BUDGET.seconds = 0;
    const file = { path: fileOf("a.nt", "<urn:a> <urn:n> <urn:b> .\n"), format: "ntriples", triples: 1 } as const;
    const options = { ...shared, cache: scratch(), timeoutSeconds: 0.2 };
    const reference = new Reference({ file, hash: "a" }, options);
    const runaway = `ASK { FILTER REGEX("${"a".repeat(60)}", "(a+)+b") }`;
    expect(await reference.ask({ text: runaway })).toEqual({
      refusal: expect.stringContaining("past its budget of 0.2 s"),
    });
    options.timeoutSeconds = 60;
    const ruling = await reference.ask({ text: "SELECT ?s { ?s ?p ?o }" });
    expect(ruling).toMatchObject({ expected: { stretches: [{ pool: [["<urn:a>"]] }] } });
    await reference.stop();

    // A second run needs neither the thread nor the data, and other data has other answers.
    const gone = { ...file, path: "gone.nt" };
    expect(await new Reference({ file: gone, hash: "a" }, options).ask({ text: "SELECT ?s { ?s ?p ?o }" })).toEqual(
      ruling,
    );
    await expect(
      new Reference({ file: gone, hash: "b" }, options).ask({ text: "SELECT ?s { ?s ?p ?o }" }),
    ).rejects.toThrow(/gone/);
    expect(readdirSync(options.cache)).toHaveLength(1);
  });

  it("data that is too large for the reference leaves its queries unchecked, with the reason", async () => {
    BUDGET.bytes = 3 * BUDGET.bytesPerTriple;
    const [system] = await serve();
    const [{ q }] = await run({ "q.rq": "ASK { ?not ?yet ?asked }" }, { data, systems: [system] });
    expect(q).toMatchObject({ outcome: "unchecked", checking: note(/^unchecked: .*the data is over the 3 triples/) });
  });
});

describe("without the data", () => {
  const descending = jsonReply(["v"], [['"pear"'], ['"fig"']]).body;

  it.each([
    "SELECT ?v { ?s skos:label ?v } ORDER BY ?v",
    "DEFINE sql:x 1 SELECT ?v { ?s ?p ?v } order by asc(?v) LIMIT 9",
  ])("the order of %s is checked all the same", async (text) => {
    const [system] = await serve(answering(text, descending));
    const files = { "bare.rq": text, "filed.rq": text, "filed.srj": jsonReply(["v"], [['"fig"'], ['"pear"']]).body };
    const [{ bare, filed }] = await run(files, { systems: [system] });
    expect([bare.outcome, filed.outcome]).toEqual(["wrong", "wrong"]);
  });

  it("a file's decimal sum is exact, and its least tagged string is one of several", async () => {
    const [system] = await serve(undefined, '<urn:a> <urn:n> 80000000000.25, 0.5 ; <urn:l> "b"@en, "a"@fr .');
    const files = {
      "sum.rq": "SELECT (SUM(?n) AS ?v) { ?s <urn:n> ?n }",
      "sum.srj": jsonReply(["v"], [[typed("80000000001.75", `${XSD}decimal`)]]).body,
      "min.rq": "SELECT (MIN(?l) AS ?v) { ?s <urn:l> ?l }",
      "min.srj": jsonReply(["v"], [['"b"@en']]).body,
    };
    const [{ sum, min }] = await run(files, { systems: [system] });
    expect([sum.outcome, min.outcome]).toEqual(["wrong", "unchecked"]);
  });
});

describe("a long answer", () => {
  const digits = "{ 0 1 2 3 4 5 6 7 8 9 }";
  const files = {
    "sorted.rq": `SELECT ?n { VALUES ?a ${digits} VALUES ?b ${digits} BIND (?a * 10 + ?b AS ?n) } ORDER BY ?n`,
    "rounded.rq": `SELECT ?n { VALUES ?a ${digits} VALUES ?b ${digits} BIND ((?a * 10 + ?b) * 0.1e0 AS ?n) }`,
    "plain.rq": `SELECT ?n { VALUES ?a ${digits} VALUES ?b ${digits} BIND (?a * 10 + ?b AS ?n) }`,
  };

  it.each([
    ["as it is", (rows) => rows, ["correct", "correct", "correct"]],
    ["with two rows swapped", (rows) => rows.with(50, rows[51]).with(51, rows[50]), ["correct", "correct", "wrong"]],
    ["with one row twice", (rows) => rows.with(50, rows[51]), ["wrong", "wrong", "wrong"]],
  ])("has the checks of a short one: %s", async (_, edit, outcomes) => {
    SPILL.aboveBytes = 1000;
    KEPT_ROWS.always = 10;
    const [system] = await serve(when(({ text }) => text.includes("VALUES"), editRows(edit)));
    const [operations] = await run(files, { data, systems: [system] });
    expect(Object.values(operations).map(({ outcome }) => outcome)).toEqual(outcomes);
  });
});

describe("an update", () => {
  const files = { "u.ru": "INSERT DATA { <urn:d> <urn:n> 4 }", "u.check.rq": "ASK { <urn:d> <urn:n> 4 }" };
  const SWAP =
    "DELETE { GRAPH ?g { ?s <urn:m> 5 } } INSERT { GRAPH ?g { ?s <urn:m> 6 } } WHERE { GRAPH ?g { ?s <urn:m> 5 } }";
  const isOurs = (call) => isUpdate(call) && call.text.includes("<urn:d>");

  it("that also swaps an unrelated triple is wrong, though its own check passes", async () => {
    const [[honest], [system, endpoint]] = [await serve(), await serve()];
    endpoint.fault = when(isOurs, (call) => {
      endpoint.store.update(SWAP);
      return call.honest();
    });
    const [right, wrong] = await run(files, { data, systems: [honest, system], allowUpdates: true });
    expect([right.u.outcome, wrong.u.outcome]).toEqual(["correct", "wrong"]);
    expect(wrong.u.diff).toContain("<urn:m>");
  });

  it("is held to its count where the store cuts off long answers", async () => {
    const [[capped], [lazy]] = [
      await serve(capRows(2)),
      await serve((call) => (isOurs(call) ? plain(200, "") : capRows(2)(call))),
    ];
    const [first, second] = await run({ "u.ru": files["u.ru"] }, { data, systems: [capped, lazy], allowUpdates: true });
    expect(first.u).toMatchObject({ outcome: "unchecked", checking: note(/^unchecked: only the number of triples/) });
    expect(second.u.outcome).toBe("wrong");
  });
});

describe("a store with `entailment: rdfs`", () => {
  it("is judged against the closure", async () => {
    const schema = "<urn:Cat> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <urn:Pet> . <urn:tom> a <urn:Cat> .";
    const INFER = "INSERT { GRAPH ?g { ?s a <urn:Pet> } } WHERE { GRAPH ?g { ?s a <urn:Cat> } }";
    const [[undeclared, reasoner], [, idle]] = [await serve(), await serve()];
    reasoner.fault = (call) => {
      if (call.text.includes("<urn:tom>") || call.kind === "query") reasoner.store.update(INFER);
      return call.honest();
    };
    const systems = [reasoner, idle].map(({ url }) => endpointSystem({ ...endpointAt(url), entailment: "rdfs" }));
    const files = { "pets.rq": "SELECT ?s { ?s a <urn:Pet> }" };
    const [right, wrong] = await run(files, { data: fileOf("cats.ttl", schema), systems });
    expect(right.pets).toMatchObject({ outcome: "correct", rows: 1, checking: note(/on the RDFS closure/) });
    expect([wrong.pets.outcome, undeclared.entails]).toEqual(["wrong", false]);
  });
});
