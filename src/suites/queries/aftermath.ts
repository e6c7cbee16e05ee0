import { withNotes } from "../../operations/judge.js";
import type { Aftermath, Request } from "../../operations/operation.js";
import { latitudeOf } from "../../operations/reference/latitude.js";
import { STATE_QUERIES } from "../../operations/reference/question.js";
import type { Probe, Standard } from "../../operations/standard.js";
import { tripleCount } from "../../runner/count.js";
import { type Candidate, type Case, type Judges, standardFor } from "./references.js";
import { oracleFailed } from "./sources.js";

type Probing = (candidate: Candidate) => Probe;

const requestOf = (text: string): Request => ({ dialect: "sparql", form: "select", text, user: "confined" });
const COUNT = requestOf(tripleCount(0).request.text);

/** Many a wrong state has the right count. */
function weakly(standard: Standard): Standard {
  return async (read) => {
    const verdict = await standard(read);
    if (verdict.outcome !== "correct") return verdict;
    return withNotes({ ...verdict, outcome: "unchecked" }, ["unchecked: only the number of triples could be compared"]);
  };
}

/** @param afterwards runs its argument while the oracle, if there is one, holds the state after the update */
async function probesOf(
  after: string,
  requests: readonly Request[],
  check: Case | undefined,
  judges: Judges,
  afterwards: <Result>(look: () => Promise<Result>) => Promise<Result>,
): Promise<Probing[]> {
  const standardsFor = async (cases: readonly Case[]): Promise<((candidate: Candidate) => Standard)[]> => {
    const standards = [];
    for (const one of cases) standards.push(await standardFor(one, judges));
    return standards;
  };
  const states = [COUNT, ...requests].map((request) => ({ request }));
  const before = await standardsFor(states);
  const cases = [...states, ...(check ? [check] : [])];
  const later = await afterwards(() => standardsFor(cases.map((one) => ({ ...one, after }))));
  const [count, state, ...rest] = cases.map(
    ({ request }, at): Probing =>
      (candidate) => ({ request, standard: later[at]?.(candidate) as Standard, before: before[at]?.(candidate) }),
  ) as [Probing, Probing, ...Probing[]];
  const instead = (candidate: Candidate): Probe => ({
    ...count(candidate),
    standard: weakly(count(candidate).standard),
  });
  return [...rest.reverse(), (candidate) => ({ ...state(candidate), instead: instead(candidate) })];
}

/**
 * How to check an update: by the whole state that it leaves, and by the user's own check if there is one.
 * @param namesGraphs whether the data has named graphs
 */
export async function aftermathFor(
  update: Request,
  check: Case | undefined,
  judges: Judges,
  namesGraphs: boolean,
): Promise<(candidate: Candidate) => Aftermath> {
  const { reference, oracle, shelf } = judges;
  const after = update.text;
  const ruling =
    typeof reference === "string" ? { refusal: reference } : await reference.ask({ text: STATE_QUERIES.named, after });
  const leavesGraphs =
    "expected" in ruling &&
    (ruling.expected.form === "digest" || ruling.expected.stretches.some(({ size }) => size > 0));
  const states = [STATE_QUERIES.default, ...(namesGraphs || leavesGraphs ? [STATE_QUERIES.named] : [])].map(requestOf);
  const by =
    (probes: readonly Probing[], ...notes: string[]) =>
    (candidate: Candidate): Aftermath => ({ probes: probes.map((probe) => probe(candidate)), notes });
  if ("expected" in ruling) return by(await probesOf(after, states, check, { reference, shelf }, (look) => look()));

  // The oracle is asked about an update only where the reference cannot be, since each one costs it a reload.
  const without = { reference: ruling.refusal, shelf };
  let besides = typeof oracle === "object" ? latitudeOf(after).doubt : oracle;
  if (typeof oracle === "object" && !besides) {
    try {
      return by(await probesOf(after, states, check, { ...without, oracle }, (look) => oracle.after(update, look)));
    } catch (error) {
      besides = oracleFailed(oracle, error);
    }
  }
  if (!check?.file)
    return by([], `unchecked: the reference has no answer: ${ruling.refusal}${besides ? `; ${besides}` : ""}`);
  const standardOf = await standardFor(check, without);
  return by([(candidate) => ({ request: check.request, standard: standardOf(candidate) })]);
}
