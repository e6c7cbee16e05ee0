import { InputError } from "../../errors.js";
import type { RdfGenerator } from "../rdf-generator.js";
import { dataChunks, transactionChunks } from "./chunks.js";
import { SEED } from "./draws.js";
import { bsbmModel } from "./model.js";
import { loadWords } from "./words.js";

/** Raise it whenever the same parameters would give other triples. The golden tests tell. */
export const GENERATOR_VERSION = "1";

export interface BsbmParameters {
  readonly products: number;
  readonly forwardChaining: boolean;
  /** With none, there is no file of updates. */
  readonly transactions: number;
  /** The folder of the official word lists. */
  readonly tools?: string;
}

const BYTES_PER_PRODUCT = 92_000;

export async function bsbmGenerator(parameters: BsbmParameters): Promise<RdfGenerator> {
  const { products, forwardChaining, transactions } = parameters;
  if (transactions > products) {
    const cause = `${transactions} transactions would each hold back a product, and there are only ${products}`;
    throw new InputError(cause, "ask for fewer transactions, or for more --products");
  }
  const words = await loadWords(parameters.tools);
  const plan = { model: bsbmModel(products), forwardChaining, transactions, words };
  const traits = [
    `${products} products`,
    ...(transactions > 0 ? [`${transactions} held back`] : []),
    ...(forwardChaining ? [] : ["no forward chaining"]),
    `${words.kind} words`,
  ];
  return {
    title: `BSBM, ${traits.join(", ")}`,
    stem: `bsbm-${traits.join("-").replaceAll(" ", "-")}`,
    recipe: {
      generator: "bsbm",
      version: GENERATOR_VERSION,
      seed: String(SEED),
      parameters: {
        products: String(products),
        forwardChaining: String(forwardChaining),
        transactions: String(transactions),
        words: words.kind,
      },
    },
    expectedBytes: products * BYTES_PER_PRODUCT,
    steps: products + plan.model.offers + plan.model.reviews,
    chunks: () => dataChunks(plan),
    companions: transactions > 0 ? [{ suffix: "updates", chunks: () => transactionChunks(plan) }] : [],
  };
}
