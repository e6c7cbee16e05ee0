/* What a recorded run says of its generated data. */
import { rdfFileOf } from "../curation/generated-data.js";
import type { RdfGenerator } from "../datasets/rdf-generator.js";
import { writeGenerated } from "../datasets/write-generated.js";
import { InputError } from "../errors.js";
import type { RdfOf, Repeat } from "./suite.js";

const ORIGIN = "prov:wasInformedBy";

export interface RecordedGeneration {
  readonly seed: string;
  readonly parameters: Readonly<Record<string, string>>;
  /** Its text. */
  readonly model?: string;
}

/**
 * The `repeat` and `rdfOf` of a suite whose data comes from the generator of this name and version.
 * @param remake gives the generator, or else says how to come by the data
 */
export function regenerating(
  name: string,
  version: string,
  remake: (recorded: RecordedGeneration) => RdfGenerator | Promise<RdfGenerator> | string,
): { repeat: Repeat; rdfOf: RdfOf } {
  return {
    async repeat([run], recorded) {
      const theirs = run?.at(ORIGIN, "assay:generatorVersion");
      if (run?.at(ORIGIN, "assay:generator") !== name || theirs === version) return recorded;
      const fix = `use the release that made it, graph-assay ${run.at("assay:harnessVersion")}`;
      throw new InputError(`its generator's version is ${theirs}, and this release has ${version}`, fix);
    },
    async rdfOf(run, { ledger }, { out, signal }) {
      const otherwise = `graph-assay ${run.at("assay:harnessVersion")} generates it`;
      if (run.at(ORIGIN, "assay:generator") !== name) return otherwise;
      const model = run.at(ORIGIN, "assay:modelHash");
      const generator = await remake({
        seed: run.at(ORIGIN, "assay:seed") ?? "",
        parameters: run.settings(ORIGIN, "assay:parameter"),
        model: model && ledger.readBlob(model).toString(),
      });
      if (typeof generator === "string") return generator;
      const made = await writeGenerated(generator, { formats: ["ntriples"], gzip: false, out, signal });
      return made.contentHash === run.at("assay:dataset", "assay:contentHash") ? rdfFileOf(made) : otherwise;
    },
  };
}
