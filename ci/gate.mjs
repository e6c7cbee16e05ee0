// Runs `assay gate` as the environment says, and exits as it does. It always leaves an assay-gate.md of this run.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { constants } from "node:os";

const [MARKDOWN, JUNIT] = ["assay-gate.md", "assay-gate.xml"];

// The builds under test are not handed the token.
const { ASSAY_COMMENT_TOKEN: _, ...env } = process.env;
const program = env.ASSAY_PROGRAM || "node_modules/.bin/assay";

/** @param {string} text words apart by white space, with quotes round what holds some */
function wordsOf(text) {
  const quoted = /"([^"]*)"|'([^']*)'/g;
  if (/["']/.test(text.replace(quoted, ""))) throw new Error("a quote in the arguments is not closed");
  return (text.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []).map((word) => word.replace(quoted, "$1$2"));
}

/** @returns {Promise<number>} its exit code */
async function gate() {
  const { ASSAY_BASELINE: baseline, ASSAY_CANDIDATE: candidate, ASSAY_ARGUMENTS: more = "" } = env;
  if (!baseline || !candidate) throw new Error("name both a baseline and a candidate");
  const ours = [`--baseline=${baseline}`, `--candidate=${candidate}`, `--markdown=${MARKDOWN}`, `--junit=${JUNIT}`];
  const child = spawn(program, ["gate", ...wordsOf(more), ...ours], { env, stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
  const [code, signal] = await once(child, "exit").catch((error) => {
    throw new Error(`cannot start ${program} (${error.code}): install graph-assay in an earlier step`);
  });
  return code ?? 128 + constants.signals[signal];
}

for (const file of [MARKDOWN, JUNIT]) rmSync(file, { force: true });
process.exitCode = await gate().catch((error) => {
  console.error(`error: ${error.message}`);
  return 2;
});
// Or else the comment would go on showing the verdict on an earlier commit.
if (!existsSync(MARKDOWN)) {
  writeFileSync(
    MARKDOWN,
    `### Gate: no verdict\n\nIt ended with exit code ${process.exitCode}. The job's log says why.\n`,
  );
}
