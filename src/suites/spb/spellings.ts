import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { orInputError } from "../../errors.js";
import { type Answer, readAnswer } from "../../operations/answer.js";
import type { OperationLabel } from "../../operations/workload.js";
import { byValue } from "../../reference/sparql/literals.js";
import type { Term } from "../../terms.js";
import type { Check } from "./checks.js";
import { operationOf } from "./outcomes.js";

/** The values that a check of the driver looks for, each with the spelling in which it looks for it. */
type Sought = ReadonlyMap<Term, Term>;

/** The driver's queries name themselves in a comment. */
const WRITE_CHECK = /Query Name : validate(Insert|Update|Delete)/;
const GRAPH = /\bGRAPH\s*(<[^>]*>)/;
const TYPED_LITERAL = /"[^"\\\n]*"\^\^<[^>]*>/g;
/** A check follows its write at once, but other agents write in between. */
const KEPT_WRITES = 4096;

const soughtOf = (terms: readonly (Term | null)[]): Sought =>
  new Map(terms.flatMap((term) => (term ? [[byValue(term), term]] : [])));

/** What the driver's validation expects of each read, from the files queryNValidation.txt. */
export function readValidationValues(folder: string, operations: readonly OperationLabel[]): Map<string, Sought> {
  const values = new Map<string, Sought>();
  for (const { name } of operations) {
    const path = join(folder, `query${name.slice(1)}Validation.txt`);
    if (!existsSync(path)) continue;
    const [head = "", results = ""] = readFileSync(path, "utf8").split(/^\[Results\]\s*/m);
    const mediaType = /\[ResultsAcceptType\]\s*(\S+)/.exec(head)?.[1] ?? "";
    const reply = { seconds: 0, mediaType, body: Buffer.from(results) };
    orInputError(path, "build the driver again, or add --no-validate", () => {
      const answer = results ? readAnswer(reply, mediaType.includes("sparql-results") ? "select" : "graph") : undefined;
      values.set(name, soughtOf((answer?.form === "graph" ? answer.triples : (answer?.rows ?? [])).flat()));
    });
  }
  return values;
}

/**
 * The driver's checks compare text. So the answers to them, which it does not time, get each value in the spelling that
 * it looks for. Any other value stays as it is, and fails the check.
 */
export class Spellings {
  /** By operation: the first value that the store spelt otherwise. */
  readonly deviations = new Map<string, string>();
  /** By write: how many the driver has looked up. */
  readonly lookedUp = new Map<string, number>();
  /** By operation: the latest check of each graph, or the one of a read. */
  readonly checks = new Map<string, Map<string, Check>>();
  /** The latest update of each graph. */
  readonly #writes = new Map<string, { readonly update: string; readonly sent: readonly string[] }>();
  /** The first request of each read is that of the validation. */
  readonly #awaited: Map<string, Sought>;

  constructor(
    private readonly operations: readonly OperationLabel[],
    values: ReadonlyMap<string, Sought> = new Map(),
  ) {
    this.#awaited = new Map(values);
  }

  wrote(update: string, sent: readonly string[]): void {
    const graph = GRAPH.exec(update)?.[1] ?? "";
    this.#writes.delete(graph);
    this.#writes.set(graph, { update, sent });
    if (this.#writes.size > KEPT_WRITES) this.#writes.delete(this.#writes.keys().next().value ?? "");
  }

  answered<Given extends Answer>(query: string, answer: Given): Given {
    const write = WRITE_CHECK.exec(query)?.[1]?.toLowerCase();
    if (write) {
      this.lookedUp.set(write, (this.lookedUp.get(write) ?? 0) + 1);
      const graph = GRAPH.exec(query)?.[1] ?? "";
      const written = this.#writes.get(graph);
      if (written) this.#keep(write, { query, write: { graph, sent: written.sent } });
      return this.#respelt(write, answer, soughtOf(written?.update.match(TYPED_LITERAL) ?? []));
    }
    const read = (this.#awaited.size > 0 && operationOf(query, this.operations)) || "";
    const sought = this.#awaited.get(read);
    this.#awaited.delete(read);
    if (sought) this.#keep(read, { query });
    return sought ? this.#respelt(read, answer, sought) : answer;
  }

  #keep(name: string, check: Check): void {
    const kept = this.checks.get(name) ?? new Map<string, Check>();
    if (kept.size < KEPT_WRITES) this.checks.set(name, kept.set(check.write?.graph ?? "", check));
  }

  #respelt<Given extends Answer>(name: string, answer: Given, sought: Sought): Given {
    const respell = (term: Term | null): Term | null => {
      const wanted = (term && sought.get(byValue(term))) ?? term;
      if (wanted !== term && !this.deviations.has(name))
        this.deviations.set(name, `a value came back in another spelling: ${term} for ${wanted}`);
      return wanted;
    };
    if (answer.form === "select") return { ...answer, rows: answer.rows.map((row) => row.map(respell)) };
    return answer.form === "graph" ? { ...answer, triples: answer.triples.map((each) => each.map(respell)) } : answer;
  }
}
