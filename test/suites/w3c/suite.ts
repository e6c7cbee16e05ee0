import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratch } from "../../support/cli.js";

export const HEAD = `PREFIX mf: <http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#>
PREFIX qt: <http://www.w3.org/2001/sw/DataAccess/tests/test-query#>
PREFIX ut: <http://www.w3.org/2009/sparql/tests/test-update#>
PREFIX rs: <http://www.w3.org/2001/sw/DataAccess/tests/result-set#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX : <http://birds.example/tests#>
`;

export function folderOf(files: Record<string, string>): string {
  const folder = scratch();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

const column = (...values: object[]): string =>
  JSON.stringify({ head: { vars: ["x"] }, results: { bindings: values.map((x) => ({ x })) } });
const word = (value: string) => ({ type: "literal", value });
const query = (name: string, data: string, more = "", result = `${name}.srj`): string =>
  `:${name} a mf:QueryEvaluationTest ; mf:action [ qt:query <${name}.rq> ; ${data} ] ; mf:result <${result}> ${more} .\n`;
const update = (name: string, request: string): string =>
  `:${name} a mf:UpdateEvaluationTest ; mf:action [ ut:request <${request}> ; ut:data <wren.ttl> ] ;
     mf:result [ ut:graphData [ ut:graph <wren.ttl> ; rdfs:label "urn:nest" ] ] .\n`;
const SONGS = "SELECT ?x { ?bird <urn:sings> ?x }";

/** A suite in the W3C's layout. A test whose name begins with `false` expects what no right store does. */
export const BIRDS: Record<string, string> = {
  "sparql/sparql11/manifest.ttl": `${HEAD} <> mf:include (<read/manifest.ttl> <write/manifest.ttl> <manifest.ttl>) .`,
  "sparql/sparql11/read/manifest.ttl": `${HEAD}
    <> mf:entries (:wren :owl :false-owl :false-silence :ordered :named :from :optional :far :valid :malformed :false-malformed :http) .
    ${query("wren", "qt:data <wren.ttl>")} ${query("owl", "qt:data <owl.ttl>")} ${query("unlisted", "")}
    ${query("false-silence", "", "", "owl.srj")}
    ${query("false-owl", "qt:data <owl.ttl>")} ${query("ordered", "qt:data <wren.ttl>, <owl.ttl>", "", "ordered.ttl")}
    ${query("named", "qt:graphData <owl.ttl>")} ${query("from", "")} ${query("far", "", "", "owl.srj")}
    ${query("optional", "qt:data <owl.ttl>", "; mf:requires mf:Mimicry", "wren.srj")}
    :valid a mf:PositiveSyntaxTest11 ; mf:action <wren.rq> .
    :malformed a mf:NegativeSyntaxTest11 ; mf:action <malformed.rq> .
    :false-malformed a mf:NegativeSyntaxTest11 ; mf:action <wren.rq> .
    :http a mf:ProtocolTest .`,
  "sparql/sparql11/read/wren.ttl": '[] <urn:sings> "trill" .',
  "sparql/sparql11/read/owl.ttl": '<owl> <urn:sings> "hoot" .',
  "sparql/sparql11/read/wren.rq": SONGS,
  "sparql/sparql11/read/wren.srj": column(word("trill")),
  "sparql/sparql11/read/owl.rq": "SELECT ?x { <owl> <urn:sings> ?x }",
  "sparql/sparql11/read/owl.srj": column(word("hoot")),
  "sparql/sparql11/read/false-silence.rq": SONGS,
  "sparql/sparql11/read/false-owl.rq": SONGS,
  "sparql/sparql11/read/false-owl.srj": column(word("quack")),
  "sparql/sparql11/read/ordered.rq": `${SONGS} ORDER BY ?x`,
  "sparql/sparql11/read/ordered.ttl": `${HEAD} [] rs:resultVariable "x" ; rs:solution
    [ rs:index 2 ; rs:binding [ rs:variable "x" ; rs:value "trill" ] ], [ rs:index 1 ; rs:binding [ rs:variable "x" ; rs:value "hoot" ] ] .`,
  "sparql/sparql11/read/named.rq": "SELECT ?x { GRAPH ?x { ?s ?p ?o } }",
  "sparql/sparql11/read/named.srj": column({
    type: "uri",
    value: "https://w3c.github.io/rdf-tests/sparql/sparql11/read/owl.ttl",
  }),
  "sparql/sparql11/read/from.rq": "SELECT ?x FROM <wren.ttl> { ?bird <urn:sings> ?x }",
  "sparql/sparql11/read/from.srj": column(word("trill")),
  "sparql/sparql11/read/optional.rq": SONGS,
  "sparql/sparql11/read/far.rq": String.raw`SELECT ?x { \u0053ERVICE <urn:elsewhere> { ?x ?p ?o } }`,
  "sparql/sparql11/read/malformed.rq": "SELECT ?x { ?x }",
  "sparql/sparql11/write/manifest.ttl": `${HEAD} <> mf:entries (:move :false-move :drop :broken :fetch) .
    ${update("move", "move.ru")} ${update("false-move", "copy.ru")}
    :drop a mf:PositiveUpdateSyntaxTest11 ; mf:action <drop.ru> .
    :broken a mf:NegativeSyntaxTest11 ; mf:action <broken.ru> .
    :fetch a mf:PositiveUpdateSyntaxTest11 ; mf:action <fetch.ru> .`,
  "sparql/sparql11/write/wren.ttl": '[] <urn:sings> "trill" .',
  "sparql/sparql11/write/move.ru": "MOVE DEFAULT TO <urn:nest>",
  "sparql/sparql11/write/copy.ru": "COPY DEFAULT TO <urn:nest>",
  "sparql/sparql11/write/drop.ru": "DROP GRAPH <urn:absent> ; DROP ALL",
  "sparql/sparql11/write/broken.ru": "DROP EVERYTHING",
  "sparql/sparql11/write/fetch.ru": "LOAD <urn:elsewhere>",
  "sparql/sparql12/manifest.ttl": `${HEAD} <> mf:entries (:heard) . ${query("heard", "qt:data <heard.ttl>", "", "heard.srx")}`,
  "sparql/sparql12/heard.ttl": '<urn:me> <urn:heard> <<( [] <urn:sings> "a b"@ar--rtl )>> .',
  "sparql/sparql12/heard.rq": "SELECT ?x { ?who <urn:heard> ?x }",
  "sparql/sparql12/heard.srx": `<sparql><head><variable name="x"/></head><results><result><binding name="x"><triple>
    <subject><bnode>who</bnode></subject> <predicate><uri>urn:sings</uri></predicate>
    <object><literal xml:lang="ar" its:dir="rtl">a b</literal></object></triple></binding></result></results></sparql>`,
};
