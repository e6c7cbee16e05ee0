import { createRequire } from "node:module";
import type * as Traqula from "@traqula/parser-sparql-1-1";
import type * as Traqula12 from "@traqula/parser-sparql-1-2";
import type * as Syntax from "@traqula/rules-sparql-1-1";
import { messageOf } from "../../../errors.js";
import type { ParseOptions } from "./names.js";

const require = createRequire(import.meta.url);

/** Worded as the lexer words an error, in place of a list of all that could have come. The end has no offset. */
const unexpected = (token?: { image: string; startOffset: number }): string =>
  `unexpected token: ->${token?.image}<- at offset: ${token?.startOffset}`;

const SETTINGS: Pick<NonNullable<ConstructorParameters<typeof Traqula.Parser>[0]>, "parserConfig"> = {
  parserConfig: {
    errorMessageProvider: {
      buildMismatchTokenMessage: ({ actual }) => unexpected(actual),
      buildNotAllInputParsedMessage: ({ firstRedundant }) => unexpected(firstRedundant),
      buildNoViableAltMessage: ({ actual }) => unexpected(actual[0]),
      buildEarlyExitMessage: ({ actual }) => unexpected(actual[0]),
    },
  },
};

let parser: Traqula.Parser | undefined;
let parser12: Traqula12.Parser | undefined;

/**
 * Loading the parser and recording its grammar take a fifth of a second. So that waits for the first text, unless a
 * caller with other things to wait for spends it early.
 */
export function prepareParser(): void {
  parser ??= new (require("@traqula/parser-sparql-1-1") as typeof Traqula).Parser(SETTINGS);
}

function complaintOf(error: unknown, text: string): string {
  const [, found, offset] = /unexpected \w+: ->(.*)<- at offset: (\d+|NaN)/s.exec(messageOf(error)) ?? [];
  if (found === undefined) return messageOf(error);
  const read = (require("@traqula/rules-sparql-1-1") as typeof Syntax).sparqlCodepointEscape(text);
  const lines = (found ? read.slice(0, Number(offset)) : read.trimEnd()).split("\n");
  const what = found ? JSON.stringify(found.slice(0, 40)) : "end";
  return `unexpected ${what} on line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

function parserOf(version?: "1.2"): Pick<Traqula.Parser, "parse"> {
  if (version) parser12 ??= new (require("@traqula/parser-sparql-1-2") as typeof Traqula12).Parser(SETTINGS);
  else prepareParser();
  return (version ? parser12 : parser) as unknown as Traqula.Parser;
}

/** @throws SyntaxError, or a RangeError if the text is nested too deep for the stack */
export function syntaxOf(
  text: string,
  { prefixes = {}, version }: Pick<ParseOptions, "prefixes" | "version">,
): Syntax.SparqlQuery {
  const chosen = parserOf(version);
  try {
    return chosen.parse(text, { prefixes });
  } catch (error) {
    throw error instanceof RangeError ? error : new SyntaxError(complaintOf(error, text));
  }
}
