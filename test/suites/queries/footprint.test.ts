import { expect, it } from "vitest";
import { footprintOf, meet, readsOfQuery, writesOf } from "../../../src/suites/queries/footprint.js";
import { type Change, historyOf } from "../../../src/suites/queries/history.js";

const P = "PREFIX : <http://e/> ";
const ADD = "INSERT DATA { :a :p 1 }";

it.each([
  [false, ADD, "SELECT * { ?s :q ?o }"],
  [false, ADD, "SELECT * { :b :p ?o }"],
  [false, ADD, "SELECT * { ?s :p :b }"],
  [false, ADD, "SELECT * { GRAPH ?g { :b ?p ?o } }"],
  [false, ADD, "SELECT * { GRAPH :g { ?s ?p ?o } }"],
  [false, ADD, "SELECT * { :b :q* ?o . ?o :q+ ?x }"],
  [false, "INSERT DATA { [] :p 1 }", "SELECT * { :a :p ?o }"],
  [false, "WITH :g DELETE { ?s :p ?o } WHERE { ?s :p ?o }", "SELECT * { ?s :p ?o }"],
  [true, ADD, "ASK { ?s :p 01.0 }"],
  [true, ADD, "SELECT * { ?s ?p ?o }"],
  [true, ADD, "SELECT * { ?s :q ?o FILTER NOT EXISTS { ?s :p ?x } }"],
  [true, ADD, "SELECT * { ?s :q ?o } ORDER BY (EXISTS { ?s :p ?x })"],
  [true, ADD, "SELECT (SUM(IF(EXISTS { ?s :p ?x }, 1, 0)) AS ?n) { ?s :q ?o }"],
  [true, ADD, "SELECT * { ?s :q ?o MINUS { SELECT ?s { ?s :p ?x } } }"],
  [true, ADD, "SELECT * { :b (:q|^:p)+ ?o }"],
  [true, ADD, "SELECT * { :b !:q ?o }"],
  [true, ADD, "SELECT * { ?s :q* ?o }"],
  [true, ADD, "DESCRIBE :b"],
  [true, ADD, "SELECT * { ?s :q ?o OPTION (TRANSITIVE) }"],
  [true, "INSERT DATA { GRAPH :g { :a :p 1 } }", "SELECT * FROM :g { ?s :p ?o }"],
  [true, "INSERT DATA { GRAPH :g { :a :p 1 } }", "SELECT ?g { GRAPH ?g {} }"],
  [true, "MOVE DEFAULT TO :g", "SELECT * { :b :q ?o }"],
  [true, "CLEAR ALL", "SELECT * { :b :q ?o }"],
  [true, "LOAD :file", "SELECT * { :b :q ?o }"],
])("finds it %s that %s may change the answer to %s", (may, update, query) => {
  expect(meet(readsOfQuery(P + query), writesOf(footprintOf(P + update)))).toBe(may);
});

const change = (name: string, text: string): Change => ({
  name,
  request: { dialect: "sparql", form: "update", text },
  ...footprintOf(P + text),
});
const [add, remove, copy, other, mint, stamp] = [
  change("add", ADD),
  change("remove", "DELETE DATA { :a :p 1 }"),
  change("copy", "INSERT { ?s :r ?o } WHERE { ?s :p ?o }"),
  change("other", "INSERT DATA { :a :q 1 }"),
  change("mint", "INSERT DATA { [] :m 1 }"),
  change("stamp", "INSERT { :a :at ?t } WHERE { BIND (NOW() AS ?t) }"),
];
const inTurn = (...changes: Change[]) => changes.map((one, at) => ({ change: one, from: at, to: at + 0.5 }));
const names = (changes: Iterable<Change>) => [...changes].map(({ name }) => name);

it("replays updates that came one after another in their order, less the repeats that change nothing", () => {
  const { doubts, replay } = historyOf(inTurn(add, other, mint, remove, add, other, mint, copy), false);
  expect(doubts.size).toBe(0);
  expect(names(replay)).toEqual(["add", "other", "mint", "remove", "add", "mint", "copy"]);
});

it("leaves open what a race or the clock decides, and all that follows from it, and nothing else", () => {
  const together = [add, remove, other].map((one) => ({ change: one, from: -2, to: -1 }));
  const { doubts, open, replay } = historyOf([...together, ...inTurn(copy, stamp)], false);
  expect(names(doubts.keys()).sort()).toEqual(["add", "copy", "remove", "stamp"]);
  expect([...open].sort()).toEqual(["<http://e/at>", "<http://e/p>", "<http://e/r>"]);
  expect(names(replay)).toEqual(["other"]);
});
