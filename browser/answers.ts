import { answerJob } from "../server/engine/answer.js";
import { DEFAULT_LIMITS } from "../server/limits.js";
import { statusOf } from "../server/refusal.js";
import { addressOf, parseAddress } from "../server/site/addresses.js";
import { LEDGER_FOLDER } from "../server/site/contents.js";
import { framed } from "../server/site/frame.js";
import { LocalService } from "../server/site/local-service.js";
import { HTML, routerOf } from "../server/site/router.js";
import { JSON_RESULTS } from "../server/sparql/formats.js";
import { InputError, messageOf } from "../src/errors.js";
import { Catalogue, type Entry } from "../src/evidence/catalogue.js";
import { Ledger } from "../src/evidence/ledger.js";
import type { QueryOptions } from "../src/evidence/ledger-index.js";

/** A page's path and query string, or a query of the editor. */
export type Question =
  { readonly path: string; readonly search: string } | { readonly query: string; readonly baseIri: string };

interface Answer {
  readonly status: number;
  readonly type: string;
  readonly body: string;
}

const FORMATS = { select: JSON_RESULTS, ask: JSON_RESULTS, graph: "application/n-triples" };

function refusalOf(error: unknown): Answer {
  // After a trap, the state of Oxigraph's memory is unknown, and the page has to start another engine.
  if (error instanceof Error && ["RangeError", "RuntimeError"].includes(error.name)) throw error;
  const [status, fix] = error instanceof InputError ? [statusOf(error), error.fix] : [400, "correct the query"];
  const body = `error: ${messageOf(error)}\n  fix: ${fix.replace(/; `assay serve.*/, "")}\n`;
  return { status, type: "text/plain", body };
}

/** @param fetchRecords brings every record into the file system */
export async function answerer(
  entries: readonly Entry[],
  say: (status: string) => void,
  fetchRecords: () => Promise<void>,
): Promise<(question: Question) => Promise<Answer>> {
  const service = new LocalService(await Catalogue.open(new Ledger(LEDGER_FOLDER), { previous: entries }), () => {
    say("Loading the ledger…");
    return fetchRecords();
  });
  const route = await routerOf(service);

  async function page(path: string, search: string): Promise<Answer> {
    const address = addressOf(path, search);
    const { status, mediaType: type, body } = await route(address);
    return { status, type, body: type === HTML ? framed(String(body), parseAddress(address).pathname) : String(body) };
  }

  async function query(text: string, options: QueryOptions): Promise<string> {
    const index = await service.whole();
    say("Running…");
    return index.query(text, options);
  }

  return async (question) => {
    if ("path" in question) return page(question.path, question.search);
    const job = { kind: "protocol", text: question.query, baseIri: question.baseIri, formats: FORMATS } as const;
    return answerJob(job, { query }, DEFAULT_LIMITS).then(
      ({ mediaType, body }) => ({ status: 200, type: mediaType, body: new TextDecoder().decode(body) }),
      refusalOf,
    );
  };
}
