/* Gives a variable another name where the pattern around a group must not bind it: sections 18.2.1 and 18.5. */
import type { Expression, Pattern, Slot } from "../../reference/sparql/algebra.js";
import { parseForServer } from "../../reference/sparql/parser/parse.js";
import { certain, inScope, mentioned, within } from "../../reference/sparql/variables.js";
import { bracket, group, isWord, type Part, type Parts, sameTerms, spell, variablesIn } from "./parts.js";

function renamed(parts: Parts, names: ReadonlyMap<string, string>): Parts {
  return parts.map((part) =>
    typeof part === "string" ? (names.get(part) ?? part) : [part[0], renamed(part[1], names), part[2]],
  );
}

/** Some variables of the pattern that a group's contents spell, or none if they spell no pattern. */
function variablesOf(contents: Parts, which: (pattern: Pattern) => Iterable<Slot>): string[] {
  try {
    const { query } = parseForServer(spell(["ASK", group(...contents)]));
    if (!query) return [];
    return [...which(query.select.pattern)].flatMap((slot) => ["?", "$"].map((sign) => sign + query.variables[slot]));
  } catch (error) {
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}

/** The variables for which an operator gives another result if a binding from outside is put in first. */
function exposed(pattern: Pattern): Slot[] {
  const unsure = (own: Pattern, read: readonly (Pattern | Expression)[]): Slot[] =>
    read.flatMap((one) => [...mentioned(one)]).filter((slot) => !certain(own).has(slot));
  return within(pattern).flatMap((part) => {
    if (typeof part !== "object") return [];
    if (part.type === "leftJoin") return unsure(part.left, [part.right, ...part.conditions]);
    if (part.type === "filter") return unsure(part.pattern, part.conditions);
    if (part.type === "extend") return unsure(part.pattern, [part.expression]);
    // Even one that both sides bind, since they may then share no other.
    return part.type === "minus" ? [...mentioned(part.right)] : [];
  });
}

const isSubquery = (contents: Parts): boolean => isWord(contents[0], /^SELECT$/i);

type Apart = (piece: Parts, goes: (variable: string) => boolean) => Map<string, string>;
type Change = (contents: Parts, apart: Apart, keyword?: Part) => Parts;

/** Changes each group, the inner ones first. Those of an EXISTS stay, since they do see what is bound around them. */
function inEachGroup(request: Parts, change: Change): Parts {
  const count = (parts: Parts, variable: string): number => variablesIn(parts).filter((one) => one === variable).length;
  const taken = new Set(variablesIn(request));
  const fresh = (variable: string, number = 1): string => {
    const name = `${variable}_${number}`;
    if (taken.has(name)) return fresh(variable, number + 1);
    taken.add(name);
    return name;
  };
  const apart: Apart = (piece, goes) => {
    const shared = [...new Set(variablesIn(piece))].filter((one) => count(request, one) > count(piece, one));
    return new Map(shared.filter(goes).map((variable) => [variable, fresh(variable)]));
  };
  const visit = (parts: Parts): Parts =>
    parts.map((part, at) =>
      typeof part === "string" || part[0] !== "{" || isWord(parts[at - 1], /^EXISTS$/i)
        ? part
        : group(...change(visit(part[1]), apart, parts[at - 1])),
    );
  return visit(request);
}

/** In each FILTER, BIND, OPTIONAL and MINUS, the variables that are not in scope there. */
const unseenApart: Change = (contents, apart, keyword) => {
  // The filter of an OPTIONAL also sees its left side, so it is changed with the group around.
  const operator = isWord(keyword, /^OPTIONAL$/i) ? /^(BIND|OPTIONAL|MINUS)$/i : /^(FILTER|BIND|OPTIONAL|MINUS)$/i;
  return contents.map((part, at): Part => {
    const start = contents.slice(0, at).findLastIndex((one) => typeof one !== "string" || isWord(one, operator));
    const word = contents[start];
    if (typeof part === "string" || !isWord(word, operator)) return part;
    const binds = /^BIND$/i.test(word);
    const seen = variablesOf(/^FILTER$/i.test(word) ? contents : contents.slice(0, binds ? start : at + 1), inScope);
    const [read, target] = binds ? [part[1].slice(0, -1), part[1].slice(-1)] : [part[1], []];
    const names = apart(read, (variable) => !seen.includes(variable));
    return [part[0], [...renamed(read, names), ...target], part[2]];
  });
};

/**
 * In each nested group, the exposed variables that the pattern around it binds, which a filter then compares. That is the
 * same only while the group binds them too, so a fault of joining on an unbound variable is not taken for this one.
 */
const exposedApart: Change = (contents, apart) => {
  const filters: Part[] = [];
  const changed = contents.map((part, at): Part => {
    const [before, after] = [contents[at - 1], contents[at + 1]];
    const joined = !isWord(before, /^(MINUS|EXISTS|UNION)$/i) && !isWord(after, /^UNION$/i);
    if (typeof part === "string" || part[0] !== "{" || !joined || isSubquery(contents)) return part;
    const optional = isWord(before, /^OPTIONAL$/i);
    const around = variablesOf(optional ? contents.slice(0, at - 1) : contents.with(at, group()), certain);
    const [open, given] = [variablesOf(part[1], exposed), variablesOf(part[1], inScope)];
    const names = apart(part[1], (variable) => [around, open, given].every((some) => some.includes(variable)));
    const same = [...names].flatMap(([one, other]) => sameTerms(one, other));
    const inside = renamed(part[1], names);
    if (!optional) filters.push(...same);
    return optional && same.length > 0
      ? group(...(isSubquery(inside) ? [group(...inside)] : inside), ...same)
      : group(...inside);
  });
  return [...changed, ...filters];
};

/** In each subquery, the variables that it does not select. */
const unselectedApart: Change = (contents, apart) => {
  if (!isSubquery(contents)) return contents;
  const selected = variablesOf(contents, inScope);
  return renamed(
    contents,
    apart(contents, (variable) => !selected.includes(variable)),
  );
};

/** In each nested group, the variable of a BIND that the pattern around it binds too. That is the same where the BIND fails. */
const assignedApart: Change = (contents, apart) =>
  contents.map((part, at) => {
    if (typeof part === "string" || part[0] !== "{") return part;
    const around = variablesOf(contents.with(at, group()), inScope);
    const changed = part[1].map((one, place): Part => {
      if (typeof one === "string" || !isWord(part[1][place - 1], /^BIND$/i)) return one;
      const target = one[1].slice(-1);
      const names = apart(target, (variable) => around.includes(variable));
      return bracket(...one[1].slice(0, -1), ...renamed(target, names));
    });
    return group(...changed);
  });

export const withoutUnseen = (parts: Parts): Parts => inEachGroup(parts, unseenApart);
export const withoutExposed = (parts: Parts): Parts => inEachGroup(parts, exposedApart);
export const withoutUnselected = (parts: Parts): Parts => inEachGroup(parts, unselectedApart);
export const withoutAssigned = (parts: Parts): Parts => inEachGroup(parts, assignedApart);
