import type { Explanation } from "../evidence/run.js";
import type { Request } from "../operations/operation.js";
import type { Asked } from "../systems/system.js";

/** Of all its texts together. */
const MOST_CHARACTERS = 64 * 2 ** 20;

const isUpdate = ({ dialect, form }: Request): boolean => dialect === "sparql" && form === "update";

/**
 * The SPARQL updates that a system has taken since it was loaded. Past its limit it has the first ones only, on which a
 * fault may show too.
 */
export class UpdateLog {
  #texts: string[] = [];
  #characters = 0;

  add(requests: readonly Request[]): void {
    for (const { text } of requests.filter(isUpdate)) {
      this.#characters += text.length;
      if (this.#characters <= MOST_CHARACTERS) this.#texts.push(text);
    }
  }

  clear(): void {
    [this.#texts, this.#characters] = [[], 0];
  }

  /** The same connection, whose updates are added as it acknowledges them. */
  watching(connection: Asked): Asked {
    return {
      prepare: (request) => {
        const prepared = connection.prepare(request);
        if (!isUpdate(request)) return prepared;
        return {
          text: prepared.text,
          rewrites: prepared.rewrites,
          send: async (seconds) => {
            const reply = await prepared.send(seconds);
            this.add([request]);
            return reply;
          },
        };
      },
    };
  }

  /** Files the updates so far, and the requests that then gave a wrong answer. Only a shrinker can tell which was at fault. */
  filedWith(explanation: Explanation, requests: readonly Request[]): Explanation {
    const own = requests.flatMap(({ dialect, text }) => (dialect === "sparql" ? text : []));
    if (own.length === 0) return explanation;
    return { ...explanation, filing: { ...explanation.filing, trail: { requests: [...this.#texts, ...own] } } };
  }
}
