import { expect, it } from "vitest";
import type { Quad } from "../../../src/reference/sparql/dataset.js";
import { refereeOn } from "../../../src/suites/hunt/case.js";
import { DETOURS } from "../../../src/suites/hunt/detours.js";
import { drawData, requestsOf } from "../../../src/suites/hunt/generate.js";
import { partsOf, spell } from "../../../src/suites/hunt/parts.js";
import { gistOf } from "../../../src/suites/hunt/shrink.js";
import { shapeOf, siblingText } from "../../../src/suites/hunt/siblings.js";

const QUADS = ["<g>", "<h>", undefined].map((graph): Quad => ["<s>", "<p>", "<o>", graph]);
const rewritten = (name: string, text: string): string =>
  spell(DETOURS.find((detour) => detour.name === name)?.rewrite(partsOf(text), QUADS) ?? []);
const ask = (pattern: string): string => `PREFIX : <urn:>\nASK { ${pattern} }`;
const SAME = "FILTER(sameTerm(COALESCE(?x), ?x_1))";

it.each([
  ["operator-chain", "FILTER(1 - 2 * 3 / 4 - 5 + 6)", "FILTER(((1 - ((2 * 3) / 4)) - 5) + 6)"],
  [
    "repeated-variable",
    "?x <p>+ ?x . ?y ?k ?z . ?z <p> ?y",
    "?x <p>+ ?x_3 . ?y ?k ?z . ?z <p> ?y FILTER(sameTerm(COALESCE(?x), ?x_3))",
  ],
  ["graph-variable", "GRAPH ?g {}", "{ { GRAPH <g> {} VALUES ?g { <g> } } UNION { GRAPH <h> {} VALUES ?g { <h> } } }"],
  ["unselected-variable", "?x :p ?y { SELECT ?y { ?x :q ?y } }", "?x :p ?y { SELECT ?y { ?x_1 :q ?y } }"],
  ["unseen-variable", "?x :p ?y { FILTER BOUND(?x) }", "?x :p ?y { FILTER BOUND(?x_1) }"],
  ["unseen-variable", "?x :p ?y { BIND(?y AS ?y) }", "?x :p ?y { BIND(?y_1 AS ?y) }"],
  ["unseen-variable", "?x :p ?y { ?z :q ?v MINUS { ?x :q ?v } }", "?x :p ?y { ?z :q ?v MINUS { ?x_1 :q ?v } }"],
  ["unseen-variable", "?x :p ?y { OPTIONAL { FILTER(?x) } }", "?x :p ?y { OPTIONAL { FILTER(?x_1) } }"],
  ["failed-bind", "?x :p ?y { BIND(?z AS ?x) }", "?x :p ?y { BIND(?z AS ?x_1) }"],
  ["failed-bind", "?x :p ?y { BIND(?y AS ?y) }", "?x :p ?y { BIND(?y AS ?y_1) }"],
  ["constant-error", "BIND(1 + :a AS ?v)", "BIND(COALESCE(?unbound, 1) + COALESCE(?unbound, :a) AS ?v)"],
  ["constant-error", "BIND(1 = true AS ?v)", "BIND(COALESCE(?unbound, 1) = COALESCE(?unbound, true) AS ?v)"],
  ["outer-binding", "?x :p ?y { OPTIONAL { ?x :q ?v } }", `?x :p ?y { OPTIONAL { ?x_1 :q ?v } } ${SAME}`],
  [
    "outer-binding",
    "?x :p ?y OPTIONAL { OPTIONAL { ?x :q ?v } }",
    `?x :p ?y OPTIONAL { OPTIONAL { ?x_1 :q ?v } ${SAME} }`,
  ],
  ["constant-equality", "FILTER(:a = ?x)", "FILTER(:a = COALESCE(?x))"],
  [
    "repeated-aggregate",
    "SELECT (MIN(?x) AS ?a) (MIN(?y) AS ?b) (MIN(?x) AS ?c) {}",
    "SELECT (MIN(?x) AS ?a) (MIN(?y) AS ?b) (COALESCE(MIN(?x)) AS ?c) {}",
  ],
  ["default-separator", "SELECT (GROUP_CONCAT(?x) AS ?a) {}", 'SELECT (GROUP_CONCAT(?x ; SEPARATOR = " ") AS ?a) {}'],
  ["empty-total", "SELECT (SUM(?x) AS ?a) {}", "SELECT (COALESCE(SUM(?x), 0) AS ?a) {}"],
])("goes round %s in %s", (name, pattern, due) => {
  expect(rewritten(name, ask(pattern))).toBe(ask(due));
});

it("filters literal subjects out of a template, whatever graph it writes", () => {
  expect(rewritten("literal-subject", "INSERT { GRAPH :g { ?y :p ?x } :a :p ?z } WHERE { ?x :p ?y }")).toBe(
    "INSERT { GRAPH :g { ?y :p ?x } :a :p ?z } WHERE { { ?x :p ?y } FILTER(!isLiteral(?y)) }",
  );
});

// A detour that applied to these could take their faults for its own.
it.each([
  "?x :p ?y OPTIONAL { ?z :q ?v FILTER(?v = ?x) }",
  "?x :p ?y FILTER EXISTS { { FILTER(?x) } }",
  "?x :p ?y { ?x :q ?v FILTER(?v = ?x) }",
  "?x :p ?y { VALUES ?x { UNDEF } }",
  "?x :p ?y { { ?x :q ?v } UNION { ?z :q ?v } }",
  "{ FILTER(?nowhere) }",
  "BIND(1 + 2 AS ?v)",
  "SELECT ?y { BIND(1 AS ?m) } ORDER BY ?m",
])("has no detour for %s", (pattern) => {
  expect(DETOURS.filter(({ name }) => rewritten(name, ask(pattern)) !== ask(pattern))).toEqual([]);
});

it.each(["unselected-variable", "unseen-variable"])("changes no drawn request's answer by %s", async (name) => {
  const reach = { graphs: true, updates: false };
  const [draw, referee] = [requestsOf("1", reach), refereeOn(drawData("1", 0, reach))];
  const texts = Array.from({ length: 300 }, (_, at) => spell(partsOf(draw(at)))).filter(
    (text) => text.split(" .").length < 6 && text !== rewritten(name, text),
  );
  expect(texts.length).toBeGreaterThan(3);
  for (const text of texts) {
    const [due, given] = [await referee.ask({ text }), await referee.ask({ text: rewritten(name, text) })];
    expect(given, text).toEqual(due);
  }
});

it.each([
  ["SELECT * { ?x (:p / :q) + ?y . ?y :p+ ?z }", "SELECT * { ?x (:p / :q) * ?y . ?y :p* ?z }"],
  ["SELECT (SUM(?n) AS ?m) {}", "SELECT (AVG(?n) AS ?m) {}"],
  ["SELECT (COUNT(*) + (1 + ?n) + 2 AS ?m) {}", undefined],
])("gives the sibling of %s", (text, sibling) => {
  expect(siblingText(text)).toBe(sibling);
});

it("tells requests apart by more than their names", () => {
  const shapes = ["?x :p* ?y", "?z <urn:q>* ?x", "?x :p* ?x", "?x :p* :a"].map((pattern) => shapeOf(ask(pattern)));
  expect(shapes.map((shape) => shapes.indexOf(shape))).toEqual([0, 0, 2, 3]);
});

it("reads an error alike whichever IRI it quotes", () => {
  const messages = ["http://example.org/b is no literal", "<urn:a> is no literal", "<urn:a> is no number"];
  const gists = messages.map((message) => gistOf({ explanation: { message } }));
  expect(gists.map((gist) => gists.indexOf(gist))).toEqual([0, 0, 2]);
});
