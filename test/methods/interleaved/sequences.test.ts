import { afterAll, expect, it } from "vitest";
import { verifyPath } from "../../../src/evidence/verify/verify.js";
import { experimentJson } from "../../../src/experiments/json.js";
import { SystemFailure } from "../../../src/operations/reply.js";
import { SNB } from "../../pins/inputs.js";
import { startEndpoint } from "../../support/endpoint.js";
import { experiment } from "../../support/experiment.js";
import { kernelSystem } from "../../support/kernel-systems.js";
import { folderOf } from "../../support/ldbc.js";

const endpoints = await Promise.all([startEndpoint(), startEndpoint(), startEndpoint()]);
afterAll(() => Promise.all(endpoints.map((endpoint) => endpoint.close())));
const urls = endpoints.map(({ url }) => url);

async function violations(directory: string) {
  return (await verifyPath(directory)).findings.filter(({ severity }) => severity !== "warning");
}

it("pairs LDBC's calls on systems that each have their own state, beside one that does not start", async () => {
  const dead = { ...kernelSystem("dead"), start: () => Promise.reject(new SystemFailure("error", "it broke")) };
  const made = await experiment("snb-interactive", { data: `${folderOf(SNB)}/snb` }, [dead, ...urls.slice(0, 2)]);
  const { runs, comparisons = [] } = experimentJson(made);
  const timed = runs[1].operations.filter(({ outcome, samples }) => outcome === "correct" && samples > 0);
  expect(runs.map(({ pass }) => pass)).toEqual([false, true, true]);
  expect(timed.length).toBeGreaterThan(0);
  expect(comparisons.at(-1)).toMatchObject({
    baseline: urls[0],
    method: "interleaved",
    covers: timed.map(({ name }) => name),
  });
  expect(await violations(made.ledger.directory)).toEqual([]);
});

it("gives the others their ratios when an endpoint hangs, and leaves nothing in any", async () => {
  let asked = 0;
  endpoints[1].fault = ({ text, honest }) => (text.includes("?title") && ++asked === 4 ? undefined : honest());
  const only = ["title-of-document", "coauthors", "add-triple"];
  const made = await experiment("remark", { scale: 0.01, quick: true, samples: 6, timeout: 2, only }, urls);
  expect(experimentJson(made).comparisons).toMatchObject([
    { failed: ["title-of-document"], operations: [{ ratio: null }, {}, {}] },
    { failed: [], covers: only, rounds: 6 },
  ]);
  expect(endpoints.flatMap((endpoint) => endpoint.quads())).toEqual([]);
  expect(await violations(made.ledger.directory)).toEqual([]);
});
