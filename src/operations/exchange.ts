import type { Answer } from "./answer.js";
import type { Parameters, Request } from "./operation.js";
import type { Verdict } from "./reply.js";

export type Rows = Extract<Answer, { form: "select" }>;

/** Sends the requests of one execution. What is the system's fault is thrown as a `SystemFailure`. */
export interface Sender {
  select(request: Request): Promise<Rows>;
  update(request: Request): Promise<void>;
}

/** One execution of an operation, in as many requests as it takes. Its time is the sum of their round trips. */
export interface Exchange {
  readonly parameters?: Parameters;
  /** Its changes stay. If it fails, nobody knows what the system holds, and nothing more is asked of it. */
  readonly writes?: boolean;
  /** How it departs from one request in the system's language. */
  readonly rewrites?: readonly { readonly name: string; readonly reason: string }[];
  run(sender: Sender): Promise<Verdict>;
}
