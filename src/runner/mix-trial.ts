import type { Mixing, Strain } from "../evidence/run.js";
import type { RdfFile } from "../operations/session.js";
import { admitToRdf } from "./admission.js";
import { checkCount } from "./rdf-checks.js";
import type { Session } from "./session.js";
import { type Call, type Ready, type Sent, Transcript } from "./transcript.js";
import type { Course, Entrant, Trial } from "./trial.js";

const NOOP_SAMPLES = 50;

/** Those who take the mixes. One client sends each mix, in order. */
export interface Clients {
  /** Absent for the one client of a method that has none of its own. */
  readonly count?: number;
  /** Sends the mixes of one phase, and notes each attempt in the session's tally. */
  take<Own extends Call>(
    session: Session,
    mixes: readonly (readonly Own[])[],
    ready: (call: Own) => Ready,
  ): Promise<Strain | undefined>;
}

/** A trial of fixed sequences of requests, which several clients may share out among themselves. */
export interface MixTrial extends Trial {
  readonly mixed: true;
  courseOf(system: Entrant, clients?: Clients): Course;
}

export function isMixTrial(trial: Trial): trial is MixTrial {
  return "mixed" in trial;
}

export interface RdfMixes<Own extends Call> extends Pick<Trial, "data" | "dataset" | "choice" | "scale"> {
  readonly file: RdfFile;
  readonly timeoutSeconds: number;
  /** The mixes of each phase, less the calls of operations that were not chosen. */
  readonly warmUp: readonly (readonly Own[])[];
  readonly timed: readonly (readonly Own[])[];
  /** The requests in a whole timed mix. */
  readonly size: number;
  /** Revises the attempt of each call that was answered, in the session's tally. The system is still up, unless it is lost. */
  judge(session: Session, sent: readonly Sent<Own>[]): Promise<void>;
}

const ONE_CLIENT: Clients = {
  async take(session, mixes, ready) {
    const calls = mixes.flat();
    session.announce(calls.length);
    for (const call of calls) await session.execute(call.step, ready(call));
    return undefined;
  },
};

/** A mix with a part missing is another mix, so a system offers all of it or none. */
function admits(session: Session, { timed, choice }: RdfMixes<Call>): boolean {
  const writes = timed[0]?.some(({ kind }) => kind === "write");
  const lacking = (["sparql", ...(writes ? (["sparql-update"] as const) : [])] as const).find(
    (capability) => !session.supports(capability),
  );
  if (lacking)
    for (const plan of choice.operations) session.unsupported(plan, `the system does not declare ${lacking}`);
  return admitToRdf(session) && !lacking;
}

async function play<Own extends Call>(
  session: Session,
  given: RdfMixes<Own>,
  clients: Clients,
): Promise<Strain | undefined> {
  if (!admits(session, given)) return undefined;
  await session.load(given.file);
  await checkCount(session, "after-load", given.file);
  const transcript = new Transcript<Own>(session.log.watching(session.connection));
  const ready = (call: Own): Ready => transcript.ready(call);
  try {
    await clients.take(session, given.warmUp, ready);
    await session.measureNoop(NOOP_SAMPLES);
    const strain = await clients.take(session, given.timed, ready);
    // What ran before a loss keeps no time: it covers only the first mixes.
    session.forfeit(given.choice.operations);
    await given.judge(session, transcript.sent);
    if (clients.count !== undefined && session.tally.firstFailure)
      session.tally.taint("all", "some requests failed, so the others did not meet the full load");
    return strain;
  } finally {
    transcript.close();
  }
}

/** The trial of mixes of SPARQL queries and updates on an RDF file. */
export function mixTrial<Own extends Call>(given: RdfMixes<Own>): MixTrial {
  const { data, dataset, scale, file, timeoutSeconds, size } = given;
  const counts: Mixing = { count: given.timed.length, warmUp: given.warmUp.length, size };
  const stated = { mixes: String(counts.count), "warm-up-mixes": String(counts.warmUp), "mix-size": String(size) };
  const choice = { ...given.choice, parameters: { ...given.choice.parameters, ...stated } };
  return {
    ...{ data, dataset, scale, file, choice },
    mixed: true,
    preloaded: false,
    courseOf(_, clients = ONE_CLIENT) {
      let strain: Strain | undefined;
      // Each number of clients is a workload of its own, so that no report takes one for another.
      const parameters = { ...choice.parameters, ...(clients.count && { clients: String(clients.count) }) };
      return {
        timeoutSeconds,
        async play(session) {
          strain = await play(session, given, clients);
        },
        record: ({ result }, save) =>
          save(
            { ...result, mixes: { ...counts, clients: clients.count, strain } },
            { choice: { ...choice, parameters } },
          ),
      };
    },
  };
}
