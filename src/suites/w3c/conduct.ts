import { accessSync, constants, statSync } from "node:fs";
import { dirname } from "node:path";
import { working } from "../../curation/graph-cache.js";
import { InputError, orInputError, someOf } from "../../errors.js";
import type { Trial } from "../../runner/trial.js";
import { nearest } from "../../systems/nearest.js";
import { writeWhole } from "../../write-whole.js";
import type { Conduct, Context } from "../suite.js";
import { type Case, caseOf, labelOf } from "./cases.js";
import { Checkout } from "./checkout.js";
import { play } from "./course.js";
import { earlOf } from "./earl.js";
import { recordEdition } from "./edition.js";
import { manifest, type W3cOptions } from "./manifest.js";
import { readSuite, type Suite, type Test } from "./tests.js";

/** `--only` takes a test's name, or any folder above it. */
function chosen(tests: readonly Test[], only: readonly string[] = []): readonly Test[] {
  const under = ({ name }: Test, wanted: string): boolean => `${name}/`.startsWith(wanted.replace(/\/?$/, "/"));
  const unknown = only.find((wanted) => !tests.some((test) => under(test, wanted)));
  if (unknown !== undefined) {
    const features = [...new Set(tests.map(({ feature }) => feature))];
    const meant =
      nearest(unknown, features) ??
      nearest(
        unknown,
        tests.map(({ name }) => name),
      );
    throw new InputError(
      `--only: there is no test or feature "${unknown}"`,
      meant ? `did you mean ${meant}?` : `give one such as ${tests[0]?.name}, or ${someOf(features)}`,
    );
  }
  return tests.filter((test) => only.length === 0 || only.some((wanted) => under(test, wanted)));
}

async function trialOf(checkout: Checkout, suite: Suite, options: W3cOptions, context: Context): Promise<Trial> {
  const cases: Case[] = [];
  for (const test of chosen(suite.tests, options.only)) cases.push(await caseOf(checkout, test));
  const { evidence, json } = await recordEdition(checkout, suite.files, context);
  const byName = new Map(cases.map((one) => [one.name, one]));
  const operations = suite.tests.map((test) => byName.get(test.name) ?? labelOf(test));
  return {
    data: evidence,
    dataset: json,
    preloaded: false,
    untimed: true,
    choice: {
      workload: { suite: manifest.name, suiteVersion: manifest.version, operations },
      operations: cases,
      seed: "1",
      sampling: { warmUp: { small: 1, large: 0 }, timed: { small: 0, large: 0 } },
      quick: false,
    },
    aliasOf: (name) => byName.get(name)?.test.iri.slice(1, -1),
    courseOf: ({ managed }) => ({
      timeoutSeconds: options.timeout,
      play: (session) => working(context.ledger, context, ({ scratch }) => play(session, cases, managed, scratch)),
      // Its load was of nothing, and its memory is that of no workload.
      settle: (result) => ({ ...result, figures: {} }),
    }),
  };
}

function writing(path: string, write: () => void): void {
  orInputError(`--earl: cannot write ${path}`, "give a file in a folder that can be written", write);
}

function checkWritable(path: string): void {
  const found = statSync(path, { throwIfNoEntry: false });
  if (found?.isDirectory()) throw new Error("it is a folder");
  accessSync(found ? path : dirname(path), constants.W_OK);
}

export const conduct: Conduct<W3cOptions> = async (options, context, measure) => {
  const { dir, earl } = options;
  if (earl) writing(earl, () => checkWritable(earl));
  const checkout = new Checkout(dir);
  const suite = await readSuite(checkout);
  const trial = await context.during("reading the tests", () => trialOf(checkout, suite, options, context));
  const runs = [...(await measure(trial)).values()].flat().map(({ json }) => json);
  if (!earl) return;
  const tests = new Map(suite.tests.map(({ name, iri }) => [name, iri]));
  writing(earl, () => writeWhole(earl, earlOf(runs, tests, new Date())));
  context.say(`The EARL report is in ${earl}.`);
};
