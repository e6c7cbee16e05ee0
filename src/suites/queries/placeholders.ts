import { InputError } from "../../errors.js";
import { datasetPlace, FORMS, keywordOf, type Token, tokenise } from "../../sparql-tokens.js";
import { variablesOf } from "./lexical.js";

/** IGUANA writes `%%name%%`; BSBM and WatDiv write `%name%`. */
const PLACEHOLDER = /(%%?)(\w+)\1/g;
/** Far more than a run draws from, and few enough for an endpoint to give. */
const MOST_VALUES = 10_000;

/** A percent sign in a string, an IRI, a prefixed name or a comment belongs to that. */
const isOpaque = ({ kind, text }: Token): boolean =>
  kind === "string" || kind === "iri" || kind === "comment" || text.includes(":");

/** The text with a variable for each placeholder, and their names. */
export function withVariables(template: string, path: string): { text: string; placeholders: string[] } {
  const names = new Set<string>();
  let [text, run] = ["", ""];
  const spelt = (): string =>
    run.replace(PLACEHOLDER, (_whole, _signs, name: string) => {
      names.add(name);
      return `$${name} `;
    });
  for (const token of tokenise(template)) {
    if (isOpaque(token)) [text, run] = [text + spelt() + token.text, ""];
    else run += token.text;
  }
  text += spelt();
  const variables = variablesOf(template);
  const both = [...names].find((name) => variables.has(name));
  if (both) throw new InputError(`${path}: ${both} is both a placeholder and a variable`, "rename one of them");
  return { text, placeholders: [...names] };
}

/** As IGUANA does, asks the data for the values with which a query's pattern has a match. Nothing if it has no pattern. */
export function valuesQuery(query: string, placeholders: readonly string[]): string | undefined {
  const tokens = tokenise(query);
  const form = tokens.findIndex((token) => FORMS.has(keywordOf(token)));
  const place = datasetPlace(tokens);
  const from = tokens.slice(0, place).findIndex((token) => keywordOf(token) === "FROM");
  let depth = 0;
  const end = tokens.findIndex(({ text }, index) => {
    if (index >= place) depth += Number(text === "{") - Number(text === "}");
    return index >= place && text === "}" && depth === 0;
  });
  const [prologue = "", pattern = ""] = [tokens.slice(0, form), tokens.slice(from < 0 ? place : from, end + 1)].map(
    (part) => part.map(({ text }) => text).join(""),
  );
  const used = variablesOf(pattern);
  if (!placeholders.every((name) => used.has(name))) return undefined;
  return `${prologue}SELECT DISTINCT ${placeholders.map((name) => `?${name}`).join(" ")} ${pattern} LIMIT ${MOST_VALUES}`;
}
