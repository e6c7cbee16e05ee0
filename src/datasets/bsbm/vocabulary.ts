import type { Term } from "../../terms.js";

export const BSBM = "http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/";
export const INSTANCES = "http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/";

/** In milliseconds. */
export const DAY = 86_400_000;
export const TODAY = Date.parse("2008-06-20");

export const typeIri = (type: number): Term => `<${INSTANCES}ProductType${type}>`;
export const featureIri = (feature: number): Term => `<${INSTANCES}ProductFeature${feature}>`;
export const countryIri = (code: string): Term => `<http://downlode.org/rdf/iso-3166/countries#${code}>`;

/** A producer, vendor or rating site has a namespace of its own, for itself and what it publishes. */
const published =
  (publisher: string, kind: string) =>
  (owner: number, number = owner): Term =>
    `<${INSTANCES}dataFrom${publisher}${owner}/${kind}${number}>`;

export const producerIri: (producer: number) => Term = published("Producer", "Producer");
export const productIri: (producer: number, product: number) => Term = published("Producer", "Product");
export const offerIri: (vendor: number, offer: number) => Term = published("Vendor", "Offer");
export const reviewIri: (site: number, review: number) => Term = published("RatingSite", "Review");
