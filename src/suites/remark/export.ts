import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Dataset } from "../../datasets/dataset.js";
import { codeOf, InputError, messageOf } from "../../errors.js";
import type { Expectation, Operation, Request } from "../../operations/operation.js";
import { type RequestPlan, type Sampling, type Schedule, schedule, type Workload } from "../../operations/workload.js";
import { writeAnswer } from "../../operations/write-answer.js";
import { iri, type Term, text, typed, XSD } from "../../terms.js";
import { writeWholeFolder } from "../../write-whole.js";

const PREFIXES = `@prefix : <https://w3id.org/graph-assay/workload#> .
@prefix dcterms: <http://purl.org/dc/terms/> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
`;

interface Step {
  readonly role: "Main" | "Applied" | "Undo" | "Undone";
  readonly request: Request;
  readonly expected?: Expectation | undefined;
}

/** The folder being filled, and the number of files in it. */
interface Folder {
  readonly path: string;
  files: number;
}

type Statement = readonly [predicate: string, object: Term | number];

function turtle(subject: Term, statements: readonly Statement[]): string {
  return `\n${subject}\n  ${statements.map((statement) => statement.join(" ")).join(" ;\n  ")} .\n`;
}

/** Nodes are fragments of the document, so that two exports never share one. */
const node = (name: string): Term => iri(`#${name}`);

const kebab = (name: string): string => name.replace(/\B[A-Z]/g, "-$&").toLowerCase();

/** Padded so that names sort in the order of execution. */
const numbered = (index: number, count: number): string => String(index + 1).padStart(String(count).length, "0");

function stepsOf(operation: Operation): Step[] {
  if (operation.kind === "read") return [{ role: "Main", request: operation.request, expected: operation.expected }];
  return [
    { role: "Main", request: operation.request },
    ...operation.applied.map((check): Step => ({ role: "Applied", ...check })),
    ...operation.undo.map((request): Step => ({ role: "Undo", request })),
    ...operation.undone.map((check): Step => ({ role: "Undone", ...check })),
  ];
}

function executionsOf({ coldAfterLoad, coldAfterRestart, warmUp, timed }: Schedule): [phase: string, choice: number][] {
  const phases = { ColdAfterLoad: [coldAfterLoad], ColdAfterRestart: [coldAfterRestart], WarmUp: warmUp, Timed: timed };
  return Object.entries(phases).flatMap(([phase, choices]) =>
    choices.map((choice): [string, number] => [phase, choice]),
  );
}

async function save(folder: Folder, file: string, content: string): Promise<Term> {
  await writeFile(join(folder.path, file), content, { flag: "wx" });
  folder.files++;
  return text(file);
}

async function saveStep(folder: Folder, name: string, { role, request, expected }: Step): Promise<Statement[]> {
  const statements: Statement[] = [
    [":role", `:${role}`],
    [":form", text(request.form)],
    [":file", await save(folder, `${name}.rq`, request.text)],
    [":text", text(request.text)],
  ];
  if (expected === undefined) return statements;
  const answer = writeAnswer(expected);
  return [
    ...statements,
    [":rule", text(expected.rule)],
    [":answerFile", await save(folder, `${name}.${answer.extension}`, answer.text)],
    [":answer", text(answer.text)],
  ];
}

async function* saveExecution(folder: Folder, name: string, operation: Operation): AsyncGenerator<string> {
  for (const [key, value] of Object.entries(operation.parameters)) {
    yield turtle(node(name), [
      [":parameter", `[ a :Parameter ; dcterms:identifier ${text(key)} ; rdf:value ${value} ]`],
    ]);
  }
  const steps = stepsOf(operation);
  for (const [index, step] of steps.entries()) {
    const stepName = `${name}.${numbered(index, steps.length)}-${kebab(step.role)}`;
    yield turtle(node(name), [[":step", node(stepName)]]);
    yield turtle(node(stepName), [
      ["a", ":Step"],
      [":position", index + 1],
      ...(await saveStep(folder, stepName, step)),
    ]);
  }
}

async function* saveOperation(folder: Folder, plan: RequestPlan, sampling: Sampling): AsyncGenerator<string> {
  yield turtle(node(plan.name), [
    ["dcterms:identifier", text(plan.name)],
    ["dcterms:description", text(plan.description)],
    [":group", text(plan.group)],
    [":kind", text(plan.kind)],
    [":size", text(plan.size)],
    ...plan.needs.map((capability): Statement => [":needs", text(capability)]),
    [":template", text(plan.template)],
  ]);
  if (plan.choices === 0) {
    yield turtle(node(plan.name), [[":unavailable", text(plan.unavailable ?? "the data has no parameter for it")]]);
    return;
  }
  const scheduled = schedule(plan, sampling);
  yield turtle(node(plan.name), [[":repeatShare", typed(scheduled.repeatShare.toFixed(6), `${XSD}decimal`)]]);
  await mkdir(join(folder.path, plan.name));
  const executions = executionsOf(scheduled);
  for (const [index, [phase, choice]] of executions.entries()) {
    const name = `${plan.name}/${numbered(index, executions.length)}-${kebab(phase)}`;
    yield turtle(node(plan.name), [[":execution", node(name)]]);
    yield turtle(node(name), [
      ["a", ":Execution"],
      [":position", index + 1],
      [":phase", `:${phase}`],
    ]);
    yield* saveExecution(folder, name, plan.draw(choice));
  }
}

/** Writes the requests and answers, and yields the Turtle that describes them as it goes. */
async function* saveWorkload(
  folder: Folder,
  workload: Workload<RequestPlan>,
  sampling: Sampling,
  dataset: Dataset,
): AsyncGenerator<string> {
  yield PREFIXES;
  yield turtle("<>", [
    ["a", ":Workload"],
    ["dcterms:title", text(`${workload.suite} on ${dataset.title}`)],
    [":suite", text(workload.suite)],
    [":suiteVersion", text(workload.suiteVersion)],
    [":datasetHash", text(dataset.contentHash)],
    [":triples", dataset.triples],
    [":seed", text(dataset.recipe.seed)],
    ...workload.operations.map(({ name }): Statement => [":operation", node(name)]),
  ]);
  for (const [index, plan] of workload.operations.entries()) {
    yield turtle(node(plan.name), [
      ["a", ":Operation"],
      [":position", index + 1],
    ]);
    yield* saveOperation(folder, plan, sampling);
  }
}

/**
 * Writes a workload for other harnesses: `workload.ttl`, and a folder of requests and answers for each operation.
 * They appear together, or not at all.
 */
export async function exportWorkload(
  workload: Workload<RequestPlan>,
  sampling: Sampling,
  dataset: Dataset,
  directory: string,
): Promise<{ files: number }> {
  try {
    return await writeWholeFolder(directory, async (path) => {
      const folder: Folder = { path, files: 0 };
      await writeFile(join(path, "workload.ttl"), saveWorkload(folder, workload, sampling, dataset));
      return { files: folder.files + 1 };
    });
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    throw new InputError(
      `cannot export the workload to ${directory}: ${messageOf(error)}`,
      "name a new or empty folder that you can write to, on a disk with room",
    );
  }
}
