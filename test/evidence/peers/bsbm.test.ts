import { expect, it } from "vitest";
import { readBsbmXml } from "../../../src/evidence/peers/bsbm.js";
import { imported } from "./imported.js";

const tags = (fields) =>
  Object.entries(fields)
    .map(([name, text]) => `<${name}>${text}</${name}>`)
    .join("\n");
const MIX = {
  scalefactor: 2785,
  warmups: 3,
  seed: 808080,
  querymixruns: 20,
  minquerymixruntime: "0.0200",
  maxquerymixruntime: "0.0600",
  totalruntime: "0.800",
  qmph: "90000.00",
  cqet: "0.04000",
  cqetg: "0.03500",
};
const QUERY = {
  executecount: 40,
  aqet: "0.020000",
  aqetg: "0.015000",
  qps: "50.00",
  minqet: "0.00100000",
  maxqet: "0.05000000",
  avgresults: "1.50",
  minresults: 0,
  maxresults: 10,
  timeoutcount: 0,
};

const file = (mix = {}, query = {}) =>
  `<?xml version="1.0"?><bsbm>\n<querymix>\n${tags({ ...MIX, ...mix })}</querymix>\n<queries>
<query nr="1">${tags({ ...QUERY, ...query })}</query>
<query nr="2">${tags({ executecount: 0, aqet: "0.0" })}</query>
<query nr="3">${tags(QUERY)}</query>\n</queries>\n</bsbm>\n`;

it("imports the figures as they are stated, unchecked and on unverified data", async () => {
  const { rows } = await imported("benchmark_result.xml", file({ nrthreads: 4, actualtotalruntime: "0.200" }), {
    systemName: "mine",
  });
  const [first, ...others] = await rows("bsbm");
  expect(first).toMatchObject({
    system: "mine",
    imported: "true",
    clients: "4",
    queue: "true",
    mixes: "20",
    qmph: "90000",
    wall: "0.2",
  });
  expect(first).toMatchObject({
    operation: "Q1",
    outcome: "Unchecked",
    count: "40",
    qps: "50",
    aqet: "0.02",
    rows: "1.5",
    maxRows: "10",
  });
  expect(others.map(({ operation }) => operation)).toEqual(["Q3"]);
  expect((await rows("audit")).map(({ rule }) => rule)).toEqual(expect.arrayContaining(["answer-unchecked"]));
});

it("takes no score from a run with a timeout, which the driver leaves in its averages", async () => {
  const [late, other] = await (await imported("result.xml", file({}, { timeoutcount: 2 }))).rows("bsbm");
  expect([late.outcome, late.aqet, late.qmph, late.pass, other.aqet]).toEqual([
    "Timeout",
    undefined,
    undefined,
    "false",
    "0.02",
  ]);
});

it.each([
  [file().slice(0, -20), "is not whole XML"],
  ["<sparql/>", "its root is <sparql> and not <bsbm>"],
  ["<bsbm/>", "has 0 <querymix> elements"],
  [file({ qmph: "9,5" }), 'line 2: <querymix> has "9,5" for qmph, which is no number'],
  [file({ qmph: "Infinity" }), "which is no number"],
  [file({ querymixruns: 0 }), "has no query that was run"],
  [file({}, { aqet: 3 }), "has an aqet of 3, outside its minqet and maxqet"],
  [file().replace('nr="3"', 'nr="1"'), "has Q1 twice"],
  [file().replace(/<qps>.*/, ""), "<query> has no qps"],
])("refuses a damaged file %#", (text, cause) => {
  expect(() => readBsbmXml(text, "result.xml")).toThrow(cause);
});
