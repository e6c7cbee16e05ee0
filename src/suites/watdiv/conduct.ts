import { generatedData } from "../../curation/generated-data.js";
import { judgedTrial, requestsUsed, samplingOf } from "../../curation/judged-trial.js";
import { GENERATOR_VERSION, populationFor, watdivGenerator } from "../../datasets/watdiv/generate.js";
import { readModel } from "../../datasets/watdiv/model.js";
import { Population } from "../../datasets/watdiv/population.js";
import { chooseOperations } from "../../operations/workload.js";
import { regenerating } from "../generated.js";
import type { Conduct } from "../suite.js";
import { described, instancesOf, obstacleTo } from "./instances.js";
import { manifest, type WatdivOptions } from "./manifest.js";
import { templatesFor } from "./workload.js";

/** WatDiv's authors allow its use on condition that it is cited. */
const CITATION =
  "G. Aluç, O. Hartig, M. T. Özsu and K. Daudjee, Diversified Stress Testing of RDF Data Management Systems, ISWC 2014, https://doi.org/10.1007/978-3-319-11964-9_13";

const DEPARTURES = [
  "this is graph-assay's implementation of WatDiv (Aluç, Hartig, Özsu and Daudjee, ISWC 2014): its generator follows the official distributions but is seeded, has its own words, and writes each triple once, subject by subject",
  "a template's instances all differ as long as there are others to draw, where WatDiv's query generator repeats some",
];
const OF_STRESS = "the random templates are from graph-assay's own walk over the model, and are classed by their shape";

export const conduct: Conduct<WatdivOptions> = async (options, context, measure) => {
  const { scale, seed } = options;
  const population = await populationFor(options);
  const { templates, parameters } = await templatesFor(options, population);
  const most = requestsUsed(samplingOf(options));
  const reads = templates.map((template) => ({
    name: template.name,
    description: described(template),
    group: template.shape,
    template: template.text,
    requests: instancesOf(template, population, most),
    unavailable: obstacleTo(template, population),
  }));
  // A slip in --only is told of before the data is made.
  chooseOperations({ suite: manifest.name, suiteVersion: manifest.version, operations: reads }, options.only);
  const data = await generatedData(watdivGenerator(population), context);
  const also = { "dcterms:bibliographicCitation": CITATION };
  const departures = options.stress ? [...DEPARTURES, OF_STRESS] : DEPARTURES;
  const given = { suite: manifest, data, reads, seed, scale, parameters, departures, also };
  await measure(await judgedTrial(given, options, context));
};

export const { repeat, rdfOf } = regenerating("watdiv", GENERATOR_VERSION, ({ model = "", parameters, seed }) =>
  watdivGenerator(new Population(readModel(model, "the recorded model"), Number(parameters.scale), seed)),
);
