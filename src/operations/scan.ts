import type { Triple } from "../terms.js";
import { type Answer, readAnswer, syntaxOf } from "./answer.js";
import { RowDigest } from "./digest.js";
import { graphReader } from "./graph-rows.js";
import { JsonRowReader } from "./json-rows.js";
import type { Request } from "./operation.js";
import { type Reply, SystemFailure } from "./reply.js";
import { type Solution, tableOf } from "./results-term.js";
import { xmlReader } from "./results-xml.js";
import type { Spill } from "./spill.js";
import type { Reading, ScanOptions, Summary } from "./standard.js";

export type QueryForm = Exclude<Request["form"], "update">;

async function stream(spill: Spill, syntax: string, form: QueryForm, options: ScanOptions): Promise<Answer | Summary> {
  const asSet = form === "graph" || options.asSet;
  const digest = new RowDigest({ ...options, asSet });
  let kept: Solution[] | undefined = [];
  // Rows that are kept need no digest, unless it is to tell their repeats.
  const onRow = (solution: Solution): void => {
    if ((asSet || !kept) && !digest.add(solution)) return;
    if (!kept || kept.push(solution) <= options.keepRows) return;
    if (!asSet) for (const one of kept) digest.add(one);
    kept = undefined;
  };
  const reader =
    form === "graph"
      ? graphReader(syntax, onRow)
      : syntax.includes("XML")
        ? xmlReader(onRow)
        : new JsonRowReader(onRow);
  const utf8 = new TextDecoder("utf-8", { fatal: true });
  const parsing = <Result>(step: () => Result): Result => {
    try {
      return step();
    } catch {
      // The parser's own message would quote a text that has not been searched for secrets.
      const rows = (kept?.length ?? digest.size).toLocaleString("en-US");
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
  const summaries = new Map<string, Summary>();
  return async (options) => {
    const key = JSON.stringify([options.keepRows, options.keepIrregular, options.asSet, ...(options.leeways ?? [])]);
    const known = whole ?? summaries.get(key);
    if (known) return known;
    if (reply.spill && form === "ask") throw new SystemFailure("error", "the reply is far too long for a boolean");
    const answer = reply.spill
      ? await stream(reply.spill, syntaxOf(reply, form).name, form, options)
      : readAnswer(reply, form, options.terms);
    if (answer.form === "summary") summaries.set(key, answer);
    else whole = answer;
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
