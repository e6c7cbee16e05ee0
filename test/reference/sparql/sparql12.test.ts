import { describe, expect, it } from "vitest";
import { judgeAnswer } from "../../../src/operations/judge.js";
import { Evaluator } from "../../../src/operations/reference/evaluator.js";
import { type Question, STATE_QUERIES } from "../../../src/operations/reference/question.js";
import { type Allowed, exampleOf } from "../../../src/reference/sparql/allowed.js";
import { indexed } from "../../../src/reference/sparql/indexed.js";
import { isOpen } from "../../../src/reference/sparql/open.js";
import { plain } from "../../../src/reference/sparql/plain.js";
import type { Gear } from "../../../src/reference/sparql/solution.js";
import { datasetOf, PROLOGUE } from "./datasets.js";

const BIRDS = `
  :owl :eats :vole ~ :claim {| :by :ann |} .
  :ann :heard <<( :wren :sings "a b"@en--rtl )>>, <<( :bo :saw <<( :owl :eggs 02 )>> )>>, :rumour .
  :bo :heard <<( _:x :eats _:x )>>, <<( _:x :eats :vole )>> .
  :nest { :cy :heard <<( :jay :eats :nut )>> }`;
const REIFIES = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#reifies>";

/** The tests write `:owl` for `<urn:owl>`, and `2` for an integer. */
const short = (term: string | null): string =>
  (term ?? "-")
    .replace(/<urn:(\w+)>/g, ":$1")
    .replace(/"(\w+)"\^\^<[^>]*#(integer|boolean)>/g, "$1")
    .replace(/_:\S+/g, "_");
const long = (term: string): string =>
  term
    .replace(/(?<![_\w]):(\w+)/g, "<urn:$1>")
    .replace(/ (\d+) /g, ' "$1"^^<http://www.w3.org/2001/XMLSchema#integer> ');

function rule(text: string, more: Partial<Question> = {}, gear: Gear = indexed) {
  const whole = Object.values<string>(STATE_QUERIES).includes(text) ? text : PROLOGUE + text;
  return new Evaluator(datasetOf(PROLOGUE + BIRDS), gear).rule({ text: whole, version: "1.2", ...more });
}

function allowed(...args: Parameters<typeof rule>): Allowed {
  const ruling = rule(...args);
  if ("refusal" in ruling) throw new Error(ruling.refusal);
  return ruling.expected as Allowed;
}

const rowsOf = (answer: Allowed): string[] => exampleOf(answer).map((row) => row.map(short).join(" "));

describe.each([
  ["plain", plain],
  ["indexed", indexed],
])("SPARQL 1.2 in the %s gear", (_, gear) => {
  it.each([
    ["SELECT * { :ann :heard <<( ?s :sings ?o )>> }", [':wren "a b"@en--rtl']],
    ["SELECT ?n { ?who :heard <<( ?s ?p <<( :owl ?q ?n )>> )>> }", ["02"]],
    ["SELECT ?n { ?who :heard <<( :owl :eggs ?n )>> }", []],
    ["SELECT ?who { ?who :heard <<( ?x :eats ?x )>> }", [":bo"]],
    ["SELECT * { ?who :heard <<( [] :eats [] )>> }", [":bo", ":bo"]],
    ['SELECT ?who { ?who :heard <<( :wren :sings "a b"@en )>> }', []],
    ['SELECT ?who { ?who :heard <<( "a b" :sings ?o )>> }', []],
    ["SELECT * { <<( ?s ?p ?o )>> ?q ?z }", []],
    ["SELECT ?g ?s { GRAPH ?g { [] :heard <<( ?s ?p ?o )>> } }", [":nest :jay"]],
    ["SELECT ?s ?who { << ?s :eats :vole >> :by ?who }", [":owl :ann"]],
    ["SELECT ?r { :owl :eats :vole ~ ?r }", [":claim"]],
    ["SELECT ?o { ?s :eats ?o {| :by/:heard :rumour |} }", [":vole"]],
    ["SELECT ?o { ?s :eats ?o ~ :other {| :by :ann |} }", []],
    ["SELECT ?s { VALUES ?s { :wren :owl } FILTER NOT EXISTS { [] :heard <<( ?s ?p ?o )>> } }", [":owl"]],
    [
      "SELECT ?s ?o { VALUES ?s { :bo :cy } OPTIONAL { :ann :heard <<( ?s :saw ?o )>> } }",
      [":bo <<( :owl :eggs 02 )>>", ":cy -"],
    ],
    ["SELECT ?r { VALUES ?t { <<( :owl :eats :vole )>> } ?r ?p ?t }", [":claim"]],
    ["SELECT ?r { ?r !:by <<( :owl :eats :vole )>> }", [":claim"]],
    ["SELECT (COUNT(*) AS ?n) (?n + 1 AS ?m) { :ann :heard ?t FILTER(isTRIPLE(?t)) }", ["2 3"]],
    ["CONSTRUCT { << ?s :eats ?o ~ :r >> } { ?s :eats ?o }", [`:r ${REIFIES} <<( :owl :eats :vole )>>`]],
    [
      "CONSTRUCT { :a :p <<( ?t :q [] )>> . ?t :p :a . :a ?t :b } { :ann :heard ?t }",
      [":a :p <<( :rumour :q _ )>>", ":a :rumour :b", ":rumour :p :a"],
    ],
    ["CONSTRUCT { <<( :a :b :c )>> :p :o . :s :p <<( :a :b ?unbound )>> } {}", []],
  ])("%s", (text, rows) => {
    const answer = allowed(text, {}, gear);
    expect([rowsOf(answer).sort(), answer.doubt]).toEqual([rows, undefined]);
  });

  it.each([
    ["INSERT DATA { :a :p :b ~ :r }", [":a :p :b", `:r ${REIFIES} <<( :a :p :b )>>`], []],
    ["DELETE DATA { << :owl :eats :vole ~ :claim >> }", [], [`:claim ${REIFIES} <<( :owl :eats :vole )>>`]],
    ["DELETE WHERE { ?who :heard <<( ?x :eats ?x )>> }", [], [":bo :heard <<( _ :eats _ )>>"]],
    ["INSERT { ?o :in <<( ?o :feeds ?s )>> } WHERE { ?s :eats ?o }", [":vole :in <<( :vole :feeds :owl )>>"], []],
  ])("%s", (update, added, removed) => {
    const before = rowsOf(allowed(STATE_QUERIES.default));
    const after = rowsOf(allowed(STATE_QUERIES.default, { after: PROLOGUE + update }, gear));
    expect(after.filter((row) => !before.includes(row)).sort()).toEqual(added);
    expect(before.filter((row) => !after.includes(row))).toEqual(removed);
  });
});

it.each([
  ['OBJECT(TRIPLE(:a, :p, "x )>> y"))', '"x )>> y"'],
  ["PREDICATE(OBJECT(<<( :a :p <<( :b :q :c )>> )>>))", ":q"],
  ["SUBJECT(:a)", "-"],
  ["TRIPLE(:a, BNODE(), :c)", "-"],
  ["isIRI(<<( :a :p :b )>>) || isLITERAL(<<( :a :p 1 )>>) || hasLANG(<<( :a :p 'b'@en )>>)", "false"],
  ["IRI(<<( :a :p :b )>>)", "-"],
  ["STRDT('a', <<( :a :p :b )>>)", "-"],
  ["<<( :a :p 1 )>> = <<( :a :p 1.0 )>>", "true"],
  ["<<( :a :p 1 )>> != <<( :b :p 1 )>>", "true"],
  ["<<( :a :p 1 )>> = :a", "false"],
  ["sameTerm(<<( :a :p 1 )>>, <<( :a :p 01 )>>)", "false"],
  ["CONCAT(LANG('a'@ar--rtl), LANGDIR('a'@ar--rtl), LANGDIR('a--b'@en))", '"arrtl"'],
  ["UCASE(SUBSTR('abc'@en--ltr, 2))", '"BC"@en--ltr'],
  ["STRSTARTS('abc'@en--ltr, 'a'@en)", "-"],
  ["STRLANGDIR('a', 'EN', 'rtl')", '"a"@en--rtl'],
  ["STRLANGDIR('a', 'en', 'up')", "-"],
])("has one value for %s", (expression, value) => {
  const answer = allowed(`SELECT (${expression} AS ?v) {}`);
  expect([rowsOf(answer), isOpen(answer.stretches[0].pool[0][0])]).toEqual([[value], false]);
});

it.each([
  "<<( :a :p 1 )>> < <<( :a :p 2 )>>",
  "<<( :a :p 'NaN'^^xsd:double )>> = <<( :a :p 'NaN'^^xsd:double )>>",
  "<<( :a :p 'x'^^:t )>> = <<( :b :p 'y'^^:t )>>",
  "STR(<<( :a :p :b )>>)",
  "!!'a'@en--ltr",
])("leaves the value of %s open", (expression) => {
  expect(isOpen(allowed(`SELECT (${expression} AS ?v) {}`).stretches[0].pool[0][0])).toBe(true);
});

describe("an answer with triple terms", () => {
  const outcomeOf = (text: string, terms: readonly string[], more?: Partial<Question>) =>
    judgeAnswer({ form: "select", variables: ["t"], rows: terms.map((term) => [long(term)]) }, allowed(text, more))
      .outcome;

  it.each(["", "ORDER BY ?t"])("may have other labels, shared in the same way: %s", (order) => {
    const text = `SELECT ?t { :bo :heard ?t } ${order}`;
    expect(outcomeOf(text, ["<<( _:k :eats :vole )>>", "<<( _:k :eats _:k )>>"])).toBe("correct");
    expect(outcomeOf(text, ["<<( _:k :eats :vole )>>", "<<( _:m :eats _:m )>>"])).toBe("wrong");
  });

  it("has them after literals, in any order", () => {
    const text = 'SELECT ?t { VALUES ?t { <<( :a :p 1 )>> "z" <<( :a :p 2 )>> } } ORDER BY ?t';
    expect(outcomeOf(text, ['"z"', "<<( :a :p 2 )>>", "<<( :a :p 1 )>>"])).toBe("correct");
    expect(outcomeOf(text, ["<<( :a :p 1 )>>", '"z"', "<<( :a :p 2 )>>"])).toBe("wrong");
    expect(outcomeOf(`${text} OFFSET 2`, ["<<( :a :p 1 )>>"])).toBe("correct");
  });

  it("may spell their values otherwise", () => {
    const text = "SELECT ?t { :ann :heard <<( :bo :saw ?t )>> }";
    expect(outcomeOf(text, ["<<( :owl :eggs 2 )>>"])).toBe("correct");
    expect(outcomeOf(text, ["<<( :owl :eggs 3 )>>"])).toBe("wrong");
    const looksUp = "SELECT ?t { ?t :heard <<( :bo :saw <<( :owl :eggs 2 )>> )>> }";
    expect([rowsOf(allowed(looksUp)), rowsOf(allowed(looksUp, { spelling: "values" }))]).toEqual([[], [":ann"]]);
  });
});

it.each([
  [String.raw`SELECT ("\u005Cn" AS ?v) {}`, "escapes differently"],
  ['VERSION "1.1" ASK { << ?s ?p ?o >> }', "a VERSION other than 1.2"],
])("calls no answer to %s wrong", (text, why) => {
  expect(allowed(text).doubt).toEqual({ why: expect.stringContaining(why) });
});

it.each([
  ["ASK { << ?s ?p ?o >> }", { version: undefined }, "is not SPARQL 1.1"],
  ["ASK { ?s :heard* <<( ?a ?b ?c )>> }", {}, "a path that ends in a triple pattern"],
  ["SELECT * { ?s ?p ?o } HAVING (COUNT(*) > 0)", {}, "is not SPARQL 1.2"],
  ["ASK {}", { rdfs: true }, "entailments of RDF 1.1 only"],
])("has no answer to %s with %o", (text, more, cause) => {
  expect(rule(text, more)).toEqual({ refusal: expect.stringContaining(cause) });
});
