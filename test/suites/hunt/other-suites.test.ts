import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { BUDGET } from "../../../src/operations/reference/client.js";
import { QUERIES, SNB } from "../../pins/inputs.js";
import { callAssay } from "../../support/call.js";
import { scratch } from "../../support/cli.js";
import { type Fault, plain, startEndpoint, type TestEndpoint } from "../../support/endpoint.js";
import { acknowledge, editRows, when } from "../../support/endpoint-faults.js";
import { folderOf as filesIn } from "../../support/ldbc.js";
import { standInDriver } from "../../support/spb.js";
import { LIBRARY } from "../../support/watdiv.js";
import { STORE } from "../../systems/commanded/entries.js";
import { folderWith, networkFiles } from "../snb-bi/network.js";
import { folderOf, HEAD } from "../w3c/suite.js";

const RDFS = "http://www.w3.org/2000/01/rdf-schema#";
const TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>";

async function assay(cwd: string, line: string) {
  const { code, stdout, stderr } = await callAssay([...line.split(" "), "--json"], { cwd });
  expect(code, stderr).toBeLessThan(2);
  return { code, stderr, ...JSON.parse(stdout) };
}

/** A folder whose assay.yaml calls an endpoint `store`. It offers entailment, and does none. */
async function placeWith(fault?: Fault) {
  const [cwd, endpoint] = [scratch(), await startEndpoint({ fault })];
  onTestFinished(() => endpoint.close());
  const store = { queryUrl: endpoint.url, entailmentUrl: endpoint.url };
  writeFileSync(join(cwd, "assay.yaml"), JSON.stringify({ systems: { store } }));
  return { cwd, endpoint };
}

async function shrunk(cwd: string, run: string, more = "") {
  const { runs } = await assay(cwd, `run ${run}`);
  return assay(cwd, `shrink ${runs[0].id} --no-witnesses ${more}`.trim());
}

async function expectReplays(cwd: string, findings: readonly { replay: string }[]): Promise<void> {
  for (const { replay } of findings) {
    const once = replay.includes("run queries") ? " --samples 1" : "";
    expect((await assay(cwd, replay.replace("assay ", "") + once)).code, replay).toBe(1);
  }
}

const column = (...values: object[]): string =>
  JSON.stringify({ head: { vars: ["x"] }, results: { bindings: values.map((x) => ({ x })) } });
const evaluation = (name: string, more = ""): string =>
  `:${name} a mf:QueryEvaluationTest ; mf:action [ qt:query <${name}.rq> ${more} ] ; mf:result <${name}.srj> .`;

it("shrinks W3C tests with no data, with spellings, of syntax and of updates", async () => {
  const suite = folderOf({
    "sparql11/manifest.ttl": `${HEAD} <> mf:entries (:bare :spelt :glued :loud :sum) .
      ${evaluation("bare")} ${evaluation("spelt", "; qt:data <eggs.ttl>")}
      :glued a mf:NegativeSyntaxTest11 ; mf:action <glued.rq> .
      :loud a mf:PositiveSyntaxTest11 ; mf:action <loud.rq> .
      :sum a mf:UpdateEvaluationTest ; mf:action [ ut:request <sum.ru> ; ut:data <nest.ttl> ] ; mf:result [ ut:data <sum.ttl> ] .`,
    "sparql11/bare.rq": "SELECT ?x { <urn:wren> <urn:follows>* ?x FILTER(isIRI(?x)) }",
    "sparql11/bare.srj": column({ type: "uri", value: "urn:wren" }),
    "sparql11/eggs.ttl": "<urn:wren> <urn:eggs> 07 . <urn:owl> <urn:eggs> 2 .",
    "sparql11/spelt.rq": 'SELECT ?x { ?x <urn:eggs> ?n FILTER(STR(?n) = "07") }',
    "sparql11/spelt.srj": column({ type: "uri", value: "urn:wren" }),
    "sparql11/glued.rq": "SELECT ?s { ?s ?p ?o FILTER(?m<?n&&?o>?s) } LIMIT 3",
    "sparql11/loud.rq": "SELECT ?s { ?s ?p ?o FILTER(TRUE) }",
    "sparql11/nest.ttl": '<urn:owl> <urn:eggs> 9 ; <urn:sings> "hoot" .',
    "sparql11/sum.ru": "INSERT { ?b <urn:left> ?m } WHERE { ?b <urn:eggs> ?n BIND(?n - ?n - 1 AS ?m) }",
    "sparql11/sum.ttl": '<urn:owl> <urn:eggs> 9 ; <urn:sings> "hoot" ; <urn:left> -1 .',
    "sparql12/manifest.ttl": `${HEAD} <> mf:entries (:twice) . :twice a mf:NegativeSyntaxTest ; mf:action <twice.rq> .`,
    "sparql12/twice.rq": "SELECT (SUM(MAX(?o)) AS ?all) { ?s ?p ?o }",
  });
  const cwd = scratch();
  const { findings } = await shrunk(cwd, `w3c ${suite} --system oxigraph`);
  expect(findings.map(({ name, triples, query }) => [name.slice(0, -7), triples, query]).sort()).toEqual([
    ["filter-error", 0, "SELECT * { FILTER(TRUE) }"],
    ["malformed-accepted", 0, "SELECT ?s { ?s ?p ?o FILTER(?m<?n&&?o>?s) }"],
    ["malformed-sparql12-accepted", 0, "SELECT (COUNT(COUNT(?o)) AS ?all) {}"],
    ["str-missing-row", 1, 'SELECT * { ?x <urn:eggs> ?n FILTER(STR(?n) = "07") }'],
    ["subtract-wrong-value", 1, "SELECT * { ?b <urn:eggs> ?n BIND(?n - ?n - 1 AS ?m) }"],
    ["zero-length-path-missing-row", 0, "SELECT * { <urn:wren> <urn:follows>* ?x }"],
  ]);
  await expectReplays(cwd, findings.filter(({ name }) => /^(malformed|str|zero)/.test(name)).slice(1));
  expect((await callAssay(["verify"], { cwd })).code).toBe(0);
});

it("shrinks W3C tests of SPARQL 1.2, and a folder that does not say that it is of that version", async () => {
  const heard = `<urn:ann> <urn:heard> <<( [] <urn:eggs> 9 )>>, <<( <urn:wren> <urn:sings> "a b"@en--rtl )>> .
    <urn:owl> <urn:eats> <urn:vole> {| <urn:times> 4 |} .`;
  const suite = folderOf({
    "sparql12/manifest.ttl": `${HEAD} <> mf:entries (:inner :noted :open) . ${evaluation("open")}
      ${evaluation("inner", "; qt:data <heard.ttl>")}
      :noted a mf:UpdateEvaluationTest ; mf:action [ ut:request <noted.ru> ; ut:data <heard.ttl> ] ; mf:result [ ut:data <noted.ttl> ] .`,
    "sparql12/heard.ttl": heard,
    "sparql12/inner.rq": `VERSION "1.2" SELECT ?x {
      ?who <urn:heard> <<( ?bird <urn:eggs> ?n )>>, ?t FILTER(hasLANGDIR(OBJECT(?t))) BIND(?n - ?n - 1 AS ?x) }`,
    "sparql12/inner.srj": column({
      type: "literal",
      value: "-1",
      datatype: "http://www.w3.org/2001/XMLSchema#integer",
    }),
    "sparql12/open.rq": 'SELECT (!"a"@en AS ?x) {}',
    "sparql12/open.srj": column({
      type: "literal",
      value: "false",
      datatype: "http://www.w3.org/2001/XMLSchema#boolean",
    }),
    "sparql12/noted.ru":
      "INSERT { ?s <urn:left> <<( ?s ?p ?m )>> } WHERE { ?s ?p ?o {| <urn:times> ?n |} BIND(?n / ?n / 2 AS ?m) }",
    "sparql12/noted.ttl": `${heard} <urn:owl> <urn:left> <<( <urn:owl> <urn:eats> 0.5 )>> .`,
  });
  const cwd = scratch();
  const { findings, stderr } = await shrunk(cwd, `w3c ${suite} --system oxigraph`);
  expect(stderr).toMatch(/open was not shrunk: .* a truth value in SPARQL 1.1, but not in 1.2/);
  expect(findings.map(({ name, triples, query }) => [name.slice(0, -7), triples, query]).sort()).toEqual([
    [
      "divide-sparql12-triple-term-wrong-value",
      3,
      "INSERT { <<?s ?p ?m>> } WHERE { ?s ?p ?o {| <urn:times> ?n |} BIND(?n / ?n / 2 AS ?m) }",
    ],
    [
      "sparql12-subtract-triple-term-wrong-value",
      1,
      "SELECT * { ?who <urn:heard> <<(?bird <urn:eggs> ?n)>> BIND(?n - ?n - 1 AS ?x) }",
    ],
  ]);
  expect(readFileSync(join(cwd, findings[0].folder, "README.md"), "utf8")).toContain("the drafts of SPARQL 1.2");
  await expectReplays(cwd, findings);

  rmSync(join(cwd, findings[0].folder, "requests.json"));
  const again = await assay(cwd, `hunt --system oxigraph --from ${findings[0].folder} --no-witnesses`);
  expect(again.findings).toMatchObject([{ name: findings[0].name }]);
});

it("shrinks large RDF 1.2 data, whose blank nodes no one insertion holds", async () => {
  const lines = (line: (at: number) => string): string => Array.from({ length: 800 }, (_, at) => line(at)).join("");
  const from = filesIn({
    "data.nt":
      lines((at) => `<urn:s${at}> <urn:heard> <<( _:b${at} <urn:sings> "a \\"b\\" ${at}"@en--rtl )>> .\n`) +
      lines((at) => `<urn:s${at}> <urn:saw> <urn:t${at}> .\n`) +
      lines((at) => `_:b${at} <urn:eggs> "${at}"^^<http://www.w3.org/2001/XMLSchema#integer> .\n`),
    "queries/q.rq": `SELECT (?n - ?n - 1 AS ?x) {
      <urn:s790> <urn:heard> <<( ?b <urn:sings> ?song )>> . ?b <urn:eggs> ?n FILTER(LANGDIR(?song) = "rtl") }`,
  });
  const { findings } = await assay(scratch(), `hunt --system oxigraph --from ${from} --no-witnesses`);
  expect(findings).toMatchObject([{ triples: 1, query: "SELECT (?n - ?n - 1 AS ?x) { ?b <urn:eggs> ?n }" }]);
});

it("shrinks under entailment, also where only the axioms entail the row", async () => {
  const regime =
    "; <http://www.w3.org/ns/sparql-service-description#entailmentRegime> <http://www.w3.org/ns/entailment/RDFS>";
  const suite = folderOf({
    "sparql11/manifest.ttl": `${HEAD} <> mf:entries (:birds :kinds) .
      ${["birds", "kinds"].map((name) => evaluation(name, `; qt:data <birds.ttl> ${regime}`)).join("\n")}`,
    "sparql11/birds.ttl": `<urn:Owl> <${RDFS}subClassOf> <urn:Bird> . <urn:hoot> a <urn:Owl> ; <urn:eggs> 2 .`,
    "sparql11/birds.rq": "SELECT ?x { ?x a <urn:Bird> ; <urn:eggs> ?n }",
    "sparql11/birds.srj": column({ type: "uri", value: "urn:hoot" }),
    "sparql11/kinds.rq": `SELECT ?x { ?x <${RDFS}subClassOf> <urn:Bird> }`,
    "sparql11/kinds.srj": column({ type: "uri", value: "urn:Owl" }, { type: "uri", value: "urn:Bird" }),
  });
  const { cwd } = await placeWith();
  const { findings } = await shrunk(cwd, `w3c ${suite} --system store`);
  expect(findings.map(({ triples, query }) => [triples, query]).sort()).toEqual([
    [1, `SELECT * { ?x <${RDFS}subClassOf> <urn:Bird> }`],
    [2, "SELECT * { ?x a <urn:Bird> }"],
  ]);
  expect(readFileSync(join(cwd, findings[0].folder, "README.md"), "utf8")).toContain("Entailment Regimes");
  await expectReplays(cwd, findings.slice(0, 1));
});

it("holds a store that may entail more to the rows that it lacks, or to one that nothing entails", async () => {
  const stray = { x: { type: "uri", value: "urn:stray" } };
  const addsStray = when(
    ({ text }) => text.includes("urn:Bird>") && text.includes("?x"),
    editRows((rows) => [...rows, stray]),
  );
  const { cwd } = await placeWith(addsStray);
  const trails = {
    lacks: { requests: ["SELECT ?x { ?x a <urn:Bird> }"] },
    more: { requests: ["SELECT ?x { ?x <urn:eats> <urn:Bird> }"] },
    unsound: { requests: ["SELECT ?x { ?x <urn:fears> <urn:Bird> }"], unentailed: ["<urn:stray>"] },
  };
  for (const [name, trail] of Object.entries(trails)) {
    mkdirSync(join(cwd, name));
    const data = `<urn:Owl> <${RDFS}subClassOf> <urn:Bird> .\n<urn:a> ${TYPE} <urn:Owl> .\n<urn:b> ${TYPE} <urn:Owl> .\n`;
    writeFileSync(join(cwd, name, "data.nt"), data);
    writeFileSync(
      join(cwd, name, "requests.json"),
      JSON.stringify({ ...trail, entailment: "rdfs", entailsMore: true }),
    );
  }
  const { findings, stderr } = await assay(cwd, "hunt --system store --from lacks more unsound --no-witnesses");
  expect(stderr).toContain("more was not shrunk: the reference finds no fault");
  expect(findings.map(({ name, triples }) => [name.slice(0, -7), triples])).toEqual([
    ["entailment-extra-row", 1],
    ["entailment-missing-row", 2],
  ]);
});

const network = folderWith(networkFiles());

it("finds the wrong one among an LDBC operation's requests", async () => {
  const dropsEdges = when(
    ({ text }) => text.includes("?weight"),
    editRows(() => []),
  );
  const { cwd } = await placeWith(dropsEdges);
  const { findings } = await shrunk(
    cwd,
    `snb-bi --data ${network} --system store --reads-only --only BI15a --samples 1`,
  );
  expect(findings).toMatchObject([{ triples: 1, query: expect.stringMatching(/^SELECT.*\?weight.{0,60}$/) }]);
  await expectReplays(cwd, findings);
});

it("traces LDBC's wrong state to one of the updates before it", async () => {
  const losesLikes = when(({ kind, text }) => kind === "update" && /DELETE.*:likes/s.test(text), acknowledge);
  const { cwd } = await placeWith(losesLikes);
  const run = `snb-bi --data ${network} --system store --only deletes`;
  const { findings } = await shrunk(cwd, run, `--only count-after-updates --data ${network}`);
  expect(findings).toMatchObject([{ triples: 1, query: expect.stringMatching(/\nDELETE .{0,120}$/) }]);
  await expectReplays(cwd, findings);
});

const snb = join(filesIn(SNB), "snb");

it("traces each write that LDBC's count convicts to its own update", async () => {
  const loses = when(
    ({ kind, text }) => kind === "update" && text.length < 1500 && /#(likes|knows)> /.test(text),
    acknowledge,
  );
  const { cwd } = await placeWith(loses);
  const { runs } = await assay(cwd, `run snb-interactive --data ${snb} --system store --only INS2 INS8`);
  const shrink = `shrink ${runs[0].id} --no-witnesses`;
  const updatesIn = ({ findings }) =>
    findings.map(({ query }) => /INSERT DATA .*#(likes|knows)> /.exec(query)?.[1] ?? query);
  expect(updatesIn(await assay(cwd, `${shrink} --only INS2`))).toEqual(["likes"]);
  const all = await assay(cwd, shrink);
  expect(updatesIn(all).sort()).toEqual(["knows", "likes"]);
  expect(all.stderr).not.toContain("warning");
});

/** Adding an author also does this to one title of the data. */
const spoilsTitle =
  (endpoint: TestEndpoint, insert: string): Fault =>
  ({ kind, text, honest }) => {
    const title = "GRAPH ?g { ?s <http://purl.org/dc/terms/title> ?o }";
    if (kind === "update" && /^(PREFIX.*\s+)*INSERT.*givenName/s.test(text) && text.length < 4000)
      endpoint.store.update(
        `DELETE { ${title} } INSERT { ${insert} } WHERE { SELECT * { ${title} } ORDER BY ?s LIMIT 1 }`,
      );
    return honest();
  };

it.each([
  ["count-after-updates", "--samples 2", ""],
  [
    "state-after-updates",
    "--rate 20 --duration 0.2 --write-share 1",
    "GRAPH ?g { ?s <http://purl.org/dc/terms/title> 0 }",
  ],
])("traces ReMark's %s to one update, with %s", async (check, method, insert) => {
  const { cwd, endpoint } = await placeWith();
  endpoint.fault = spoilsTitle(endpoint, insert);
  const run = `remark --scale 0.01 --system store --only add-author add-triple ${method}`;
  const { findings } = await shrunk(cwd, run, `--only ${check}`);
  expect(findings).toMatchObject([
    { triples: 1, query: expect.stringMatching(/INSERT DATA .{0,120}givenName.{0,60}$/) },
  ]);
  await expectReplays(cwd, findings);
});

it("traces BSBM's count to one update", async () => {
  const { cwd, endpoint } = await placeWith();
  const label = "GRAPH ?g { ?s <http://www.w3.org/2000/01/rdf-schema#comment> ?o }";
  endpoint.fault = ({ kind, text, honest }) => {
    if (kind === "update" && /DELETE.*Offer/s.test(text))
      endpoint.store.update(`DELETE { ${label} } WHERE { SELECT * { ${label} } ORDER BY ?s LIMIT 1 }`);
    return honest();
  };
  const run = "bsbm --products 12 --use-case update --mixes 1 --system store";
  const { findings } = await shrunk(cwd, run, "--only count-after-updates");
  expect(findings).toMatchObject([{ triples: 1, query: expect.stringMatching(/DELETE WHERE .*Offer/) }]);
});

it.each([
  ["snb-interactive", `--data ${snb} --reads-only --samples 1 --only IC8`, ":replyOf"],
  ["bsbm", "--products 12 --mixes 1 --only E8", "reviewFor"],
  ["watdiv", `--tools ${LIBRARY} --samples 1 --only L1`, "livesIn"],
  ["lubm", "--samples 1 --only Q1", "takesCourse"],
  ["features", `--data ${join(filesIn(QUERIES), "says.nt")} --samples 1 --only ordering`, "ORDER BY"],
])("shrinks a read of %s that lacks a row", async (suite, options, word) => {
  const dropsRow = when(
    ({ text }) => text.includes(word) && !text.includes("?s ?p ?o"),
    editRows((rows) => rows.slice(1)),
  );
  const { cwd } = await placeWith(dropsRow);
  const { findings } = await shrunk(cwd, `${suite} ${options} --system store`);
  expect(findings[0]).toMatchObject({
    name: expect.stringContaining("missing-row"),
    triples: 1,
    witnesses: ["the reference's plain gear confirms it"],
  });
  expect(findings[0].query).toContain(word);
});

function spbIn(cwd: string): string {
  symlinkSync(dirname(standInDriver({ compares: true, deletes: true })), join(cwd, "dist"));
  return "spb --driver dist/spb.jar --size 1000 --warm-up 0 --duration 1 --readers 1 --writers 1";
}

it.each([
  ["an insertion", ["04.500Z", "04.501Z"], 0, /^INSERT DATA .{0,80}04.500Z\S+ [ }]+$/],
  [
    "a deletion",
    ["DROP SILENT GRAPH <urn:graph:3>", "DROP SILENT GRAPH <urn:other>"],
    1,
    /^DROP SILENT GRAPH <urn:graph:3>$/,
  ],
])("shrinks %s that SPB's driver found wrong", async (_, misread, triples, update) => {
  const cwd = scratch();
  const [queryUrl, env] = ["http://127.0.0.1:{port}/sparql", { STORE_MISREADS: JSON.stringify(misread) }];
  const store = { start: [...STORE, "serve", "{port}"], queryUrl, env };
  writeFileSync(join(cwd, "assay.yaml"), JSON.stringify({ systems: { store } }));
  const { findings } = await shrunk(cwd, `${spbIn(cwd)} --system store`);
  expect(findings).toMatchObject([{ triples, query: expect.stringMatching(update) }]);
  await expectReplays(cwd, findings);
});

it("sends SPB's writes to no graph of an endpoint's when it shrinks", async () => {
  const { cwd, endpoint } = await placeWith(when(({ text }) => text.includes("04.500Z"), acknowledge));
  const { runs } = await assay(cwd, `run ${spbIn(cwd)} --system store --allow-writes`);
  const sent = endpoint.calls.length;
  const { code, stderr } = await callAssay(["shrink", runs[0].id, "--only", "insert", "--no-witnesses"], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/insert was not shrunk: .*graph/i)]);
  expect(endpoint.calls.slice(sent).filter(({ text }) => text.includes("urn:graph:9"))).toEqual([]);
});

it("shrinks a read that fails SPB's validation, on the union of the graphs that it is given", async () => {
  const { cwd } = await placeWith((context) => {
    const upper = /<(urn:graph-assay:probe:[^>]*):thing>/.exec(context.text)?.[1];
    if (context.kind === "query" && upper && !context.text.includes("GRAPH")) {
      const body = column({ type: "uri", value: `${upper}:upper` }, { type: "uri", value: `${upper}:lower` });
      return plain(200, body.replaceAll('"x"', '"class"'), { "content-type": "application/sparql-results+json" });
    }
    return when(
      ({ text }) => text.includes("<urn:at> ?at"),
      editRows(() => []),
    )(context);
  });
  const sameAs = "<urn:work:9> <http://www.w3.org/2002/07/owl#sameAs> <urn:work:8> .";
  writeFileSync(join(cwd, "works.nq"), `${sameAs}\n<urn:work:9> <urn:at> "noon" <urn:graph:9> .\n`);
  const { runs } = await assay(cwd, `run ${spbIn(cwd)} --system store --allow-writes`);
  const shrink = `shrink ${runs[0].id} --no-witnesses`;
  const refused = await callAssay(shrink.split(" "), { cwd });
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringMatching(/Q5 cannot be shrunk.*--data/s)]);
  const { findings } = await assay(cwd, `${shrink} --data works.nq`);
  expect(findings).toMatchObject([{ triples: 1, query: "SELECT * { <urn:work:9> <urn:at> ?at }" }]);
  expect(readFileSync(join(cwd, findings[0].folder, "data.nt"), "utf8")).toBe('<urn:work:9> <urn:at> "noon" .\n');
});

const OWL = "http://www.w3.org/2002/07/owl#";
const PLACES = `<urn:in> ${TYPE} <${OWL}TransitiveProperty> .
<urn:in> <${RDFS}range> <urn:Place> .
<urn:has> <${OWL}inverseOf> <urn:in> .
<urn:farm> <urn:in> <urn:town> .
<urn:town> <urn:in> <urn:land> .
<urn:land> <${OWL}sameAs> <urn:realm> .
`;
const readOfSpb = (text: string): string =>
  filesIn({
    "data.nt": PLACES,
    "requests.json": JSON.stringify({ requests: [text], entailment: "rdfs", united: true }),
  });

it.each([
  ["CONSTRUCT { ?x <urn:at> <urn:land> } { ?x <urn:in> <urn:land> } LIMIT 5", 3, "TransitiveProperty"],
  ["SELECT ?x { <urn:town> <urn:has> ?x OPTIONAL { ?x <urn:name> ?name } }", 2, "inverseOf"],
  // A store may say that everything is the same as itself, which leaves this count open.
  [`SELECT (COUNT(*) AS ?n) { ?x <${OWL}sameAs> ?y }`, 1, "sameAs"],
])("shrinks a read of SPB's that needs OWL: %s", async (text, triples, construct) => {
  const { cwd } = await placeWith();
  const { findings } = await assay(cwd, `hunt --system store --from ${readOfSpb(text)} --no-witnesses`);
  expect(findings).toMatchObject([{ name: expect.stringMatching(/owl-missing-row/), triples }]);
  expect(readFileSync(join(cwd, findings[0].folder, "data.nt"), "utf8")).toContain(construct);
  expect(readFileSync(join(cwd, findings[0].folder, "README.md"), "utf8")).toContain("OWL 2 Profiles");
  await expectReplays(cwd, findings);
});

it("finds no fault in a store that entails more than SPB needs, and no domains or ranges", async () => {
  const uri = (value: string) => ({ x: { type: "uri", value } });
  const { cwd } = await placeWith(
    when(
      ({ text }) => text.includes("?x"),
      editRows((rows) => [...rows, uri(`${OWL}Thing`), uri(`${OWL}NamedIndividual`)]),
    ),
  );
  const from = readOfSpb("SELECT ?x { <urn:town> a ?x }");
  const { code, stderr } = await assay(cwd, `hunt --system store --from ${from} --no-witnesses`);
  expect([code, stderr]).toEqual([0, expect.stringContaining("the reference finds no fault")]);
});

it.each([
  [300, "?a <urn:next> ?b", "the reference's plain gear confirms it"],
  [
    90,
    "?a <urn:next> ?b . ?c <urn:next> ?d . ?e <urn:next> ?f . ?g <urn:next> ?h . ?b <urn:next> ?c . ?d <urn:next> ?e . ?f <urn:next> ?g",
    "not confirmed",
  ],
])("says whether the plain gear confirms a finding of %i triples within its budget", async (size, pattern, said) => {
  const { seconds } = BUDGET;
  onTestFinished(() => void Object.assign(BUDGET, { seconds }));
  BUDGET.seconds = 3;
  const { cwd } = await placeWith(
    when(
      ({ text }) => text.includes("<urn:next>"),
      editRows((rows) => rows.slice(1)),
    ),
  );
  const chain = Array.from({ length: size }, (_, at) => `<urn:${at}> <urn:next> <urn:${at + 1}> .\n`).join("");
  const from = filesIn({ "data.nt": chain, "queries/q.rq": `SELECT * { ${pattern} }` });
  // The budget leaves no time to cut anything.
  const hunt = `hunt --system store --from ${from} --budget 0.001 --timeout 3 --no-witnesses`;
  const { findings, stderr } = await assay(cwd, hunt);
  expect(findings).toMatchObject([{ triples: size, witnesses: [expect.stringContaining(said)] }]);
  expect(stderr.includes("is not confirmed")).toBe(said === "not confirmed");
});

it("writes nothing to an endpoint whose own data gave the answer, unless it may load a copy", async () => {
  const { cwd, endpoint } = await placeWith();
  const dump = Array.from({ length: 9 }, (_, at) => `<urn:s${at}> <urn:n> ${at} ; <urn:label> "s${at}" .`).join("\n");
  endpoint.store.load(dump, { format: "ttl" });
  writeFileSync(join(cwd, "dump.ttl"), dump);
  writeFileSync(join(cwd, "old.ttl"), dump.replace("s3", "s33"));
  writeFileSync(join(cwd, "q.rq"), "SELECT (?n - ?n - 1 AS ?x) { ?s <urn:n> ?n ; <urn:label> ?l FILTER(?n = 4) }");
  const due = { type: "literal", value: "-1", datatype: "http://www.w3.org/2001/XMLSchema#integer" };
  writeFileSync(join(cwd, "q.srj"), column(due));
  const { runs } = await assay(cwd, "run queries q.rq --system store --samples 1");
  const shrink = `shrink ${runs[0].id} --no-witnesses`;
  for (const [more, said] of [
    ["", "name a dump of it with --data"],
    [" --data old.ttl", "does not read back just this data"],
  ]) {
    const refused = await callAssay((shrink + more).split(" "), { cwd });
    expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining(said as string)]);
  }
  const query = "SELECT (?n - ?n - 1 AS ?x) { ?s <urn:n> ?n }";
  const { findings } = await assay(cwd, `${shrink} --data dump.ttl`);
  expect(findings).toMatchObject([{ query, triples: null }]);
  await expectReplays(cwd, findings);
  expect(endpoint.calls.filter(({ kind }) => kind !== "query")).toEqual([]);

  writeFileSync(join(cwd, "noted.ttl"), `${dump} [] <urn:sings> "a"@en--rtl {| <urn:by> [] |} .`);
  expect((await assay(cwd, `${shrink} --data noted.ttl --system oxigraph`)).findings).toMatchObject([
    { query, triples: 1 },
  ]);

  const held = endpoint.quads();
  for (const way of ["--system oxigraph", "--load-copy"])
    expect((await assay(cwd, `${shrink} --data dump.ttl ${way}`)).findings).toMatchObject([{ query, triples: 1 }]);
  expect(endpoint.quads()).toEqual(held);
});
