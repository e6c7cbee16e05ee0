import { it } from "vitest";
import { pinLines } from "./pin.js";
import { workplace } from "./workplace.js";

const { assay } = workplace();

/** The left column of a section of the help. */
function termsOf(help: string, heading: RegExp): string[] {
  const sections = help.split(/\n\n(?=\S)/).filter((section) => heading.test(section));
  return sections.flatMap((section) => [...section.matchAll(/^ {2}(\S.*?)(?: {2}|$)/gm)].map(([, term = ""]) => term));
}

/** A command, its flags, and those of the commands below it. */
async function flagsOf(words: readonly string[]): Promise<string[]> {
  const help = await assay([...words, "--help"].join(" "));
  const command = ["assay", ...words].join(" ");
  const lines = termsOf(help, /^(?!Commands:|Arguments:).*:\n/).flatMap((term) =>
    (term.match(/(?<=^|, )--?[\w-]+/g) ?? []).map(
      (flag) => `${command} ${flag}: ${/[<[]/.test(term) ? "value" : "switch"}`,
    ),
  );
  for (const term of termsOf(help, /^Commands:/)) {
    const [name = ""] = term.split(/[ |]/);
    if (name !== "help") lines.push(...(await flagsOf([...words, name])));
  }
  return lines;
}

it("keeps every command and every flag", async () => pinLines("flags", await flagsOf([])));
