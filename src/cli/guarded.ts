import { tmpdir } from "node:os";
import { CommanderError } from "commander";
import { codeOf, HarnessFault, InputError, isNoRoom, messageOf } from "../errors.js";
import { Unsaved } from "../evidence/unsaved.js";
import { EXIT, Interrupted } from "./exit.js";
import { say } from "./output.js";

/** The one place where errors become messages and exit codes. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  if (error instanceof Interrupted) {
    say("interrupted; any run that had finished is in the ledger");
    return error.exitCode;
  }
  if (error instanceof InputError) {
    say(`error: ${error.message}\n  fix: ${error.fix}`);
    return EXIT.usage;
  }
  if (error instanceof Error && error.name === "DamagedFile") {
    say(`error: ${error.message}\n  fix: restore it from a copy of the ledger; \`assay verify\` lists all the damage`);
    return EXIT.usage;
  }
  if (isNoRoom(error)) {
    say(
      `error: there is no room to write: ${messageOf(error)}\n  fix: free some space for the ledger and in ${tmpdir()}`,
    );
    return EXIT.usage;
  }
  if (error instanceof Error && error.name === "SystemFailure") {
    say(`error: ${error.message}`);
    return EXIT.found;
  }
  const cause = error instanceof HarnessFault ? error.message : ((error as Error)?.stack ?? error);
  const fix = error instanceof HarnessFault && error.fix ? `\n  fix: ${error.fix}` : "";
  say(`error: a fault of graph-assay itself, not of the system under test\n${cause}${fix}`);
  return EXIT.fault;
}

/** Does all the work of a process, and gives it its exit code. */
export async function guarded(work: () => Promise<unknown>, printsJson: () => boolean): Promise<void> {
  // The work still has to end tidily after output was lost, but it must not end as if all were well.
  let lost: number | undefined;
  process.stdout.on("error", (error) => {
    // A reader that has seen enough, such as `head`, closes the pipe, and wants no message.
    if (codeOf(error) !== "EPIPE") say(`error: cannot write all of the output: ${error.message}`);
    lost ??= codeOf(error) === "EPIPE" ? EXIT.closedPipe : EXIT.usage;
  });
  process.stderr.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") lost ??= EXIT.usage;
  });
  process.on("exit", (code) => {
    if (code === EXIT.ok && lost) process.exitCode = lost;
  });
  process.on("uncaughtException", (error) => process.exit(report(error)));

  try {
    await work();
  } catch (error) {
    if (error instanceof Unsaved) {
      const { emitUnsaved } = await import("./unsaved-output.js");
      await emitUnsaved(error, printsJson()).catch(report);
    }
    process.exitCode = report(error);
  }
}
