import { InputError } from "../../../errors.js";
import { Draft } from "../../../systems/sparql/draft.js";
import type { Term } from "../../../terms.js";

/** Below the least of the usual limits on the rows of an answer. */
export const MOST_NAMES = 5000;

/** Names that a store had before the run, or `many` if they could not all be listed. */
export type Names = ReadonlySet<Term> | "many";

/** With any of these, an update can change more than the graphs that it names. */
const UNBOUNDED = ["DELETE", "WHERE", "LOAD", "COPY", "MOVE", "ADD", "DEFAULT", "NAMED", "ALL"];

function refuse(cause: string): never {
  throw new InputError(
    `the run was stopped before the driver ${cause}`,
    "use an empty store, or only read what is there, with --writers 0 --no-validate and the loading phases off",
  );
}

/** What a store held before the run. A driver chooses its own graphs, and is kept away from these. */
export class ForeignData {
  /** @param subjects those of the default graph, where the bridge deletes its copies by subject */
  constructor(
    private readonly graphs: Names,
    private readonly subjects: Names = new Set(),
  ) {}

  guardUpdate(text: string): void {
    const draft = new Draft(text);
    const graphs = draft.graphs();
    if (draft.has(...UNBOUNDED) || graphs.some((graph) => !graph.startsWith("<"))) {
      throw new InputError(
        "the driver has an update that is neither INSERT DATA nor the clearing of one graph, and it was not sent",
        "use the driver's own editorial templates on a store that was not started here",
      );
    }
    for (const graph of graphs) this.guardGraph(graph);
  }

  guardGraph(graph: Term): void {
    if (this.graphs === "many") refuse(`changed ${graph}: the store has too many graphs to tell which are yours`);
    if (this.graphs.has(graph)) refuse(`changed the graph ${graph}, which held triples before the run`);
  }

  guardSubject(subject: Term): void {
    if (this.subjects === "many") refuse(`deleted ${subject}: the default graph is too large to tell what is yours`);
    if (this.subjects.has(subject)) refuse(`deleted ${subject}, which the default graph described before the run`);
  }
}
