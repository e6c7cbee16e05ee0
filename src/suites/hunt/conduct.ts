import { counted } from "../../counted.js";
import { working } from "../../curation/graph-cache.js";
import { InputError } from "../../errors.js";
import { activityRecord } from "../../evidence/build.js";
import { named } from "../../evidence/rdf.js";
import { idOf } from "../../evidence/record.js";
import { runOn } from "../../runner/run.js";
import type { Session } from "../../runner/session.js";
import { type Course, checkPreloadable, type Entrant, type RecordedRun } from "../../runner/trial.js";
import { availableStores } from "../../systems/resolve.js";
import type { Conduct, Context } from "../suite.js";
import { Table } from "./case.js";
import { earlierFindings } from "./earlier.js";
import { type Bag, hunt } from "./hunt.js";
import { type HuntOptions, manifest, SECONDS } from "./manifest.js";
import type { Found } from "./shrink.js";
import { shrinkFolders } from "./shrink-folders.js";
import { Subject } from "./subject.js";

type Use = (subject: Subject, scratch: string) => Promise<void>;

function asSubject(session: Session, reach: Subject["reach"], { ledger, signal }: Context, use: Use): Promise<void> {
  return working(ledger, { signal }, async ({ scratch }) => {
    const table = new Table(scratch, session.options);
    const subject = new Subject(session, table, reach);
    try {
      if (!session.supports("sparql")) {
        const explanation = { message: "the system does not answer SPARQL" };
        return session.noteCheck("start", { outcome: "error", explanation, rewrites: [], unsettled: false });
      }
      await subject.open();
      await use(subject, scratch);
    } finally {
      await table.clear();
    }
  });
}

/** Asks other stores each finding's request. */
async function withWitnesses(
  found: readonly Found[],
  witnesses: readonly Entrant[],
  timeoutSeconds: number,
  context: Context,
): Promise<Found[]> {
  const { ledger, signal } = context;
  const said = new Map(found.map((one) => [one, [...(one.explanation.witnesses ?? [])]]));
  for (const witness of found.length > 0 ? witnesses : []) {
    const { failure } = await context.during(`asking ${witness.name}`, (observer) => {
      const options = {
        operations: [],
        timeoutSeconds,
        preloaded: false,
        leftovers: ledger.leftovers,
        signal,
        observer,
      };
      return runOn(witness, { ...options, restore: "replay" }, (session) =>
        asSubject(session, { managed: witness.managed }, context, async (subject) => {
          for (const [one, opinions] of said) {
            if (one.core.includes("graph")) await subject.reload(one.quads);
            const tried = await subject.try(one);
            if (tried.outcome === "unasked") continue;
            const side = { passed: "agrees with the reference", wrong: "differs from the reference too" }[
              tried.outcome as string
            ];
            opinions.push(`${witness.name} ${session.connection.disclosure.version} ${side ?? "gives no answer"}`);
          }
        }),
      );
    });
    if (failure) context.warn(`${witness.name} could not be asked about every finding: ${failure.explanation.message}`);
  }
  return [...said].map(([one, witnesses]) => ({ ...one, explanation: { ...one.explanation, witnesses } }));
}

function summaryOf({ checked, withRows, unconfirmed, found, seconds }: Bag, known: number, twins: number): string {
  return [
    `${counted(found.length - known - twins, "finding")}${known > 0 ? ` and ${known} known` : ""}`,
    twins > 0 && `${counted(twins, "other form")} of those`,
    `${counted(checked, "request")} in ${seconds.toFixed(0)} s`,
    withRows > 0 && `${Math.round((100 * withRows) / checked)}% with rows`,
    unconfirmed > 0 && `${counted(unconfirmed, "failure")} did not come again`,
  ]
    .filter(Boolean)
    .join(", ");
}

export const conduct: Conduct<HuntOptions> = async (options, context, measure) => {
  const { ledger } = context;
  const { seed, budget = SECONDS.hunt, requests, timeout, from, preloaded = false } = options;
  if (preloaded && !from)
    throw new InputError("--preloaded needs --from: a hunt loads data of its own", "leave it out");
  if (preloaded) checkPreloadable(context.systems);
  const witnesses = await Promise.all(
    (options.witness ?? (options.witnesses ? await availableStores() : [])).map(context.system),
  );
  await ledger.create();
  const dataset = activityRecord({
    "rdf:type": named("assay:UnverifiedData"),
    "dcterms:title": preloaded ? "what the endpoint held" : "small datasets, of which each finding has its own",
  });
  const data = { dataset, records: [dataset], blobs: [] };
  await ledger.append(data);

  const courseOf = (system: Entrant): Course => {
    const bag: Bag = { found: [], cleared: [], checked: 0, withRows: 0, unconfirmed: 0, seconds: 0 };
    return {
      timeoutSeconds: timeout,
      play: (session) =>
        asSubject(session, { managed: system.managed, preloaded }, context, async (subject, scratch) => {
          if (from) await shrinkFolders(subject, scratch, bag, options, context);
          else await hunt(subject, bag, { seed, budget, requests, earlier: await earlierFindings(ledger) });
        }),
      async record({ result }, save): Promise<RecordedRun> {
        const found = await withWitnesses(
          bag.found,
          witnesses.filter(({ name }) => name !== system.name),
          timeout,
          context,
        );
        for (const { name, confirmed, explanation } of found)
          if (!confirmed) context.warn(`${name} is ${explanation.witnesses?.[0]}`);
        const checks = [
          ...result.checks,
          ...bag.cleared,
          ...found.map(({ name, outcome, explanation }) => ({ name, outcome, explanation })),
        ];
        const also = {
          "assay:requestsChecked": bag.checked,
          "assay:requestsWithRows": from ? undefined : bag.withRows,
        };
        const run = await save({ ...result, checks }, { also });
        const twins = found.filter(({ explanation }) => explanation.sameFaultAs);
        const listed = found.filter(({ name, kind, cause = name }) =>
          [name, kind, cause].some((word) => system.knownFailures.includes(word)),
        );
        const known = new Set(listed.map(({ name, explanation }) => explanation.sameFaultAs ?? name));
        const newFailures = run.newFailures.filter(
          (name) => !known.has(name) && !twins.some((one) => one.name === name),
        );
        const json = { ...run.json, requestsChecked: bag.checked, seconds: bag.seconds };
        return { ...run, json, newFailures, summary: summaryOf(bag, known.size, twins.length) };
      },
    };
  };
  const none = { small: 0, large: 0 };
  const workload = { suite: manifest.name, suiteVersion: manifest.version, operations: [] };
  const choice = { workload, operations: [], seed, sampling: { warmUp: none, timed: none }, quick: false };
  await measure({
    data,
    dataset: { id: idOf(dataset.node), contentHash: null },
    choice,
    preloaded,
    restore: "replay",
    courseOf,
  });
};
