/* What a recorded run of ReMark says of its options and its data. */

import { GENERATOR_VERSION, generateRemark } from "../../datasets/remark/generate.js";
import { loadModel, parseModel } from "../../datasets/remark/model.js";
import { remarkData } from "../../datasets/remark/remark-data.js";
import { InputError } from "../../errors.js";
import { endingsOf, numbersAt } from "../../evidence/findings.js";
import type { Pointer } from "../../evidence/rdf.js";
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

export const repeat: Repeat = async (runs, recorded) => {
  const [run] = runs;
  if (run?.at(ORIGIN, "assay:generator") !== "remark") return recorded;
  const version = run.at(ORIGIN, "assay:generatorVersion");
  if (version !== GENERATOR_VERSION) {
    const fix = `use the release that made it, graph-assay ${run.at("assay:harnessVersion")}`;
    throw new InputError(`its generator's version is ${version}, and this release has ${GENERATOR_VERSION}`, fix);
  }
  const { options, inputs } = recorded ?? (await withoutRecipe(run));
  return { options: { ...options, scale: numbersAt(runs, "assay:scale") }, inputs };
};

export const rdfOf: RdfOf = async (run, { ledger }, { out, signal }) => {
  const own = await ownModelOf(run);
  const model = await (own ? parseModel(ledger.readBlob(own).toString(), ledger.blobPath(own)) : loadModel());
  const data = remarkData(model, {
    scale: Number(run.settings(ORIGIN, "assay:parameter").scale),
    seed: run.at(ORIGIN, "assay:seed") ?? "",
  });
  const made = await generateRemark(data, model, { formats: ["ntriples"], gzip: false, out, signal });
  return made.contentHash === run.at("assay:dataset", "assay:contentHash")
    ? { path: made.files[0]?.path ?? "", format: "ntriples", triples: made.triples }
    : `graph-assay ${run.at("assay:harnessVersion")} generates it`;
};
