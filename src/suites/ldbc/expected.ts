import { basename } from "node:path";
import { digestOf } from "../../datasets/checksum.js";
import { InputError } from "../../errors.js";
import { type Agenda, casesReplaceScript, type Expected } from "./agenda.js";
import { readCases } from "./cases.js";
import type { LdbcOptions } from "./manifest.js";
import type { LdbcWorkload } from "./workload.js";

type CaseChoices = Pick<LdbcOptions, "expected" | "expectedAfter" | "readsOnly" | "preloaded" | "updates">;

export type Cases = Pick<Agenda, "before" | "after">;

export async function expectedOf(workload: LdbcWorkload, choices: CaseChoices): Promise<Cases> {
  const { expected = [], expectedAfter = [] } = choices;
  const read = async (path: string): Promise<Expected> => ({
    path,
    cases: await readCases(path, workload.operations),
    note: `checked against ${basename(path)}, SHA-256 ${(await digestOf(path)).sha256}`,
  });
  const [before, after] = [await Promise.all(expected.map(read)), await Promise.all(expectedAfter.map(read))];
  return fitting({ before, after }, choices);
}

/** Refuses cases that the run cannot reach. */
export function fitting({ before, after }: Cases, choices: CaseChoices): Cases {
  const hindrance = choices.readsOnly
    ? "--reads-only"
    : choices.preloaded
      ? "--preloaded"
      : choices.updates !== undefined && "--updates";
  if (after[0] && hindrance) {
    throw new InputError(
      `the answers in ${after[0].path} hold after all updates, which ${hindrance} leaves out`,
      `leave out ${hindrance}, or give the answers for the snapshot`,
    );
  }
  if (casesReplaceScript({ before: [...before, ...after] }) && before.length + 2 * after.length > 1) {
    throw new InputError(
      "cases that have updates of their own cannot be combined with others",
      "give that file alone, as --expected",
    );
  }
  return { before, after };
}
