/* Which templates the options ask for. */
import { hashOfLines } from "../../datasets/watdiv/generate.js";
import { readSource } from "../../datasets/watdiv/language.js";
import type { Population } from "../../datasets/watdiv/population.js";
import { basicTemplatesIn, templateFiles, WHERE_TO_GET } from "../../datasets/watdiv/tools.js";
import { InputError } from "../../errors.js";
import type { Template } from "./instances.js";
import type { WatdivOptions } from "./manifest.js";
import { SHAPES } from "./shape.js";
import { stressTemplates } from "./stress.js";
import { readTemplates } from "./templates.js";

/** Of the names and texts of WatDiv 0.6's 20 basic templates, as `fromFiles` hashes them. */
const OFFICIAL_TEMPLATES = "e0f9956d3cb5557ee2dc44edc55a1cb55613a52a71d96c95ac9191b2c3a7d95e";

export interface Templates {
  /** By class. */
  readonly templates: readonly Template[];
  /** For the record: what they are, and what decides them. */
  readonly parameters: Readonly<Record<string, string>>;
}

async function fromFiles(paths: readonly string[], { model }: Population): Promise<Templates> {
  const templates = new Map<string, Template>();
  const hashes: string[] = [];
  for (const path of paths) {
    const text = await readSource(path);
    for (const template of readTemplates(text, path, model)) {
      if (templates.has(template.name)) {
        throw new InputError(`${path}: there is a template named ${template.name} already`, "rename one of the files");
      }
      templates.set(template.name, template);
      hashes.push(`${template.name} ${hashOfLines(text)}`);
    }
  }
  const hash = hashOfLines(hashes.sort().join("\n"));
  const parameters = { templates: hash === OFFICIAL_TEMPLATES ? "basic" : "own", "templates-sha256": hash };
  return { templates: [...templates.values()], parameters };
}

function pathsFor({ templates, tools }: Pick<WatdivOptions, "templates" | "tools">): string[] {
  if (templates) {
    const empty = templates.find((path) => templateFiles(path).length === 0);
    if (empty === undefined) return templates.flatMap(templateFiles);
    throw new InputError(`--templates ${empty} holds no .txt file`, "give a file of templates, or a folder of such");
  }
  const basic = tools === undefined ? [] : basicTemplatesIn(tools);
  if (basic.length > 0) return basic;
  const cause = tools === undefined ? "there are no templates" : `--tools ${tools} has no templates in testsuite`;
  throw new InputError(cause, `give your own with --templates, or random ones with --stress N; or ${WHERE_TO_GET}`);
}

type Choice = Pick<WatdivOptions, "templates" | "tools" | "stress" | "maxPatterns" | "constants">;

function random({ maxPatterns = 15, constants = 1 }: Choice, count: number, { model, seed }: Population): Templates {
  return {
    templates: stressTemplates(model, seed, { count, maxPatterns, constants }),
    parameters: { templates: "stress", "max-patterns": String(maxPatterns), constants: String(constants) },
  };
}

export async function templatesFor(choice: Choice, population: Population): Promise<Templates> {
  const { stress, maxPatterns, constants } = choice;
  if (stress === undefined && (maxPatterns ?? constants) !== undefined) {
    throw new InputError(
      "--max-patterns and --constants are for random templates",
      "add --stress N, or leave them out",
    );
  }
  const { templates, parameters } = stress
    ? random(choice, stress, population)
    : await fromFiles(pathsFor(choice), population);
  return { templates: SHAPES.flatMap((shape) => templates.filter((each) => each.shape === shape)), parameters };
}
