// Who says what is right: an expected file, the reference evaluator, or an oracle.
import { basename } from "node:path";
import { judgeReading, withNotes } from "../../operations/judge.js";
import type { Request } from "../../operations/operation.js";
import type { Reference } from "../../operations/reference/client.js";
import { judgeByReference } from "../../operations/reference/judging.js";
import { type Latitude, latitudeOf } from "../../operations/reference/latitude.js";
import type { Shelf } from "../../operations/reference/shelf.js";
import { expectedFrom, openStandard } from "../../operations/reference/standards.js";
import type { Verdict } from "../../operations/reply.js";
import type { Reading, Standard } from "../../operations/standard.js";
import { askOracle, type Claim, type Oracle, readExpected, widen } from "./sources.js";

/** Those who can be asked what is right, before any system is timed. */
export interface Judges {
  /** Or why it cannot be asked. */
  readonly reference: Reference | string;
  /** Or why it cannot be asked. */
  readonly oracle?: Oracle | string;
  /** Keeps their answers. */
  readonly shelf: Shelf;
}

/** What sets one system's standards apart from another's. */
export interface Candidate {
  /** No system is its own oracle. */
  readonly isOracle: boolean;
  /** It answers every query under RDFS entailment. */
  readonly entails: boolean;
}

export interface Case {
  readonly request: Request;
  /** The expected answer's file. */
  readonly file?: string;
  /** The update that comes before the query. */
  readonly after?: string;
}

const NO_ANSWER = "the reference has no answer";

type Ruled = Verdict | { readonly refusal: string };

function saying(verdict: Verdict, note: string): Verdict {
  return "rows" in verdict ? withNotes(verdict, [note]) : { ...verdict, message: `${verdict.message}; ${note}` };
}

async function byClaim(claim: Claim, source: string, latitude: Latitude, read: Reading): Promise<Verdict> {
  const expected = latitude.volatile ? (latitude.doubt as string) : expectedFrom(latitude, claim.answer, claim.wider);
  if (typeof expected === "string") return openStandard(latitude, expected)(read);
  return withNotes(await judgeReading(read, expected), [`compared with ${source}`]);
}

/** A file is the user's own word on what is right, so an answer that it rules out is wrong whatever the reference says. */
async function byFile(
  claim: Claim,
  name: string,
  latitude: Latitude,
  rule: (read: Reading) => Promise<Ruled>,
  read: Reading,
): Promise<Verdict> {
  const first = await byClaim(claim, "the expected file", latitude, read);
  if (first.outcome === "correct") return first;
  const [system, file] = [await rule(read), await rule(async () => claim.answer)];
  if ("refusal" in system || "refusal" in file) return first;
  if (system.outcome === "wrong") {
    const both = file.outcome === "wrong";
    return both
      ? saying(system, `the reference finds ${name} wrong as well`)
      : saying(system, `the reference sides with ${name}`);
  }
  if (file.outcome !== "wrong")
    return saying(system, `the reference finds that the standard allows both this answer and ${name}`);
  const blamed = saying(
    first,
    system.outcome === "correct"
      ? `the reference sides with the system: ${name} is wrong`
      : `the reference finds ${name} wrong`,
  );
  return "rows" in blamed ? blamed : { ...blamed, fix: `correct or remove ${name}` };
}

/** An oracle decides only what the reference leaves open or cannot answer. */
async function byOracle(
  claim: Claim,
  name: string,
  latitude: Latitude,
  system: Ruled,
  oracle: Ruled,
  read: Reading,
): Promise<Verdict> {
  const source = `the oracle ${name}`;
  if ("refusal" in system || "refusal" in oracle) return byClaim(claim, source, latitude, read);
  if (oracle.outcome === "wrong") {
    return saying(
      system,
      `the reference finds ${source} wrong${system.outcome === "wrong" ? " as well" : ` (${oracle.message})`}`,
    );
  }
  if (system.outcome === "wrong") return saying(system, `the reference sides with ${source}`);
  const second = system.outcome === "unchecked" && (await byClaim(claim, source, latitude, read));
  return second && second.outcome === "correct" ? second : system;
}

/** Asks whoever must be asked beforehand, and gives the standard that each system is then held to. */
export async function standardFor(
  { request, file, after }: Case,
  { reference, oracle, shelf }: Judges,
): Promise<(candidate: Candidate) => Standard> {
  let known: Latitude | undefined;
  const latitude = (): Latitude => {
    known ??= latitudeOf(request.text);
    return known;
  };
  const question = { text: request.text, after };
  // With an expected file, the reference is needed only if an answer differs from it.
  if (typeof reference !== "string" && !file) await reference.ask(question);

  const asked = typeof oracle === "object" ? oracle : undefined;
  const answer = file
    ? await readExpected(file, request, latitude())
    : asked
      ? await askOracle(asked, request, latitude())
      : (oracle as string | undefined);
  const wider = asked && typeof answer === "object" ? await widen(asked, request, latitude(), answer) : undefined;
  const claim = typeof answer === "object" ? shelf.park<Claim>({ answer, wider }) : undefined;
  const failure = typeof answer === "string" ? answer : undefined;

  return ({ isOracle, entails }) => {
    const rule = async (read: Reading, rdfs = entails): Promise<Ruled> => {
      if (typeof reference === "string") return { refusal: reference };
      const ruled = await judgeByReference(reference, { ...question, rdfs }, read);
      return "refusal" in ruled
        ? ruled
        : withNotes(ruled, [`compared with the reference${rdfs ? ", on the RDFS closure" : ""}`]);
    };
    return async (read) => {
      if (file && claim) return byFile(claim(), basename(file), latitude(), rule, read);
      const ruled = await rule(read);
      // An oracle's answers say nothing of a store that sees more triples than it does.
      if (asked && claim && !isOracle && !(entails && typeof reference !== "string")) {
        const own = claim();
        return byOracle(own, asked.name, latitude(), ruled, await rule(async () => own.answer), read);
      }
      if (!("refusal" in ruled)) return ruled;
      const besides = failure ?? (isOracle ? "no system is its own oracle" : undefined);
      return openStandard(latitude(), `${NO_ANSWER}: ${ruled.refusal}${besides ? `; ${besides}` : ""}`)(read);
    };
  };
}
