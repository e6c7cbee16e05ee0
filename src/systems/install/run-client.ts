import { rm } from "node:fs/promises";
import { stripVTControlCharacters } from "node:util";
import { InputError } from "../../errors.js";
import { scrub } from "../../secrets/scrub.js";
import { Child } from "../process/child.js";
import { Watchdog } from "../process/watchdog.js";
import type { Client } from "./client.js";
import type { Need } from "./packaging.js";

export interface Watching {
  readonly signal: AbortSignal;
  /** Hears the client's latest line, a few times a second. */
  status(text: string): void;
}

interface Job {
  /** The system and its version. */
  readonly subject: string;
  readonly tested: string;
  readonly client: Client;
  readonly need: Need;
  readonly scratch: string;
}

export const ELSEWHERE = "make room there, or name a folder that you can write to in ASSAY_SYSTEMS";
/** Spark's 450 MB over a line of one megabit. */
const LIMIT_SECONDS = 3600;
const STATUS_MILLISECONDS = 200;
/** A mirror's address may hold a password or a token. */
const CREDENTIALS = /(?<=:\/\/)[^\s/]+(?=@)|(?<=\/t\/)[\w-]{16,}/g;

const withoutCredentials = (text: string): string => text.replace(CREDENTIALS, "***");

/** Runs one command of a client. It ends with us, however we end. */
export async function runClient(command: readonly string[], job: Job, { signal, status }: Watching): Promise<void> {
  signal.throwIfAborted();
  const log = `${job.scratch}.log`;
  await rm(log, { force: true });
  const watchdog = await Watchdog.start(job.scratch);
  try {
    const child = await Child.start({ command, cwd: job.scratch }, log, ({ pid }) => watchdog.guard(pid));
    child.input.end();
    const timer = setInterval(() => {
      if (signal.aborted) child.signal("SIGKILL");
      const line =
        stripVTControlCharacters(child.tail())
          .trim()
          .split(/[\r\n]/)
          .at(-1) ?? "";
      status(`${job.client.title}: ${withoutCredentials(scrub(line, "echo"))}`);
    }, STATUS_MILLISECONDS);
    const inTime = await child.finish(LIMIT_SECONDS);
    clearInterval(timer);
    signal.throwIfAborted();
    if (!child.succeeded) throw failureOf(child, job, inTime ? await child.ended : "did not end within an hour");
  } finally {
    await watchdog.disarm();
  }
}

function failureOf(child: Child, { subject, tested, client, need }: Job, ending: string): InputError {
  const said = child.tail();
  const failure = (cause: string, fix: string): InputError =>
    new InputError(withoutCredentials(child.explain(`${subject} was not installed: ${cause}`)), fix);
  if (child.exhaustion() === "disk") return failure("the disk is full", ELSEWHERE);
  if (client.unreachable.test(said)) {
    const fix = `check the network, and the mirror and proxy in your settings for ${client.title}`;
    return failure(`${client.title} could not download it`, fix);
  }
  if (client.absent.test(said)) {
    const cause = `${client.title} finds no ${need.packages.join(" with ")} for this machine`;
    return failure(cause, `name a version that is published for this platform; we test ${tested}`);
  }
  return failure(`${client.title} ${ending}`, `mend what it says, and try again; if it is incomplete, ${client.fix}`);
}
