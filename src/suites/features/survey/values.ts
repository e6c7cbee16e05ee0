/* Chooses predicates by their objects. A function gets one whose objects all suit it, so that the standard decides it. */
import { compareText } from "../../../reference/sparql/compare.js";
import { type Literal, literalOf } from "../../../reference/sparql/literals.js";
import type { Term } from "../../../terms.js";
import { best, type Census, type Predicate } from "./predicates.js";

/** A predicate, with the objects that half, 70% and 95% of its triples lie below. */
export interface Ordered {
  readonly predicate: Term;
  readonly percentiles: Readonly<Record<50 | 70 | 95, Term>>;
}

/** A predicate, with three letters or digits from the start, the inside and the end of its objects. */
export interface Texts {
  readonly predicate: Term;
  readonly start: string;
  readonly inside: string;
  readonly end: string;
}

export interface Values {
  /** Among the large predicates: the one with the most triples for each object, and another with the most objects. */
  readonly fewObjects?: Term;
  readonly manyObjects?: Term;
  readonly numbers?: Ordered & { readonly whole: boolean };
  readonly instants?: Ordered;
  readonly texts?: Texts;
  /** No object has a language tag. */
  readonly strings?: Term;
  /** With its most frequent language. */
  readonly tagged?: { readonly predicate: Term; readonly language: string };
}

/** The largest predicates, among which those to group by are chosen. */
const LARGE = 12;

interface Value<Kind> {
  readonly term: Term;
  readonly literal: Kind;
  triples: number;
}

interface Column<Kind> {
  readonly predicate: Predicate;
  /** Each object once. */
  readonly values: readonly Value<Kind>[];
}

/** The largest predicate whose objects are all of one kind. */
function columnOf<Kind extends Literal>(
  { graph, predicates }: Census,
  suits: (literal: Literal) => literal is Kind,
): Column<Kind> | undefined {
  for (const predicate of predicates) {
    const values: Value<Kind>[] = [];
    const all = predicate.objects.every((id, at) => {
      if (id === predicate.objects[at - 1]) return ++(values.at(-1) as Value<Kind>).triples;
      const term = graph.dictionary.term(id);
      const literal = literalOf(term);
      return literal && suits(literal) && values.push({ term, literal, triples: 1 });
    });
    if (all) return { predicate, values };
  }
  return undefined;
}

function ordered<Kind>({ predicate, values }: Column<Kind>, placeOf: (literal: Kind) => number): Ordered {
  const sorted = values.toSorted((a, b) => placeOf(a.literal) - placeOf(b.literal) || compareText(a.term, b.term));
  const at = (percent: number): Term => {
    let left = (predicate.size * percent) / 100;
    const reaching = sorted.find(({ triples }) => {
      left -= triples;
      return left < 0;
    });
    return reaching?.term as Term;
  };
  return { predicate: predicate.term, percentiles: { 50: at(50), 70: at(70), 95: at(95) } };
}

type Text = Extract<Literal, { kind: "string" }>;

/** Letters and digits mean themselves in a regular expression too. */
function textsOf({ predicate, values }: Column<Text>): Texts {
  const texts = values.map(({ literal }) => literal.text).sort();
  const middle = texts.length >> 1;
  const fromMiddle = [...texts.slice(middle), ...texts.slice(0, middle)];
  const piece = (form: RegExp): string => form.exec(fromMiddle.find((text) => form.test(text)) ?? "")?.[1] ?? "abc";
  return {
    predicate: predicate.term,
    start: piece(/^([\p{L}\p{N}]{3})/u),
    inside: piece(/^.{2,}?([\p{L}\p{N}]{3})/u),
    end: piece(/([\p{L}\p{N}]{3})$/u),
  };
}

function commonestLanguage({ values }: Column<Text>): string {
  const counts = new Map<string, number>();
  for (const { literal, triples } of values) {
    const [language = ""] = literal.language.split("-");
    counts.set(language, (counts.get(language) ?? 0) + triples);
  }
  return best([...counts.keys()].sort(), (language) => counts.get(language) ?? 0) ?? "";
}

export function valuesOf(census: Census): Values {
  const large = census.leading.slice(0, LARGE).map(({ term, size, objects }) => {
    const distinct = objects.reduce((count, id, at) => count + Number(id !== objects[at - 1]), 0);
    return { term, distinct, each: size / distinct };
  });
  const few = best(
    large.filter(({ distinct, each }) => distinct > 1 && each > 1),
    ({ each }) => each,
  );
  const many = best(
    large.filter((one) => one !== few),
    ({ distinct }) => distinct,
  );
  const numbers = columnOf(
    census,
    (one): one is Extract<Literal, { number: number }> => "number" in one && Number.isFinite(one.number),
  );
  const instants = columnOf(
    census,
    (one): one is Extract<Literal, { kind: "moment" }> => one.kind === "moment" && one.type === "dateTime",
  );
  const [texts, strings, tagged] = [/^/, /^$/, /./].map((language) =>
    columnOf(census, (one): one is Text => one.kind === "string" && language.test(one.language)),
  );
  return {
    fewObjects: few?.term,
    manyObjects: many?.term,
    numbers: numbers && {
      ...ordered(numbers, ({ number }) => number),
      whole: numbers.values.every(({ literal }) => literal.kind === "integer"),
    },
    instants: instants && ordered(instants, ({ local }) => local),
    texts: texts && textsOf(texts),
    strings: strings?.predicate.term,
    tagged: tagged && { predicate: tagged.predicate.term, language: commonestLanguage(tagged) },
  };
}
