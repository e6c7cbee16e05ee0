import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { BSBM } from "../../../src/datasets/bsbm/vocabulary.js";
import { Reference } from "../../../src/operations/reference/client.js";
import { referenceStandard } from "../../../src/operations/reference/judging.js";
import { concernOf, History } from "../../../src/suites/bsbm/history.js";
import { filled, operationsOf } from "../../../src/suites/bsbm/operations.js";
import { standardOf } from "../../../src/suites/bsbm/standard.js";
import { text, typed, XSD } from "../../../src/terms.js";
import { scratch } from "../../support/cli.js";

const DAY = typed("2008-01-01T00:00:00", `${XSD}dateTime`);
const reviews = Array.from({ length: 25 }, (_, at) => at);
const lines = [
  ...reviews.flatMap((at) =>
    [
      `<${BSBM}reviewFor> <urn:product>`,
      `<http://purl.org/dc/elements/1.1/title> "${at}"`,
      '<http://purl.org/stuff/rev#text> "text"@en',
      `<${BSBM}reviewDate> ${DAY}`,
      "<http://purl.org/stuff/rev#reviewer> <urn:author>",
    ].map((rest) => `<urn:review${at}> ${rest}`),
  ),
  '<urn:author> <http://xmlns.com/foaf/0.1/name> "Ann"',
  '<urn:old> <urn:p> "1"',
  '<urn:old> <urn:p> "2"',
];
const path = join(scratch(), "data.nt");
writeFileSync(path, lines.map((line) => `${line} .\n`).join(""));
const reference = new Reference(
  { file: { path, format: "ntriples", triples: lines.length }, hash: "made up" },
  { cache: scratch(), timeoutSeconds: 30, signal: new AbortController().signal },
);
afterAll(() => reference.stop());

const { operations } = operationsOf("update");
function call(name, parameters) {
  const operation = operations.find((each) => each.name === name);
  const request = { text: filled(operation.template, parameters) };
  return { operation, parameters: name === "U1" ? {} : parameters, request };
}

async function outcomeOf(read, answer, updates = [], [from, to] = [10, 20]) {
  const view = new History(updates).viewOf(concernOf(read), { from, to });
  const texts = read.operation.readings.map(({ template, doubt }) => ({
    text: filled(template, read.parameters),
    doubt,
    negates: read.operation.negates,
  }));
  return (await standardOf((question) => referenceStandard(reference, question), texts, view)(async () => answer))
    .outcome;
}

it("takes any of the reviews that tie at the LIMIT, but no fewer", async () => {
  const variables = "title text reviewDate reviewer reviewerName rating1 rating2 rating3 rating4".split(" ");
  const rowOf = (at) => [text(`${at}`), '"text"@en', DAY, "<urn:author>", '"Ann"', null, null, null, null];
  const judged = (some) =>
    outcomeOf(call("E8", { item: "<urn:product>" }), { form: "select", variables, rows: some.map(rowOf) });
  expect(await judged(reviews.slice(0, 20))).toBe("correct");
  expect(await judged(reviews.toReversed().slice(0, 20))).toBe("correct");
  expect(await judged(reviews.slice(0, 19))).toBe("wrong");
  expect(await judged([0, ...reviews.slice(0, 19)])).toBe("wrong");
});

it("knows two descriptions of an author for right, and none for wrong", async () => {
  const own = ["<urn:author>", "<http://xmlns.com/foaf/0.1/name>", '"Ann"'];
  const links = reviews.map((at) => [`<urn:review${at}>`, "<http://purl.org/stuff/rev#reviewer>", "<urn:author>"]);
  const judged = (triples) => outcomeOf(call("E9", { item: "<urn:review0>" }), { form: "graph", triples });
  expect([await judged([own]), await judged([own, ...links])]).toEqual(["correct", "correct"]);
  expect([await judged([]), await judged(links)]).toEqual(["unchecked", "unchecked"]);
});

describe("a read from 10 to 20 beside updates", () => {
  const insert = (from, to, offer = "<urn:new>") => ({
    call: call("U1", { triples: `${offer} <urn:p> "1" .\n${offer} <urn:p> "2" .` }),
    from,
    to,
  });
  const remove = (item, from, to) => ({ call: call("U2", { item }), from, to });
  const variables = ["property", "hasValue", "isValueOf"];

  /** The outcomes of an answer with none, one and both of the offer's triples, and with one that it never had. */
  async function outcomes(item, updates) {
    const answers = [[], ['"1"'], ['"1"', '"2"'], ['"9"']].map((values) =>
      values.map((value) => ["<urn:p>", value, null]),
    );
    const all = [];
    for (const rows of answers)
      all.push(await outcomeOf(call("E11", { item }), { form: "select", variables, rows }, updates));
    return all.join(" ");
  }
  const [THERE, GONE] = ["wrong wrong correct wrong", "correct wrong wrong wrong"];
  const EITHER = "correct unchecked correct unchecked";

  it.each([
    ["must see an insert that had ended", "<urn:new>", [insert(1, 9)], THERE],
    ["cannot see one that was sent later", "<urn:new>", [insert(21, 30)], GONE],
    ["may see one that was under way", "<urn:new>", [insert(5, 15)], EITHER],
    ["may see one that failed", "<urn:new>", [insert(1, Number.POSITIVE_INFINITY)], EITHER],
    ["must see a delete that had ended", "<urn:old>", [remove("<urn:old>", 1, 9)], GONE],
    ["may see one that was under way", "<urn:old>", [remove("<urn:old>", 19, 30)], EITHER],
    ["is not excused by updates of other things", "<urn:old>", [insert(5, 15), remove("<urn:new>", 5, 15)], THERE],
    ["nor by one that finds nothing", "<urn:new>", [remove("<urn:new>", 5, 15)], GONE],
    ["sees an offer that was deleted before it came", "<urn:new>", [insert(3, 4), remove("<urn:new>", 1, 2)], THERE],
    ["sees none that was deleted after", "<urn:new>", [remove("<urn:new>", 3, 4), insert(1, 2)], GONE],
    ["may see one whose delete raced its insert", "<urn:new>", [remove("<urn:new>", 1, 3), insert(2, 4)], EITHER],
  ])("%s", async (_, item, updates, expected) => {
    expect(await outcomes(item, updates)).toBe(expected);
  });

  it("may find a product by a feature that it lacks only while it is half inserted", async () => {
    const parameters = { type: "<urn:type>", feature1: "<urn:one>", feature2: "<urn:two>", x: "1", y: "2" };
    const answer = { form: "select", variables: ["product", "label"], rows: [["<urn:new>", '"New"']] };
    const judged = (update) => outcomeOf(call("E3", parameters), answer, [update]);
    expect([await judged(insert(5, 15, "<urn:type>")), await judged(insert(1, 9, "<urn:type>"))]).toEqual([
      "unchecked",
      "wrong",
    ]);
  });

  it("sees an update that began early and ended after a later one", () => {
    const updates = [insert(1, 40, "<urn:a>"), insert(25, 30, "<urn:b>"), insert(2, 3, "<urn:c>")];
    const { open, settled } = new History(updates).viewOf(() => true, { from: 10, to: 20 });
    expect([open, settled()]).toEqual([[updates[0].call.request.text], [updates[2].call.request.text]]);
  });

  it("is unchecked, not wrong, where there are too many states to try", async () => {
    const many = Array.from({ length: 7 }, () => remove("<urn:new>", 5, 15));
    expect(await outcomes("<urn:new>", many)).toBe("correct unchecked unchecked unchecked");
  });
});
