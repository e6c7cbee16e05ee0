import { setTimeout } from "node:timers/promises";
import { expect, it } from "vitest";
import { runRemark } from "../../../src/index.js";
import { breakOff, when } from "../../support/endpoint-faults.js";
import { Site } from "../../support/endpoint-run.js";

const SMALL = { scale: 0.01, samples: 3 };

it("sends nothing more while a server that ignores timeouts is still working", async (context) => {
  const site = await Site.open(context);
  let working = false;
  const disturbed: string[] = [];
  const endpoint = await site.endpoint({
    fault: async ({ kind, text, honest }) => {
      if (working) disturbed.push(text);
      if (kind === "query" && /title/.test(text)) {
        working = true;
        await setTimeout(3000);
        working = false;
      }
      return honest();
    },
  });
  const only = ["title-of-document", "documents-by-series"];
  const run = await runRemark({ ledger: site.ledger, system: endpoint.url, ...SMALL, only, timeoutSeconds: 2.5 });
  expect(run.operations).toMatchObject([
    { outcome: "timeout", medianSeconds: null },
    { outcome: "correct", tainted: false },
  ]);
  expect(disturbed).toEqual([]);
});

it("is not taken in by a stream that fails after its status of 200", async (context) => {
  const site = await Site.open(context);
  const endpoint = await site.endpoint();
  const run = async () => {
    const { operations } = await runRemark({
      ledger: site.ledger,
      system: endpoint.url,
      ...SMALL,
      only: ["describe-document"],
    });
    return operations.map(({ outcome, medianSeconds }) => ({ outcome, medianSeconds }));
  };
  const isGraph = ({ text }: { text: string }) => text.includes("CONSTRUCT");

  // N-Triples that end at a line break are still N-Triples.
  endpoint.fault = when(isGraph, ({ honest }) => {
    const answer = honest();
    return { ...answer, body: answer.body.replace(/[^\n]*\n$/, "") };
  });
  expect(await run()).toEqual([{ outcome: "wrong", medianSeconds: null }]);
  endpoint.fault = when(isGraph, breakOff);
  expect(await run()).toEqual([{ outcome: "error", medianSeconds: null }]);
});
