/* What led to a wrong answer, where one query and one update do not tell it. With the data, it is all that a shrinker needs. */
import { z } from "zod";

export const trailSchema = z.strictObject({
  /** SPARQL queries and updates, in the order in which they were sent. */
  requests: z.array(z.string()).min(1).readonly(),
  /** The requests are SPARQL 1.2, and the data may be RDF 1.2. */
  version: z.literal("1.2").optional(),
  entailment: z.literal("rdfs").optional(),
  /** With that: OWL's transitive, symmetric and inverse properties and `owl:sameAs` hold too. */
  owl: z.boolean().optional(),
  /** The store may entail more than that, and repeat rows. So only a row that it lacks counts against it. */
  entailsMore: z.boolean().optional(),
  /** In place of that: this row, which it gave and which nothing entails. */
  unentailed: z.array(z.string().nullable()).readonly().optional(),
  /** A solution that it lacks. It is due wherever RDFS entails it, even by the axioms alone. */
  entailed: z.record(z.string(), z.string()).optional(),
  /** The default graph is the union of the data's graphs. With `entailment`, it implies `owl` and `entailsMore`. */
  united: z.boolean().optional(),
  /** Datatypes count, and a store is not excused for keeping values in place of their spellings. */
  exact: z.boolean().optional(),
  /** The request breaks this version's grammar, and the store took it. */
  malformed: z.strictObject({ version: z.enum(["1.1", "1.2"]), update: z.boolean() }).optional(),
});

export type Trail = z.output<typeof trailSchema>;

/** Its name in a finding's folder. */
export const TRAIL_FILE = "requests.json";

/** In pieces, with a request on each line. */
export function* trailText({ requests, ...rest }: Trail): Generator<string> {
  yield JSON.stringify({ ...rest, requests: [] }).slice(0, -"]}".length);
  for (const [at, request] of requests.entries()) yield `${at > 0 ? "," : ""}\n${JSON.stringify(request)}`;
  yield "\n]}\n";
}
