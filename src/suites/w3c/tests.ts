/* The tests that the manifests list. One that is described and not listed is no test. */
import { existsSync } from "node:fs";
import { InputError } from "../../errors.js";
import { lexicalOf } from "../../reference/sparql/literals.js";
import { Draft } from "../../systems/sparql/draft.js";
import { iri, type Term } from "../../terms.js";
import { Checkout, PUBLISHED } from "./checkout.js";
import { Description } from "./description.js";

/** A file of data, and the graph for its triples that name none. */
export interface Source {
  readonly file: Term;
  readonly graph?: Term;
}

interface Listed {
  readonly iri: Term;
  /** Such as `sparql11/bind/bind01`. */
  readonly name: string;
  /** The folder of its manifest, such as `sparql11/bind`. */
  readonly feature: string;
  readonly title: string;
  /** The local names of the optional features that it needs. */
  readonly requires: readonly string[];
}

export interface QueryTest extends Listed {
  readonly kind: "query";
  readonly request: Term;
  readonly data: readonly Source[];
  readonly result: Term;
  /** The local names of the entailment regimes under each of which the result holds. */
  readonly regimes: readonly string[];
  /** A row may come less often than in the result, but at least once. */
  readonly lax: boolean;
}

export interface UpdateTest extends Listed {
  readonly kind: "update";
  readonly request: Term;
  readonly data: readonly Source[];
  readonly after: readonly Source[];
}

export interface SyntaxTest extends Listed {
  readonly kind: "syntax";
  readonly request: Term;
  readonly valid: boolean;
  readonly update: boolean;
}

export type Test = QueryTest | UpdateTest | SyntaxTest | (Listed & { readonly kind: "other"; readonly type: string });

const localName = (term: Term): string => term.replace(/^.*[#/]|>$/g, "");

export const withBase = (file: Term, text: string): string => `BASE ${file}\n${text}`;

/** The graphs of FROM and FROM NAMED are files too, which no manifest names. */
function graphsFrom(checkout: Checkout, query: Term): Term[] {
  const draft = new Draft(withBase(query, checkout.textOf(query)));
  return draft.has("FROM") ? draft.graphs().filter((graph) => existsSync(checkout.pathOf(graph) ?? "")) : [];
}

function testOf(checkout: Checkout, manifest: Description, test: Term): Test {
  const feature = manifest.file.slice(1 + PUBLISHED.length, manifest.file.lastIndexOf("/"));
  const [title] = manifest.all(test, "mf:name").map(lexicalOf);
  const requires = manifest.members(test, "mf:requires").map(localName);
  const listed = {
    iri: test,
    name: `${feature}/${localName(test)}`,
    feature,
    title: title || localName(test),
    requires,
  };
  const type = localName(manifest.one(test, "rdf:type"));
  const [, polarity, update] = /^(Positive|Negative)(Update)?SyntaxTest(?:11)?$/.exec(type) ?? [];
  if (polarity) {
    const request = manifest.one(test, "mf:action");
    // Some tests of updates have the class for queries.
    const updates = update !== undefined || request.endsWith(".ru>");
    return { ...listed, kind: "syntax", request, valid: polarity === "Positive", update: updates };
  }
  if (type !== "QueryEvaluationTest" && type !== "UpdateEvaluationTest") return { ...listed, kind: "other", type };
  const [action, result] = [manifest.one(test, "mf:action"), manifest.one(test, "mf:result")];
  if (type === "UpdateEvaluationTest") {
    const sourcesOf = (state: Term): Source[] => [
      ...manifest.all(state, "ut:data").map((file) => ({ file })),
      ...manifest.all(state, "ut:graphData").map((one) => ({
        file: manifest.one(one, "ut:graph"),
        graph: iri(lexicalOf(manifest.one(one, "rdfs:label"))),
      })),
    ];
    const request = manifest.one(action, "ut:request");
    return { ...listed, kind: "update", request, data: sourcesOf(action), after: sourcesOf(result) };
  }
  const request = manifest.one(action, "qt:query");
  const graphs = new Set([...manifest.all(action, "qt:graphData"), ...graphsFrom(checkout, request)]);
  return {
    ...listed,
    kind: "query",
    request,
    data: [
      ...manifest.all(action, "qt:data").map((file) => ({ file })),
      ...[...graphs].map((file) => ({ file, graph: file })),
    ],
    result,
    regimes: manifest.members(action, "sd:entailmentRegime").map(localName),
    lax: manifest.all(test, "mf:resultCardinality").map(localName).includes("LaxCardinality"),
  };
}

function filesOf(test: Test): Term[] {
  if (test.kind === "other") return [];
  if (test.kind === "syntax") return [test.request];
  const sources = [...test.data, ...(test.kind === "update" ? test.after : [])];
  return [test.request, ...sources.map(({ file }) => file), ...(test.kind === "query" ? [test.result] : [])];
}

export interface Suite {
  /** In the manifests' order. */
  readonly tests: readonly Test[];
  /** The manifests, and all that their tests read. */
  readonly files: readonly Term[];
}

export async function readSuite(checkout: Checkout): Promise<Suite> {
  const [manifests, tests] = [new Set(checkout.entries), new Map<string, Test>()];
  async function follow(file: Term): Promise<void> {
    const manifest = new Description(file, await checkout.quadsOf(file));
    for (const test of manifest.members(undefined, "mf:entries").map((entry) => testOf(checkout, manifest, entry))) {
      const other = tests.get(test.name)?.iri ?? test.iri;
      if (other !== test.iri) throw new InputError(`${other} and ${test.iri} are both ${test.name}`, "rename one");
      tests.set(test.name, test);
    }
    for (const included of manifest.members(undefined, "mf:include")) {
      if (manifests.has(included)) continue;
      manifests.add(included);
      await follow(included);
    }
  }
  for (const entry of checkout.entries) await follow(entry);
  if (tests.size === 0)
    throw new InputError(`the manifests in ${checkout.dir} list no test`, "list some under mf:entries");
  const all = [...tests.values()];
  return { tests: all, files: [...new Set([...manifests, ...all.flatMap(filesOf)])].sort() };
}

export async function filesOfSuite(dir: string): Promise<string[]> {
  const checkout = new Checkout(dir);
  return (await readSuite(checkout)).files.flatMap((file) => checkout.pathOf(file) ?? []);
}
