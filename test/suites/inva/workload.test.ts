import { describe, expect, test } from "vitest";
import { sha256 } from "../../../src/evidence/record.js";
import { checkAnswer, readBackOf } from "../../../src/operations/inva/check.js";
import { handle, INVA_OPERATIONS, isEdit, isScope, SCOPES } from "../../../src/operations/inva/model.js";
import { decodeExpected, decodeRequest, encodeExpected } from "../../../src/operations/inva/stored.js";
import { attributed } from "../../../src/suites/inva/attributed.js";
import { LIMITS } from "../../../src/suites/inva/draw-interaction.js";
import { defaultMatrixText, parseMatrix, readMatrix } from "../../../src/suites/inva/matrix.js";
import { commonOperations, linesOfCode, namedOperations } from "../../../src/suites/inva/offers.js";
import { drawSteps, type Recipe } from "../../../src/suites/inva/workload.js";
import { attributeHandlers } from "../../../src/systems/reference/inva/attributes.js";
import { selectingHandlers } from "../../../src/systems/reference/inva/selecting.js";
import { Store } from "../../../src/systems/reference/inva/store.js";
import { topologyHandlers } from "../../../src/systems/reference/inva/topology.js";
import { columnOf, graphOf } from "../../datasets/graph/literals.js";
import { sampleNetwork } from "../../systems/inva-contract.js";

const USUAL: Recipe = {
  seed: "1",
  workflows: 8,
  matrix: await readMatrix(),
  operations: INVA_OPERATIONS,
  limits: LIMITS,
};
const YAML = await defaultMatrixText();
const stepsOf = (recipe: Partial<Recipe>, network = sampleNetwork(false)) => [
  ...drawSteps(network, { ...USUAL, ...recipe }),
];
const namesIn = (steps: ReturnType<typeof stepsOf>) => new Set<string>(steps.map(({ request }) => request.operation));
const shareOf = <Item>(items: Item[], test: (item: Item) => boolean) => items.filter(test).length / items.length;

test("a seed gives the same steps and answers in every release of this suite's version", () => {
  const digestOf = (recipe: Partial<Recipe>) =>
    sha256(
      stepsOf(recipe)
        .map((step) => step.template + sha256(encodeExpected(step.expected)))
        .join(),
    );
  expect(digestOf({})).toBe("7f748986f606b182d7be7688ef638d499a869ebc0f56074dd5c80dd0ea8bce74");
  expect(digestOf({ seed: "2" })).not.toBe(digestOf({}));
});

test.each([false, true])(
  "the reference agrees with stored answers through long workloads (directed: %s)",
  (directed) => {
    const steps = stepsOf({ workflows: 250 }, sampleNetwork(directed, 60));
    const store = new Store(sampleNetwork(directed, 60));
    const handlers = { ...selectingHandlers(store), ...attributeHandlers(store), ...topologyHandlers(store) };
    const faults = steps.flatMap((step) => {
      const request = decodeRequest(step.template);
      const question = isEdit(request) ? readBackOf(request) : request;
      if (isEdit(request)) handle(handlers, request);
      const expected = decodeExpected(encodeExpected(step.expected));
      const judgement = checkAnswer(question, expected, handle(handlers, question), directed);
      return judgement.outcome === "wrong" ? `${step.name}: ${judgement.message}` : [];
    });
    expect(faults).toEqual([]);
    expect(namesIn(steps)).toEqual(new Set(INVA_OPERATIONS));
  },
);

test("scopes are uniform, never empty and drill down by size, and interactions follow the matrix", () => {
  const operations = INVA_OPERATIONS.filter((name) => !/^(add|delete|update|layout|clustering)/.test(name));
  const steps = stepsOf({ workflows: 1000, operations });
  const scopes = steps.filter(({ group }) => group === "scope");
  for (const kind of SCOPES) expect(shareOf(scopes, ({ request }) => request.operation === kind)).toBeCloseTo(0.25, 1);
  expect(Math.min(...scopes.map(({ scopeNodes }) => scopeNodes))).toBe(1);
  const partial = scopes.slice(1).flatMap(({ request }, at) => {
    const size = (scopes[at]?.scopeNodes ?? 0) / 40;
    return size < 1 ? { size, drills: isScope(request) && request.within === "scope" } : [];
  });
  for (const some of [partial.filter(({ size }) => size < 0.4), partial.filter(({ size }) => size >= 0.4)]) {
    const meanSize = some.reduce((sum, { size }) => sum + size, 0) / some.length;
    expect(shareOf(some, ({ drills }) => drills)).toBeCloseTo(meanSize, 1);
  }
  const afterGraph = steps.filter((_, at) => steps[at - 1]?.group === "graph");
  expect(shareOf(afterGraph, ({ group }) => group === "scope")).toBeCloseTo(0.2, 1);
  let projected: readonly string[] = [];
  for (const { request, template } of steps) {
    if (isScope(request)) projected = request.attributes;
    else expect(projected).toEqual(expect.arrayContaining([...(template.match(/\b[nl]_[a-z]+/g) ?? [])]));
    expect(projected.length).toBeGreaterThanOrEqual(2);
  }
});

test("limits keep costly operations out of large scopes only", () => {
  const steps = stepsOf({ workflows: 200, limits: { allPairsWork: 1500, linkRows: 10 } });
  const costly = steps.filter(({ name }) => /closeness|betweenness|diameter|average-path/.test(name));
  expect(costly.length).toBeGreaterThan(5);
  expect(Math.max(...costly.map(({ scopeLinks }) => scopeLinks))).toBeLessThan(30);
  const listing = steps.filter(
    ({ name, expected }) => name.endsWith("layout") || (expected.sources && !name.endsWith("path")),
  );
  expect(Math.max(...listing.map(({ scopeLinks }) => scopeLinks))).toBeLessThanOrEqual(10);
});

describe("a dataset", () => {
  test("without attributes gets a smaller workload, or a message if nothing suits it", async () => {
    const { network, notices } = await attributed({
      ...graphOf({ directed: false, count: 3, edges: [[0, 1]] }),
      simple: true,
    });
    expect(notices.join()).toContain("no attributes");
    const steps = stepsOf({ workflows: 30 }, network);
    expect(steps.at(-1)?.workflow).toBe(30);
    expect(steps.filter(({ name, group }) => name.includes("filter") || group === "comparison")).toEqual([]);
    expect(() => stepsOf({ operations: namedOperations(["sort"]) }, network)).toThrow("could begin a workflow");
  });

  test("gets safe names, and a value everywhere", async () => {
    const vertexColumns = [
      columnOf({ name: "Größe (m)", type: "float" }, [Number.NaN, 2]),
      columnOf({ name: "a`b", type: "integer" }, [undefined, 7n]),
      columnOf({ name: "A b", type: "string" }, ["x", undefined]),
    ];
    const { network, notices } = await attributed({
      ...graphOf({ directed: true, edges: [[0, 1]], vertexColumns }),
      simple: true,
    });
    expect(network.columns.map(({ name, values }) => [name, ...values])).toEqual([
      ["n_gro_e_m_", 0, 2],
      ["n_a_b", 0, 7],
      ["n_a_b_", "x", ""],
    ]);
    expect(notices).toHaveLength(3);
  });
});

describe("a matrix", () => {
  test.each([
    [YAML.replace("end: 0.2 }", "end: 0.3 }"), "m.yaml:7: focus.graph sums to 1.1, not to 1"],
    [YAML.replace("edit: 0.35", "edit: -0.35"), "task.attribute.edit is not a chance"],
    [YAML.replace("edit: 0.35", "edit: "), "task.attribute.edit is not a chance"],
    [YAML.replace("compute:", "compte:"), "task.attribute.compte is not a known key"],
    [YAML.replace(/attribute: \{ graph.*/, "attribute: { attribute: 1 }"), "focus.attribute can never lead to the end"],
    ["", "focus.start is missing"],
    ["[1, 2]", "is not a map"],
  ])("is refused with its place and cause (%#)", (text, message) => {
    expect(() => parseMatrix("m.yaml", text)).toThrow(message);
  });

  test("decides the steps, and one that hardly ever ends is cut", () => {
    const text = YAML.replace(/start: \{.*/, "start: { attribute: 1 }").replace(
      /attribute: \{ graph.*/,
      "attribute: { attribute: 1, end: 1e-12 }",
    );
    const steps = stepsOf({ workflows: 2, matrix: parseMatrix("m.yaml", text) });
    expect(steps.filter(({ group }) => group === "attribute")).toHaveLength(200);
    expect(steps).toHaveLength(202);
  });
});

test("a workload draws on what all systems offer", () => {
  const entrant = (name: string, operations: string[], undirectedOnly: string[] = []) =>
    ({ system: { name }, offer: { operations: ["scope-none", ...operations], undirectedOnly } }) as never;
  const two = [entrant("a", ["degree", "sort"]), entrant("b", ["degree", "count"], ["degree"])];
  const operations = commonOperations(INVA_OPERATIONS, two, false);
  expect(namesIn(stepsOf({ operations }))).toEqual(new Set(["scope-none", "degree"]));
  expect(() => commonOperations(INVA_OPERATIONS, two, true)).toThrow("no interaction is offered by all of a and b");
  expect(namedOperations(["Extrema", "scope-k-hop"])).toEqual([
    "scope-k-hop",
    "minimum",
    "maximum",
    "distribution",
    "outliers",
  ]);
  expect(() => namedOperations(["degre"])).toThrow('no operation, task or focus "degre"');
});

test("a stored request cannot carry query text where a name or number belongs", () => {
  expect(() => decodeRequest('{"operation":"minimum","of":"nodes","attribute":"n_a) DELETE"}')).toThrow();
  expect(() => decodeRequest('{"operation":"delete-node","node":"1 OR true"}')).toThrow();
});

test("lines of code leave out blanks and comments", () => {
  expect(linesOfCode('/** a\n b */\nx = 1; // c\r\n\n  // d\n# e\n"""f\ng"""\n#field = 2\n')).toBe(2);
});
