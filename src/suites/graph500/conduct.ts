import { numbersAt } from "../../evidence/findings.js";
import { chooseOperations } from "../../operations/workload.js";
import { envelopeOf } from "../../options/shared.js";
import { shortId } from "../../reporting/table.js";
import type { RecordedRun } from "../../runner/trial.js";
import { notches } from "../scale/cells.js";
import { climb } from "../scale/climb.js";
import type { StepJson } from "../scale/record.js";
import type { Conduct, Repeat } from "../suite.js";
import type { Graph500Options } from "./manifest.js";
import { manifest } from "./manifest.js";
import { ROOTS, SEARCH_PLANS } from "./suite.js";

/** In the specification's form, `name: value`, under a comment that says whose they are. */
function outputOf({ node, json }: RecordedRun): string {
  const lines = Object.entries((json as StepJson).graph500 ?? {}).map(([name, value]) => `${name}: ${value}\n`);
  return lines.length > 0 ? `# run ${shortId(node)}\n${lines.join("")}\n` : "";
}

export const conduct: Conduct<Graph500Options> = async (options, context, measure) => {
  const { only, samples: roots = ROOTS } = options;
  const searches = chooseOperations(
    { suite: manifest.name, suiteVersion: manifest.version, operations: SEARCH_PLANS },
    only,
  );
  const envelope = envelopeOf(options, options.timeout);
  const demand = { suite: "graph500", envelope, queries: [], samples: 0, searches, roots } as const;
  const plan = {
    systems: context.systems,
    cells: notches(options.scale, true),
    demand,
    firstFail: false,
    skips: new Map(),
  };
  const climbed = await climb(plan, context, measure);
  return { ...climbed, preface: climbed.runs?.map(outputOf).join("") };
};

export const repeat: Repeat = async (runs, recorded) =>
  recorded && { ...recorded, options: { ...recorded.options, scale: numbersAt(runs, "assay:scale") } };
