import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { bsbmGenerator } from "../../src/datasets/bsbm/generate.js";
import { bsbmModel } from "../../src/datasets/bsbm/model.js";
import { writeGenerated } from "../../src/datasets/write-generated.js";
import { exampleAnswer } from "../../src/operations/expected.js";
import { judgeAnswer } from "../../src/operations/judge.js";
import { sizeOf } from "../../src/reference/sparql/allowed.js";
import { indexed } from "../../src/reference/sparql/indexed.js";
import { loadDataset } from "../../src/reference/sparql/load.js";
import { parseQuery, parseUpdate } from "../../src/reference/sparql/parser/parse.js";
import { answerQuery } from "../../src/reference/sparql/query.js";
import { drawMixes } from "../../src/suites/bsbm/mixes.js";
import { filled } from "../../src/suites/bsbm/operations.js";
import { scratch } from "../support/cli.js";
import { testData } from "./data.js";

const FOLDERS = { E: "explore", U: "update", B: "bi" };

/** Our parameter for each placeholder of the official templates. */
const OURS = {
  ...{ ProductType: "type", ProductFeature1: "feature1", ProductFeature2: "feature2", ProductFeature3: "feature3" },
  ...{ ProductXYZ: "item", ReviewXYZ: "item", OfferXYZ: "item", Offer: "item", Product: "item", Producer: "maker" },
  ...{ Country1: "madeIn", Country2: "reviewedIn", Country: "soldIn", currentDate: "today", updateData: "triples" },
  ...{ ConsecutiveMonth_0: "start", ConsecutiveMonth_1: "middle", ConsecutiveMonth_2: "end", x: "x", y: "y" },
};

function officialText({ operation: { name }, parameters }, triples = "") {
  const template = readFileSync(testData("bsbm", "queries", FOLDERS[name[0]], `query${name.slice(1)}.txt`), "utf8");
  const placed = template.replace(/"%(\w+)%"\^\^<[^>]*>|%(\w+)%/g, (_, date, other) => `$${OURS[date ?? other]}`);
  return filled(placed, { ...parameters, triples });
}

async function dataOf(products, transactions = 0) {
  const generator = await bsbmGenerator({ products, transactions, forwardChaining: true });
  const { files } = await writeGenerated(generator, { out: scratch(), formats: ["ntriples"], gzip: false });
  const dataset = loadDataset(files[0].path);
  return (text) => answerQuery(parseQuery(text), dataset, indexed);
}

const callsOf = (products, useCase, warmUp, mixes, transactions) =>
  drawMixes(bsbmModel(products), { useCase, warmUp, mixes, seed: 808080n }, transactions).timed.flat();

it("has the official patterns in the official order, under other names for their inner variables", () => {
  const triples = "<urn:s> <urn:p> <urn:o> .";
  const algebraOf = (text, kind) =>
    (kind === "write" ? parseUpdate(text) : [parseQuery(text)]).map(({ variables: _, ...rest }) => rest);
  for (const call of [...callsOf(100, "update", 0, 1, [triples, triples]), ...callsOf(100, "bi", 0, 1)]) {
    const { kind, request, operation } = call;
    expect.soft(algebraOf(request.text, kind), operation.name).toEqual(algebraOf(officialText(call, triples), kind));
  }
});

describe("on 60 products", async () => {
  const answerTo = await dataOf(60);
  const calls = [...callsOf(60, "explore", 0, 4), ...callsOf(60, "bi", 0, 2)];

  it("gives the official texts' answers", () => {
    for (const call of calls)
      expect(exampleAnswer(answerTo(call.request.text)), call.operation.name).toEqual(
        exampleAnswer(answerTo(officialText(call))),
      );
  });

  it("allows those answers by the text that the reference is asked", () => {
    for (const call of calls) {
      const asked = filled(call.operation.readings[0].template, call.parameters);
      const { outcome } = judgeAnswer(exampleAnswer(answerTo(officialText(call))), answerTo(asked));
      expect(outcome, call.operation.name).toBe("correct");
    }
  });
});

// From fluree/benchmark-db at 459d5c34, benchmarks/bsbm/reports/bsbm-1m/runs/explore__c1.xml.
it("gives the mean row counts of a published run", async () => {
  const answerTo = await dataOf(2785, 1000);
  const published = {
    E1: "1.32",
    E2: "11.99",
    E3: "0.54",
    E4: "0.06",
    E5: "2.48",
    E7: "7.71",
    E8: "3.96",
    E10: "1.36",
    E11: "7.40",
  };
  const calls = callsOf(2785, "explore", 3, 50);
  const means = Object.keys(published).map((name) => {
    const sizes = calls.flatMap(({ operation, request }) =>
      operation.name === name ? sizeOf(answerTo(request.text)) : [],
    );
    return [name, (sizes.reduce((a, b) => a + b) / sizes.length).toFixed(2)];
  });
  expect(Object.fromEntries(means)).toEqual(published);
});
