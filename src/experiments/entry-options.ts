import { z } from "zod";
import { list, option, text, toggle, typed } from "../options/schema.js";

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
});

/** Who is measured in a gate. The label and the commit are the candidate's. */
export const gateEntry = z.object({
  baseline: option(name, { value: "<system>", about: A_SYSTEM }),
  candidate: option(name, { value: "<system>", about: A_SYSTEM }),
  baselineLabel: option(text.optional(), { value: "<text>", about: "as --label, for the baseline" }),
  baselineCommit: option(text.optional(), { value: "<sha>", about: "as --commit, for the baseline" }),
  ...build,
});
