/* The official driver's three streams of parameters. The same seed and the same order of draws give its requests. */
import { drawCountry } from "../../datasets/bsbm/draws.js";
import { type BsbmModel, lineageOf, type ProductType } from "../../datasets/bsbm/model.js";
import * as iris from "../../datasets/bsbm/vocabulary.js";
import { JavaRandom } from "../../datasets/java-random.js";
import type { Parameters } from "../../operations/operation.js";
import { integer, type Term, typed, XSD } from "../../terms.js";

const FIRST_PERIOD = Date.parse("2007-06-20");
const PERIOD_DAYS = 28;
const LATEST_START = 309;
const HIGHEST_BOUND = 500;

export const TODAY = typed(new Date(iris.TODAY).toISOString().slice(0, 19), `${XSD}dateTime`);

/** Products, offers and reviews that wait in the update file are drawn like the others. */
export class Draws {
  readonly #values: JavaRandom;
  readonly #countries: JavaRandom;
  readonly #levels: JavaRandom;

  constructor(
    private readonly model: BsbmModel,
    seed: bigint,
  ) {
    const seeds = new JavaRandom(seed);
    [this.#values, this.#countries, this.#levels] = [seeds.split(), seeds.split(), seeds.split()];
  }

  product(): Term {
    const product = this.#values.between(1, this.model.products);
    return iris.productIri(this.model.producerOf(product), product);
  }

  offer(): Term {
    const offer = this.#values.between(1, this.model.offers);
    return iris.offerIri(this.model.vendorOf(offer), offer);
  }

  review(): Term {
    const review = this.#values.between(1, this.model.reviews);
    return iris.reviewIri(this.model.siteOf(review), review);
  }

  producer(): Term {
    return iris.producerIri(this.#values.between(1, this.model.producers));
  }

  country(): Term {
    return iris.countryIri(drawCountry(this.#countries));
  }

  /** A type on a level from `highest` down, where each level is as likely. The root's is 0. */
  type(highest: number): Term {
    const last = this.model.lastTypeOfLevel;
    const level = this.#levels.between(highest, last.length - 1);
    return iris.typeIri(this.#values.between((last[level - 1] ?? 0) + 1, last[level] as number));
  }

  /** Two periods of four weeks, one after the other. */
  periods(): Parameters {
    const first = this.#values.between(0, LATEST_START);
    const after = (periods: number): Term => {
      const day = new Date(FIRST_PERIOD + (first + periods * PERIOD_DAYS) * iris.DAY);
      return typed(day.toISOString().slice(0, 10), `${XSD}date`);
    };
    return { start: after(0), middle: after(1), end: after(2) };
  }

  /** A leaf type, a number for each of `bounds`, and some features that its products may have. */
  search(bounds: readonly string[], features: number): Parameters {
    const { leaves } = this.model;
    const type = leaves[this.#values.nextInt(leaves.length)] as ProductType;
    const drawn: Record<string, Term> = { type: iris.typeIri(type.number) };
    for (const name of bounds) drawn[name] = integer(this.#values.between(1, HIGHEST_BOUND));
    let offered = lineageOf(type).flatMap((each) => each.features);
    for (let count = 1; count <= features; count++) {
      const place = this.#values.nextInt(offered.length);
      drawn[`feature${count}`] = iris.featureIri(offered[place] as number);
      // The official driver takes out the feature whose number is the place, not the one at it. So one can come twice.
      offered = offered.filter((feature) => feature !== place);
    }
    return drawn;
  }
}
