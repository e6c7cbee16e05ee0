import { existsSync } from "node:fs";
import { cp, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { finished } from "node:stream/promises";
import type { GraphSize } from "../../datasets/graph/gsi.js";
import type { LedgerRecord } from "../../evidence/record.js";
import { SystemFailure } from "../../operations/reply.js";
import { failureOf } from "../../runner/attempt.js";
import type { Session } from "../../runner/session.js";
import { withhold } from "../../secrets/scrub.js";
import { Supervisor } from "../../systems/process/supervisor.js";
import { Bridge } from "./bridge/server.js";
import { BridgedStore } from "./bridge/store.js";
import { withChecks } from "./checks.js";
import type { SpbDriver } from "./driver.js";
import { readExecutions, readResults, Validation } from "./logs.js";
import { type Findings, operationOf, outcomesOf, type Refusal } from "./outcomes.js";
import { type Properties, propertiesText } from "./properties.js";
import { type readValidationValues, Spellings } from "./spellings.js";

/** A driver with its properties, ready to be put to any system. */
export interface SpbPlan {
  readonly driver: SpbDriver;
  readonly java: string;
  readonly properties: Properties;
  /** What the validation phase expects of each read, or why that phase does not run. */
  readonly expected: ReturnType<typeof readValidationValues> | string;
  readonly sizeName: string;
  /** The driver generates the data anew for each system, so it has no hash. */
  readonly dataset: LedgerRecord;
}

export interface DrivingOptions {
  readonly leftovers: string;
  /** The store was not started here, so what it holds is data. */
  readonly preloaded: boolean;
  /** A folder for a copy of the driver's logs. */
  readonly logs?: string;
}

/** The driver failed although the store did all that it asked. That is not held against the store. */
class DriverFailure extends SystemFailure {}

/** One life of the official driver, in front of a started system. */
export class Driving {
  /** Once the driver has ended well. */
  ran?: Findings & ReturnType<typeof outcomesOf>;
  size?: GraphSize;
  driverFailed = false;
  readonly store: BridgedStore;

  constructor(
    private readonly session: Session,
    private readonly plan: SpbPlan,
    private readonly options: DrivingOptions,
  ) {
    const { connection } = session;
    this.store = new BridgedStore(connection.unguarded ?? connection, session.options.timeoutSeconds);
  }

  async run(): Promise<void> {
    await this.phase("probe", "trying named graphs and inference", async () => {
      if (!this.session.supports("sparql"))
        throw new SystemFailure("unsupported", "SPB needs a system that answers SPARQL");
      await this.store.probe();
      if (this.options.preloaded) await this.store.noteForeignData(this.session.bulkSeconds);
      else await this.store.noteOwnGraphs();
    });
    await this.phase("driver", "running the driver", () => this.drive());
    await this.phase("recount", "counting the data", async () => {
      this.size = await this.store.size(this.session.bulkSeconds);
    });
  }

  private phase(name: string, doing: string, work: () => Promise<void>): Promise<void> {
    const { clock } = this.session;
    return this.session.vital(name, doing, async () => {
      clock.turnTo(name, "system");
      await clock.guard.spend(work);
    });
  }

  private async drive(): Promise<void> {
    const supervisor = await Supervisor.open("the SPB driver", this.options.leftovers);
    const logs = join(supervisor.folder, "logs");
    try {
      await mkdir(logs);
      const heard = await this.launch(supervisor);
      const results = await readResults(logs);
      if (!results) throw new DriverFailure("error", "the driver ended, and its results log has no results");
      const findings = {
        ...heard,
        results,
        executions: await readExecutions(logs),
        rewrites: this.store.rewrites,
        materialised: this.store.materialises,
        expected: this.plan.expected,
      };
      const names = this.plan.driver.workload.operations.map(({ name }) => name);
      const { operations, samples } = outcomesOf(names, findings);
      for (const [at, one] of operations.entries())
        operations[at] = await withChecks(one, [...(heard.spellings.checks.get(one.name)?.values() ?? [])], this.store);
      this.ran = { ...findings, operations, samples };
    } catch (error) {
      const failure = error instanceof SyntaxError ? new DriverFailure("error", error.message) : error;
      this.driverFailed = failure instanceof DriverFailure;
      throw failure;
    } finally {
      const copy = this.options.logs && existsSync(logs) ? cp(logs, this.options.logs, { recursive: true }) : undefined;
      await Promise.resolve(copy).finally(() => supervisor.stop());
    }
  }

  private async launch(
    supervisor: Supervisor,
  ): Promise<Pick<Findings, "validation" | "refusals"> & { spellings: Spellings }> {
    const { driver, java, properties, expected } = this.plan;
    const { signal, timeoutSeconds, observer } = this.session.options;
    const { guard } = this.session.clock;
    const scratch = supervisor.folder;
    const [validation, refusals, fatal] = [new Validation(), new Map<string, Refusal>(), new AbortController()];
    const spellings = new Spellings(driver.workload.operations, typeof expected === "string" ? undefined : expected);
    const bridge = new Bridge(this.store, {
      wrote: (update, sent) => spellings.wrote(update, sent),
      answered: (query, answer) => spellings.answered(query, answer),
      failed(error, request) {
        const name = request && operationOf(request, driver.workload.operations);
        // After any other failure the store is lost, or its data is not what the driver takes it for.
        if (!(error instanceof SystemFailure && error.state === "ready" && request)) return fatal.abort(error);
        const { outcome, explanation } = failureOf(error, request);
        if (!refusals.has(name ?? "")) refusals.set(name ?? "", { outcome, explanation });
      },
    });
    const stopped = AbortSignal.any([signal, guard.signal, fatal.signal]);
    try {
      // The driver would run the scripts there with our address, and writes among its validation files.
      await mkdir(join(scratch, "scripts/postLoad"), { recursive: true });
      if (properties.validateQueryResults === "true") {
        await cp(join(driver.folder, "data/validation"), join(scratch, "validation"), {
          recursive: true,
          dereference: true,
        });
      }
      const place = { url: await bridge.open(), scratch, timeoutSeconds };
      await writeFile(join(scratch, "test.properties"), propertiesText(driver, properties, place), "latin1");
      // The driver writes numbers and dates into its queries and logs as the machine's locale and zone have them.
      const locale = ["-Duser.language=en", "-Duser.country=US", "-Duser.timezone=UTC", "-Dfile.encoding=UTF-8"];
      withhold({ kind: "token", value: bridge.key });
      const command = [java, ...locale, "-jar", driver.jar, "test.properties"];
      const child = await supervisor.spawn({ command, cwd: scratch, piped: true }, (spawned) => {
        createInterface({ input: spawned.output }).on("line", (line) => {
          validation.hear(line);
          if (/^([A-Z][\w ,]+\.\.\.|Seconds : \d+)$/.test(line)) observer?.status(line.toLowerCase());
        });
        return spawned;
      });
      const kill = (): void => child.signal("SIGKILL");
      stopped.addEventListener("abort", kill);
      if (stopped.aborted) kill();
      const [how] = await Promise.all([child.ended, finished(child.output)]);
      stopped.removeEventListener("abort", kill);
      stopped.throwIfAborted();
      if (child.succeeded) return { validation, refusals, spellings };
      const [first] = refusals.values();
      if (!first) throw new DriverFailure("error", child.explain(`the driver ${how}`));
      throw new SystemFailure(
        "error",
        child.explain(`the driver ${how} after a failure: ${first.explanation.message}`),
      );
    } finally {
      await bridge.close();
    }
  }
}
