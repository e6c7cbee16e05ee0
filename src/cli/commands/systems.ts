import type { Command } from "commander";
import { integerBetween, numberBetween } from "../../options/values.js";
import { EXIT, interruptSignal } from "../exit.js";
import type { GlobalOptions } from "../options.js";
import { emitJson, emitTables, say, textTable } from "../output.js";

interface CheckOptions extends GlobalOptions {
  readonly timeout: number;
  readonly threads?: number;
}

export function systems(parent: Command): void {
  const command = parent
    .command("systems")
    .description("say which systems are available, and how to get the rest")
    .action(() => list(command.optsWithGlobals()));
  const installing = command
    .command("install")
    .description("install systems into your cache folder, from their makers' packages or conda-forge")
    .argument("<name...>", "a built-in system as NAME or NAME@VERSION, or its entry's name in assay.yaml")
    .action((names: string[]) => installAll(names, installing.optsWithGlobals()));
  const checking = command
    .command("check")
    .description("try a system's load, queries, kernels and restart on small graphs with known answers")
    .argument("<name>", "a built-in system, a name from assay.yaml, or an endpoint's URL")
    .option("--threads <n>", "the threads that it is told to use", integerBetween(1, 4096))
    .option("--timeout <seconds>", "the time allowed for one request", numberBetween(0.001, 86_400), 30)
    .action((name: string) =>
      check(name, checking.optsWithGlobals(), checking.getOptionValueSource("timeout") === "default"),
    );
}

async function installAll(names: readonly string[], options: GlobalOptions): Promise<void> {
  const { loadConfig } = await import("../../systems/config.js");
  const { install, stepsOf } = await import("../../systems/install/install.js");
  const { findInstalled } = await import("../../systems/install/installed.js");
  const { wantedFor } = await import("../../systems/resolve.js");
  const { Progress } = await import("../progress.js");
  const config = await loadConfig(options.config);
  const all = names.map((name) => wantedFor(name, config));
  // A wrong version or a missing client is reported before anything is downloaded.
  for (const wanted of all) if (!findInstalled(wanted.packaging, wanted.version)) stepsOf(wanted);
  const signal = interruptSignal();
  const done = [];
  for (const [at, wanted] of all.entries()) {
    const { packaging, version } = wanted;
    const found = findInstalled(packaging, version);
    const subject = `${packaging.name} ${version}`;
    say(found ? `${subject} is already installed` : `installing ${subject} (${at + 1} of ${all.length})`);
    const installed =
      found ??
      (await Progress.during(subject, (progress) =>
        install(wanted, { signal, status: (text) => progress.step(at, all.length, text) }),
      ));
    done.push({ name: packaging.name, ...installed, already: found !== undefined });
  }
  if (options.json) return emitJson({ installed: done });
  const rows = done.map(({ name, version, checksum, folder }) => [name, version, checksum.slice(0, 19), folder]);
  await emitTables([textTable(["system", "version", "checksum", "folder"], rows)]);
}

async function check(name: string, options: CheckOptions, fitTimeout: boolean): Promise<void> {
  const { Ledger } = await import("../../evidence/ledger.js");
  const { checkSystem } = await import("../../runner/system-check/check.js");
  const { loadConfig } = await import("../../systems/config.js");
  const { resolveSystem } = await import("../../systems/resolve.js");
  const { emitSystemCheck } = await import("../system-check-output.js");
  const { Progress } = await import("../progress.js");
  const system = await resolveSystem(name, await loadConfig(options.config));
  const checked = await Progress.during(system.name, (progress) =>
    checkSystem(system, {
      leftovers: new Ledger(options.ledger).leftovers,
      timeoutSeconds: options.timeout,
      fitTimeout,
      threads: options.threads,
      signal: interruptSignal(),
      onStep: (done, total, text) => progress.step(done, total, text),
    }),
  );
  if (!checked.pass) process.exitCode = EXIT.found;
  await (options.json ? emitJson(checked) : emitSystemCheck(checked));
}

async function list(options: GlobalOptions): Promise<void> {
  const { loadConfig } = await import("../../systems/config.js");
  const { listSystems } = await import("../../systems/resolve.js");
  const listed = await listSystems(await loadConfig(options.config));
  if (options.json) return emitJson({ systems: listed });
  const rows = listed.map(({ name, title, available, version = "", installed = [] }) => [
    name,
    available ? "yes" : "no",
    version,
    installed.map((each) => each.version).join(", "),
    title,
  ]);
  const notes = [
    ...listed.flatMap(({ name, available, install }) => (!available && install ? [`To get ${name}: ${install}`] : [])),
    "Any SPARQL 1.1 endpoint works too: give its URL as --system, or describe it in assay.yaml.",
  ];
  await emitTables([textTable(["system", "available", "version", "installed", "what is measured"], rows, notes)]);
}
