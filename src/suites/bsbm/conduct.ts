import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { generatedData, type TrialData } from "../../curation/generated-data.js";
import { referenceFor } from "../../curation/judged-trial.js";
import { votedStandards } from "../../curation/vote.js";
import { bsbmGenerator, GENERATOR_VERSION } from "../../datasets/bsbm/generate.js";
import { bsbmModel } from "../../datasets/bsbm/model.js";
import { readTransactions } from "../../datasets/bsbm/transactions.js";
import { InputError, orInputError } from "../../errors.js";
import { referenceStandard } from "../../operations/reference/judging.js";
import type { Question } from "../../operations/reference/question.js";
import type { Standard } from "../../operations/standard.js";
import { chooseOperations } from "../../operations/workload.js";
import { mixTrial } from "../../runner/mix-trial.js";
import type { RecordedRun } from "../../runner/trial.js";
import { writeWhole } from "../../write-whole.js";
import { regenerating } from "../generated.js";
import type { Conduct, Context } from "../suite.js";
import { judgeAll, type Votes } from "./judge.js";
import { type BsbmOptions, manifest } from "./manifest.js";
import { type BsbmCall, drawMixes } from "./mixes.js";
import { operationsOf } from "./operations.js";
import { resultFile } from "./result-file.js";

const OFFICIAL = { mixes: 500, warmUp: 50, transactions: 1000 };
const INSERTS_PER_MIX = 2;

const DEPARTURES = [
  "not the official driver: it keeps its connections, posts its queries, and asks for JSON or N-Triples in place of XML",
  "the queries are transcribed from the specification; a graph's results are its triples, not its bytes",
];

export const { repeat, rdfOf } = regenerating("bsbm", GENERATOR_VERSION, ({ parameters }) => {
  const [products, transactions] = [Number(parameters.products), Number(parameters.transactions)];
  const forwardChaining = parameters.forwardChaining === "true";
  if (parameters.words !== "official") return bsbmGenerator({ products, transactions, forwardChaining });
  const flags = `${transactions > 0 ? ` --transactions ${transactions}` : ""}${forwardChaining ? "" : " --no-forward-chaining"}`;
  return `\`assay generate bsbm --tools DIR --products ${products}${flags}\` generates it`;
});

interface Sizes {
  readonly products: number;
  readonly mixes: number;
  readonly warmUp: number;
  /** The products that are held back from the data, to be inserted. */
  readonly transactions: number;
}

export function sizesOf({ useCase, quick, ...given }: BsbmOptions): Sizes {
  const { products = quick ? 100 : 2785 } = given;
  const usual = useCase === "bi" ? (quick ? 2 : 4) : quick ? 10 : OFFICIAL.mixes;
  const held = products > OFFICIAL.transactions ? OFFICIAL.transactions : Math.floor(products / 2);
  const most = useCase === "update" ? Math.max(Math.floor(held / INSERTS_PER_MIX), 1) : usual;
  const { mixes = given.samples ?? Math.min(usual, most) } = given;
  const { warmUp = Math.min(Math.ceil(mixes / 10), OFFICIAL.warmUp) } = given;
  const transactions = useCase === "update" ? Math.max(held, INSERTS_PER_MIX * mixes) : 0;
  if (transactions < products) return { products, mixes, warmUp, transactions };
  throw new InputError(
    `the mixes insert ${transactions} products, and so need more than the ${products} that there are`,
    "raise --products, or lower --mixes",
  );
}

/** Above the reference's size the systems vote. Each goes through all the calls in their order. */
async function votesOn(
  calls: readonly BsbmCall[],
  data: TrialData,
  why: string,
  { timeout }: BsbmOptions,
  context: Context,
): Promise<Votes> {
  let updates = 0;
  const motions = calls.map(({ kind, operation: { name }, request }) => {
    if (kind === "write") updates++;
    return { name, request, key: `${updates} ${request.text}` };
  });
  const distinct = new Map(motions.map((motion) => [motion.key, motion]));
  const standards = await votedStandards([...distinct.values()], data, why, timeout, context);
  return new Map(calls.map((call, at) => [call, standards.get(motions[at]?.key ?? "")]));
}

function inFolder(folder: string, work: () => void): void {
  orInputError(`--xml: cannot write in ${folder}`, "name a folder that you may write in", work);
}

function writeResultFiles(runs: readonly RecordedRun[], folder: string, options: BsbmOptions, context: Context): void {
  const { useCase, seed } = options;
  const { products } = sizesOf(options);
  for (const { json } of runs) {
    // A gate's runs are of many rounds.
    if (!json.mixes) continue;
    const system = json.system.replace(/[^\w-]+/g, "-").slice(0, 80);
    const path = join(
      folder,
      `bsbm.${useCase}.${system}.${products}.${json.mixes.clients ?? 1}.${json.id.slice(0, 8)}.xml`,
    );
    inFolder(folder, () => writeWhole(path, resultFile(json, { useCase, products, seed })));
    context.say(`wrote ${path}`);
  }
}

export const conduct: Conduct<BsbmOptions> = async (options, context, measure) => {
  const { useCase, seed, xml, timeout, quick = false } = options;
  const sizes = sizesOf(options);
  const { operations: all, mix } = operationsOf(useCase);
  const workload = { suite: manifest.name, suiteVersion: manifest.version, operations: all };
  const operations = chooseOperations(workload, options.only);
  if (xml) inFolder(xml, () => mkdirSync(xml, { recursive: true }));

  const data = await generatedData(await bsbmGenerator({ ...options, ...sizes }), context);
  const transactions: string[] = [];
  for await (const triples of sizes.transactions > 0 ? readTransactions(data.written.files[1]?.path ?? "") : [])
    if (transactions.push(triples) === INSERTS_PER_MIX * sizes.mixes) break;
  const drawn = drawMixes(bsbmModel(sizes.products), { ...sizes, useCase, seed: BigInt(seed) }, transactions);
  const chosen = (mixes: BsbmCall[][]): BsbmCall[][] =>
    mixes.map((calls) => calls.filter(({ operation }) => operations.includes(operation)));
  const [warmUp, timed] = [chosen(drawn.warmUp), chosen(drawn.timed)];

  const reference = referenceFor(data, timeout, context);
  const { tooLarge } = reference;
  const votes = tooLarge ? await votesOn([...warmUp, ...timed].flat(), data, tooLarge, options, context) : undefined;
  const none = { small: 0, large: 0 };
  const stated = {
    seed: String(seed),
    quick,
    parameters: { "use-case": useCase },
    also: { "assay:departure": DEPARTURES },
  };
  const trial = mixTrial({
    ...{ data: data.evidence, dataset: data.json, file: data.file, warmUp, timed },
    size: mix.length,
    timeoutSeconds: timeout,
    choice: { workload, operations, sampling: { warmUp: none, timed: none }, ...stated },
    async judge(session, sent) {
      const { entails: rdfs } = session.connection;
      const oracle = (question: Question): Standard => referenceStandard(reference, { ...question, rdfs });
      // The next system is not to share the machine with the reference's memory.
      await judgeAll(session, sent, oracle, rdfs ? undefined : votes).finally(() => reference.stop());
    },
  });
  const runs = await measure(trial);
  if (xml) writeResultFiles([...runs.values()].flat(), xml, options, context);
};
