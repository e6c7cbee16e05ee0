/* Algorithm 1 of "Task-Centered Benchmark for Interactive Network Visualization & Analysis". */
import { InputError } from "../../errors.js";
import { FOCI, type Focus, isEdit, isScope, placeOf, SCOPES, TASKS } from "../../operations/inva/model.js";
import type { Network } from "../../operations/inva/network.js";
import type { Interaction, InvaOperation, Scope } from "../../operations/inva/requests.js";
import type { History, InvaStep } from "../../operations/inva/step.js";
import { Dice } from "./dice.js";
import { drawInteraction, type Limits, type Situation } from "./draw-interaction.js";
import { drawScope } from "./draw-scope.js";
import { Exploration } from "./oracle/exploration.js";

/** A matrix may make the end of a workflow as unlikely as it likes. */
export const MOST_INTERACTIONS = 100;
const SCOPE_TRIES = 100;

export type Previous = Focus | "start";
export type Chances = Readonly<Record<string, number>>;

/** The Markov model. ontologies/inva/transitions.yaml explains it. */
export interface Matrix {
  readonly focus: Readonly<Record<Previous, Chances>>;
  readonly task: Readonly<Record<Previous, Readonly<Record<Focus, Chances>>>>;
}

/** All that decides a workload, besides the network. */
export interface Recipe {
  readonly seed: string;
  readonly workflows: number;
  readonly matrix: Matrix;
  /** The scopes and interactions that may be drawn. */
  readonly operations: readonly InvaOperation[];
  readonly limits: Limits;
}

/** Lines 16 to 23. What does not suit is struck out and the draw repeated, so the other chances keep their ratios. */
function nextInteraction(previous: Previous, now: Situation, { matrix, operations }: Recipe): Interaction | undefined {
  function* byChance(chances: Chances): Generator<string> {
    const rest = new Map(Object.entries(chances));
    for (let key = now.dice.weighted([...rest]); key !== undefined; key = now.dice.weighted([...rest])) {
      yield key;
      rest.delete(key);
    }
  }
  for (const chosen of byChance(matrix.focus[previous])) {
    const focus = FOCI.find((each) => each === chosen);
    if (!focus) break;
    for (const task of byChance(matrix.task[previous][focus])) {
      const allowed = (TASKS[focus][task] ?? []).filter((operation) => operations.includes(operation));
      for (const operation of now.dice.shuffled(allowed)) {
        const interaction = drawInteraction(operation, now);
        if (interaction) return interaction;
      }
    }
  }
  return undefined;
}

/** Lines 3 to 10, until a scope suits a first interaction. It leaves the state in that scope. */
function opening(state: Exploration, dice: Dice, recipe: Recipe): [Scope, Interaction] {
  const last = state.scope;
  const kinds = SCOPES.filter((operation) => recipe.operations.includes(operation));
  for (let tries = 0; tries < SCOPE_TRIES; tries++) {
    state.scope = last;
    const drills = last !== state.network && dice.unit() < last.nodes.length / state.network.nodes.length;
    const within = drills ? "scope" : "network";
    const scope = drawScope(dice.pick(kinds) ?? "scope-none", within, state.baseOf({ within }), dice);
    if (!scope) continue;
    state.apply(scope);
    if (state.scope.nodes.length === 0) continue;
    const first = nextInteraction(
      "start",
      { state, attributes: scope.attributes, dice, limits: recipe.limits },
      recipe,
    );
    if (first) return [scope, first];
  }
  throw new InputError(
    `in ${SCOPE_TRIES} scopes of this dataset, no operation that the systems and the matrix allow could begin a workflow`,
    "use a dataset with numeric attributes, add --all-operations, or allow more with --only and --matrix",
  );
}

export function stepOf(place: number, step: Omit<InvaStep, "name" | "group" | "description" | "template">): InvaStep {
  const { workflow, request } = step;
  const { focus, task } = placeOf(request.operation);
  const base = isScope(request) && request.within === "scope" ? "the previous scope" : "the network";
  return {
    ...step,
    name: `w${workflow}.${place}-${request.operation}`,
    group: focus,
    description: `workflow ${workflow}: ${isScope(request) ? `a scope within ${base}` : `${focus} focus, ${task}`}`,
    template: JSON.stringify(request),
  };
}

/** Each step as soon as it has its answer. A longer workload begins with the shorter one of the same recipe. */
export function* drawSteps(network: Network, recipe: Recipe): Generator<InvaStep> {
  const state = new Exploration(network);
  for (let workflow = 1; workflow <= recipe.workflows; workflow++) {
    const dice = new Dice(recipe.seed, `inva workflow ${workflow}`);
    const size = (): Pick<InvaStep, "scopeNodes" | "scopeLinks"> => ({
      scopeNodes: state.scope.nodes.length,
      scopeLinks: state.scope.sources.length,
    });
    const [scope, first] = opening(state, dice, recipe);
    const counts = { nodeCount: size().scopeNodes, linkCount: size().scopeLinks };
    yield stepOf(0, { workflow, request: scope, expected: counts, ...size() });
    const now = { state, attributes: scope.attributes, dice, limits: recipe.limits };
    let request: Interaction | undefined = first;
    for (let place = 1; request && place <= MOST_INTERACTIONS; place++) {
      yield stepOf(place, { workflow, request, expected: state.take(request), ...size() });
      request = nextInteraction(placeOf(request.operation).focus as Focus, now, recipe);
    }
  }
}

export function historyOf(network: Network, steps: readonly InvaStep[]): History {
  let [state, done] = [new Exploration(network), 0];
  return (count) => {
    if (count < done) [state, done] = [new Exploration(network), 0];
    for (const { request } of steps.slice(done, count)) if (isScope(request) || isEdit(request)) state.apply(request);
    done = count;
    return { network: state.network, scope: state.scope };
  };
}
