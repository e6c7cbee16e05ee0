import { describe, expect, it } from "vitest";
import { exampleAnswer, poolSizeOf } from "../../../src/operations/expected.js";
import { judgeAnswer } from "../../../src/operations/judge.js";
import { nQuads } from "../../../src/operations/quads.js";
import { type Allowed, sizeOf } from "../../../src/reference/sparql/allowed.js";
import { indexed } from "../../../src/reference/sparql/indexed.js";
import { parseQuery, parseUpdate } from "../../../src/reference/sparql/parser/parse.js";
import { plain } from "../../../src/reference/sparql/plain.js";
import { answerQuery } from "../../../src/reference/sparql/query.js";
import { applyUpdates, stateOf } from "../../../src/reference/sparql/update.js";
import { drawData, requestsOf } from "../../../src/suites/hunt/generate.js";
import { datasetOf } from "./datasets.js";

const SEEDS = Number(process.env.ASSAY_SEEDS ?? 1500);
const ALL = { graphs: true, updates: true };
const draw = requestsOf("1", ALL);

/** Each gear's answer is one that the other allows, and where nothing is open the two allow the same. */
function expectAlike(one: Allowed, other: Allowed, context: string): boolean {
  const outcomes = [judgeAnswer(exampleAnswer(one), other), judgeAnswer(exampleAnswer(other), one)].map(
    ({ outcome }) => outcome,
  );
  const settled = [one, other].every(
    ({ doubt, stretches }) => !doubt && !JSON.stringify(stretches).includes('"unknown"'),
  );
  if (settled) expect([outcomes, poolSizeOf(one)], context).toEqual([["correct", "correct"], poolSizeOf(other)]);
  else expect(outcomes, context).not.toContain("wrong");
  return settled && sizeOf(one) > 0;
}

describe("the indexed gear", () => {
  it("answers generated queries as the plain one does", () => {
    let telling = 0;
    for (let seed = 0; seed < SEEDS; seed++) {
      const [data, text] = [nQuads(drawData("1", seed, ALL)), draw(seed, "query")];
      const [dataset, query] = [datasetOf(data), parseQuery(text)];
      telling += Number(
        expectAlike(answerQuery(query, dataset, plain), answerQuery(query, dataset, indexed), `${data}\n${text}`),
      );
    }
    expect(telling).toBeGreaterThan(SEEDS / 3);
  });

  it("leaves the same state after generated updates", () => {
    let changes = 0;
    for (let seed = 0; seed < SEEDS / 5; seed++) {
      const [data, text] = [nQuads(drawData("1", seed, ALL)), draw(seed, "update")];
      const before = { dataset: datasetOf(data) };
      const [one, other] = [plain, indexed].map((gear) => applyUpdates(parseUpdate(text), before, gear));
      for (const graphs of ["default", "named"] as const)
        expectAlike(stateOf(one, graphs), stateOf(other, graphs), `${data}\n${text}`);
      changes += Number(one.dataset.default !== before.dataset.default || one.dataset.named !== before.dataset.named);
    }
    expect(changes).toBeGreaterThan(SEEDS / 20);
  });
});
