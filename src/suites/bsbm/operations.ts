import { readFileSync } from "node:fs";
import type { Parameters, Request } from "../../operations/operation.js";
import type { OperationLabel } from "../../operations/workload.js";
import { packageFile } from "../../package.js";
import { XSD } from "../../terms.js";
import { type Draws, TODAY } from "./draws.js";
import type { UseCase } from "./manifest.js";

/** A query whose right answers are right for an operation too. */
export interface Reading {
  readonly template: string;
  /** Why an answer that only this reading allows is `unchecked`. Without it, that answer is `correct`. */
  readonly doubt?: string;
}

export interface BsbmOperation extends OperationLabel {
  readonly form: Request["form"];
  draw(draws: Draws): Parameters;
  /** What the reference is asked, in turn, until it allows the answer. */
  readonly readings: readonly Reading[];
  /** The parameter that a transaction must mention to change the answer. Without one, any may. */
  readonly anchor?: string;
  /** Deleting an offer that it does not name may change its answer. */
  readonly listsOffers?: boolean;
  /** It asks for what is absent, so half of an insert can add a row that neither none nor all of it does. */
  readonly negates?: boolean;
}

const templateOf = (name: string): string => readFileSync(packageFile("src/suites/bsbm/queries", `${name}.rq`), "utf8");

/** Puts a term in the place of each `$name`. Integers are written bare, as the official driver sends them. */
export function filled(template: string, parameters: Parameters): string {
  const bare = `"^^<${XSD}integer>`;
  return template.replace(/\$(\w+)/g, (_, name: string) => {
    const term = parameters[name];
    if (term === undefined) throw new RangeError(`no value was drawn for $${name}`);
    return term.endsWith(bare) ? term.slice(1, -bare.length) : term;
  });
}

const GROUPS: Readonly<Record<string, UseCase>> = { E: "explore", U: "update", B: "bi" };

function define(
  name: string,
  description: string,
  draw: BsbmOperation["draw"],
  particulars: Partial<BsbmOperation> = {},
): BsbmOperation {
  const [template, group] = [templateOf(name), GROUPS[name.charAt(0)] as string];
  return { name, group, description, template, draw, form: "select", readings: [{ template }], ...particulars };
}

const PRICE_AS_TEXT = "xsd:string(?price)";

/** SPARQL does not define the cast of a price to a string. A store gives the price's text or, as `1 / 0` does, an error. */
function casting(lenient: string, strict = lenient): Pick<BsbmOperation, "readings"> {
  const doubt =
    "the store refuses the cast of a price to xsd:string, as the standard allows, and so skips the arithmetic";
  return {
    readings: [
      { template: templateOf(lenient).replaceAll(PRICE_AS_TEXT, "STR(?price)") },
      { template: templateOf(strict).replaceAll(PRICE_AS_TEXT, "1 / 0"), doubt },
    ],
  };
}

const DATE_BOUND = /\?day (>=|<) (\$\w+)/g;

/** Nor does it define the order of two xsd:date values. A store orders these as their texts, or finds no review. */
const COMPARING_DATES: Pick<BsbmOperation, "readings"> = {
  readings: [
    { template: templateOf("B3").replace(DATE_BOUND, "STR(?day) $1 STR($2)") },
    {
      template: templateOf("B3").replace(DATE_BOUND, "false"),
      doubt: "the store does not compare xsd:date values, as the standard allows, and so finds nothing",
    },
  ],
};

const product = (draws: Draws): Parameters => ({ item: draws.product() });
const productToday = (draws: Draws): Parameters => ({ item: draws.product(), today: TODAY });
const offer = (draws: Draws): Parameters => ({ item: draws.offer() });
const typeBelowRoot = (draws: Draws): Parameters => ({ type: draws.type(1) });
const [ofType, ofItem] = [{ anchor: "type" }, { anchor: "item" }];

const OPERATIONS: readonly BsbmOperation[] = [
  define("U1", "insert a product with its offers and reviews", () => ({}), { form: "update" }),
  define("U2", "delete an offer", offer, { form: "update" }),
  define("E1", "products of a type with two features", (draws) => draws.search(["x"], 2), ofType),
  define("E2", "a product's details", product, ofItem),
  define("E3", "products with one feature and without another", (draws) => draws.search(["x", "y"], 2), {
    ...ofType,
    negates: true,
  }),
  define("E4", "products with either of two pairs of features", (draws) => draws.search(["x", "y"], 3), ofType),
  define("E5", "products like a given one", product),
  define("E7", "a product's German offers and its reviews", productToday, { ...ofItem, listsOffers: true }),
  define("E8", "a product's latest English reviews", product, ofItem),
  define("E9", "describe a review's author", (draws) => ({ item: draws.review() }), {
    ...ofItem,
    form: "graph",
    readings: ["E9", "E9.both-ways"].map((name) => ({ template: templateOf(name) })),
  }),
  define("E10", "a product's cheapest quick offers from the US", productToday, { ...ofItem, listsOffers: true }),
  define("E11", "all triples into and out of an offer", offer, ofItem),
  define("E12", "export an offer in another vocabulary", offer, { ...ofItem, form: "graph" }),
  define("B1", "the types that one country reviews most among another's products", (draws) => ({
    madeIn: draws.country(),
    reviewedIn: draws.country(),
  })),
  define("B2", "the products that share most features with one", product),
  define("B3", "the products whose reviews grew most", (draws) => draws.periods(), COMPARING_DATES),
  define(
    "B4",
    "the features that raise the price most",
    typeBelowRoot,
    casting("B4.by-difference", "B4.without-prices"),
  ),
  define("B5", "each country's most reviewed product of a type", typeBelowRoot, casting("B5")),
  define("B6", "reviewers who overrate a producer", (draws) => ({ maker: draws.producer() })),
  define("B7", "much offered products that a country lacks", (draws) => ({
    type: draws.type(0),
    soldIn: draws.country(),
  })),
  define(
    "B8",
    "the vendors with the largest share of cheap offers",
    (draws) => ({ type: draws.type(0) }),
    casting("B8"),
  ),
];

const EXPLORE = "E1 E2 E2 E3 E2 E2 E4 E2 E2 E5 E7 E7 E5 E7 E7 E8 E9 E9 E8 E9 E9 E10 E10 E11 E12";

const MIXES: Readonly<Record<UseCase, string>> = {
  explore: EXPLORE,
  update: `U1 U2 U1 U2 U2 ${EXPLORE}`,
  bi: "B1 B3 B2 B2 B4 B5 B5 B6 B5 B6 B6 B7 B8 B7 B6",
};

/** A use case's operations in the order of their numbers, and its mix. */
export function operationsOf(useCase: UseCase): { operations: BsbmOperation[]; mix: BsbmOperation[] } {
  const mix = MIXES[useCase].split(" ").flatMap((name) => OPERATIONS.filter((operation) => operation.name === name));
  return { operations: OPERATIONS.filter((operation) => mix.includes(operation)), mix };
}
