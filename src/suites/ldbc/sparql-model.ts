import type { Schema } from "../../datasets/tables/schema.js";
import type { Sender } from "../../operations/exchange.js";
import type { Reference } from "../../operations/reference/client.js";
import { SystemFailure } from "../../operations/reply.js";
import { type Allowed, exampleOf } from "../../reference/sparql/allowed.js";
import { isOpen } from "../../reference/sparql/open.js";
import { PackClient } from "./client.js";
import type { QueryPack } from "./queries.js";
import { recount } from "./recount.js";
import { stateOf } from "./state.js";
import { NoAnswer } from "./transcript.js";
import type { Model } from "./workload.js";

/** Typed rows allow for these: a float has a tolerance, a list no order, and any value its spellings. */
const ALLOWED_FOR = ["near", "parts", "spelt"];

/** Why another answer than ours could be right, beyond what the operation's rule allows. */
function leftOpen({ doubt, stretches }: Allowed): string | undefined {
  if (doubt) return doubt.why;
  for (const { pool } of stretches) {
    for (const row of pool)
      for (const cell of row) if (isOpen(cell) && !ALLOWED_FOR.includes(cell.kind)) return cell.why;
  }
  return undefined;
}

/**
 * A workload's SPARQL form, on the reference evaluator.
 * @param pack our queries, never the user's
 */
export function sparqlModel(reference: Reference, schema: Schema, pack: QueryPack): Model {
  const sender: Sender = {
    update: async ({ text }) => reference.apply(text),
    async select({ text }) {
      const ruling = await reference.ask({ text, whole: true });
      if ("refusal" in ruling) throw new NoAnswer(ruling.refusal);
      const allowed = ruling.expected as Allowed;
      const open = leftOpen(allowed);
      if (open) throw new NoAnswer(`the standard leaves it open: ${open}`);
      return { form: "select", variables: allowed.variables, rows: exampleOf(allowed) };
    },
  };
  return {
    async call({ operation, parameters }) {
      const procedure = pack.procedure(operation);
      if (typeof procedure === "string") throw new NoAnswer(procedure);
      const values = { ...parameters, ...operation.derive?.(parameters, pack.dialect) };
      return procedure.run(new PackClient(pack, sender, false), values).catch((error) => {
        throw error instanceof SystemFailure && error.outcome === "unsupported" ? new NoAnswer(error.message) : error;
      });
    },
    counts: () => recount(sender, schema, pack),
    state: () => stateOf(sender),
    close: () => reference.stop(),
  };
}
