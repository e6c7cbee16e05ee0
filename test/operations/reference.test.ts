import { describe, expect, it } from "vitest";
import type { Answer } from "../../src/operations/answer.js";
import type { Reference } from "../../src/operations/reference/client.js";
import { Evaluator } from "../../src/operations/reference/evaluator.js";
import { judgeByReference } from "../../src/operations/reference/judging.js";
import { type Question, STATE_QUERIES } from "../../src/operations/reference/question.js";
import { datasetOf, PROLOGUE } from "../reference/sparql/datasets.js";

const RDFS = "PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>";

/** One term in Turtle, or `-` for none. */
const termOf = (cell: string) =>
  cell === "-" ? null : datasetOf(`${PROLOGUE}${RDFS} :s :p ${cell} .`).default.triples()[0][2];

/** A table such as `?a ?b | 1 , :x | 2 , -`. */
function tableOf(text: string): Answer {
  const [head, ...rows] = text.split(" | ");
  return {
    form: "select",
    variables: head.split(" ").map((name) => name.slice(1)),
    rows: rows.map((row) => row.split(" , ").map(termOf)),
  };
}

async function judged(data: string, query: string, answer: string | boolean, more: Partial<Question> = {}) {
  const evaluator = new Evaluator(datasetOf(`${PROLOGUE}${RDFS} ${data}`));
  const reference = { data: {}, ask: async (question: Question) => evaluator.rule(question) } as Reference;
  const text = query === STATE_QUERIES.default ? query : `${PROLOGUE}${RDFS} ${query}`;
  return judgeByReference(reference, { text, ...more }, async () =>
    typeof answer === "boolean" ? { form: "ask", value: answer } : tableOf(answer),
  );
}

/** Each case is a query with the outcomes of some answers to it. */
function cases(data: string, table: Record<string, Record<string, string>>, more?: Partial<Question>): void {
  const all = Object.entries(table).flatMap(([query, answers]) =>
    Object.entries(answers).map((pair) => [query, ...pair]),
  );
  it.each(all)("%s answered with %s is %s", async (query, answer, outcome) => {
    const given = /^(true|false)$/.test(answer) ? answer === "true" : answer;
    expect(await judged(data, query, given, more)).toMatchObject({ outcome });
  });
}

describe("numbers", () => {
  cases(":a :n 7000000000.15 ; :w 0.1e0 . :b :n 5000000000.5 ; :w 0.2e0 . :c :i 1, 2, 4 .", {
    "SELECT (10 - 2 - 3 AS ?v) (60 / 4 * 10 AS ?w) {}": {
      "?v ?w | 5 , 150.0": "correct",
      "?v ?w | 11 , 150.0": "wrong",
      "?v ?w | 5 , 1.5": "wrong",
    },
    "SELECT (SUM(?n) AS ?v) { ?s :n ?n }": {
      "?v | 12000000000.650": "correct",
      "?v | 12000000000.66": "wrong",
      "?v | 1.200000000065e10": "wrong",
    },
    "SELECT (9007199254740993 + 1 AS ?v) {}": { "?v | 9007199254740994": "correct", "?v | 9007199254740992": "wrong" },
    "SELECT (9223372036854775807 + 1 AS ?v) {}": { "?v | 9223372036854775808": "correct", "?v | -": "unchecked" },
    "SELECT (?none IN () AS ?v) {}": { "?v | false": "correct", "?v | -": "unchecked", "?v | true": "wrong" },
    "SELECT (1 NOT IN () AS ?v) {}": { "?v | true": "correct", "?v | -": "wrong" },
    "SELECT (AVG(?i) AS ?v) { :c :i ?i }": {
      "?v | 2.333333333333333333": "correct",
      "?v | 2.3333333333333335": "correct",
      "?v | 2.333333": "unchecked",
      "?v | 2.3333333343": "wrong",
      "?v | 2": "wrong",
    },
    "SELECT (7 / 2 AS ?v) {}": { "?v | 3.5": "correct", "?v | 3": "wrong", "?v | 3.5000000000001": "wrong" },
    "SELECT (?w * 3 AS ?v) { :a :w ?w }": {
      "?v | 0.3e0": "correct",
      "?v | 0.30000000000000004e0": "correct",
      "?v | 0.3001e0": "wrong",
    },
    "ASK { { SELECT (SUM(?w) AS ?v) { ?s :w ?w } } FILTER (?v = 0.3e0) }": { false: "correct", true: "unchecked" },
    "ASK { { SELECT (SUM(?w) AS ?v) { ?s :w ?w } } FILTER (?v < 0.4e0) }": { true: "correct", false: "wrong" },
  });
});

describe("values that a store chooses", () => {
  cases(':a :l "Rom"@de, "Rome"@en ; :n 1 . :b :l "Bern"@de ; :n 2, 3, "x" . :c :m 5 .', {
    "SELECT (MIN(?l) AS ?v) { :a :l ?l }": {
      '?v | "Rom"@de': "correct",
      '?v | "Rome"@en': "correct",
      '?v | "Bern"@de': "wrong",
    },
    "SELECT (MIN(?n) AS ?v) { :b :n ?n }": { "?v | 2": "correct", '?v | "x"': "correct", "?v | 3": "wrong" },
    "SELECT ?s (SAMPLE(?l) AS ?v) { ?s :l ?l } GROUP BY ?s": {
      '?s ?v | :b , "Bern"@de | :a , "Rome"@en': "correct",
      '?s ?v | :b , "Rom"@de | :a , "Rome"@en': "wrong",
    },
    "SELECT (SAMPLE(?n) AS ?v) { { ?s :n ?n FILTER (?s = :b) } UNION { ?t :n 2 BIND (2 AS ?n) } } GROUP BY ?s": {
      "?v | 2 | 3": "correct",
      "?v | 3 | 2": "correct",
      "?v | 3 | 3": "wrong",
    },
    'SELECT (GROUP_CONCAT(STR(?l); SEPARATOR = "/") AS ?v) { ?s :l ?l }': {
      '?v | "Rome/Bern/Rom"': "correct",
      '?v | "Rome/Bern/Rome"': "wrong",
    },
    "SELECT (SUM(?m) AS ?v) { ?s ?p ?o OPTIONAL { ?s :m ?m } }": {
      "?v | -": "correct",
      "?v | 5": "correct",
      "?v | 0": "wrong",
    },
    "SELECT ?s (RAND() AS ?v) { ?s :m ?m }": { "?s ?v | :c , 0.5e0": "correct", "?s ?v | :a , 0.5e0": "wrong" },
    "SELECT (RAND() AS ?v) { ?s :m ?m }": { "?v | 0.5e0": "unchecked", "?v": "wrong" },
    "SELECT REDUCED ?s { ?s :l ?l }": {
      "?s | :a | :b": "correct",
      "?s | :a | :a | :b": "correct",
      "?s | :a": "wrong",
      "?s | :a | :a | :a | :b": "wrong",
    },
    "SELECT * { ?s :m ?m FILTER NOT EXISTS { ?s :n ?n } }": {
      "?s ?m ?n | :c , 5 , -": "correct",
      "?s ?m ?n | :c , 5 , 1": "wrong",
    },
  });
});

it("a diff names the column that is at fault, and not a choice beside it", async () => {
  const query = "SELECT ?s (SAMPLE(?n) AS ?any) (COUNT(*) AS ?all) { ?s :n ?n } GROUP BY ?s";
  for (const any of [1, 2]) {
    const verdict = await judged(":a :n 1, 2 .", query, `?s ?any ?all | :a , ${any} , 3`);
    expect(verdict).toMatchObject({
      diff: expect.stringMatching(/^@ differs in \?all\n/),
      answers: { fault: { missing: [{}] } },
    });
  }
});

describe("order and slices", () => {
  cases(
    ':a :n 1 ; :k 1 . :b :n 2 ; :k 2 . :c :n 2 ; :k 3 . :d :n 3 ; :k "x" . :a :on "2020-01-02"^^xsd:date . :b :on "2020-01-01"^^xsd:date .',
    {
      "SELECT ?s { ?s :n ?n } ORDER BY ?n": { "?s | :a | :c | :b | :d": "correct", "?s | :b | :a | :c | :d": "wrong" },
      "SELECT ?s { ?s :n ?n } ORDER BY DESC(?n) LIMIT 2": {
        "?s | :d | :b": "correct",
        "?s | :d | :c": "correct",
        "?s | :d | :a": "wrong",
      },
      "SELECT ?s { ?s :n ?n } LIMIT 2": { "?s | :d | :a": "correct", "?s | :d | :d": "wrong", "?s | :d": "wrong" },
      "SELECT ?s { ?s :k ?k } ORDER BY ?k": { "?s | :a | :d | :b | :c": "correct", "?s | :d | :b | :a | :c": "wrong" },
      "SELECT ?s { ?s :k ?k } ORDER BY ?k LIMIT 2": {
        "?s | :d | :a": "correct",
        "?s | :a | :b": "correct",
        "?s | :d | :b": "wrong",
      },
      "SELECT ?s { ?s :on ?d } ORDER BY ?d": {
        "?s | :b | :a": "correct",
        "?s | :a | :b": "unchecked",
        "?s | :a | :c": "wrong",
      },
      "SELECT ?s { { SELECT ?s { ?s :n ?n } ORDER BY ?n LIMIT 3 } }": {
        "?s | :c | :a | :b": "correct",
        "?s | :d | :a | :b": "wrong",
      },
      "SELECT ?n { { SELECT ?n { ?s :n ?n } ORDER BY ?n LIMIT 2 } }": {
        "?n | 1 | 2": "correct",
        "?n | 2 | 2": "wrong",
      },
      "SELECT ?s { { SELECT ?s { ?s :n ?n } ORDER BY ?n LIMIT 2 } }": {
        "?s | :a | :b": "correct",
        "?s | :a | :c": "unchecked",
        "?s | :b | :c": "wrong",
      },
      "SELECT (SAMPLE(?k) AS ?v) { ?s :n ?n ; :k ?k FILTER (?n < 3) } GROUP BY ?n ORDER BY DESC(?v)": {
        "?v | 3 | 1": "correct",
        "?v | 1 | 3": "wrong",
      },
    },
  );
});

describe("operators that a store may extend", () => {
  cases(':a :n 5 . :b :n 1 . :c :n "many" . :a :on "2020-01-02"^^xsd:date . :b :on "2019-01-01"^^xsd:date .', {
    "SELECT ?s { ?s :n ?n FILTER (?n > 2) }": {
      "?s | :a": "correct",
      "?s | :a | :c": "unchecked",
      "?s | :c": "wrong",
      "?s | :a | :b": "wrong",
    },
    "SELECT ?s { ?s :n ?n FILTER (?n = 5) }": { "?s | :a": "correct", "?s | :a | :c": "wrong" },
    "SELECT ?s { ?s :n [] FILTER NOT EXISTS { ?s :n ?n FILTER (?n > 2) } }": {
      "?s | :b | :c": "correct",
      "?s | :b": "unchecked",
      "?s | :c": "wrong",
    },
    'SELECT ?s { ?s :on ?d FILTER (?d > "2020-01-01"^^xsd:date) }': {
      "?s | :a": "correct",
      "?s": "unchecked",
      "?s | :a | :b": "wrong",
    },
    "SELECT (COUNT(*) AS ?v) { ?s :n ?n FILTER (?n > 2) }": { "?v | 1": "correct", "?v | 2": "unchecked" },
  });
});

describe("spellings", () => {
  const data =
    ':f :runs "PT100M"^^xsd:duration ; :at "09:30:00.0"^^xsd:time ; :floor 7, 007 ; :rent 12.50 ; :size "4"^^xsd:int .';
  cases(data, {
    "SELECT ?v { :f :runs ?v }": { '?v | "PT1H40M"^^xsd:duration': "correct", '?v | "PT1H41M"^^xsd:duration': "wrong" },
    "SELECT ?v { :f :at ?v }": { '?v | "09:30:00"^^xsd:time': "correct", '?v | "09:30:00Z"^^xsd:time': "wrong" },
    "SELECT (COUNT(*) AS ?v) { ?s ?p ?o }": { "?v | 6": "correct", "?v | 5": "correct" },
    "SELECT (COUNT(*) AS ?v) { ?s :rent ?o }": { "?v | 1": "correct", "?v | 2": "wrong" },
    "SELECT (STR(?r) AS ?v) { ?s :rent ?r }": {
      '?v | "12.50"': "correct",
      '?v | "12.5"': "correct",
      '?v | "12.6"': "wrong",
    },
    "SELECT (DATATYPE(?n) AS ?v) { ?s :size ?n }": { "?v | xsd:int": "correct", "?v | xsd:integer": "correct" },
    "ASK { :f :rent 12.5 }": { false: "correct", true: "correct" },
  });

  it("are noted", async () => {
    expect(await judged(data, "SELECT ?v { :f :runs ?v }", '?v | "PT1H40M"^^xsd:duration')).toMatchObject({
      deviations: ["another lexical form of xsd:duration"],
    });
    expect(await judged(data, "SELECT (COUNT(*) AS ?v) { ?s ?p ?o }", "?v | 5")).toMatchObject({
      deviations: [expect.stringContaining("keeps values")],
    });
  });
});

describe("the state after an update", () => {
  const data = ":a :n 1, 01 . :b :n 2 .";
  cases(
    data,
    {
      [STATE_QUERIES.default]: {
        "?s ?p ?o | :a , :n , 1 | :b , :n , 2 | :b , :at , 5": "correct",
        "?s ?p ?o | :a , :n , 1 | :a , :n , 01 | :b , :n , 2 | :b , :at , 6": "correct",
        "?s ?p ?o | :a , :n , 1 | :c , :n , 2 | :b , :at , 5": "wrong",
        "?s ?p ?o | :a , :n , 1 | :b , :n , 2": "wrong",
      },
    },
    { after: `${PROLOGUE}INSERT { :b :at ?now } WHERE { BIND (NOW() AS ?now) }` },
  );
});

describe("under RDFS entailment", () => {
  cases(
    ":Cat rdfs:subClassOf :Pet . :Pet rdfs:subClassOf :Animal . :feeds rdfs:subPropertyOf :keeps . :keeps rdfs:range :Pet . :tom a :Cat . :ann :feeds :rex .",
    {
      "SELECT ?s { ?s a :Animal }": {
        "?s | :tom | :rex": "correct",
        "?s | :tom": "wrong",
        "?s | :tom | :rex | :ann": "wrong",
      },
      "SELECT ?c { :rex a ?c }": {
        "?c | :Pet | :Animal": "correct",
        "?c | :Pet | :Animal | rdfs:Resource": "correct",
        "?c | :Pet | :Animal | :Cat": "wrong",
      },
    },
    { rdfs: true },
  );
});

describe("what the reference cannot know", () => {
  it.each([
    ["SELECT * { ?s wdt:P31 ?o }", "does not declare the prefix wdt:"],
    ["DEFINE sql:x 1 SELECT * {}", "not SPARQL 1.1"],
    ["SELECT * { SERVICE :s { ?s ?p ?o } }", "another service"],
    ["SELECT * { BIND (:distance(1) AS ?v) }", "<urn:distance> is no function"],
    ['SELECT * { ?s <http://jena.apache.org/text#query> "x" }', "a vendor's extension"],
    ["SELECT * { ?s <p> ?o }", "relative IRI"],
  ])("%s is refused: %s", async (query, cause) => {
    expect(await judged("", query, "?s")).toEqual({ refusal: expect.stringContaining(cause) });
  });

  it("names the predicates and classes that the data lacks when an answer is empty", async () => {
    expect(await judged(":a a :Cat ; :name 1 .", "SELECT ?s { ?s a :Dog, :Cat ; :name|:nom ?n }", "?s")).toMatchObject({
      outcome: "correct",
      notes: ["the data has no instance of the class <urn:Dog>", "the data has no triple with the predicate <urn:nom>"],
    });
  });
});

describe("where the data spells values in two ways", () => {
  const data = `:a :n 7, 007 ; :d 1.5, 1.50 ; :big 123456789012345678901 . :b :n 8 ; :d 2.5 . :c :n 08 ; :m 9 .`;
  cases(data, {
    // A store that merges integers and keeps decimals apart gives the second answer, which no extreme gives.
    "SELECT ?v { :a ?p ?v }": {
      "?v | 7 | 007 | 1.5 | 1.50 | 123456789012345678901": "correct",
      "?v | 7 | 1.5 | 1.50 | 123456789012345678901": "unchecked",
      "?v | 7 | 1.5 | 123456789012345678901": "correct",
      "?v | 7 | 1.5 | 9223372036854775807": "wrong",
      "?v | 7 | 1.5 | 1.50": "wrong",
      "?v | 1.5 | 123456789012345678901": "wrong",
      "?v | 7 | 1.5 | 123456789012345678901 | 123456789012345678901": "wrong",
      "?v | 7 | 1.5 | 123456789012345678901 | 3": "wrong",
    },
    "SELECT (COUNT(*) AS ?v) { :a ?p ?o }": { "?v | 4": "unchecked", "?v | 2": "wrong", "?v | 6": "wrong" },
    "SELECT ?s (COUNT(*) AS ?v) { ?s ?p ?o } GROUP BY ?s": {
      "?s ?v | :a , 4 | :b , 2 | :c , 2": "unchecked",
      "?s ?v | :a , 4 | :b , 1 | :c , 2": "wrong",
      "?s ?v | :a , 4 | :b , 2": "wrong",
      "?s ?v | :b , 2 | :c , 2": "wrong",
    },
    "SELECT (SUM(?o) AS ?v) { :a :n|:d ?o }": { "?v | 10.0": "unchecked", "?v": "wrong" },
    "SELECT ?s ?t { ?s :n ?n . ?t :n ?n }": {
      "?s ?t | :a , :a | :a , :a | :b , :b | :c , :c | :b , :c | :c , :b": "unchecked",
      "?s ?t | :a , :a | :c , :c | :b , :c | :c , :b": "wrong",
      "?s ?t | :a , :a | :b , :b | :c , :c | :a , :b": "wrong",
    },
    "SELECT ?s { ?s ?p ?o } GROUP BY ?s HAVING (COUNT(*) = 4)": { "?s": "correct", "?s | :a": "unchecked" },
    "SELECT ?s { ?s ?p ?o } GROUP BY ?s HAVING (COUNT(*) > 2)": { "?s | :a": "correct", "?s": "wrong" },
    "SELECT ?s ?v { ?s :n [] { SELECT ?s (COUNT(*) AS ?v) { ?s ?p ?o } GROUP BY ?s } }": {
      "?s ?v | :a , 4 | :b , 2 | :c , 2": "unchecked",
      "?s ?v | :a , 4 | :b , 2": "wrong",
    },
    "SELECT ?v { :a ?p ?v } ORDER BY ?v LIMIT 2 OFFSET 2": {
      "?v | 7 | 7": "correct",
      "?v | 7 | 123456789012345678901": "unchecked",
      "?v | 123456789012345678901 | 7": "wrong",
    },
    "SELECT ?v { :a ?p ?v } ORDER BY DESC(?v) LIMIT 4": {
      "?v | 123456789012345678901 | 7 | 1.5 | 1.50": "unchecked",
      "?v | 9223372036854775807 | 7 | 1.5 | 1.50": "wrong",
    },
  });
});

describe("what the standard leaves open convicts no store, and a dropped row does", () => {
  const data = `:a :price "10.10"^^:USD ; :f "0.1"^^xsd:float ; :n 1 . :b :price "20.25"^^:USD ; :f "0.7"^^xsd:float ; :n 1 .
    :c :n 0 .`;
  cases(data, {
    "SELECT ?s (xsd:string(?p) AS ?v) { ?s :price ?p }": {
      '?s ?v | :a , "10.10" | :b , "20.25"': "correct",
      "?s ?v | :a , - | :b , -": "unchecked",
      '?s ?v | :a , "10.10"': "wrong",
    },
    "SELECT ?s (?f * 3 / 7 AS ?v) { ?s :f ?f }": {
      '?s ?v | :a , "0.042857144"^^xsd:float | :b , "0.3"^^xsd:float': "correct",
      '?s ?v | :a , "0.0428571"^^xsd:float | :b , "0.29999998"^^xsd:float': "correct",
      '?s ?v | :b , "0.3"^^xsd:float': "wrong",
    },
    "SELECT ?s { ?s :n ?n } ORDER BY ?n LIMIT 2": {
      "?s | :c | :a": "correct",
      "?s | :c | :b": "correct",
      "?s | :a | :b": "wrong",
      "?s | :c": "wrong",
    },
  });
});

it("states may branch, and are asked about in any order", () => {
  const evaluator = new Evaluator(datasetOf(`${PROLOGUE} :a :n 1 .`));
  const updates = {
    one: "INSERT DATA { :a :n 2 }",
    two: "DELETE WHERE { :a :n ?n }",
    three: "INSERT DATA { :a :n 3 }",
  };
  for (const [id, update] of Object.entries(updates)) {
    evaluator.learn({ id, update: PROLOGUE + update, before: id === "one" ? undefined : "one" });
  }
  const sizeAt = (state?: string, spelling?: "values") => {
    const ruling = evaluator.rule({ text: "SELECT * { ?s ?p ?o }", spelling }, state);
    return "expected" in ruling && ruling.expected.form === "select" && (ruling.expected.stretches[0]?.size ?? 0);
  };
  expect(["two", "three", undefined, "one", "two"].map((state) => sizeAt(state))).toEqual([0, 3, 1, 2, 0]);

  // An update may bring the first value that is spelt in two ways.
  evaluator.learn({ id: "four", before: "three", update: `${PROLOGUE}INSERT DATA { :a :n 03 }` });
  expect([sizeAt("four"), sizeAt("four", "values"), sizeAt("three", "values")]).toEqual([4, 3, 3]);
});
