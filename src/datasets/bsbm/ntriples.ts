/* Spells entities as the official generator does, line for line. */
import { createHash } from "node:crypto";
import { XSD } from "../../terms.js";
import { Bytes, TextTable } from "../bytes.js";
import { COUNTRIES } from "./draws.js";
import type { Company, Entity, Feature, Offer, Product, Review, Reviewer, Text, Type } from "./entities.js";
import { type BsbmModel, lineageOf } from "./model.js";
import { BSBM, countryIri, DAY, INSTANCES, TODAY } from "./vocabulary.js";
import { WordTable } from "./word-table.js";
import { NAMES, WORDS, type Words } from "./words.js";

/** No entity takes more. */
export const ENTITY_BYTES = 1 << 17;

const RDFS = "http://www.w3.org/2000/01/rdf-schema#";
const DC = "http://purl.org/dc/elements/1.1/";
const FOAF = "http://xmlns.com/foaf/0.1/";
const REV = "http://purl.org/stuff/rev#";
const RDF_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type";

/** The fixed text of a line, before and after its value. */
interface Line {
  readonly before: Bytes;
  readonly after: Bytes;
}

const line = (predicate: string, before = "", after = ""): Line => ({
  before: Bytes.of(` <${predicate}> ${before}`),
  after: Bytes.of(`${after} .\n`),
});
const plain = (predicate: string): Line => line(predicate, '"', '"');
const typed = (predicate: string, datatype: string): Line => line(predicate, '"', `"^^<${datatype}>`);
const instant = (predicate: string): Line => line(predicate, '"', `T00:00:00"^^<${XSD}dateTime>`);
const standard = (predicate: string, kind: string): Line => line(predicate, `<${INSTANCES}${kind}`, ">");
const numbered = (name: string, length: number, datatype: string): Line[] =>
  Array.from({ length }, (_, index) => typed(`${BSBM}${name}${index + 1}`, XSD + datatype));

const CLASS: Readonly<Record<Entity["kind"], Line>> = {
  type: line(RDF_TYPE, `<${BSBM}ProductType>`),
  feature: line(RDF_TYPE, `<${BSBM}ProductFeature>`),
  producer: line(RDF_TYPE, `<${BSBM}Producer>`),
  product: line(RDF_TYPE, `<${BSBM}Product>`),
  vendor: line(RDF_TYPE, `<${BSBM}Vendor>`),
  offer: line(RDF_TYPE, `<${BSBM}Offer>`),
  reviewer: line(RDF_TYPE, `<${FOAF}Person>`),
  review: line(RDF_TYPE, `<${REV}Review>`),
};
const LABEL = plain(`${RDFS}label`);
const COMMENT = plain(`${RDFS}comment`);
const PARENT = standard(`${RDFS}subClassOf`, "ProductType");
const PUBLISHER = line(`${DC}publisher`);
const DATE = typed(`${DC}date`, `${XSD}date`);
const HOMEPAGE = line(`${FOAF}homepage`);
const COUNTRY = line(`${BSBM}country`);
const PRODUCT_TYPE = standard(RDF_TYPE, "ProductType");
const PRODUCER = line(`${BSBM}producer`);
const NUMBERS = numbered("productPropertyNumeric", 6, "integer");
const TEXTS = numbered("productPropertyTextual", 6, "string");
const FEATURE = standard(`${BSBM}productFeature`, "ProductFeature");
const PRODUCT = line(`${BSBM}product`);
const VENDOR = line(`${BSBM}vendor`);
const PRICE = typed(`${BSBM}price`, `${BSBM}USD`);
const VALID_FROM = instant(`${BSBM}validFrom`);
const VALID_TO = instant(`${BSBM}validTo`);
const DELIVERY_DAYS = typed(`${BSBM}deliveryDays`, `${XSD}integer`);
const WEBPAGE = line(`${BSBM}offerWebpage`, "", "/>");
const NAME = plain(`${FOAF}name`);
const MAILBOX = plain(`${FOAF}mbox_sha1sum`);
const REVIEW_FOR = line(`${BSBM}reviewFor`);
const REVIEWER = line(`${REV}reviewer`);
const REVIEW_DATE = instant(`${BSBM}reviewDate`);
const TITLE = plain(`${DC}title`);
const TEXT_FROM = new Map(
  [...COUNTRIES].map(([code, { language }]) => [code, line(`${REV}text`, '"', `"@${language}`)]),
);
const RATINGS = numbered("rating", 4, "integer");

/** An IRI, around the numbers of its publisher, if it has one, and of its entity. */
interface Naming {
  readonly publisher?: Bytes;
  readonly kind: Bytes;
}

const naming = (kind: string, publisher?: string): Naming => ({
  publisher: publisher === undefined ? undefined : Bytes.of(`<${INSTANCES}dataFrom${publisher}`),
  kind: Bytes.of(publisher === undefined ? `<${INSTANCES}${kind}` : `/${kind}`),
});
const IRI = {
  institution: naming("StandardizationInstitution"),
  type: naming("ProductType"),
  feature: naming("ProductFeature"),
  producer: naming("Producer", "Producer"),
  product: naming("Product", "Producer"),
  vendor: naming("Vendor", "Vendor"),
  offer: naming("Offer", "Vendor"),
  site: naming("RatingSite", "RatingSite"),
  reviewer: naming("Reviewer", "RatingSite"),
  review: naming("Review", "RatingSite"),
};

function appendIri(out: Bytes, { publisher, kind }: Naming, owner: number, number: number): void {
  if (publisher) {
    out.append(publisher);
    out.appendInteger(owner);
  }
  out.append(kind);
  out.appendInteger(number);
  out.appendByte(62);
}

const FIRST_DAY = Date.parse("2000-01-01");
const DAYS = new TextTable(
  Array.from({ length: (TODAY - FIRST_DAY) / DAY + 100 }, (_, day) =>
    new Date(FIRST_DAY + day * DAY).toISOString().slice(0, 10),
  ),
);

export class EntityWriter {
  private readonly words: WordTable;
  private readonly names: WordTable;
  private readonly subject = new Bytes(200);
  private out = this.subject;
  private lines = 0;

  constructor(
    private readonly model: BsbmModel,
    private readonly forwardChaining: boolean,
    { words, names }: Words,
  ) {
    this.words = new WordTable(words, WORDS);
    this.names = new WordTable(names, NAMES);
  }

  /** Appends the entity's triples and returns how many. */
  write(out: Bytes, entity: Entity): number {
    this.out = out;
    this.lines = 0;
    if (entity.kind === "offer") this.offer(entity);
    else if (entity.kind === "review") this.review(entity);
    else if (entity.kind === "product") this.product(entity);
    else if (entity.kind === "reviewer") this.reviewer(entity);
    else if (entity.kind === "type" || entity.kind === "feature") this.standard(entity);
    else this.company(entity);
    this.day(DATE, entity.date);
    return this.lines;
  }

  private standard(entity: Type | Feature): void {
    this.begin(entity, 0);
    if (entity.kind === "type" && entity.parent === undefined) {
      this.spelt(LABEL, "Thing");
      this.spelt(COMMENT, "The Product Type of all Products");
    } else {
      this.text(LABEL, entity.label);
      this.text(COMMENT, entity.comment);
    }
    if (entity.kind === "type") this.integer(PARENT, entity.parent);
    this.link(PUBLISHER, IRI.institution, 1);
  }

  private company(company: Company): void {
    const { kind, number } = company;
    this.begin(company, number);
    this.text(LABEL, company.label);
    this.text(COMMENT, company.comment);
    this.spelt(HOMEPAGE, `<http://www.${kind === "producer" ? "Producer" : "vendor"}${number}.com/>`);
    this.spelt(COUNTRY, countryIri(company.country));
    this.link(PUBLISHER, IRI[kind], number);
  }

  private product(product: Product): void {
    const { producer, type, numbers, texts } = product;
    this.begin(product, producer);
    this.text(LABEL, product.label);
    this.text(COMMENT, product.comment);
    for (const { number } of this.forwardChaining ? lineageOf(type) : [type]) this.integer(PRODUCT_TYPE, number);
    this.link(PRODUCER, IRI.producer, producer);
    for (let at = 0; at < numbers.length; at++) this.integer(NUMBERS[at] as Line, numbers[at]);
    for (let at = 0; at < texts.length; at++) this.text(TEXTS[at] as Line, texts[at]);
    for (const feature of product.features) this.integer(FEATURE, feature);
    this.link(PUBLISHER, IRI.producer, producer);
  }

  private offer(offer: Offer): void {
    const { out, subject } = this;
    const { vendor, product, cents } = offer;
    this.begin(offer, vendor);
    this.link(PRODUCT, IRI.product, this.model.producerOf(product), product);
    this.link(VENDOR, IRI.vendor, vendor);
    this.open(PRICE);
    out.appendInteger((cents / 100) | 0);
    out.appendByte(46);
    out.appendByte(48 + (((cents / 10) | 0) % 10));
    out.appendByte(48 + (cents % 10));
    out.append(PRICE.after);
    this.day(VALID_FROM, offer.validFrom);
    this.day(VALID_TO, offer.validTo);
    this.integer(DELIVERY_DAYS, offer.deliveryDays);
    this.open(WEBPAGE);
    out.appendRange(subject.view, 0, subject.length - 1);
    out.append(WEBPAGE.after);
    this.link(PUBLISHER, IRI.vendor, vendor);
  }

  private reviewer(reviewer: Reviewer): void {
    const mailbox = Buffer.alloc(4);
    mailbox.writeInt32LE(reviewer.mailbox);
    // The official digest lacks the leading zero of each byte.
    const digest = createHash("sha1")
      .update(mailbox)
      .digest("hex")
      .replace(/0(.)|(..)/g, "$1$2");
    this.begin(reviewer, reviewer.site);
    this.text(NAME, [reviewer.name], this.names);
    this.spelt(MAILBOX, digest);
    this.spelt(COUNTRY, countryIri(reviewer.country));
    this.link(PUBLISHER, IRI.site, reviewer.site);
  }

  private review(review: Review): void {
    const { reviewer, product, ratings } = review;
    this.begin(review, reviewer.site);
    this.link(REVIEW_FOR, IRI.product, this.model.producerOf(product), product);
    this.link(REVIEWER, IRI.reviewer, reviewer.site, reviewer.number);
    this.day(REVIEW_DATE, review.reviewed);
    this.text(TITLE, review.title);
    this.text(TEXT_FROM.get(reviewer.country) as Line, review.text);
    for (let at = 0; at < ratings.length; at++) this.integer(RATINGS[at] as Line, ratings[at]);
    this.link(PUBLISHER, IRI.site, reviewer.site);
  }

  private begin({ kind, number }: Entity, owner: number): void {
    this.subject.length = 0;
    appendIri(this.subject, IRI[kind], owner, number);
    this.open(CLASS[kind]);
    this.out.append(CLASS[kind].after);
  }

  private open({ before }: Line): void {
    this.out.append(this.subject);
    this.out.append(before);
    this.lines++;
  }

  private link(line: Line, naming: Naming, owner: number, number = owner): void {
    this.open(line);
    appendIri(this.out, naming, owner, number);
    this.out.append(line.after);
  }

  private integer(line: Line, value: number | undefined): void {
    if (value === undefined) return;
    this.open(line);
    this.out.appendInteger(value);
    this.out.append(line.after);
  }

  private text(line: Line, text: Text | undefined, table = this.words): void {
    if (text === undefined) return;
    this.open(line);
    table.write(this.out, text);
    this.out.append(line.after);
  }

  private day(line: Line, instant: number): void {
    this.open(line);
    DAYS.write(this.out, Math.floor((instant - FIRST_DAY) / DAY));
    this.out.append(line.after);
  }

  private spelt(line: Line, value: string): void {
    this.open(line);
    this.out.appendText(value);
    this.out.append(line.after);
  }
}
