/* A request that a store should have refused. */
import type { Request } from "../../operations/request.js";
import { complaintAbout } from "../../reference/sparql/parser/parse.js";
import { type Attempt, attemptOf, failureOf } from "../../runner/attempt.js";
import { hasKeyword, queryFormOf, unescaped } from "../../sparql-tokens.js";
import type { Connection } from "../../systems/system.js";
import type { Case } from "./case.js";

/** What the reference's parser has against a text, without the place. */
export function complaintOf({ text, rules }: Case): string | undefined {
  const complaint = complaintAbout(text, rules?.malformed?.version === "1.2" ? "1.2" : undefined);
  return complaint?.replace(/\d+/g, "");
}

/** Why a text that nobody could parse is not sent, if so. @param managed whether the store is ours to change */
export function riskOf(text: string, update: boolean, managed: boolean): string | undefined {
  if (["SERVICE", "LOAD"].some((word) => [text, unescaped(text)].some((one) => hasKeyword(one, word))))
    return "it could make the store contact another host";
  return update && !managed ? "a malformed update cannot be kept to a graph of our own" : undefined;
}

/** It is `wrong` to take it, and an `error` is what is due. */
export async function offer(connection: Connection, text: string, update: boolean, seconds: number): Promise<Attempt> {
  const form = update ? "update" : (queryFormOf(unescaped(text)) ?? "select");
  const request: Request = { dialect: "sparql", form, text, user: "confined", verbatim: true };
  try {
    const prepared = connection.prepare(request);
    const sent = { text, rewrites: [] };
    if (prepared.text !== text) {
      const explanation = { message: "its text would have to be changed, to keep it to a graph of our own" };
      return { outcome: "unsupported", explanation, rewrites: [], unsettled: false };
    }
    const reply = await prepared.send(seconds);
    reply.spill?.close();
    return attemptOf({ outcome: "wrong", message: "accepted a request that is not valid SPARQL" }, reply, sent);
  } catch (error) {
    return failureOf(error, text);
  }
}
