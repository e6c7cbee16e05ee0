import { SystemFailure } from "../../operations/reply.js";
import { type Child, type Command, runToEnd } from "../process/child.js";
import type { Supervisor } from "../process/supervisor.js";
import type { Engine } from "./engine.js";

/** The engines print a line or two a round, so more than this is a program that will not stop. */
const MAX_OUTPUT_CHARACTERS = 2 ** 26;

interface Watched {
  readonly child: Child;
  /** Resolves when the output has ended. */
  readonly heard: Promise<{ readonly output: string; readonly objection?: string }>;
}

function watch(child: Child, engine: Engine): Watched {
  let [output, unfinished] = ["", ""];
  let objection: string | undefined;
  child.output.setEncoding("utf8").on("data", (text: string) => {
    if (objection) return;
    output += text;
    const lines = text.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    for (const line of lines) objection ??= engine.objection?.(line);
    if (output.length > MAX_OUTPUT_CHARACTERS) objection ??= "it printed over 64 MiB";
    if (objection) child.signal("SIGKILL");
  });
  return { child, heard: new Promise((resolve) => child.output.once("close", () => resolve({ output, objection }))) };
}

/** Runs one of an engine's programs to its end, and gives its standard output. No process outlasts the call. */
export async function runProgram(
  supervisor: Supervisor,
  engine: Engine,
  command: Command,
  what: string,
  seconds: number,
): Promise<string> {
  const { child, heard } = await supervisor.spawn({ ...command, piped: true }, (spawned) => watch(spawned, engine));
  const failure = await runToEnd(child, what, seconds).catch((error: unknown) => {
    if (error instanceof SystemFailure) return error;
    throw error;
  });
  // What a killed program has left unread is of no use.
  if (failure) child.output.destroy();
  const { output, objection } = await heard;
  if (objection) throw new SystemFailure("error", `${what} was stopped, because ${objection}`);
  if (!failure) return output;
  const cause = engine.causeOf?.(failure.message);
  throw new SystemFailure(
    failure.outcome,
    cause ? `${failure.message}\n${cause}` : failure.message,
    "ready",
    failure.exhausted,
  );
}
