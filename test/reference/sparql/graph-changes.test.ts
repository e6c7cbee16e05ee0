import fc from "fast-check";
import { expect, it } from "vitest";
import { Dictionary } from "../../../src/reference/sparql/dictionary.js";
import { Graph } from "../../../src/reference/sparql/graph.js";

it("a graph is the set that its changes give, and earlier ones stay as they were", () => {
  const ids = [1, 2, 3, 4, 5];
  const dictionary = new Dictionary();
  for (const id of ids) dictionary.add(`<urn:${id}>`);
  const all = ids.flatMap((s) => ids.flatMap((p) => ids.map((o) => [s, p, o])));
  const change = fc.tuple(fc.boolean(), fc.array(fc.constantFrom(...all), { maxLength: 8 }));
  const property = fc.property(fc.array(change, { minLength: 30, maxLength: 40 }), (changes) => {
    const states = [{ graph: new Graph(dictionary).plus(all.slice(20).flat()), set: new Set(all.slice(20)) }];
    for (const [adds, triples] of changes) {
      const { graph, set } = states[states.length - 1];
      const next = new Set(adds ? [...set, ...triples] : [...set].filter((one) => !triples.includes(one)));
      states.push({ graph: graph[adds ? "plus" : "minus"](triples.flat()), set: next });
    }
    for (const { graph, set } of states) {
      expect([graph.size, graph.triples().length]).toEqual([set.size, set.size]);
      for (const [s, p, o] of [
        [0, 0, 0],
        [2, 0, 0],
        [0, 3, 1],
        [4, 0, 5],
        [3, 3, 3],
      ]) {
        const found: string[] = [];
        const count = graph.match(s, p, o, (...triple) => found.push(String(triple)));
        const fitting = [...set].filter((one) => [s, p, o].every((id, at) => !id || id === one[at])).map(String);
        expect([count, found.sort()]).toEqual([fitting.length, fitting.sort()]);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 15 });
});
