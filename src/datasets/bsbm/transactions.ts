import { createReadStream } from "node:fs";

/** A comment in N-Triples, so the file as a whole loads too. */
export const END_OF_TRANSACTION = "\n#__SEP__\n";

/** The N-Triples of each transaction in a file of updates. */
export async function* readTransactions(path: string): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of createReadStream(path, "utf8")) {
    const parts = (rest + chunk).split(END_OF_TRANSACTION);
    rest = parts.pop() ?? "";
    yield* parts;
  }
}
