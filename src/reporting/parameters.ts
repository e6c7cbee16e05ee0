import { InputError } from "../errors.js";
import { type Catalogue, perCatalogue, timeOf, withId } from "../evidence/catalogue.js";
import { experimentsOf, findExperiment, type StoredExperiment } from "../evidence/experiments.js";
import { searchKey } from "../search-key.js";
import { integer, iri, type Term, text, typed, XSD } from "../terms.js";
import { runsOfBuild } from "./builds.js";
import { chooseRuns } from "./choose-runs.js";
import type { ReportDefinition } from "./definition.js";
import type { Arguments, Parameter } from "./header.js";
import { runsBehind } from "./history/runs.js";

/** A report with its parameters put in. */
export interface BoundReport {
  readonly definition: ReportDefinition;
  readonly query: string;
  /** The query of the report that its header names as `beside`. */
  readonly beside?: string;
  /** The nodes whose closure holds all that the query needs, or undefined if it ranges over the whole ledger. */
  readonly scope?: readonly string[];
}

function literalOf(name: string, { type, search }: Parameter, value: string): Term {
  if (type === "text") return text(search ? searchKey(value) : value);
  if (type === "boolean") {
    if (/^(true|false)$/i.test(value)) return typed(value.toLowerCase(), `${XSD}boolean`);
    throw new InputError(`the parameter ${name} is "${value}"`, "give true or false");
  }
  if (type === "integer" && /^[+-]?\d+$/.test(value)) return integer(BigInt(value));
  if (type === "number" && value.trim() !== "" && Number.isFinite(Number(value)))
    return typed(String(Number(value)), `${XSD}double`);
  throw new InputError(`the parameter ${name} is "${value}"`, `give ${type === "integer" ? "a whole" : "a"} number`);
}

const experimentsAndRuns = perCatalogue((catalogue) => [...experimentsOf(catalogue), ...catalogue.runs()]);

/** The experiments that some ids, labels or commits stand for, where `latest` is the one that was at work last. */
export function chooseExperiments(catalogue: Catalogue, ids: readonly string[] = []): StoredExperiment[] {
  return ids.flatMap((id) => {
    if (id === "latest") return experimentsOf(catalogue).slice(-1);
    const built = runsOfBuild(catalogue, id, withId(id, experimentsAndRuns(catalogue))).at(-1);
    return findExperiment(catalogue, built?.node ?? id);
  });
}

/**
 * Puts the arguments into the query as RDF terms, so that nothing a user types can change its structure.
 * @param within experiments whose runs are the report's `run`
 */
export function bindReport(
  definition: ReportDefinition,
  given: Arguments,
  catalogue: Catalogue,
  within?: readonly StoredExperiment[],
): BoundReport {
  const terms = new Map<string, Term[]>();
  const nodes: string[] = [];
  const own = within?.flatMap(({ runs }) => runs);
  const until = own?.reduce((last, run) => Math.max(last, timeOf(run)), -Infinity);
  const choose = (name: string, found: readonly { readonly node: string }[]): void => {
    for (const { node } of found) nodes.push(node);
    terms.set(
      name,
      found.map(({ node }) => iri(node)),
    );
  };
  for (const [name, parameter] of Object.entries(definition.parameters)) {
    if (name === "run" && own) {
      choose(name, own);
      continue;
    }
    const values = given[name]?.length ? given[name] : [parameter.default ?? []].flat();
    if (values.length === 0 && parameter.required) {
      const what = parameter.description ? `, ${parameter.description}` : "";
      throw new InputError(
        `the report ${definition.name} needs the parameter ${name}${what}`,
        `give ${name}=VALUE, after --param or in the address`,
      );
    }
    if (values.length === 0) continue;
    if (parameter.type === "runs") {
      const beside = name === "run" ? undefined : nodes;
      choose(name, chooseRuns(catalogue, values, { suites: definition.suites, beside, given, until }));
    } else if (parameter.type === "node") {
      choose(
        name,
        values.map((id) => catalogue.resolve(id)),
      );
    } else if (parameter.type === "experiment") {
      const experiments = chooseExperiments(catalogue, values);
      choose(name, experiments);
      for (const node of experiments.flatMap(({ members }) => members)) nodes.push(node);
    } else {
      const literals = values.map((value) => literalOf(name, parameter, value));
      terms.set(name, literals);
    }
  }
  const query = definition.query.replace(/VALUES\s+\?(\w+)\s*\{\s*UNDEF\s*\}/gi, (unbound, name: string) => {
    const values = terms.get(name);
    if (!values) return unbound;
    const bound = `VALUES ?${name} { ${[...new Set(values)].join(" ")} }`;
    // Oxigraph may read a list through once for each row that it is joined with, but hashes a subquery. In a user's
    // report the list can stand where a subquery cannot.
    return values.length > 1 && !definition.file ? `{ SELECT ?${name} { ${bound} } }` : bound;
  });
  if (definition.scope === "builds") nodes.push(...runsBehind(catalogue, nodes));
  const ofExperiments = terms.has("experiment") && definition.parameters.experiment?.type === "experiment";
  if (terms.has("run") || ofExperiments) return { definition, query, scope: [...nodes, ...catalogue.namesakes(nodes)] };
  return {
    definition,
    query,
    scope: definition.scope === "lineage" ? nodes.flatMap((node) => catalogue.lineage(node)) : undefined,
  };
}
