import { vi } from "vitest";
import { guarded } from "../../src/cli/guarded.js";
import { assayProgram } from "../../src/cli/program.js";
import { type Ended, scratch } from "./cli.js";

/** What a command listens for until its process ends. */
const EVENTS = ["exit", "uncaughtException", "SIGINT", "SIGTERM", "SIGHUP"];
const listeners = () => [
  ...EVENTS.flatMap((event) => process.listeners(event).map((listener) => [process, event, listener])),
  ...[process.stdout, process.stderr].flatMap((stream) =>
    stream.listeners("error").map((listener) => [stream, "error", listener]),
  ),
];

async function call(args: string[], cwd: string): Promise<Ended> {
  const [home, { ASSAY_LEDGER }] = [process.cwd(), process.env];
  const before = new Set(listeners().map(([, , listener]) => listener));
  const printed = { stdout: "", stderr: "" };
  const spies = (["stdout", "stderr"] as const).map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text) => {
      printed[name] += text;
      return true;
    }),
  );
  try {
    process.chdir(cwd);
    delete process.env.ASSAY_LEDGER;
    const program = await assayProgram(args);
    await guarded(
      () => program.parseAsync(args, { from: "user" }),
      () => program.opts().json === true,
    );
    return { code: Number(process.exitCode ?? 0), signal: null, ...printed };
  } finally {
    process.exitCode = undefined;
    process.chdir(home);
    Object.assign(process.env, ASSAY_LEDGER && { ASSAY_LEDGER });
    for (const spy of spies) spy.mockRestore();
    for (const [emitter, event, listener] of listeners()) if (!before.has(listener)) emitter.off(event, listener);
  }
}

let last: Promise<unknown> = Promise.resolve();

/**
 * Runs a command line in this process, one at a time, which spares the second that the binary takes to load its code.
 * A test of signals, pipes, the environment or secrets needs `runAssay`: this process remembers all that it has withheld.
 */
export function callAssay(args: string[], { cwd = scratch() }: { cwd?: string } = {}): Promise<Ended> {
  const ended = last.then(() => call(args, cwd));
  last = ended.catch(() => {});
  return ended;
}
