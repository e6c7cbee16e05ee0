import type { TableData } from "../../curation/table-data.js";
import type { FoundLayout } from "../../datasets/tables/layout.js";
import type { Ledger } from "../../evidence/ledger.js";
import { BUDGET, Reference } from "../../operations/reference/client.js";
import type { RdfFile } from "../../operations/session.js";
import { compareRows } from "../../operations/typed-rows.js";
import { packageVersion } from "../../package.js";
import { type Agenda, casesReplaceScript, type Expected, itemsOf } from "./agenda.js";
import { QueryPack } from "./queries.js";
import { sparqlModel } from "./sparql-model.js";
import { type Budget, keyOf, NoAnswer, rulingsOf } from "./transcript.js";
import type { Call, Case, LdbcWorkload, Model, Reading, Script } from "./workload.js";

/** Takes the reference through some calls, from the snapshot on. @param onCall is told how many it has begun */
export type Consult = (
  calls: AsyncIterable<Call> | Iterable<Call>,
  onCall?: Budget["onCall"],
) => ReturnType<typeof rulingsOf>;

type Ruled = Pick<Awaited<ReturnType<Consult>>, "answers" | "written">;

export interface ReferenceMaterial extends Budget {
  readonly ledger: Ledger;
  readonly found: FoundLayout;
  readonly data: TableData;
  readonly reading?: Reading;
  readonly timeoutSeconds: number;
}

async function modelOf(workload: LdbcWorkload, material: ReferenceMaterial): Promise<Model> {
  const { ledger, data, reading } = material;
  if (workload.model) return workload.model({ ...material, counts: data.counts });
  const most = Math.floor(BUDGET.bytes / BUDGET.bytesPerTriple);
  // Each row is a triple at least, so that a hopeless conversion is not begun.
  if (Object.values(data.counts).reduce((sum, rows) => sum + rows, 0) > most)
    throw new NoAnswer(`the data is over the ${most.toLocaleString("en")} triples that it holds on this machine`);
  const file = (await data.files("ntriples")) as RdfFile;
  const hash = `${packageVersion} ${workload.schema.namespace} ${data.json.contentHash}`;
  const reference = new Reference({ file, hash }, { ...material, cache: ledger.path("cache", "answers") });
  return sparqlModel(reference, workload.schema, new QueryPack(workload, "sparql", undefined, false, reading));
}

export function referenceOf(workload: LdbcWorkload, material: ReferenceMaterial): Consult {
  return (calls, onCall) => rulingsOf(() => modelOf(workload, material), calls, { ...material, onCall });
}

/** How many cases the reference's last answers contradict, and how many it has no answer to. */
function standing(cases: readonly Case[], { answers, written }: Ruled): { failing: number; unknown: number } {
  const outcomes = cases.map((each) => {
    const [right, rule] = [answers.get(keyOf(written, each)), each.operation.result];
    return right && rule && compareRows(right, each.rows, rule).outcome;
  });
  return {
    failing: outcomes.filter((outcome) => outcome === "wrong").length,
    unknown: outcomes.filter((outcome) => !outcome).length,
  };
}

async function* afterWrites(script: Script, cases: readonly Case[]): AsyncGenerator<Call> {
  for await (const call of script.calls(true)) if (call.operation.kind === "write") yield call;
  yield* cases;
}

const casesOf = (files: readonly Expected[]): Case[] => files.flatMap(({ cases }) => cases);

/**
 * The files whose answers are those after all updates: by the reference, more of their cases hold then than on the snapshot.
 * @param script with its writes, or undefined if the data has none
 */
export async function holdingAfter(
  files: readonly Expected[],
  consult: Consult,
  script: () => Promise<Script | undefined>,
): Promise<Expected[]> {
  if (files.length === 0) return [];
  const first = await consult(casesOf(files));
  const doubtful = files.filter(({ cases }) => standing(cases, first).failing > 0);
  const updates = doubtful.length > 0 ? await script() : undefined;
  if (!updates) return [];
  const last = await consult(afterWrites(updates, casesOf(doubtful)));
  const unconfirmed = ({ cases }: Expected, ruled: Ruled): number => {
    const { failing, unknown } = standing(cases, ruled);
    return failing + unknown;
  };
  return doubtful.filter((file) => unconfirmed(file, last) < unconfirmed(file, first));
}

/** Whether the reference gives the answer of each case of one operation, at its place among the writes. */
export async function confirms(consult: Consult, agenda: Agenda, name: string): Promise<boolean> {
  const chosen = casesOf([...agenda.before, ...agenda.after]).flatMap(({ operation }) =>
    operation.name === name ? operation : [],
  );
  const asked = { ...agenda, chosen, allReads: false, samples: 1 };
  const writes = agenda.writes && (agenda.after.length > 0 || casesReplaceScript(agenda));
  const { answers } = await consult(itemsOf(asked, writes));
  let written = 0;
  for await (const { expected, ...call } of itemsOf(asked, writes)) {
    if (call.operation.kind === "write") written++;
    const { failing, unknown } = standing(expected ? [{ ...call, rows: expected.rows }] : [], { answers, written });
    if (failing + unknown > 0) return false;
  }
  return true;
}
