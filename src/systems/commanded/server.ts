import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { exhaustionIn, type Resource } from "../../operations/exhaustion.js";
import { SystemFailure } from "../../operations/reply.js";
import { type NotedLeftover, noteLeftover, startTimeOf } from "../leftovers.js";
import type { Child } from "../process/child.js";
import type { Supervisor } from "../process/supervisor.js";
import { ProcessTree } from "../process/tree.js";
import { SparqlClient } from "../sparql/client.js";
import { PortTaken } from "../starting.js";
import { answering, listensAt } from "./address.js";
import type { Values } from "./placeholders.js";
import { isServer, namedProcess } from "./processes.js";
import { whyNotReady } from "./readiness.js";
import type { Recipe } from "./recipe.js";
import { armStop, disarmStop, runStop, within } from "./stop.js";

/** Runs the start command, reports its exit code and stays, since a session is killed when its leader ends. */
const KEEPER = `trap : TERM; "$@" </dev/null >&2; code=$?; trap '' TERM; echo $code; exec sleep 2147483647`;
/** A shell reports a death by a signal as this plus the signal's number. */
const SIGNALLED = 128;
const KILLED = SIGNALLED + constants.signals.SIGKILL;
const BIND_FAILED = /address already in use|EADDRINUSE|BindException|failed to bind|failed.*listen|port in use/i;
const POLL_MILLISECONDS = 25;
/** How long a server whose data is not wanted has to go, after its stop command or after SIGKILL. */
const DISCARD_SECONDS = 5;
/** A daemon that is still starting may not yet have the pid file or port that its stop command needs. */
const EARLY_STOP_TRIES = 4;

function endingOf(code: number): string {
  const signal = Object.entries(constants.signals).find(([, number]) => SIGNALLED + number === code)?.[0];
  return signal ? `was killed by ${signal}` : `exited with code ${code}`;
}

/** One life of a server, from its start command to its end. */
export class Server {
  readonly values: Values;
  readonly client: SparqlClient;
  /** The server's own processes, if we know which they are. */
  measured: ProcessTree | undefined;
  #keeper: Child | undefined;
  #started: ProcessTree | undefined;
  /** Of the start command, once it has ended. */
  #exitCode: number | undefined;
  #note: NotedLeftover | undefined;
  #launched: Promise<number> | undefined;
  #ready = false;
  /** What answers at its port is another program. */
  #displaced = false;
  #halted: Promise<string | undefined> | undefined;

  constructor(
    readonly recipe: Recipe,
    private readonly supervisor: Supervisor,
    private readonly ports: readonly number[],
  ) {
    this.values = recipe.values(supervisor.folder, ports);
    this.client = new SparqlClient({ ...recipe.endpoint(this.values), defaultGraph: recipe.entry.graph });
  }

  /** Resolves to the seconds from the start command to the first readiness check that passed. */
  async start(leftovers: string): Promise<number> {
    const { recipe, supervisor, values } = this;
    this.#launched = this.#launch(leftovers);
    const begun = await this.#launched;
    try {
      await this.#awaitReady(begun + recipe.startSeconds * 1000);
    } catch (error) {
      this.#displaced = error instanceof PortTaken;
      throw error;
    }
    const seconds = (performance.now() - begun) / 1000;
    this.#ready = true;
    const ours = this.#started && isServer(this.#started, recipe.endpoint(values).queryUrl) ? this.#started : undefined;
    const since = this.#keeper && startTimeOf(this.#keeper.pid);
    this.measured = (await namedProcess(recipe, supervisor, values, since)) ?? ours;
    return seconds;
  }

  /** Whether the start command has ended. */
  get hasExited(): boolean {
    return this.#exitCode !== undefined || this.#keeper?.running === false;
  }

  /** A message with the server's last output, if it is known to have ended. */
  obituary(): string | undefined {
    const { name, entry, builtin } = this.recipe;
    const when = this.#ready ? "" : " while starting";
    if (builtin && this.#exitCode !== undefined) return this.explain(`${name} ${endingOf(this.#exitCode)}${when}`);
    if (this.#exitCode === 0 && !entry.stop) {
      return this.explain(
        `the start command of ${name} has ended: keep the server in the foreground, or give the entry a stop ` +
          "command (a daemon that it left may still be running)",
      );
    }
    if (this.#exitCode) return this.explain(`the start command of ${name} exited with code ${this.#exitCode}`);
    const dead = this.#keeper?.running === false || this.measured?.isAlive() === false;
    return dead ? this.explain(`${name} has died`) : undefined;
  }

  /** A message followed by the server's last output. */
  explain(message: string): string {
    return this.#keeper?.explain(message) ?? message;
  }

  /** What a server that has ended ran out of, unless it was we who ended it. */
  exhaustion(): Resource | undefined {
    if (this.#halted) return undefined;
    return this.#exitCode === KILLED ? "memory" : exhaustionIn(this.#keeper?.tail() ?? "");
  }

  /** Ends the server, and resolves to why it had to be killed, if it had. It may be called twice. */
  halt(data: "wanted" | "discarded"): Promise<string | undefined> {
    this.#halted ??= this.#halt(data);
    return this.#halted;
  }

  async keep(): Promise<void> {
    await this.client.close();
    await this.#note?.keep();
  }

  async #launch(leftovers: string): Promise<number> {
    const { recipe, supervisor, values, ports } = this;
    const { name: system, entry } = recipe;
    const stranger = await answering(recipe.urls(values));
    if (stranger) throw new PortTaken(`something already answers at ${stranger}, so ${system} was not started`);
    if (entry.stop) {
      this.#note = await noteLeftover(leftovers, { kind: "server", system, directory: supervisor.folder, ports });
      await armStop(supervisor.folder, recipe.command(entry.stop, values));
    }
    const start = recipe.command(entry.start, values);
    const command = ["/bin/sh", "-c", KEEPER, "assay-start", ...start.command];
    const begun = performance.now();
    await supervisor.spawn({ ...start, command, piped: true }, (keeper) => {
      this.#keeper = keeper;
      this.#started = new ProcessTree(keeper.pid, "followers");
      keeper.output.once("data", (code: Buffer) => {
        this.#exitCode = Number(code.toString());
      });
    });
    return begun;
  }

  async #awaitReady(deadline: number): Promise<void> {
    const { name, startSeconds, builtin } = this.recipe;
    for (;;) {
      const left = Math.max(deadline - performance.now(), POLL_MILLISECONDS) / 1000;
      const cause = (await this.#whyNotListening()) ?? (await whyNotReady(this, this.supervisor, left));
      const end = this.#halted ? `${name} has been stopped` : this.obituary();
      if (end && BIND_FAILED.test(this.#keeper?.tail() ?? "")) throw new PortTaken(end);
      if (end) throw new SystemFailure("error", end, "unsettled", this.exhaustion());
      if (cause === undefined) return;
      if (performance.now() > deadline) {
        const message = `${name} was not ready within ${startSeconds} s${builtin ? "" : " (startTimeout)"}: ${cause}`;
        throw new SystemFailure("timeout", this.explain(message), "unsettled");
      }
      await sleep(POLL_MILLISECONDS);
    }
  }

  /** A port is free when it is chosen, and may be another's seconds later. So a built-in store must hold its own. */
  async #whyNotListening(): Promise<string | undefined> {
    const { recipe, values } = this;
    if (recipe.online?.test(this.#keeper?.tail() ?? "") === false) return "its log does not say that it is up";
    if (!recipe.builtin || process.platform !== "linux") return undefined;
    const { queryUrl } = recipe.endpoint(values);
    const host = await answering([queryUrl]);
    if (host && listensAt(queryUrl, this.#started?.pids() ?? [])) return undefined;
    // It may have been ours, which has died since.
    if (!host || !(await answering([queryUrl]))) return "it does not listen yet";
    throw new PortTaken(this.explain(`another program took ${host} while ${recipe.name} was starting`));
  }

  async #halt(data: "wanted" | "discarded"): Promise<string | undefined> {
    // Whoever called `start` hears of its failure.
    await this.#launched?.catch(() => {});
    await this.client.close();
    // If we started nothing, the stop command could only reach somebody else's server.
    const killed = this.#keeper && (await this.#end(this.#keeper, data));
    await disarmStop(this.supervisor.folder);
    await this.#note?.clear();
    return killed;
  }

  async #end(keeper: Child, data: "wanted" | "discarded"): Promise<string | undefined> {
    const { recipe, supervisor, values } = this;
    const silent = async (): Promise<boolean> => this.#displaced || !(await answering(recipe.urls(values)));
    const gone = async (): Promise<boolean> => this.hasExited && !this.measured?.isAlive() && (await silent());

    let failure = await runStop(recipe, supervisor.folder, values);
    for (let tries = 1; failure && !this.#ready && !this.#exitCode && tries < EARLY_STOP_TRIES; tries++) {
      await sleep(500);
      failure = await runStop(recipe, supervisor.folder, values);
    }
    if (!recipe.entry.stop) keeper.signal("SIGTERM");
    // Only a server that we can kill may be hurried, and a foreground client needs a moment to pass the signal on.
    const hurried = data === "discarded" && (this.measured !== undefined || !recipe.entry.stop);
    const ownProcess = this.measured === this.#started && !recipe.entry.stop;
    const patience = failure || (hurried && ownProcess) ? 0 : hurried ? DISCARD_SECONDS : recipe.stopSeconds;
    const unaided = await within(patience, gone);

    if (!unaided) this.measured?.signal("SIGKILL");
    await keeper.kill();
    if (await within(DISCARD_SECONDS, gone)) {
      if (unaided) return undefined;
      return failure?.message ?? `${recipe.name} did not end within ${patience} s (stopTimeout) and was killed`;
    }
    await this.#note?.keep();
    const advice = recipe.entry.stop
      ? "mend its stop command and run `assay cleanup`"
      : "end it, and give it a stop command";
    const message = `${recipe.name} could not be stopped and is still running; ${advice}`;
    throw new SystemFailure("error", failure ? `${message}: ${failure.message}` : message, "unsettled");
  }
}
