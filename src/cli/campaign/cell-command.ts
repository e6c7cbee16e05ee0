import { fork } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { type Command, CommanderError } from "commander";
import { InputError } from "../../errors.js";
import type { Cell } from "../../experiments/campaign/plan.js";
import { packageFile } from "../../package.js";
import { assayProgram } from "../program.js";

const ACCEPTED = Symbol("accepted");

function silenced(command: Command): Command {
  for (const child of command.commands) silenced(child);
  return command.configureOutput({ writeErr: () => {}, writeOut: () => {} });
}

/** Parses a cell's command without running it. */
export async function checkCommand({ args, place }: Cell): Promise<void> {
  const program = silenced(await assayProgram(args)).hook("preAction", () => Promise.reject(ACCEPTED));
  const suites = (program.commands.find((command) => command.name() === "run")?.commands ?? [])
    .map((command) => command.name())
    .filter((name) => name !== "campaign");
  const [, suite = ""] = args;
  if (!suites.includes(suite))
    throw new InputError(`${place} names the suite "${suite}"`, `choose one of ${suites.join(", ")}`);
  await program.parseAsync(args, { from: "user" }).catch((error) => {
    if (error === ACCEPTED) return;
    if (!(error instanceof CommanderError)) throw error;
    // The value of a misspelt option may be a secret.
    const cause = error.message.replace(/^error: /, "").replace(/^(unknown option '[^=']*)=.*'/, "$1'");
    throw new InputError(`${place}: ${cause.replaceAll("\n", " ")}`, `\`assay run ${suite} --help\` lists its options`);
  });
}

/** Runs `assay` in a process of its own, so that no cell inherits the heap, or the crash, of another. */
export async function runCommand(
  args: readonly string[],
  folder: string,
  signal: AbortSignal,
): Promise<{ exitCode: number | null; output: string }> {
  signal.throwIfAborted();
  const child = fork(packageFile("dist/src/cli/campaign/child.js"), {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  const stop = (): void => void child.kill("SIGTERM");
  signal.addEventListener("abort", stop);
  child.send(args);
  const [output, [exitCode]] = await Promise.all([text(child.stdout as Readable), once(child, "exit")]);
  signal.removeEventListener("abort", stop);
  return { exitCode, output };
}
