import { EventEmitter } from "node:events";
import { JSONParser } from "@streamparser/json";
import { TRIPLE_COLUMNS } from "../reference/sparql/allowed.js";
import { fromRdfJs } from "../terms.js";
import { TurtleParser } from "../turtle-parser.js";
import type { Solution } from "./digest.js";
import { isTextList, jsonSolution } from "./results-json.js";
import type { RowReader } from "./results-term.js";

type OnRow = (solution: Solution) => void;

export function jsonReader(onRow: OnRow): RowReader {
  const parser = new JSONParser({ paths: ["$.head.vars", "$.results.bindings.*"], keepStack: false });
  let variables: unknown;
  let rows = 0;
  parser.onValue = ({ key, value }): void => {
    if (key === "vars") variables = value;
    else {
      rows++;
      onRow(jsonSolution(value));
    }
  };
  return {
    write: (text) => parser.write(text),
    end() {
      if (!parser.isEnded) parser.end();
      // A document that is this long and holds no row is something other than results.
      if (!isTextList(variables) || rows === 0) throw new SyntaxError("it has no variables or no rows");
      return variables;
    },
  };
}

export function graphReader(format: string, onRow: OnRow): RowReader {
  const input = new EventEmitter();
  new TurtleParser({ format, blankNodePrefix: "" }).parse(input, (error, quad) => {
    if (error) throw error;
    if (!quad) return;
    onRow([
      ["s", fromRdfJs(quad.subject)],
      ["p", fromRdfJs(quad.predicate)],
      ["o", fromRdfJs(quad.object)],
    ]);
  });
  return {
    write: (text) => void input.emit("data", text),
    end() {
      input.emit("end");
      return TRIPLE_COLUMNS;
    },
  };
}
