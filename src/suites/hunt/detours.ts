/* Ways to ask the same without one construct. Each rewrites a request's parts, or gives them back as they are. */
import { exampleAnswer } from "../../operations/expected.js";
import { Evaluator } from "../../operations/reference/evaluator.js";
import { emptyDataset, type Quad } from "../../reference/sparql/dataset.js";
import {
  bracket,
  everywhere,
  group,
  isWord,
  type Part,
  type Parts,
  sameTerms,
  spell,
  VARIABLE,
  variablesIn,
  veiled,
} from "./parts.js";
import { withoutAssigned, withoutExposed, withoutUnseen, withoutUnselected } from "./scopes.js";

export interface Detour {
  /** Of the fault that it goes round. */
  readonly name: string;
  /** Completes "it is answered rightly". */
  readonly how: string;
  /** What may differ between the findings that it cures. By default they have one outcome, and an error one message. */
  readonly across?: "messages" | "outcomes";
  rewrite(parts: Parts, quads: readonly Quad[]): Parts;
}

const CONSTANT = /^(true$|false$|[+-]?\.?\d|["']|<.+>$|[\w.-]*:)/;
const OPERATORS = [/^[*/]$/, /^[+-]$/];

/** As section 18.6 defines it: the union, over the named graphs, of the pattern on each joined with its name. */
function eachGraphNamed(parts: Parts, quads: readonly Quad[]): Parts {
  const at = parts.findIndex((part, index) => isWord(part, /^GRAPH$/i) && isWord(parts[index + 1], VARIABLE));
  const [variable, pattern] = parts.slice(at + 1);
  if (at < 0 || !variable || !pattern) return parts;
  const named = (...names: string[]): Parts => ["VALUES", variable, group(...names)];
  const graphs = [...new Set(quads.flatMap((quad) => quad[3] ?? []))];
  const union = graphs.flatMap((graph) => ["UNION", group("GRAPH", graph, pattern, ...named(graph))]).slice(1);
  return eachGraphNamed(parts.toSpliced(at, 3, group(...(graphs.length > 0 ? union : named()))), quads);
}

/** Brackets the operator that binds first, until one is left. */
function leftFirst(parts: Parts, open?: string): Parts {
  const places = OPERATORS.flatMap((operator) => parts.flatMap((part, at) => (isWord(part, operator) ? at : [])));
  const [at = 0] = places;
  if (open !== "(" || places.length < 2 || at === 0) return parts;
  return leftFirst(parts.toSpliced(at - 1, 3, bracket(...parts.slice(at - 1, at + 2))), open);
}

/** Gives the object of a triple or path a variable of its own, where it has the subject's. */
function endsApart(parts: Parts, open?: string): Parts {
  const isVerb = (verb: Parts): boolean =>
    verb.every((part) => part !== "." && part[0] !== "{" && (verb.length === 1 || !isWord(part, VARIABLE)));
  for (const [at, part] of open === "{" ? parts.entries() : []) {
    const end = isWord(part, VARIABLE) ? parts.indexOf(part, at + 2) : -1;
    if (end < 0 || !isVerb(parts.slice(at + 1, end))) continue;
    const other = `${part}_${end}`;
    return [...parts.with(end, other), ...sameTerms(part, other)];
  }
  return parts;
}

/** The same only where nothing that the update deletes stays deleted, which the reference must show. */
function insertOnly(parts: Parts): Parts {
  const at = parts.findIndex((part, index) => isWord(part, /^DELETE$/i) && isWord(parts[index + 2], /^INSERT$/i));
  return at < 0 ? parts : parts.toSpliced(at, 2);
}

/** Filters out the solutions that would make a literal the subject of a template's triple, which section 16.2 leaves out. */
function noLiteralSubjects(parts: Parts): Parts {
  return parts.map((part, at) => {
    const start = at - (isWord(parts[at - 1], /^WHERE$/i) ? 3 : 2);
    const [keyword, template] = [parts[start], parts[start + 1]];
    if (typeof part === "string" || typeof template !== "object" || !isWord(keyword, /^(CONSTRUCT|INSERT)$/i))
      return part;
    const subjectsIn = (list: Parts): string[] =>
      list.flatMap((one, place) => {
        if (typeof one !== "string") return one[0] === "{" ? subjectsIn(one[1]) : [];
        return VARIABLE.test(one) && (list[place - 1] ?? ".") === "." ? one : [];
      });
    const filters = subjectsIn(template[1]).flatMap((one) => ["FILTER", bracket("!", "isLiteral", bracket(one))]);
    return filters.length > 0 ? group(part, ...filters) : part;
  });
}

/** Stores put the constant of such a filter into the pattern. */
function equalityVeiled(parts: Parts): Parts {
  return parts.map((part, at) => {
    if (typeof part === "string" || !isWord(parts[at - 1], /^FILTER$/i)) return part;
    const [left, sign, right, ...rest] = part[1];
    const compares = sign === "=" && rest.length === 0 && [left, right].some((one) => isWord(one, CONSTANT));
    return compares ? bracket(...part[1].flatMap((one) => (isWord(one, VARIABLE) ? veiled(one) : [one]))) : part;
  });
}

export const prologueOf = (request: Parts): Parts =>
  request.flatMap((part, at) => (isWord(part, /^PREFIX$/i) ? request.slice(at, at + 3) : []));

/** Whether the reference finds that a BIND of constants alone is an error, or may be one. */
export function mayFail(request: Parts, [, assignment]: Exclude<Part, string>): boolean {
  const [target, ...others] = variablesIn(assignment);
  if (!target || others.length > 0) return false;
  const text = spell([
    ...prologueOf(request),
    "ASK",
    group("BIND", bracket(...assignment), "FILTER", "BOUND", bracket(target)),
  ]);
  const ruling = new Evaluator(emptyDataset()).rule({ text });
  if ("refusal" in ruling || ruling.expected.form === "digest") return false;
  const answer = exampleAnswer(ruling.expected);
  return answer.form === "ask" && (!answer.value || ruling.expected.doubt !== undefined);
}

/** Leaves such an error for each solution to meet, where a store would meet it while it plans. */
function constantsVeiled(request: Parts): Parts {
  const veil = (list: Parts, open?: string): Parts =>
    list.flatMap((one, at) =>
      open !== "{" && isWord(one, CONSTANT) && list[at + 1]?.[0] !== "(" ? veiled("?unbound", ",", one) : [one],
    );
  return everywhere(request, (parts) =>
    parts.map((part, at) =>
      typeof part !== "string" && isWord(parts[at - 1], /^BIND$/i) && mayFail(request, part)
        ? bracket(...everywhere(part[1], veil))
        : part,
    ),
  );
}

/** Changes each call of some functions, given as its name and its bracket. */
export function withCalls(request: Parts, name: RegExp, change: (name: string, inside: Parts) => Parts): Parts {
  const isCall = (parts: Parts, at: number): boolean => isWord(parts[at], name) && parts[at + 1]?.[0] === "(";
  return everywhere(request, (parts) =>
    parts.flatMap((part, at) => {
      if (isCall(parts, at)) return [];
      return isCall(parts, at - 1) ? change(parts[at - 1] as string, part[1] as Parts) : [part];
    }),
  );
}

/** Stores work out an aggregate once, however often it is written. */
function aggregatesApart(request: Parts): Parts {
  const seen = new Set<string>();
  return withCalls(request, /^(COUNT|SUM|AVG|MIN|MAX)$/i, (name, inside) => {
    const call = [name, bracket(...inside)];
    return seen.size < seen.add(spell(call)).size ? call : veiled(...call);
  });
}

const separatorNamed = (name: string, inside: Parts): Parts => [
  name,
  bracket(...inside, ...(inside.includes(";") ? [] : [";", "SEPARATOR", "=", '" "'])),
];

/** The narrowest come first. */
export const DETOURS: readonly Detour[] = [
  {
    name: "operator-chain",
    how: "once brackets say that its operators group from the left",
    rewrite: (parts) => everywhere(parts, leftFirst),
  },
  {
    name: "repeated-variable",
    how: "once the two ends of a pattern have a variable each, and a filter compares them",
    rewrite: (parts) => everywhere(parts, endsApart),
  },
  { name: "delete-and-insert", how: "without its DELETE, which changes nothing here", rewrite: insertOnly },
  {
    name: "graph-variable",
    how: "once GRAPH names each graph in turn, in place of a variable",
    rewrite: (parts, quads) => everywhere(parts, (list) => eachGraphNamed(list, quads)),
  },
  {
    name: "literal-subject",
    how: "once a filter takes out the solutions that give its template a literal as subject",
    // A reply with such a triple cannot be read, while a store that holds one gives a row too many.
    across: "outcomes",
    rewrite: noLiteralSubjects,
  },
  {
    name: "unselected-variable",
    how: "once the variables that a subquery does not select have names of their own",
    rewrite: withoutUnselected,
  },
  {
    name: "unseen-variable",
    how: "once a variable has another name where it is out of scope",
    rewrite: withoutUnseen,
  },
  {
    name: "failed-bind",
    how: "once a BIND that fails has a variable of its own, which is joined with nothing",
    rewrite: withoutAssigned,
  },
  {
    name: "constant-error",
    how: "once the constants of an expression that fails are not known before the request runs",
    // The message is that of the expression.
    across: "messages",
    rewrite: constantsVeiled,
  },
  {
    name: "outer-binding",
    how: "once a nested group has its own name for a variable that is bound around it, and a filter compares the two",
    rewrite: withoutExposed,
  },
  {
    name: "constant-equality",
    how: "once the variable that a filter compares with a constant stands in a COALESCE",
    rewrite: (parts) => everywhere(parts, equalityVeiled),
  },
  {
    name: "repeated-aggregate",
    how: "once an aggregate that it has twice stands in a COALESCE the second time",
    // The message may hold the value.
    across: "messages",
    rewrite: aggregatesApart,
  },
  {
    name: "default-separator",
    how: "once GROUP_CONCAT names the separator that it has anyway",
    across: "messages",
    rewrite: (parts) => withCalls(parts, /^GROUP_CONCAT$/i, separatorNamed),
  },
  {
    name: "empty-total",
    how: "once a SUM or AVG that is unbound gives way to 0",
    rewrite: (parts) => withCalls(parts, /^(SUM|AVG)$/i, (name, inside) => veiled(name, bracket(...inside), ",", "0")),
  },
];
