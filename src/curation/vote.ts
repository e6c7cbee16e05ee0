/* On more data than the reference holds, the systems vote, before any of them is timed. */
import { InputError } from "../errors.js";
import { grouped } from "../grouped.js";
import type { Request } from "../operations/operation.js";
import { type Ballot, ballotOf, LEAST_VOTERS, majorityStandard } from "../operations/reference/majority.js";
import { SystemFailure } from "../operations/reply.js";
import { type QueryForm, readerOf } from "../operations/scan.js";
import type { Standard } from "../operations/standard.js";
import { SystemOracle } from "../runner/system-oracle.js";
import type { Setting } from "../runner/trial.js";
import type { System } from "../systems/system.js";
import type { TrialData } from "./generated-data.js";

export interface Electorate extends Setting {
  readonly systems: readonly System[];
}

/** Builds and packagings of one engine share their faults, and so one vote. Of an endpoint, only the title is known. */
function engineOf({ disclosure: { name, title } }: System): string {
  return name.startsWith("sparql-") ? title : (/^\w+/.exec(title)?.[0] ?? name);
}

/** A request, with the name of its operation. */
export interface Motion {
  readonly name: string;
  readonly request: Request;
  /** Tells it from the same request at another place among updates. By default, its text. */
  readonly key?: string;
}

/**
 * A system has no vote on what it fails to answer, nor on the rest of an operation that timed out. Once it has been sent an
 * update, a failure may have cost it its state, and so ends its voting.
 */
async function poll(voter: SystemOracle, requests: readonly Motion[], step: (done: number) => void): Promise<Ballot[]> {
  const ballots: Ballot[] = [];
  const tooSlow = new Set<string>();
  let written = false;
  for (const [index, { name, request }] of requests.entries()) {
    step(index);
    if (tooSlow.has(name)) continue;
    written ||= request.form === "update";
    try {
      const reply = await voter.ask(request);
      if (request.form === "update") continue;
      const ballot = await ballotOf(voter.name, request.text, readerOf(reply, request.form as QueryForm)).finally(() =>
        reply.spill?.close(),
      );
      if (ballot && !reply.hint) ballots[index] = ballot;
    } catch (error) {
      if (!(error instanceof SystemFailure)) throw error;
      if (written) break;
      if (error.outcome === "timeout") tooSlow.add(name);
    }
  }
  return ballots;
}

/**
 * What each read is held to after the updates before it, by its key. It is not for a system that reasons.
 * @param why the reference has no answer
 */
export async function votedStandards(
  requests: readonly Motion[],
  { file }: Pick<TrialData, "file">,
  why: string,
  timeoutSeconds: number,
  { systems, ledger, signal, during, say, warn }: Electorate,
): Promise<Map<string, Standard>> {
  const plain = systems.filter(({ entails }) => !entails);
  const voters = [...grouped(plain, engineOf).values()].map(([first]) => first as System);
  const votes = voters.length >= LEAST_VOTERS;
  const instead = votes
    ? `${voters.map(({ name }) => name).join(", ")} vote`
    : `Answers are unchecked, since a vote takes ${LEAST_VOTERS} distinct systems`;
  say(`The reference has no answers: ${why}. ${instead}.`);
  const polls: Ballot[][] = [];
  for (const system of votes ? voters : []) {
    const voter = new SystemOracle(system, file, { signal, timeoutSeconds, leftovers: ledger.leftovers });
    try {
      const ballots = during(`${system.name} votes`, (observer) =>
        poll(voter, requests, (done) => observer.step(done, requests.length, "")),
      );
      polls.push(await ballots.finally(() => voter.stop()));
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof InputError || error instanceof SystemFailure)) throw error;
      warn(`${system.name} has no vote: ${error.message}`);
    }
  }
  return new Map(
    requests.flatMap(({ request: { form, text }, key = text }, index): [string, Standard][] => {
      const ballots = polls.flatMap((own) => own[index] ?? []);
      return form === "update"
        ? []
        : [[key, majorityStandard(text, ballots, file, `the reference has no answer: ${why}`)]];
    }),
  );
}
