/* The tests of syntax. No store can be asked only to parse, so each request is carried out, and only its refusal is seen. */
import { SystemFailure, uncheckedRows, type Verdict } from "../../operations/reply.js";
import type { Request } from "../../operations/request.js";
import { Unanswerable } from "../../reference/sparql/algebra.js";
import { parseSparql } from "../../reference/sparql/parser/parse.js";
import { type Attempt, attemptOf, uncounted } from "../../runner/attempt.js";
import { HttpFailure } from "../../systems/sparql/response.js";
import type { SyntaxCase } from "./cases.js";
import { isRefusal, type Store } from "./store.js";

/** A store that refuses these as well shows nothing by refusing what is malformed. */
const CONTROLS = {
  query: { dialect: "sparql", form: "ask", text: "ASK {}" },
  update: {
    dialect: "sparql",
    form: "update",
    text: "DELETE DATA { GRAPH <urn:x:g> { <urn:x:s> <urn:x:p> <urn:x:o> } }",
  },
} as const satisfies Record<string, Request>;

const PASSED: Verdict = { outcome: "correct", rows: 0, deviations: [] };

async function refusalOf(store: Store, request: Request): Promise<SystemFailure | undefined> {
  try {
    await store.send(request);
    return undefined;
  } catch (error) {
    // The protocol has 400 for a malformed request, and 500 for one that the store cannot or will not carry out.
    const unrelated = error instanceof HttpFailure && error.status !== 400 && error.status < 500;
    if (!isRefusal(error) || error.outcome !== "error" || unrelated) throw error;
    return error;
  }
}

function callsUnknownFunction({ text }: Request): boolean {
  try {
    return parseSparql(text).extensions.some(({ kind }) => kind === "function");
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof Unanswerable) return false;
    throw error;
  }
}

async function judgeRefusal(store: Store, { request, test }: SyntaxCase, refusal: SystemFailure): Promise<Verdict> {
  const { message } = refusal;
  if (refusal instanceof HttpFailure && refusal.status >= 500)
    return uncheckedRows(0, `the refusal does not say that the request is malformed: ${message}`);
  if (!test.valid) {
    const control = await refusalOf(store, CONTROLS[test.update ? "update" : "query"]);
    return control ? { outcome: "error", message: `a valid request was refused too: ${control.message}` } : PASSED;
  }
  if (callsUnknownFunction(request))
    return uncheckedRows(0, `the request calls a function that no store need have: ${message}`);
  // A store without a default graph of its own may need to be told which graph is meant.
  const placed = await refusalOf(store, request).catch((error) => (isRefusal(error) ? error : Promise.reject(error)));
  if (!placed) return uncheckedRows(0, `the request was taken only once its graphs were named: ${message}`);
  return { outcome: "error", message: `refused a valid request: ${message}` };
}

export async function trySyntax(store: Store, given: SyntaxCase): Promise<Attempt> {
  const request = { ...given.request, verbatim: true };
  const { text } = request;
  if (store.textOf(request) !== text)
    throw new SystemFailure("unsupported", "its text would have to be changed, to keep it to a graph of our own");
  if (given.test.update) store.forget();
  const begun = performance.now();
  const refusal = await refusalOf(store, request);
  const reply = { seconds: (performance.now() - begun) / 1e3, mediaType: "", body: Buffer.alloc(0) };
  const accepted: Verdict = given.test.valid
    ? PASSED
    : { outcome: "wrong", message: "accepted a request that is not valid SPARQL" };
  return uncounted(
    attemptOf(refusal ? await judgeRefusal(store, given, refusal) : accepted, reply, { text, rewrites: [] }),
  );
}
