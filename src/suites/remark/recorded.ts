/* What a recorded run of ReMark says of its options and its data. */

import { GENERATOR_VERSION, remarkGenerator } from "../../datasets/remark/generate.js";
import { loadModel, parseModel } from "../../datasets/remark/model.js";
import { remarkData } from "../../datasets/remark/remark-data.js";
import { endingsOf, numbersAt } from "../../evidence/findings.js";
import type { Pointer } from "../../evidence/rdf.js";
import { regenerating } from "../generated.js";
import type { RdfOf, Recorded, Repeat } from "../suite.js";

const ORIGIN = "prov:wasInformedBy";

/** The hash of the run's data model, unless it is the default one. */
async function ownModelOf(run: Pointer): Promise<string | undefined> {
  const hash = run.at(ORIGIN, "assay:modelHash");
  return hash === (await loadModel()).sha256 ? undefined : hash;
}

async function withoutRecipe(run: Pointer): Promise<Recorded> {
  // Only --samples gives small and large operations the same number.
  const [small, large] = ["small", "large"].map(
    (size) => run.settings("assay:workload", "assay:parameter")[`samples-${size}`],
  );
  const sha256 = await ownModelOf(run);
  const options = {
    seed: run.at("assay:workload", "assay:seed"),
    model: sha256 && "model.ttl",
    quick: run.at("assay:workload", "assay:quick") === "true",
    preloaded: run.at("assay:preloaded") === "true",
    only: [...endingsOf(run).keys()],
    samples: (small === large && Number(small)) || undefined,
    timeout: run.at("assay:timeoutSeconds"),
  };
  return { options, inputs: sha256 ? [{ option: "model", name: "model.ttl", sha256, bytes: 0, kept: true }] : [] };
}

const generated = regenerating("remark", GENERATOR_VERSION, async ({ seed, parameters, model: turtle }) => {
  const usual = await loadModel();
  const model =
    turtle === undefined || turtle === usual.turtle ? usual : await parseModel(turtle, "the recorded model");
  return remarkGenerator(remarkData(model, { scale: Number(parameters.scale), seed }), model);
});

export const rdfOf: RdfOf = generated.rdfOf;

export const repeat: Repeat = async (runs, recorded) => {
  const [run] = runs;
  if (run?.at(ORIGIN, "assay:generator") !== "remark") return recorded;
  const { options, inputs } = (await generated.repeat(runs, recorded)) ?? (await withoutRecipe(run));
  return { options: { ...options, scale: numbersAt(runs, "assay:scale") }, inputs };
};
