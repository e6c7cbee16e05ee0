import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import type { Operation, Request } from "../../../src/operations/operation.js";
import type { OperationPlan } from "../../../src/operations/workload.js";
import { parseSparql } from "../../../src/reference/sparql/parser/parse.js";
import { dataRequests, template } from "../../../src/suites/remark/template.js";
import { remarkWorkload } from "../../../src/suites/remark/workload.js";
import { integer, type Triple } from "../../../src/terms.js";
import { dataOf, type Edit } from "./models.js";

function draws(plan: OperationPlan, limit: number): Operation[] {
  return Array.from({ length: Math.min(plan.choices, limit) }, (_, index) => plan.draw(index));
}

function requestsOf(operation: Operation): Request[] {
  if (operation.kind === "read") return [operation.request];
  const checks = [...operation.applied, ...operation.undone];
  return [operation.request, ...operation.undo, ...checks.map(({ request }) => request)];
}

describe("at scale 1", async () => {
  const { operations } = remarkWorkload(await dataOf(1));
  const expectations = (name: string): unknown[] =>
    operations
      .filter((plan) => plan.name === name)
      .flatMap((plan) => draws(plan, 250))
      .map((operation) => operation.kind === "read" && operation.expected);
  const sizes = (name: string): number[] => expectations(name).map((answer) => (answer as { rows: [] }).rows.length);

  it("has 27 operations in five groups", () => {
    const groups = ["simple query", "complex query", "inference", "simple update", "complex update"];
    expect(groups.map((group) => operations.filter((plan) => plan.group === group).length)).toEqual([10, 8, 2, 3, 4]);
    for (const { name, kind, needs } of operations) {
      expect(needs.includes("sparql-update")).toBe(kind === "write");
      expect(needs.includes("rdfs-entailment")).toBe(name === "instances-by-entailment");
    }
  });

  it("offers enough choices, unless the data has few", () => {
    const scarce = operations.filter(({ choices, size }) => choices < (size === "small" ? 250 : 30));
    expect(scarce.map(({ name }) => name)).toEqual(["documents-by-language", "subject-ancestors"]);
  });

  it.each(["documents-by-author", "authors-of-references", "citation-chain", "coauthors", "documents-under-subject"])(
    "keeps the results of %s in a narrow band",
    (name) => {
      expect(Math.min(...sizes(name))).toBeGreaterThan(0);
      expect(Math.max(...sizes(name)) / Math.min(...sizes(name))).toBeLessThanOrEqual(2.25);
    },
  );

  it("selects 0.1% by date", () => {
    expect(Math.min(...sizes("documents-by-date-range"))).toBe(10);
    expect(Math.max(...sizes("documents-by-date-range"))).toBeLessThan(20);
  });

  it("asks about true and false citations in turn", () => {
    const alternating = Array.from({ length: 250 }, (_, index) => ({ rule: "boolean", value: index % 2 === 0 }));
    expect(expectations("document-cites")).toEqual(alternating);
  });
});

it("gives another request for every choice, whatever was drawn before", async () => {
  const data = await dataOf(0.05);
  const again = remarkWorkload(data).operations;
  for (const [position, plan] of remarkWorkload(data).operations.entries()) {
    const all = draws(plan, 500);
    expect(new Set(all.map(({ request }) => request.text)).size, plan.name).toBe(all.length);
    expect(again[position]?.draw(all.length - 1)).toEqual(all.at(-1));
    expect(() => plan.draw(plan.choices)).toThrow(RangeError);
  }
});

it("writes SPARQL 1.1 that names no graph", async () => {
  for (const plan of remarkWorkload(await dataOf(0.02)).operations) {
    for (const { text, form } of draws(plan, 2).flatMap(requestsOf)) {
      expect(parseSparql(text).query ? "query" : "update").toBe(form === "update" ? "update" : "query");
      expect(text).not.toMatch(/\b(GRAPH|WITH|USING|FROM)\b/);
    }
  }
});

it("draws the requests that suite version 1 has always drawn", async () => {
  const { suiteVersion, operations } = remarkWorkload(await dataOf(0.1));
  const texts = operations.flatMap((plan) => draws(plan, 10).map(({ request }) => `${plan.name}\n${request.text}`));
  const hash = createHash("sha256").update(texts.join("")).digest("hex");
  expect([suiteVersion, hash]).toEqual(["1", "bdc695a809a9cdf615c04ae755b4dadaa52a9ba791863c13090fddef865b205c"]);
});

it("splits data into blocks of 500 triples, and never a blank node", () => {
  const triples: Triple[] = [
    ...Array.from({ length: 498 }, (_, index): Triple => ["<urn:s>", "<urn:p>", integer(index)]),
    ["<urn:s>", "<urn:p>", "_:outer"],
    ["_:outer", "<urn:p>", "_:inner"],
    ["_:inner", "<urn:p>", '"$triples"'],
  ];
  const blocks = dataRequests(template("undo/insert"), triples);
  expect(blocks.map(({ text }) => text.match(/ \.$/gm)?.length)).toEqual([498, 3]);
});

it.each<[string, Edit, string[], RegExp]>([
  [
    "no series",
    (turtle) => turtle.replace("remark:series", "remark:shelf"),
    ["documents-by-series", "instances-by-path", "instances-by-entailment"],
    /gives Document no <.*#series>/,
  ],
  [
    "no given names",
    (turtle) => turtle.replace("remark:givenName", "remark:nickname"),
    ["authors-of-references"],
    /no parameter/,
  ],
  [
    "a language in each address",
    (turtle) => turtle.replace("remark:country", "dcterms:language"),
    ["documents-by-language"],
    /nested nodes/,
  ],
])("says why an operation is unavailable in a model with %s", async (_, edit, names, reason) => {
  const lacking = remarkWorkload(await dataOf(0.02, edit)).operations.filter(({ choices }) => choices === 0);
  expect(lacking.map(({ name }) => name)).toEqual(names);
  for (const { unavailable } of lacking) expect(unavailable).toMatch(reason);
});
