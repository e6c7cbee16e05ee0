import type { Triple } from "../terms.js";
import { type Answer, readAnswer, syntaxOf } from "./answer.js";
import { RowDigest, type Solution } from "./digest.js";
import type { Request } from "./operation.js";
import { type Reply, SystemFailure } from "./reply.js";
import { tableOf } from "./results-term.js";
import { xmlReader } from "./results-xml.js";
import type { Spill } from "./spill.js";
import type { Reading, ScanOptions, Summary } from "./standard.js";

export type QueryForm = Exclude<Request["form"], "update">;

async function stream(spill: Spill, syntax: string, form: QueryForm, options: ScanOptions): Promise<Answer | Summary> {
  const { graphReader, jsonReader } = await import("./results-stream.js");
  const digest = new RowDigest(options.leeways ?? new Map(), form === "graph" || options.asSet === true);
  let kept: Solution[] | undefined = [];
  const onRow = (solution: Solution): void => {
    if (digest.add(solution) && kept && kept.push(solution) > options.keepRows) kept = undefined;
  };
  const reader =
    form === "graph" ? graphReader(syntax, onRow) : (syntax.includes("XML") ? xmlReader : jsonReader)(onRow);
  const utf8 = new TextDecoder("utf-8", { fatal: true });
  const parsing = <Result>(step: () => Result): Result => {
    try {
      return step();
    } catch {
      // The parser's own message would quote a text that has not been searched for secrets.
      const rows = digest.size.toLocaleString("en-US");
      throw new SystemFailure("error", `the reply is cut off or is not valid ${syntax}, after ${rows} rows`);
    }
  };
  for await (const chunk of spill.chunks()) parsing(() => reader.write(utf8.decode(chunk, { stream: true })));
  return parsing(() => {
    utf8.decode();
    const variables = reader.end();
    if (typeof variables === "boolean") throw new SyntaxError("it has no rows");
    if (!kept) return digest.summary(variables);
    const table = tableOf(variables, kept);
    return form === "graph" ? { form, triples: table.rows as readonly Triple[] } : table;
  });
}

/** Reads a reply of any size in bounded memory. Its file stays open. */
export function readerOf(reply: Reply, form: QueryForm): Reading {
  let whole: Answer | undefined;
  return async (options) => {
    if (whole) return whole;
    if (reply.spill && form === "ask") throw new SystemFailure("error", "the reply is far too long for a boolean");
    const answer = reply.spill
      ? await stream(reply.spill, syntaxOf(reply, form).name, form, options)
      : readAnswer(reply, form);
    if (answer.form !== "summary") whole = answer;
    return answer;
  };
}

/**
 * Reads a reply once, and lets go of its file.
 * @throws SystemFailure when the reply cannot be read
 */
export function scanReply(reply: Reply, form: QueryForm, options: ScanOptions): Promise<Answer | Summary> {
  return readerOf(reply, form)(options).finally(() => reply.spill?.close());
}
