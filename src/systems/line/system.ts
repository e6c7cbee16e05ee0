import { InputError } from "../../errors.js";
import { packageFile } from "../../package.js";
import { scrub } from "../../secrets/scrub.js";
import { disclosedInstall, type Installed } from "../install/installed.js";
import type { Command } from "../process/child.js";
import { Supervisor } from "../process/supervisor.js";
import type { Connection, Disclosure, StartOptions, System } from "../system.js";
import { greet, LineConnection } from "./connection.js";

/** An adapter that speaks the line protocol. Its command is not disclosed. */
export interface LineOptions extends Omit<Command, "piped"> {
  readonly name: string;
  /** Disclosed along with what the adapter says of itself, and over it. */
  readonly configuration?: Readonly<Record<string, string>>;
  /** It is given withheld values, which it may repeat in what it says of itself. */
  readonly echoes?: boolean;
  /** What is known before the adapter has said hello. */
  readonly known?: Partial<Disclosure>;
  readonly knownFailures?: readonly string[];
  /** The least time allowed for starting, so that a short timeout meant for queries does not fail the start. */
  readonly startSeconds?: number;
  /** Makes what the adapter needs in the scratch folder, once, and gives the arguments to add to the command. */
  build?(supervisor: Supervisor, options: StartOptions): Promise<readonly string[]>;
}

const START_SECONDS = 30;

export function lineSystem(options: LineOptions): System {
  const { name, command, cwd, env } = options;
  if (!command[0]) throw new InputError(`system ${name}: the command is empty`, "name the program to run");
  const disclosure: Disclosure = {
    name,
    title: name,
    version: "unknown",
    transport: "line-protocol",
    configuration: options.configuration ?? {},
    storage: "unknown",
    indexes: "unknown",
    ...options.known,
  };

  async function start(given: StartOptions): Promise<Connection> {
    const { leftovers, timeoutSeconds, signal, threads, memoryBytes } = given;
    const supervisor = await Supervisor.open(name, leftovers);
    const patienceSeconds = Math.max(timeoutSeconds, options.startSeconds ?? START_SECONDS);
    const built = await supervisor.starting(signal, async () => (await options.build?.(supervisor, given)) ?? []);
    const launch = {
      name,
      supervisor,
      command: { command: [...command, ...built], cwd, env },
      patienceSeconds,
      threads,
      memoryBytes,
    };
    const [channel, hello] = await supervisor.starting(signal, () => greet(launch, "empty"));
    const heard = (text: string): string => (options.echoes ? scrub(text, "echo") : text);
    const said = Object.entries(hello.configuration ?? {}).map(([key, value]) => [key, heard(value)]);
    return new LineConnection(launch, channel, hello, {
      ...disclosure,
      name: hello.name,
      title: heard(hello.title),
      version: heard(hello.version),
      configuration: { ...Object.fromEntries(said), ...disclosure.configuration },
      storage: heard(hello.storage ?? disclosure.storage),
      indexes: heard(hello.indexes ?? disclosure.indexes),
      ...(hello.threads === undefined ? {} : { threads: hello.threads }),
    });
  }

  return { name, disclosure, managed: true, knownFailures: options.knownFailures ?? [], start };
}

/** How Node is started for an adapter module. */
export interface NodeOptions {
  /** Where the system comes from, if from `assay systems install`. */
  readonly installed?: Installed;
  readonly flags?: readonly string[];
  /** For the module. */
  readonly args?: readonly string[];
}

/** The system for an adapter module of this package that calls `serve`. */
export function engineSystem(name: string, known: Disclosure, module: string, options: NodeOptions = {}): System {
  const { installed, flags = [], args = [] } = options;
  // NODE_OPTIONS could change what is measured without being disclosed.
  const env = { NODE_OPTIONS: "", NODE_ENV: "production" };
  const command = [process.execPath, "--expose-gc", ...flags, packageFile(module), ...args];
  const configuration = { ...known.configuration, ...disclosedInstall(installed) };
  return lineSystem({ name, command, env, known: { ...known, configuration }, configuration });
}
