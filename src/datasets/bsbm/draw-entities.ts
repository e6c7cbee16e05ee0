/* Draws the entities in the order of the file. Within a stream, the order of the draws is part of the benchmark. */
import type { JavaRandom } from "../java-random.js";
import {
  drawBell,
  drawCount,
  drawCountry,
  drawInstant,
  drawLengths,
  freshStreams,
  type Lengths,
  type Streams,
  streamsOf,
  weighted,
} from "./draws.js";
import type { Company, Entity, Offer, Product, Review, Reviewer, Text } from "./entities.js";
import { type BsbmModel, lineageOf, type ProductType } from "./model.js";
import { DAY, TODAY } from "./vocabulary.js";
import { NAMES, WORDS } from "./words.js";

type Span = readonly [from: number, to: number];

const span = (from: string, to: string): Span => [Date.parse(from), Date.parse(to)];
const STANDARDISED = span("2000-06-20", "2000-07-23");
const PRODUCT_PUBLISHED = span("2000-10-20", "2007-01-23");
const REVIEWER_PUBLISHED = span("2008-06-20", "2008-09-23");
const PRODUCER_PUBLISHED = span("2000-08-20", "2005-07-23");
const LATELY: Span = [TODAY - 97 * DAY, TODAY];

/** For each kind of product, the chance in per cent of its fourth, fifth and sixth property. */
const OPTIONAL_PROPERTIES = [
  [100, 100, 0],
  [50, 25, 0],
  [0, 25, 50],
] as const;
const drawKind = weighted([40, 20, 40]);
const oneInFour = weighted([75, 25]);
const oneInTwo = weighted([50, 50]);
const unrated = weighted([70, 30]);

export function* drawEntities(model: BsbmModel): Generator<Entity> {
  const streams = freshStreams();
  yield* standards(model, streams);
  yield* producersAndProducts(model, streams);
  yield* vendorsAndOffers(model, streams);
  yield* reviewersAndReviews(model, streams);
}

function drawText(words: JavaRandom, length: number): Text {
  const text = new Array<number>(length);
  for (let at = 0; at < length; at++) text[at] = words.nextInt(WORDS);
  return text;
}

function describe({ words }: Streams, { label, comment }: Lengths): { label: Text; comment: Text } {
  return { label: drawText(words.labels, label), comment: drawText(words.texts, comment) };
}

function* standards(model: BsbmModel, streams: Streams): Generator<Entity> {
  const { types, features } = streams;
  for (const { number, parent } of model.types) {
    const text = describe(streams, parent ? drawLengths(types.values) : { label: 0, comment: 0 });
    yield { kind: "type", number, parent: parent?.number, ...text, date: drawInstant(types.dates, ...STANDARDISED) };
  }
  for (const [index, lengths] of model.features.entries()) {
    const date = drawInstant(features.dates, ...STANDARDISED);
    yield { kind: "feature", number: index + 1, ...describe(streams, lengths), date };
  }
}

function company(kind: Company["kind"], number: number, streams: Streams): Company {
  const [own, published] = kind === "producer" ? [streams.producers, PRODUCER_PUBLISHED] : [streams.vendors, LATELY];
  const date = drawInstant(own.dates, ...published);
  return { kind, number, ...describe(streams, drawLengths(own.values)), country: drawCountry(own.countries), date };
}

function* producersAndProducts(model: BsbmModel, streams: Streams): Generator<Entity> {
  for (let producer = 1, number = 1; producer <= model.producers; producer++) {
    yield company("producer", producer, streams);
    const draw = productDrawer(model, streams, producer);
    while (number <= model.products && model.producerOf(number) === producer) yield draw(number++);
  }
}

function productDrawer({ leaves }: BsbmModel, streams: Streams, producer: number): (number: number) => Product {
  const own = streamsOf(streams.producers.seeds, "dates", "values", "types", "numbers", "kinds", "quarter", "half");
  const happens = (chance: number): boolean =>
    chance === 25 ? oneInFour(own.quarter) === 1 : chance === 50 ? oneInTwo(own.half) === 1 : chance === 100;
  return (number) => {
    const { label, comment } = describe(streams, drawLengths(own.values, 50, 150));
    const type = leaves[drawBell(own.types, 0, 2, leaves.length) - 1] as ProductType;
    const chances = [100, 100, 100, ...(OPTIONAL_PROPERTIES[drawKind(own.kinds)] ?? [])];
    const numbers = chances.map((chance) => (happens(chance) ? drawBell(own.numbers, 0, 2, 2000) : undefined));
    const texts = chances.map((chance) =>
      happens(chance) ? drawText(streams.words.texts, own.values.between(3, 15)) : undefined,
    );
    const features = lineageOf(type).flatMap((each) => each.features.filter(() => happens(25)));
    const date = drawInstant(own.dates, ...PRODUCT_PUBLISHED);
    return { kind: "product", number, producer, label, comment, type, numbers, texts, features, date };
  };
}

function* vendorsAndOffers(model: BsbmModel, streams: Streams): Generator<Entity> {
  for (let vendor = 1, number = 1; vendor <= model.vendors; vendor++) {
    yield company("vendor", vendor, streams);
    const draw = offerDrawer(model, streams, vendor);
    while (number <= model.offers && model.vendorOf(number) === vendor) yield draw(number++);
  }
}

function offerDrawer({ products }: BsbmModel, { vendors }: Streams, vendor: number): (number: number) => Offer {
  const own = streamsOf(vendors.seeds, "deliveries", "products", "dates");
  return (number) => {
    const date = drawInstant(own.dates, ...LATELY);
    return {
      kind: "offer",
      number,
      vendor,
      product: drawBell(own.products, 2, 4, products),
      cents: Math.round((vendors.values.nextDouble() * 9995 + 5) * 100),
      date,
      validFrom: date - vendors.values.between(0, 90) * DAY,
      validTo: date + vendors.values.between(7, 90) * DAY,
      deliveryDays: drawBell(own.deliveries, 2, 14.2, 21),
    };
  };
}

function* reviewersAndReviews(model: BsbmModel, streams: Streams): Generator<Entity> {
  const { sites, words } = streams;
  for (let person = 1, number = 1; number <= model.reviews; person++) {
    const reviewer: Reviewer = {
      kind: "reviewer",
      number: person,
      site: model.siteOf(number),
      name: words.names.nextInt(NAMES),
      mailbox: sites.values.nextBits(),
      country: drawCountry(sites.countries),
      date: drawInstant(sites.dates, ...REVIEWER_PUBLISHED),
    };
    yield reviewer;
    const last = Math.min(model.reviews, number + drawCount(sites.reviews, 20) - 1);
    while (number <= last && model.siteOf(number) === reviewer.site) yield review(model, streams, reviewer, number++);
  }
}

function review({ products }: BsbmModel, { sites, words }: Streams, reviewer: Reviewer, number: number): Review {
  const reviewed = drawInstant(sites.reviewDates, TODAY - 365 * DAY, TODAY);
  return {
    kind: "review",
    number,
    reviewer,
    product: drawBell(sites.products, 2, 4, products),
    reviewed,
    title: drawText(words.texts, sites.values.between(4, 15)),
    text: drawText(words.texts, sites.values.between(50, 200)),
    ratings: [1, 2, 3, 4].map(() => (unrated(sites.rated) === 1 ? undefined : sites.values.between(1, 10))),
    date: drawInstant(sites.dates, reviewed, TODAY),
  };
}
