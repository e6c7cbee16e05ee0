import { z } from "zod";
import { list, number, option, text, texts, toggle, typed } from "../options/schema.js";
import { DAY_SECONDS, oracle } from "../options/shared.js";

const name = typed(String);
const A_SYSTEM = "a built-in name, an endpoint's URL, or a name from assay.yaml";

const build = {
  label: option(text.optional(), { value: "<text>", about: "tells this build from another of the same version" }),
  commit: option(text.optional(), { value: "<sha>", about: "the commit that this build was made from" }),
  keep: option(toggle.optional(), { about: "leave the store loaded and running, for profiling" }),
};

/** Who is measured in a run. */
export const runEntry = z.object({
  system: option(list(name, (whole) => [whole]).optional(), { value: "<name...>", about: A_SYSTEM }),
  ...build,
  control: option(name.optional(), {
    value: "<system>",
    about: "an unchanged build to interleave with the others, so that a history can leave out the machine's drift",
  }),
  inTurn: option(toggle.optional(), { about: "give each system the machine to itself, in place of interleaving them" }),
  relativeTo: option(name.optional(), {
    value: "<system>",
    about: "the system that ratios are taken to (default: the first)",
  }),
});

/** Who is measured in a gate. The label and the commit are the candidate's. */
export const gateEntry = z.object({
  baseline: option(name, { value: "<system>", about: A_SYSTEM }),
  candidate: option(name, { value: "<system>", about: A_SYSTEM }),
  baselineLabel: option(text.optional(), { value: "<text>", about: "as --label, for the baseline" }),
  baselineCommit: option(text.optional(), { value: "<sha>", about: "as --commit, for the baseline" }),
  ...build,
  label: option(text.optional(), { value: "<text>", about: "tells the candidate from another build of its version" }),
  commit: option(text.optional(), { value: "<sha>", about: "the commit that the candidate was made from" }),
});

/** What is bisected. */
export const bisectEntry = z.object({
  system: option(name, { value: "<name>", about: "an entry of assay.yaml that runs what the repository builds" }),
  good: option(text, { value: "<rev>", about: "a commit without the slowdown or the wrong answer" }),
  bad: option(text, { value: "<rev>", about: "a later commit that has it" }),
  repo: option(text.default("."), { value: "<dir>", about: "the git repository, which is only read" }),
  build: option(text.optional(), {
    value: "<command>",
    about: "a line for the shell that builds a fresh checkout (default: the entry's `build`)",
  }),
  buildTimeout: option(number(0.001, DAY_SECONDS).default(3600), {
    value: "<seconds>",
    about: "a build that takes longer is killed, and its commit is skipped",
  }),
  firstParent: option(toggle.optional(), { about: "take each merge as one commit, and enter no merged branch" }),
  startOver: option(toggle.optional(), { about: "forget the steps of an earlier attempt" }),
});

/** What the user may change or add in a reproduction. */
export const reproduceEntry = z.object({
  system: option(runEntry.shape.system, {
    value: "<name...>",
    about: "one for each recorded system (default: those, if they are built in or in assay.yaml)",
  }),
  oracle: oracle("in place of the recorded oracle"),
  data: option(texts.optional(), {
    value: "<path...>",
    about: "files or folders that hold the inputs which the ledger lacks",
  }),
  timeout: option(number(0.001, DAY_SECONDS).optional(), {
    value: "<seconds>",
    about: "the time allowed for one request (default: as recorded)",
  }),
  label: build.label,
  allowUpdates: option(toggle.optional(), { about: "as in `assay run`; a record never allows it" }),
  allowWrites: option(toggle.optional(), { about: "as in `assay run`; a record never allows it" }),
});
