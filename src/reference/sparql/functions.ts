// The functions whose result is an error if an argument is: https://www.w3.org/TR/sparql11-query/#SparqlOps

import { hash } from "node:crypto";
import { beginsTriple, directionOf, isIri, isTripleTerm, partsOf, tripleTerm } from "../../rdf12-terms.js";
import { integer, iri, type Term, tagged, text, typed, XSD } from "../../terms.js";
import { extension, ROUNDING, SMOOTH } from "./arithmetic.js";
import { stringOf } from "./casts.js";
import { equal, ordering } from "./compare.js";
import { decimal } from "./decimal.js";
import { booleanTerm, isLiteral, literalOf, numericOf, xsdTerm } from "./literals.js";
import { ANY_TRUTH, choice, type Plain, unknown, type Value } from "./open.js";
import { regexOf } from "./regex.js";
import { type Moment, spellDuration, spellZone } from "./time.js";

type Apply = (...terms: Term[]) => Value;

interface Text {
  readonly text: string;
  /** With its base direction, which the functions on strings treat as a part of it. */
  readonly language: string;
}

function textOf(term: Term): Text | undefined {
  const literal = literalOf(term);
  return literal?.kind === "string" ? literal : undefined;
}

/** The text of a string without a language tag. */
export const simpleOf = (term: Term): string | undefined => (term.endsWith('"') ? textOf(term)?.text : undefined);

const like = ({ language }: Pick<Text, "language">, value: string): Term =>
  language ? tagged(value, language) : text(value);

function onText(apply: (string: Text) => Value): Apply {
  return (term) => {
    const string = textOf(term);
    return string && apply(string);
  };
}

function onSimple(apply: (...strings: string[]) => Value): Apply {
  return (...terms) => {
    const strings = terms.map(simpleOf);
    return strings.includes(undefined) ? undefined : apply(...(strings as string[]));
  };
}

/** Section 17.4.3.1.2 */
function onCompatible(apply: (whole: Text, part: string) => Term): Apply {
  return (left, right) => {
    const [whole, part] = [textOf(left), textOf(right)];
    return whole && part && (!part.language || part.language === whole.language) ? apply(whole, part.text) : undefined;
  };
}

function substring(source: Term, ...bounds: Term[]): Value {
  const [string, numbers] = [textOf(source), bounds.map(numericOf)];
  if (!string || numbers.includes(undefined)) return undefined;
  const [start = 0, length = Number.POSITIVE_INFINITY] = numbers.map((value) => Math.round(value?.number ?? 0));
  const ours = like(string, [...string.text].filter((_, at) => at + 1 >= start && at + 1 < start + length).join(""));
  return numbers.every((value) => value?.kind === "integer") ? ours : unknown(ours, extension("SUBSTR"));
}

function concat(...terms: Term[]): Plain {
  const strings = terms.map(textOf);
  if (strings.includes(undefined)) return undefined;
  const languages = new Set(strings.map((string) => string?.language));
  const language = languages.size === 1 ? (strings[0]?.language ?? "") : "";
  return like({ language }, strings.map((string) => string?.text).join(""));
}

const OWN_REGEX = "a store may have more syntax for regular expressions than XPath has";

function matches(source: Term, pattern: Term, flags: Term = '""'): Value {
  const [string, written, switches] = [textOf(source), simpleOf(pattern), simpleOf(flags)];
  if (!string || written === undefined || switches === undefined) return undefined;
  const compiled = regexOf(written, switches);
  const ours = compiled && booleanTerm(string.text.search(compiled.regex) >= 0);
  return compiled?.standard ? ours : unknown(ours, OWN_REGEX, ANY_TRUTH);
}

function replace(source: Term, pattern: Term, by: Term, flags: Term = '""'): Value {
  const string = textOf(source);
  const [written, replacement, switches] = [pattern, by, flags].map(simpleOf);
  if (!string || written === undefined || replacement === undefined || switches === undefined) return undefined;
  const compiled = regexOf(written, switches);
  if (!compiled) return unknown(undefined, OWN_REGEX);
  const quoted = switches.includes("q");
  let [replaced, from] = ["", 0];
  for (const match of string.text.matchAll(compiled.regex)) {
    const group = (digits: string): string =>
      digits.length > 1 && Number(digits) >= match.length
        ? group(digits.slice(0, -1)) + digits.at(-1)
        : (match[Number(digits)] ?? "");
    const filled = quoted
      ? replacement
      : replacement.replace(/\\([\\$])|\$(\d+)/g, (_, one, digits) => one ?? group(digits));
    [replaced, from] = [replaced + string.text.slice(from, match.index) + filled, match.index + match[0].length];
  }
  const ours = like(string, replaced + string.text.slice(from));
  // XPath has errors for these two, where most stores have a value.
  const odd = "".search(compiled.regex) >= 0 || (!quoted && /[\\$]/.test(replacement.replace(/\\[\\$]|\$\d/g, "")));
  return compiled.standard && !odd ? ours : unknown(ours, OWN_REGEX);
}

/** @param types those beside xsd:dateTime that XPath has the function for */
function onMoment(name: string, types: readonly string[], apply: (moment: Moment, local: Date) => Plain): Apply {
  return (term) => {
    const moment = literalOf(term);
    if (moment?.kind === "duration") return unknown(undefined, extension(name));
    if (moment?.kind !== "moment") return undefined;
    const ours =
      moment.type === "dateTime" || types.includes(moment.type)
        ? apply(moment, new Date(moment.local * 1000))
        : undefined;
    return moment.type === "dateTime" ? ours : unknown(ours, extension(name));
  };
}

/** A store may give a language tag the capitals that BCP 47 advises. */
function languageOf(term: Term): Value {
  if (!isLiteral(term)) return undefined;
  const [tag = ""] = textOf(term)?.language.split("--") ?? [];
  if (!tag.includes("-")) return text(tag);
  const advised = tag
    .replace(/-[a-z]{2}(?=-|$)/g, (region) => region.toUpperCase())
    .replace(/-[a-z](?=[a-z]{3}(-|$))/g, (script) => script.toUpperCase());
  return choice([text(tag), text(advised)], "the case of a language tag is open");
}

function datatypeOf(term: Term): Plain {
  if (!isLiteral(term)) return undefined;
  if (term.endsWith(">")) return term.slice(term.lastIndexOf('"') + 3);
  if (term.endsWith('"')) return iri(`${XSD}string`);
  return iri(`http://www.w3.org/1999/02/22-rdf-syntax-ns#${directionOf(term) ? "dirLangString" : "langString"}`);
}

function withTag(string: string, tag: string, direction = ""): Value {
  if (!/^[a-z]{2,8}(-[a-z\d]{1,8})*$/i.test(tag))
    return unknown(undefined, "a store may take any text as a language tag");
  return tagged(string, direction ? `${tag}--${direction}` : tag);
}

/** TRIPLE: an error unless the three are an RDF triple. */
export const tripleOf = ([subject, predicate, object]: readonly Plain[]): Plain =>
  subject && predicate && object && beginsTriple(subject, predicate)
    ? tripleTerm([subject, predicate, object])
    : undefined;

const partOf = (term: Term, at: number): Plain => (isTripleTerm(term) ? partsOf(term)[at] : undefined);
const digest = (algorithm: string): Apply => onSimple((string) => text(hash(algorithm, string)));
const percent = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;

export const FUNCTIONS: Readonly<Record<string, Apply>> = {
  ...SMOOTH,
  ...ROUNDING,
  "=": equal,
  "<": ordering("<", (order) => order < 0),
  ">": ordering(">", (order) => order > 0),
  "<=": ordering("<=", (order) => order <= 0),
  ">=": ordering(">=", (order) => order >= 0),
  sameterm: (a, b) => booleanTerm(a === b),

  isiri: (term) => booleanTerm(isIri(term)),
  isuri: (term) => booleanTerm(isIri(term)),
  isblank: (term) => booleanTerm(term.startsWith("_:")),
  isliteral: (term) => booleanTerm(isLiteral(term)),
  isnumeric: (term) => booleanTerm(numericOf(term) !== undefined),
  str: (term) => stringOf(term),
  lang: languageOf,
  datatype: datatypeOf,
  strdt: (lexical, datatype) =>
    isIri(datatype) ? onSimple((string) => typed(string, datatype.slice(1, -1)))(lexical) : undefined,
  strlang: onSimple(withTag),

  strlen: onText((string) => integer([...string.text].length)),
  substr: substring,
  ucase: onText((string) => like(string, string.text.toUpperCase())),
  lcase: onText((string) => like(string, string.text.toLowerCase())),
  strstarts: onCompatible((whole, part) => booleanTerm(whole.text.startsWith(part))),
  strends: onCompatible((whole, part) => booleanTerm(whole.text.endsWith(part))),
  contains: onCompatible((whole, part) => booleanTerm(whole.text.includes(part))),
  strbefore: onCompatible((whole, part) => {
    const at = whole.text.indexOf(part);
    return at < 0 ? '""' : like(whole, whole.text.slice(0, at));
  }),
  strafter: onCompatible((whole, part) => {
    const at = whole.text.indexOf(part);
    return at < 0 ? '""' : like(whole, whole.text.slice(at + part.length));
  }),
  encode_for_uri: onText((string) =>
    text(encodeURIComponent(string.text.replace(/\p{Cs}/gu, "\ufffd")).replace(/[!'()*]/g, percent)),
  ),
  concat,
  langmatches: onSimple((tag, range) =>
    booleanTerm(range === "*" ? tag !== "" : `${tag.toLowerCase()}-`.startsWith(`${range.toLowerCase()}-`)),
  ),
  regex: matches,
  replace,

  year: onMoment("YEAR", ["date", "gYear", "gYearMonth"], (_, local) => integer(local.getUTCFullYear())),
  month: onMoment("MONTH", ["date", "gYearMonth", "gMonth", "gMonthDay"], (_, local) =>
    integer(local.getUTCMonth() + 1),
  ),
  day: onMoment("DAY", ["date", "gDay", "gMonthDay"], (_, local) => integer(local.getUTCDate())),
  hours: onMoment("HOURS", ["time"], (_, local) => integer(local.getUTCHours())),
  minutes: onMoment("MINUTES", ["time"], (_, local) => integer(local.getUTCMinutes())),
  seconds: onMoment("SECONDS", ["time"], ({ fraction }, local) =>
    xsdTerm(`${local.getUTCSeconds()}${fraction && `.${fraction}`}`, "decimal"),
  ),
  timezone: onMoment("TIMEZONE", ["date", "time"], ({ zone }) =>
    zone === undefined
      ? undefined
      : xsdTerm(spellDuration({ months: 0n, seconds: decimal(BigInt(zone * 60)) }), "dayTimeDuration"),
  ),
  tz: onMoment("TZ", ["date", "time"], ({ zone }) => text(spellZone(zone))),

  md5: digest("md5"),
  sha1: digest("sha1"),
  sha256: digest("sha256"),
  sha384: digest("sha384"),
  sha512: digest("sha512"),

  // Those that https://www.w3.org/TR/sparql12-query/ adds.
  langdir: (term) => (isLiteral(term) ? text(directionOf(term)) : undefined),
  haslang: (term) => booleanTerm(Boolean(textOf(term)?.language)),
  haslangdir: (term) => booleanTerm(directionOf(term) !== ""),
  strlangdir: onSimple((string, tag, direction) =>
    tag && ["ltr", "rtl"].includes(direction) ? withTag(string, tag, direction) : undefined,
  ),
  triple: (...parts) => tripleOf(parts),
  subject: (term) => partOf(term, 0),
  predicate: (term) => partOf(term, 1),
  object: (term) => partOf(term, 2),
  istriple: (term) => booleanTerm(isTripleTerm(term)),
};
